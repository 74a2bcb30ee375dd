// Applies what an overlay's upper layer holds to the real files below it.

import { chmodSync, cpSync, lstatSync, renameSync } from "node:fs";
import { join } from "node:path";
import { removeTreeSync } from "./disk.ts";
import { list } from "./paths.ts";

const areFolders = (...paths: string[]) =>
  paths.every((path) => lstatSync(path, { throwIfNoEntry: false })?.isDirectory());

function isStorable(path: string): boolean {
  const stats = lstatSync(path);
  return !stats.isSocket() && !stats.isFIFO();
}

/** The entries of the real folder that the layer does not mention. */
function untouched(upper: string, real: string): string[] {
  const written = new Set(list(upper).map(({ name }) => name));
  return list(real).flatMap(({ name }) => (written.has(name) ? [] : [join(real, name)]));
}

/**
 * In the layer, a folder that was removed and made again looks like one that was only added to. So this gives one old
 * entry of each folder: if the command could no longer see that, it had removed them all.
 */
export function witnessesOf(upper: string, real: string): string[] {
  if (!areFolders(upper, real)) return [];
  const below = list(upper).flatMap(({ name }) => witnessesOf(join(upper, name), join(real, name)));
  return [...untouched(upper, real).slice(0, 1), ...below];
}

/** `gone` are the witnesses that the command could not see. Synchronous, so no link can appear on the way down. */
export function merge(upper: string, real: string, gone: ReadonlySet<string>): void {
  if (!isStorable(upper)) return;
  if (!areFolders(upper, real)) {
    removeTreeSync(real);
    // A character device is how an overlay marks a removal.
    if (!lstatSync(upper).isCharacterDevice()) move(upper, real);
    return;
  }
  // Other users never gain access, since the layer's folder may be a mere mount point.
  const mode = lstatSync(upper).mode & (lstatSync(real).mode | 0o700);
  chmodSync(real, mode | 0o700);
  const old = untouched(upper, real);
  if (old.some((path) => gone.has(path))) for (const path of old) removeTreeSync(path);
  for (const { name } of list(upper)) merge(join(upper, name), join(real, name), gone);
  chmodSync(real, mode);
}

/** Folders alone are no change: the kernel copies them for a file that came and went, or for a mount. */
export const holdsChange = (upper: string): boolean =>
  areFolders(upper) ? list(upper).some(({ name }) => holdsChange(join(upper, name))) : isStorable(upper);

function move(from: string, to: string): void {
  try {
    renameSync(from, to);
  } catch (error) {
    // Another file system, or a folder that is not writable.
    if (!["EXDEV", "EACCES"].includes((error as NodeJS.ErrnoException).code ?? "")) throw error;
    cpSync(from, to, { recursive: true, verbatimSymlinks: true, preserveTimestamps: true, filter: isStorable });
  }
}
