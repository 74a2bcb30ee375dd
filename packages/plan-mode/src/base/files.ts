import { createHash } from "node:crypto";
import { type Dirent, existsSync, readdirSync, readFileSync, readlinkSync, realpathSync } from "node:fs";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { ifPossible } from "@pi-plan/sandbox/internal";
import { statIfAny } from "./disk.ts";

export const MAX_WALKED_ENTRIES = 20_000;
const MAX_HASHED_BYTES = 4 * 1024 * 1024;
/** By installs and builds. */
export const MADE_AGAIN = ["node_modules", ".venv", "__pycache__", ".cache"];
export const NOT_SOURCE = new Set([".git", ".hg", ".svn", ".jj", ...MADE_AGAIN]);

export const realPath = (path: string) => (statIfAny(path) ? realpathSync(path) : resolve(path));

/** `realPath`, also for a file that is yet to be made. */
export const followLinks = (file: string): string =>
  existsSync(file) || dirname(file) === file ? realPath(file) : join(followLinks(dirname(file)), basename(file));

/** With `/` on every platform, as plans and git write paths. */
export const relativePath = (from: string, to: string) => relative(from, to).replaceAll(sep, "/");

/** Nothing if the folder is missing or unreadable. */
export const entriesOf = (folder: string): Dirent[] =>
  ifPossible(() => readdirSync(folder, { withFileTypes: true })) ?? [];

/** Files below `root`, shallowest first. Bounded, as the "project" may be a home directory. */
export function walk(root: string): { files: string[]; complete: boolean } {
  const files: string[] = [];
  const folders = [""];
  for (const folder of folders) {
    for (const entry of entriesOf(join(root, folder))) {
      if (files.length + folders.length > MAX_WALKED_ENTRIES) return { files, complete: false };
      if (!entry.isDirectory()) files.push(folder + entry.name);
      else if (!NOT_SOURCE.has(entry.name)) folders.push(`${folder}${entry.name}/`);
    }
  }
  return { files, complete: true };
}

export const shortDigest = (content: string | Buffer) =>
  createHash("sha256").update(content).digest("hex").slice(0, 12);

/** Differs when a file's content does. Very large and unreadable files are judged by size and time. */
export function contentDigest(path: string): string {
  const stats = statIfAny(path);
  if (!stats) return "absent";
  if (stats.isDirectory()) return "folder";
  const outside = shortDigest(`${stats.size} ${stats.mtimeMs}`);
  try {
    if (stats.isSymbolicLink()) return shortDigest(readlinkSync(path));
    return stats.isFile() && stats.size <= MAX_HASHED_BYTES ? shortDigest(readFileSync(path)) : outside;
  } catch {
    return outside;
  }
}
