import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { delimiter, dirname, join, resolve, sep } from "node:path";
import { setImmediate } from "node:timers/promises";
import { output, searchPath } from "./programs.ts";

export const GIB = 2 ** 30;

export const sizeText = (bytes: number): string =>
  bytes >= GIB ? `${+(bytes / GIB).toFixed(1)} GiB` : `${Math.ceil(bytes / 2 ** 20)} MiB`;

export const isBelow = (path: string, directory: string): boolean =>
  path !== directory && path.startsWith(directory.endsWith(sep) ? directory : directory + sep);

export const isWithin = (path: string, directory: string): boolean => path === directory || isBelow(path, directory);

export function withParents(paths: Iterable<string>): Set<string> {
  const all = new Set<string>();
  for (let path of paths) for (; !all.has(path); path = dirname(path)) all.add(path);
  return all;
}

/** For a file that may be missing or out of reach. */
export function ifPossible<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

export const list = (directory: string): fs.Dirent[] =>
  ifPossible(() => fs.readdirSync(directory, { withFileTypes: true })) ?? [];

export const statOf = (path: string): fs.Stats | undefined =>
  ifPossible(() => fs.lstatSync(path, { throwIfNoEntry: false }));

export const textOf = (path: string): string | undefined => ifPossible(() => fs.readFileSync(path, "utf8"));

/** The real path, if this is a directory that we can reach. */
export const realDirectory = (path: string | undefined): string | undefined =>
  ifPossible(() => (path && fs.statSync(path).isDirectory() ? fs.realpathSync.native(path) : undefined));

/** Whether the folder of `path` exists, with no link on the way to it. */
export const hasRealParent = (path: string): boolean => realDirectory(dirname(path)) === dirname(path);

/** On Windows a virus scanner or an indexer holds a new file open for a moment, and no rename succeeds meanwhile. */
export function renameFile(from: string, to: string, pauseMs = 5): void {
  try {
    fs.renameSync(from, to);
  } catch (error) {
    const isHeld = process.platform === "win32" && ["EPERM", "EACCES", "EBUSY"].includes(Object(error).code);
    if (!isHeld || pauseMs > 1000) throw error;
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, pauseMs);
    renameFile(from, to, pauseMs * 2);
  }
}

export function writeWhole(path: string, content: string | Buffer): void {
  fs.writeFileSync(`${path}.new`, content);
  renameFile(`${path}.new`, path);
}

export const namesIn = (folder: string): string[] => ifPossible(() => fs.readdirSync(folder)) ?? [];

/** The event loop gets a turn after this many entries. */
const WALKED_AT_ONCE = 2000;

/** Visits `root` and all below it, parents first, following no link. `root + tail` is the entry; false skips a folder. */
export async function walk(
  root: string,
  visit: (tail: string, stats: fs.Stats) => unknown,
  namesOf: (folder: string, stats: fs.Stats) => string[] = namesIn,
): Promise<void> {
  const tails = [""];
  for (const [count, tail] of tails.entries()) {
    const stats = statOf(root + tail);
    if (stats && visit(tail, stats) !== false && stats.isDirectory())
      for (const name of namesOf(root + tail, stats)) tails.push(tail + sep + name);
    if ((count + 1) % WALKED_AT_ONCE === 0) await setImmediate();
  }
}

/** Only folders are unlocked, because a file may be a hard link to one of the user's. */
const REMOVE = `rm -rf -- "$1" 2>/dev/null && exit
[ -d "$1" ] && [ ! -L "$1" ] && chmod 700 "$1"
find "$1" -type d ! -perm -700 -execdir chmod u+rwx {} ";" 2>/dev/null
exec rm -rf -- "$1"`;

const removalOf = (path: string) => ["-c", REMOVE, "sh", path];
const removalEnvironment = () => ({ PATH: searchPath().join(delimiter) });

/** Removes a file, or a folder with all that is in it, following no link. */
export function removeTreeSync(path: string): void {
  try {
    // On Windows a virus scanner may hold a file for a moment.
    fs.rmSync(path, { recursive: true, force: true, maxRetries: process.platform === "win32" ? 3 : 0 });
    // It also stops, with no error, at an entry that something else has just removed.
    if (statOf(path)) throw new Error(`${path} could not be removed.`);
  } catch (error) {
    // Node gives up at a locked folder or a path past PATH_MAX.
    if (spawnSync("/bin/sh", removalOf(path), { env: removalEnvironment() }).status !== 0) throw error;
  }
}

/** The same without blocking. Node's `rm` will not do: it rejects at a locked folder, yet goes on removing the rest. */
export async function removeTree(path: string): Promise<void> {
  if (process.platform === "win32") removeTreeSync(path);
  else if (statOf(path)) await output("/bin/sh", removalOf(path), { env: removalEnvironment(), timeout: 0 });
}

/** The root of the repository around `cwd`, or `cwd` itself. Git is not asked: it may be missing, or distrust the owner. */
export function projectRoot(cwd: string): string {
  for (let directory = cwd; directory !== dirname(directory); directory = dirname(directory)) {
    if ([".git", ".jj", ".hg"].some((marker) => fs.existsSync(join(directory, marker)))) return directory;
  }
  return cwd;
}

/** The directory named in one of git's one-line files, as gitrepository-layout(5) describes them. */
function follow(file: string, prefix = ""): string | undefined {
  const line = ifPossible(() => fs.statSync(file))?.isFile() ? textOf(file)?.replace(/[\r\n]+$/, "") : undefined;
  return line?.startsWith(prefix) ? realDirectory(resolve(dirname(file), line.slice(prefix.length))) : undefined;
}

/** Where git keeps this project's data. For a work tree or a submodule that is outside the root. */
export function gitDirectories(root: string): string[] {
  const own = realDirectory(join(root, ".git")) ?? follow(join(root, ".git"), "gitdir: ");
  if (!own) return [];
  const common = follow(join(own, "commondir"));
  return common ? [common, own] : [own];
}

/** The root, and git's data if that lies elsewhere. */
export const projectFolders = (root: string): string[] =>
  [root, ...gitDirectories(root)].filter((path, n, all) => !all.slice(0, n).some((other) => isWithin(path, other)));
