// Copies files, by cloning where the file system can, with their links and recorded paths led into the copy.

import { isUtf8 } from "node:buffer";
import * as fs from "node:fs";
import { copyFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { dirname, isAbsolute, join, relative, resolve } from "node:path";
import {
  GIB,
  hasRealParent,
  ifPossible,
  isWithin,
  realDirectory,
  removeTreeSync,
  sizeText,
  statOf,
  walk,
} from "./files.ts";
import { type Move, relocate, shellPathOf } from "./relocate.ts";

export const MAX_COPIED_BYTES = 2 * GIB;

/** Larger files are copied without holding up the event loop, and are never rewritten. */
const SMALL_BYTES = 2 ** 20;

/** The files in which tools record where they were set up. In any other, the path may be data. */
const RECORDS_PATH = [
  /\/(\.?bin|Scripts)\/[^/]+$/,
  /(\.pth|\.egg-link|\/__editable__[^/]*\.py|\/pyvenv\.cfg|\/direct_url\.json)$/,
  /\/node_modules\/\.(modules\.yaml|pnpm-workspace-state[^/]*)$/,
  /(\/\.git|\/gitdir|\.git\/(.*\/)?config(\.worktree)?)$/,
  /(\/CMakeCache\.txt|\/CMakeFiles\/.*|\.cmake|\.ninja|\/Makefile|\/package_config\.json|\/project\.assets\.json|\/\.env)$/,
];

/** Makes `link` lead to `target`, or to its copy if the original could be written through it. */
export function linkTo(target: string, link: string, moves: readonly Move[]): void {
  const real = ifPossible(() => fs.realpathSync.native(target)) ?? target;
  const move = moves.find(({ from }) => isWithin(real, from) || isWithin(from, real));
  fs.symlinkSync(move ? resolve(move.to, relative(move.from, real)) : target, link, typeOfLink(target));
}

/** On Windows a junction needs no privilege. Other systems ignore the type. */
const typeOfLink = (target: string) => (realDirectory(target) ? "junction" : "file");

const reflink = (): typeof import("@reflink/reflink") => createRequire(import.meta.url)("@reflink/reflink");

/** Whether the file system made a copy that shares the original's blocks. Node cannot ask macOS for one. */
const clone = (source: string, copy: string): boolean =>
  !!ifPossible(() => {
    if (process.platform === "darwin") reflink().reflinkFileSync(source, copy);
    else fs.copyFileSync(source, copy, fs.constants.COPYFILE_FICLONE_FORCE);
    return true;
  });

/** A copy has other inodes and change times than git's index holds, so git would read every file again. */
const TRUST_MTIME = "\n[core]\n\tcheckStat = minimal\n\ttrustctime = false\n";

async function copyContent(source: string, copy: string, { size }: fs.Stats, moves: readonly Move[]): Promise<void> {
  const name = shellPathOf(source);
  const bytes = size <= SMALL_BYTES && RECORDS_PATH.some((kind) => kind.test(name)) && fs.readFileSync(source);
  if (bytes && isUtf8(bytes) && !bytes.includes(0))
    return fs.writeFileSync(copy, relocate(`${bytes}`, moves) + (name.endsWith("/.git/config") ? TRUST_MTIME : ""));
  if (process.platform === "darwin" && clone(source, copy)) return;
  // Without EXCL the new file is truncated first, after which ext4 writes it to disk as it is closed.
  const { COPYFILE_EXCL, COPYFILE_FICLONE } = fs.constants;
  await (size > SMALL_BYTES ? copyFile : fs.copyFileSync)(source, copy, COPYFILE_EXCL | COPYFILE_FICLONE);
}

/** Puts a copy of one entry in place of what is at `copy`. A folder keeps its entries. */
export async function copyEntry(source: string, copy: string, stats: fs.Stats, moves: readonly Move[]): Promise<void> {
  const old = statOf(copy);
  if (old && !(old.isDirectory() && stats.isDirectory())) removeTreeSync(copy);
  try {
    if (stats.isDirectory()) {
      if (!old?.isDirectory()) fs.mkdirSync(copy);
      fs.chmodSync(copy, stats.mode | 0o700);
    } else if (stats.isSymbolicLink()) {
      const text = fs.readlinkSync(source);
      const target = resolve(dirname(source), text);
      // A link that climbs out of the folder may come back in by its name.
      const reach = resolve(dirname(source), text.replace(/^((?:\.\.?[\\/])*).*/s, "$1"));
      const staysInside =
        !isAbsolute(text) && moves.some(({ from }) => isWithin(reach, from) && isWithin(target, from));
      if (staysInside) fs.symlinkSync(text, copy, typeOfLink(target));
      else linkTo(target, copy, moves);
    } else if (stats.isFile()) {
      await copyContent(source, copy, stats, moves);
      fs.chmodSync(copy, stats.mode);
      // Build tools compare times, so what was built stays built.
      fs.utimesSync(copy, stats.atimeMs / 1000, stats.mtimeMs / 1000);
    }
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    // It has just been removed, or a command could not read it in the project either.
    if (code !== "ENOENT" && code !== "EACCES") throw code === "ENOSPC" ? new Error("the disk is full") : error;
  }
}

/**
 * Gives a function to call for each file that is to be copied to `folder`. It throws once they pass the limit or half
 * of the free space, unless the file system can clone them, which takes no room.
 */
export function roomIn(
  folder: string,
  limit: number,
  held = 0,
): (path: string, stats: fs.Stats, replaced?: number) => void {
  const { bavail, bsize } = fs.statfsSync(folder);
  let left = Math.min(limit - held, (bavail * bsize) / 2);
  const cause =
    left < limit - held
      ? `the disk is too full for it (${sizeText(bavail * bsize)} are free)`
      : `it is over the limit of ${sizeText(limit)}, and the file system cannot clone it`;
  let clonedDevice: number | undefined;
  return (path, stats, replaced = 0) => {
    if (!stats.isFile() || stats.dev === clonedDevice) return;
    left -= stats.size - replaced;
    if (left >= 0) return;
    const sample = join(folder, `.clone-${process.pid}`);
    if (!clone(path, sample)) throw new Error(cause);
    removeTreeSync(sample);
    clonedDevice = stats.dev;
  };
}

/**
 * Fills the folder `to` with a relocated copy of these files and folders of `from`, named from there. Rejects before it
 * has copied anything if there is no room, or if they pass `limit` bytes and cannot be cloned.
 */
export async function copyFiles(
  folders: Move,
  names: readonly string[],
  { limit = MAX_COPIED_BYTES, signal }: { limit?: number; signal?: AbortSignal } = {},
): Promise<void> {
  const [from, to] = [fs.realpathSync.native(folders.from), fs.realpathSync.native(folders.to)];
  const count = roomIn(to, limit);
  const entries = new Map<string, fs.Stats>();
  for (const name of names) {
    await walk(resolve(from, name), (tail, stats) => {
      count(resolve(from, name) + tail, stats);
      entries.set(join(name, tail), stats);
    });
  }
  for (const [name, stats] of entries) {
    signal?.throwIfAborted();
    if (!entries.get(dirname(name))?.isDirectory()) makeParents(to, name);
    await copyEntry(resolve(from, name), resolve(to, name), stats, [{ from, to }]);
  }
}

/** Makes real folders on the way to `name`, in place of any file or link, so that a write there stays below `root`. */
export function makeParents(root: string, name: string): void {
  const path = resolve(root, name);
  if (!isWithin(dirname(path), root)) throw new Error(`${JSON.stringify(name)} is outside the project`);
  if (dirname(path) === root || hasRealParent(path)) return;
  makeParents(root, dirname(name));
  makeFolder(dirname(path));
}

/** In place of any file or link. */
export function makeFolder(path: string): void {
  if (statOf(path)?.isDirectory()) return;
  removeTreeSync(path);
  fs.mkdirSync(path);
}
