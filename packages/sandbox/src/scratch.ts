import { createHash, randomBytes } from "node:crypto";
import { chmodSync, existsSync, lstatSync, mkdirSync, realpathSync, statfsSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { realDirectory } from "./files.ts";

const NAME = /^pi-plan-scratch-[0-9a-f]{24}$/;

/** `/tmp` always counts, so that a session resumed under another `TMPDIR` keeps its folder. */
export const parents = () => [tmpdir(), "/tmp"].filter((path) => existsSync(path)).map((path) => realpathSync(path));

/** A fresh, unguessable path for a scratch folder in the temporary directory. Creates nothing. */
export const scratchPath = (): string => scratchNamed(randomBytes(12));

/** The same path whenever it is asked for, so that a later session finds the folder. */
export const scratchPathFor = (key: string): string => scratchNamed(createHash("sha256").update(key).digest());

const scratchNamed = (id: Buffer) => join(parents()[0] ?? tmpdir(), `pi-plan-scratch-${id.toString("hex", 0, 12)}`);

/** Whether the folder is there. Throws if the path is not ours to use. */
export function hasScratch(path: string): boolean {
  const name = basename(path);
  if (!NAME.test(name) || !parents().some((parent) => join(parent, name) === path)) {
    throw refusal(path, `it is not a pi-plan-scratch folder directly in ${tmpdir()}`);
  }
  return hasOwnFolder(path);
}

const refusal = (path: string, reason: string) =>
  new Error(`${JSON.stringify(path)} cannot be the scratch folder: ${reason}.`);

/** Whether the folder is there. Throws if something else is, as anyone may put it in a shared directory. */
export function hasOwnFolder(path: string): boolean {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (!stats) return false;
  if (stats.isSymbolicLink()) throw refusal(path, "it is a symbolic link");
  if (!stats.isDirectory()) throw refusal(path, "it is not a directory");
  if (process.getuid && stats.uid !== process.getuid()) throw refusal(path, "it belongs to another user");
  return true;
}

/** Also marks the folder as in use, since setting its mode renews its change time. */
export function ensureOwnFolder(path: string): void {
  // Not recursive, so that it fails if someone else creates the path first.
  if (!hasOwnFolder(path)) mkdirSync(path, { mode: 0o700 });
  chmodSync(path, 0o700);
}

/** Makes sure that the folder exists and is private. Throws for a symlink, another user's, or a foreign path. */
export function ensureScratch(path: string): void {
  hasScratch(path);
  ensureOwnFolder(path);
}

// What belongs to a scratch folder but must stay out of a command's reach: overlay layers, the trial, and the list of
// its files in /tmp. The store is named after the scratch folder, so nothing else has to remember where it is.

/** From the kernel's `magic.h`. The first is memory, and the second cannot hold another overlay's writes. */
const [TMPFS, OVERLAYFS] = [0x01021994, 0x794c7630];

export const STORE_SUFFIX = "-store";

/** The store's folder for a copy that holds nothing of value. */
export const SPARE_COPY = "copy-v1";

/** Many systems keep /tmp in memory, and /var/tmp on disk. */
export const SPARE_PARENT = "/var/tmp";

export function storeOf(scratch: string): string {
  const isOnDisk = (directory: string | undefined) =>
    !!directory && ![TMPFS, OVERLAYFS].includes(statfsSync(directory).type);
  const parent = [dirname(scratch), SPARE_PARENT].map(realDirectory).find(isOnDisk) ?? dirname(scratch);
  return join(parent, basename(scratch) + STORE_SUFFIX);
}
