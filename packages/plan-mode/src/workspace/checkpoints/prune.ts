import { rm } from "node:fs/promises";
import { join } from "node:path";
import { statIfAny } from "../../base/disk.ts";
import { entriesOf } from "../../base/files.ts";
import type { Limits } from "./limits.ts";
import { bytesBelow } from "./vault.ts";

const HOUR = 60 * 60 * 1000;

/** Removes whole plans, those used longest ago first. One used within the hour stays: another Pi may be at work on it. */
export async function pruneVaults(home: string, limits: Limits): Promise<void> {
  const ageOf = (path: string) => Date.now() - (statIfAny(path)?.mtimeMs ?? Date.now());
  const vaults = entriesOf(home)
    .map(({ name }) => join(home, name))
    .map((folder) => ({ folder, age: ageOf(folder) }))
    .sort((a, b) => a.age - b.age);
  let total = 0;
  for (const { folder, age } of vaults) {
    total += bytesBelow(folder);
    if (age > limits.days * 24 * HOUR || (total > limits.totalBytes && age > HOUR)) {
      await rm(folder, { recursive: true, force: true });
    }
  }
}
