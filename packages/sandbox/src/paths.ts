import { type Dirent, readdirSync } from "node:fs";

export const isBelow = (path: string, directory: string): boolean =>
  path !== directory && path.startsWith(directory === "/" ? "/" : `${directory}/`);

export const isWithin = (path: string, directory: string): boolean => path === directory || isBelow(path, directory);

/** Empty for a directory that is missing or cannot be read. */
export function list(directory: string): Dirent[] {
  try {
    return readdirSync(directory, { withFileTypes: true });
  } catch {
    return [];
  }
}
