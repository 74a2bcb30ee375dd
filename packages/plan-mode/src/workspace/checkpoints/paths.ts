import { lstatSync, type Stats } from "node:fs";
import { join } from "node:path";
import { relativePath } from "../../base/files.ts";

/**
 * A path from the project's root as git gives it, one character for each byte. A file's name need not be UTF-8, and
 * would not survive being decoded.
 */
export type GitPath = string;

export const toGitPath = (text: string): GitPath => Buffer.from(text).toString("latin1");

export const toText = (path: GitPath): string => Buffer.from(path, "latin1").toString();

export const onDisk = (root: string, path: GitPath): Buffer => Buffer.from(`${toGitPath(root)}/${path}`, "latin1");

/** As the user and the model name the file. */
export const shownPath = (root: string, cwd: string, path: GitPath): string =>
  relativePath(cwd, join(root, toText(path)));

/** Input for a git command with `-z`. */
export const nulJoined = (records: readonly string[]): Buffer =>
  Buffer.from(records.map((record) => `${record}\0`).join(""), "latin1");

/** Undefined if nothing can be seen there. Links are not followed. */
export function statAt(root: string, path: GitPath): Stats | undefined {
  try {
    return lstatSync(onDisk(root, path), { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** The folders that lead to a path, outermost first. */
export const foldersOf = (path: GitPath): GitPath[] =>
  Array.from(path.matchAll(/\//g), ({ index }) => path.slice(0, index));
