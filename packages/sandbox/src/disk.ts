import { execFile, spawnSync } from "node:child_process";
import { chmodSync, lstatSync, rmSync } from "node:fs";
import { rm } from "node:fs/promises";
import { delimiter } from "node:path";
import { requireProgram, searchPath } from "./programs.ts";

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

/** Removes a file, or a folder with all that is in it, following no link. */
export function removeTreeSync(path: string): void {
  try {
    rmSync(path, { recursive: true, force: true });
  } catch (error) {
    // Node gives up at a locked folder or a path past PATH_MAX. Only folders are unlocked: a file may be a hard link.
    const env = { PATH: searchPath().join(delimiter) };
    if (lstatSync(path, { throwIfNoEntry: false })?.isDirectory()) chmodSync(path, 0o700);
    spawnSync("find", [path, "-type", "d", "!", "-perm", "-700", "-execdir", "chmod", "u+rwx", "{}", ";"], { env });
    if (spawnSync("rm", ["-rf", path], { env }).status !== 0) throw error;
  }
}

export const removeTree = (path: string): Promise<void> =>
  rm(path, { recursive: true, force: true }).catch(() => removeTreeSync(path));
