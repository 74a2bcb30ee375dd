import { lstatSync, readdirSync, readFileSync, readlinkSync, type Stats } from "node:fs";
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

export const isFile = ({ path }: { path: GitPath }): boolean => !isFolder(path);

export const pathsOf = (files: readonly { path: GitPath }[]): GitPath[] => files.map(({ path }) => path);

export const byPath = (a: { path: GitPath }, b: { path: GitPath }): number => (a.path < b.path ? -1 : 1);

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

/** The project's files as git would see them. It remembers folders, so it is for one look. */
export class Disk {
  /** Those that were asked about; undefined for one that is not there. */
  readonly folders = new Map<GitPath, Stats | undefined>();
  readonly ignoresCase: boolean;
  readonly #root: string;
  readonly #names = new Map<GitPath, Map<string, string>>();

  constructor(root: string) {
    this.#root = root;
    const names = readdirSync(root, "latin1");
    const other = names.find((name) => /^[ -~]*[a-z][ -~]*$/.test(name))?.toUpperCase();
    this.ignoresCase = !!other && !names.includes(other) && !!statAt(root, other);
  }

  /** Git does not follow a link to a folder, but `lstat` follows all but the last. */
  folderAt(folder: GitPath): Stats | undefined {
    if (!this.folders.has(folder)) {
      const stats =
        folder === "" || isOutside(folder) || this.folderAt(parentOf(folder)) ? statAt(this.#root, folder) : undefined;
      this.folders.set(folder, stats?.isDirectory() ? stats : undefined);
    }
    return this.folders.get(folder);
  }

  fileAt(path: GitPath): Stats | undefined {
    const stats = this.folderAt(parentOf(path)) && statAt(this.#root, path);
    return stats?.isFile() || stats?.isSymbolicLink() ? stats : undefined;
  }

  /** The path in the case that the disk has. */
  spellingOf(path: GitPath): GitPath {
    if (!this.ignoresCase || path === "" || isOutside(path)) return path;
    const [folder, name] = [this.spellingOf(parentOf(path)), path.slice(parentOf(path).length).replace("/", "")];
    const folded = (text: GitPath) => toText(text).normalize().toLowerCase();
    if (!this.#names.has(folder)) {
      const names = this.folderAt(folder) ? readdirSync(onDisk(this.#root, folder), "latin1") : [];
      this.#names.set(folder, new Map(names.map((each) => [folded(each), each])));
    }
    const real = this.#names.get(folder)?.get(folded(name)) ?? name;
    // macOS may hold an accent in another form than git reports.
    return folder + (toText(real).normalize() === toText(name).normalize() ? name : real) + (isFolder(path) ? "/" : "");
  }
}
