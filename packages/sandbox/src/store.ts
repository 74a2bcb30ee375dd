// What belongs to a scratch folder but must stay out of a command's reach: overlay layers, the trial, and the list of
// its files in /tmp. The store is named after the scratch folder, so nothing else has to remember where it is.

import { statfsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { realDirectory } from "./project.ts";

/** From the kernel's `magic.h`. The first is memory, and the second cannot hold another overlay's writes. */
const [TMPFS, OVERLAYFS] = [0x01021994, 0x794c7630];

export const STORE_SUFFIX = "-store";

/** Many systems keep /tmp in memory, and /var/tmp on disk. */
export const SPARE_PARENT = "/var/tmp";

export function storeOf(scratch: string): string {
  const isOnDisk = (directory: string | undefined) =>
    !!directory && ![TMPFS, OVERLAYFS].includes(statfsSync(directory).type);
  const parent = [dirname(scratch), SPARE_PARENT].map(realDirectory).find(isOnDisk) ?? dirname(scratch);
  return join(parent, basename(scratch) + STORE_SUFFIX);
}
