import { randomBytes } from "node:crypto";
import { chmodSync, existsSync, lstatSync, mkdirSync, readdirSync, realpathSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";

const NAME = /^pi-plan-scratch-[0-9a-f]{24}$/;

/** `/tmp` always counts, so that a session resumed under another `TMPDIR` keeps its folder. */
export const parents = () => [tmpdir(), "/tmp"].filter((path) => existsSync(path)).map((path) => realpathSync(path));

/** A fresh, unguessable path for a scratch folder in the temporary directory. Creates nothing. */
export function scratchPath(): string {
  return join(parents()[0] ?? tmpdir(), `pi-plan-scratch-${randomBytes(12).toString("hex")}`);
}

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

/** Past this, a search by `find` in the sandbox is better than holding up the event loop. */
const MAX_CHECKED_ENTRIES = 500;

/** True only if that is certain: a large folder, or one that cannot be read in full, gives false. */
export function isFreeOfHardLinks(scratch: string): boolean {
  const paths = [scratch];
  try {
    for (const path of paths) {
      const stats = lstatSync(path);
      if (stats.isFile() && stats.nlink > 1) return false;
      if (stats.isDirectory()) for (const name of readdirSync(path)) paths.push(join(path, name));
      if (paths.length > MAX_CHECKED_ENTRIES) return false;
    }
    return true;
  } catch {
    return false;
  }
}
