import { execFile, spawnSync } from "node:child_process";
import { lstatSync, rmSync } from "node:fs";
import { delimiter } from "node:path";
import { output, requireProgram, searchPath } from "./programs.ts";

export const GIB = 2 ** 30;

export const sizeText = (bytes: number): string =>
  bytes >= GIB ? `${+(bytes / GIB).toFixed(1)} GiB` : `${Math.ceil(bytes / 2 ** 20)} MiB`;

/** The bytes that these paths take on disk. What is missing or cannot be read counts as nothing. */
export function diskUsage(paths: readonly string[]): Promise<number> {
  return new Promise((resolve) =>
    execFile(requireProgram("du"), ["-skc", ...paths], (_error, stdout) =>
      resolve(1024 * Number(/(\d+)\t.*\n$/.exec(stdout)?.[1] ?? 0)),
    ),
  );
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
    rmSync(path, { recursive: true, force: true });
    // It also stops, with no error, at an entry that something else has just removed.
    if (lstatSync(path, { throwIfNoEntry: false })) throw new Error(`${path} could not be removed.`);
  } catch (error) {
    // Node gives up at a locked folder or a path past PATH_MAX.
    if (spawnSync("/bin/sh", removalOf(path), { env: removalEnvironment() }).status !== 0) throw error;
  }
}

/** The same without blocking. Node's `rm` will not do: it rejects at a locked folder, yet goes on removing the rest. */
export async function removeTree(path: string): Promise<void> {
  await output("/bin/sh", removalOf(path), { env: removalEnvironment(), timeout: 0 });
}
