import { posix } from "node:path";
import type { Value } from "./value.ts";

/** Longer than any path that a system call takes. */
const MAX_PATH_LENGTH = 4096;

export const isAbsolute = (path: string) => /^(\/|[A-Za-z]:[\\/])/.test(path);

function joined(directory: string | undefined, path: Value): string | undefined {
  if (!path.exact || path.text.length + (directory?.length ?? 0) > MAX_PATH_LENGTH) return undefined;
  if (isAbsolute(path.text)) return path.text;
  return directory === undefined ? undefined : `${directory}/${path.text}`;
}

const tidy = (path: string) => posix.normalize(path).replace(/(?<=.)\/$/, "");

/** Where `cd` leads: the shell resolves `..` by dropping a name. */
export function enter(directory: string | undefined, path: Value): string | undefined {
  const full = joined(directory, path);
  return full && tidy(full);
}

/** The path that a program opens. After a name, `..` could lead anywhere, since the name may be a symbolic link. */
export function locate(directory: string | undefined, path: Value): string | undefined {
  const full = joined(directory, path);
  if (full === undefined) return undefined;
  const names = full.split("/").filter((name) => name !== "" && name !== ".");
  return names.some((name, index) => name === ".." && index > 0 && names[index - 1] !== "..") ? undefined : tidy(full);
}

/** Stands for the path that `<(…)` and `>(…)` expand to. */
export const PIPE = "/dev/fd/63";

const SINKS = new Set(["/dev/null", "/dev/stdout", "/dev/stderr", "/dev/fd/1", "/dev/fd/2", PIPE]);

/** Writing to these changes no file. */
export const isSink = (path: Value) => path.exact && SINKS.has(path.text);
