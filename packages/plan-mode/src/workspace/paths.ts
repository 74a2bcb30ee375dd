import { lstatSync, readFileSync, readlinkSync, type Stats } from "node:fs";
import { isAbsolute, resolve } from "node:path";
import { relativePath } from "../base/files.ts";

/**
 * A path from the project's root as git gives it, one character for each byte. A file's name need not be UTF-8, and
 * would not survive being decoded. A folder's ends in a slash, and one outside the project begins with `../`.
 */
export type GitPath = string;

export const toGitPath = (text: string): GitPath => Buffer.from(text).toString("latin1");

export const toText = (path: GitPath): string => Buffer.from(path, "latin1").toString();

export const isFolder = (path: GitPath): boolean => path.endsWith("/");

/** On Windows, a file on another drive has no relative path. */
export const isOutside = (path: GitPath): boolean => /^\.\.(?:\/|$)/.test(path) || isAbsolute(path);

/** Without a final slash, after which a link would be followed. */
export const onDisk = (root: string, path: GitPath): Buffer =>
  Buffer.from((isAbsolute(path) ? "" : `${toGitPath(root)}/`) + path.replace(/\/$/, ""), "latin1");

/** As the user and the model name the file. */
export const shownPath = ({ root, cwd }: { root: string; cwd: string }, path: GitPath): string =>
  relativePath(cwd, resolve(root, toText(path))) + (isFolder(path) ? "/" : "");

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

/** A file's bytes, or a link's target. Undefined for anything else, and for what cannot be read. */
export function contentAt(root: string, path: GitPath, stats: Stats): Buffer | undefined {
  try {
    if (stats.isSymbolicLink()) return readlinkSync(onDisk(root, path), "buffer");
    return stats.isFile() ? readFileSync(onDisk(root, path)) : undefined;
  } catch {
    return undefined;
  }
}

/** Differs once a file has been written, replaced or given other permissions. */
export const stampOf = (stats: Stats | undefined): string =>
  stats ? `${stats.ino} ${stats.size} ${stats.mode} ${stats.mtimeMs} ${stats.ctimeMs}` : "absent";

/** The folder that holds a file or folder; empty for the root. */
export const parentOf = (path: GitPath): GitPath => path.slice(0, path.lastIndexOf("/", path.length - 2) + 1);

/** The folders that lead to a path, outermost first. */
export const foldersOf = (path: GitPath): GitPath[] =>
  Array.from(path.matchAll(/\/(?!$)/g), ({ index }) => path.slice(0, index + 1));
