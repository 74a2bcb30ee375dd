import { randomUUID } from "node:crypto";
import {
  chmodSync,
  closeSync,
  lstatSync,
  mkdirSync,
  openSync,
  readFileSync,
  rmSync,
  type Stats,
  writeFileSync,
} from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { VERSION } from "@earendil-works/pi-coding-agent";
import { ifPossible, renameFile } from "@pi-plan/sandbox/internal";

const NOT_ALLOWED = "permission was denied. Check the permissions of the file and its folder, or choose another place.";
const IN_THE_WAY = "a file stands where a folder is needed. Move it away, or choose another place.";
const CAUSES: Readonly<Record<string, string>> = {
  ENOSPC: "the disk is full. Free some space and try again.",
  EDQUOT: "your disk quota is used up. Free some space and try again.",
  EFBIG: "it would exceed the limit on file size. Raise the limit (ulimit -f) and try again.",
  EACCES: NOT_ALLOWED,
  EPERM: NOT_ALLOWED,
  EROFS: "the file system is read-only. Choose another place.",
  ENOTDIR: IN_THE_WAY,
  EEXIST: IN_THE_WAY,
  ELOOP: "its symbolic links form a loop. Remove them, or choose another place.",
  ENAMETOOLONG: "the name is too long. Choose a shorter one.",
  ERR_ENCODING_INVALID_ENCODED_DATA: "it is not UTF-8 text. Save it as UTF-8.",
};

function errorCode(error: unknown): string | undefined {
  return error instanceof Error && "code" in error ? String(error.code) : undefined;
}

/** Runs file operations, and words a failure as "Cannot <action>: <cause>. <remedy>." */
export function attempt<T>(action: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    const cause = CAUSES[errorCode(error) ?? ""] ?? (error instanceof Error ? error.message : String(error));
    throw new Error(`Cannot ${action}: ${cause}`, { cause: error });
  }
}

/** For hints, where a path that cannot be examined counts as absent. Links are not followed. */
export const statIfAny = (path: string): Stats | undefined =>
  ifPossible(() => lstatSync(path, { throwIfNoEntry: false }));

/** Undefined if nothing is there. */
function regularFile(path: string): Stats | undefined {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (stats?.isSymbolicLink()) throw new Error("it is a symbolic link. Remove it, or put a regular file in its place.");
  if (stats && !stats.isFile()) throw new Error("it is not a regular file. Move it away and try again.");
  return stats;
}

export function refuseLinkedFolder(folder: string): void {
  if (statIfAny(folder)?.isSymbolicLink()) {
    throw new Error(`${folder} is a symbolic link. Replace it with a real folder, or choose another planLocation.`);
  }
}

/** The text of a regular file that has no other name; undefined if it is missing. */
export function readText(path: string, maxBytes: number, tooLarge: string): string | undefined {
  const stats = regularFile(path);
  if (!stats) return undefined;
  if (stats.nlink > 1) throw new Error("it is a hard link. Replace it with a copy of its own.");
  if (stats.size > maxBytes) throw new Error(tooLarge);
  return new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(path));
}

/** Creates a file whole or not at all. False if the name is taken, even by a dangling link. */
export function createFile(path: string, content: string | Buffer, mode: number): boolean {
  let descriptor: number;
  try {
    descriptor = openSync(path, "wx", mode);
  } catch (error) {
    if (errorCode(error) === "EEXIST") return false;
    throw error;
  }
  try {
    writeFileSync(descriptor, content, { flush: true });
  } catch (error) {
    rmSync(path, { force: true });
    throw error;
  } finally {
    closeSync(descriptor);
  }
  return true;
}

/**
 * Replaces a file atomically. write-file-atomic and atomically will not do: both ignore a short write, so on a nearly
 * full disk they put half a text in place of a whole one.
 */
export function replaceFile(path: string, content: string | Buffer, mode: number): void {
  const draft = join(dirname(path), `.${randomUUID()}.tmp`);
  createFile(draft, content, 0o600);
  try {
    chmodSync(draft, mode);
    renameFile(draft, path);
  } finally {
    rmSync(draft, { force: true });
  }
}

/** Replaces a file of the store, which is private and never a link. A deleted folder is made again. */
export function replacePrivateFile(path: string, content: string | Buffer): void {
  const folder = dirname(path);
  refuseLinkedFolder(folder);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  regularFile(path);
  replaceFile(path, content, 0o600);
}

/** Before 1.11, Pi's file completion put an `@` before a path, and its tools took that and Unicode spaces out. */
const TIDIES_PATHS = /^1\.(\d|10)\./.test(VERSION);

/** On Windows, the drive paths of Git Bash, Cygwin and WSL, such as `/c/Users`, become native ones. */
export const nativePath = (path: string): string =>
  process.platform === "win32" && !path.includes("\\")
    ? path.replace(/^\/(?:mnt\/|cygdrive\/)?([a-z])(?:\/|$)/i, (_, drive: string) => `${drive.toUpperCase()}:/`)
    : path;

/** The file that this Pi's `write` makes of a path. Pi does not export its own reader. Throws for a bad file URL. */
export function resolveToolPath(given: string, cwd: string): string {
  const path = TIDIES_PATHS ? given.replace(/[\u00A0\u2000-\u200A\u202F\u205F\u3000]/g, " ").replace(/^@/, "") : given;
  if (path === "~" || path.startsWith("~/") || path.startsWith(`~${sep}`))
    return resolve(join(homedir(), path.slice(1)));
  return resolve(cwd, path.startsWith("file://") ? fileURLToPath(path) : nativePath(path));
}

/**
 * A path that the user typed or completed, perhaps in quotes. It names the same file as it would for the model, except
 * that an `@` before the name of a file that exists is taken for the mark of a mention.
 */
export function resolveTypedPath(typed: string, cwd: string): string {
  const given = typed.trim().replace(/^(@?)(["'])(.*)\2$/s, "$1$3");
  const [literal, mentioned] = [resolveToolPath(given, cwd), resolveToolPath(given.replace(/^@/, ""), cwd)];
  return !statIfAny(literal) && statIfAny(mentioned)?.isFile() ? mentioned : literal;
}
