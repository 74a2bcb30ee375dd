import { spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { chmodSync, existsSync, lstatSync, mkdirSync, readdirSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, delimiter, join } from "node:path";
import { searchPath } from "./programs.ts";

const NAME = /^pi-plan-scratch-[0-9a-f]{24}$/;

/** `/tmp` always counts, so that a session resumed under another `TMPDIR` keeps its folder. */
const parents = () => [tmpdir(), "/tmp"].filter((path) => existsSync(path)).map((path) => realpathSync(path));

/** A fresh, unguessable path for a scratch folder in the temporary directory. Creates nothing. */
export function scratchPath(): string {
  return join(parents()[0] ?? tmpdir(), `pi-plan-scratch-${randomBytes(12).toString("hex")}`);
}

/** Whether the folder is there. Throws if the path is not ours to use. */
function isPresent(path: string): boolean {
  const refuse = (reason: string) => new Error(`${JSON.stringify(path)} cannot be the scratch folder: ${reason}.`);
  const name = basename(path);
  if (!NAME.test(name) || !parents().some((parent) => join(parent, name) === path)) {
    throw refuse(`it is not a pi-plan-scratch folder directly in ${tmpdir()}`);
  }
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (!stats) return false;
  if (stats.isSymbolicLink()) throw refuse("it is a symbolic link");
  if (!stats.isDirectory()) throw refuse("it is not a directory");
  if (process.getuid && stats.uid !== process.getuid()) throw refuse("it belongs to another user");
  return true;
}

/** Makes sure that the folder exists and is private. Throws for a symlink, another user's, or a foreign path. */
export function ensureScratch(path: string): void {
  // Not recursive, so that it fails if someone else creates the path first.
  if (!isPresent(path)) mkdirSync(path, { mode: 0o700 });
  chmodSync(path, 0o700);
}

/** Removes the folder with all that is in it, following no link. Refuses the paths that `ensureScratch` refuses. */
export function removeScratch(path: string): void {
  if (!isPresent(path)) return;
  try {
    rmSync(path, { recursive: true, force: true });
  } catch (error) {
    // Node gives up at a locked folder or a path past PATH_MAX. Only folders are unlocked: a file may be a hard link.
    const env = { PATH: searchPath().join(delimiter) };
    chmodSync(path, 0o700);
    spawnSync("find", [path, "-type", "d", "!", "-perm", "-700", "-execdir", "chmod", "u+rwx", "{}", ";"], { env });
    if (spawnSync("rm", ["-rf", path], { env }).status !== 0) throw error;
  }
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
