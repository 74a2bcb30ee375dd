import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { GitError } from "../../base/git.ts";
import { type Entry, LEFT_OUT, SYMLINK, sameEntry } from "./trees.ts";
import { inVault, type Vault, withScratch } from "./vault.ts";

/** The content of each of these files that can still be read. */
export async function readBlobs(vault: Vault, ids: readonly string[]): Promise<Map<string, Buffer>> {
  const blobs = new Map<string, Buffer>();
  if (ids.length === 0) return blobs;
  const input = Buffer.from(`${[...new Set(ids)].join("\n")}\n`);
  const output = await inVault(vault, ["cat-file", "--batch", "--buffer"], { input, borrow: true });
  for (let at = 0; at < output.length; ) {
    const start = output.indexOf("\n", at) + 1;
    const [id = "", , size] = output.toString("latin1", at, start - 1).split(" ");
    at = size === undefined ? start : start + Number(size) + 1;
    if (size !== undefined) blobs.set(id, output.subarray(start, at - 1));
  }
  return blobs;
}

type Version = Entry | undefined;

/** Makes the change from `base` to `target` in `current`, keeping whatever else has changed there. */
export async function carryOver(vault: Vault, base: Version, target: Version, current: Version) {
  if (sameEntry(current, base)) return target;
  if (sameEntry(current, target)) return current;
  if (!base || !target || !current) return "conflict";
  if ([base, target, current].some(({ mode }) => mode === SYMLINK || mode === LEFT_OUT)) return "conflict";
  const mode = current.mode === base.mode ? target.mode : current.mode;
  if (target.id === base.id || target.id === current.id) return { mode, id: current.id };
  const id = current.id === base.id ? target.id : await mergeLines(vault, [current.id, base.id, target.id]);
  return id === undefined ? "conflict" : { mode, id };
}

async function mergeLines(vault: Vault, ids: readonly string[]): Promise<string | undefined> {
  const blobs = await readBlobs(vault, ids);
  if (blobs.size < ids.length) return undefined;
  return withScratch(vault, async (folder) => {
    for (const [id, content] of blobs) writeFileSync(join(folder, id), content);
    try {
      const input = await inVault(vault, ["merge-file", "--stdout", ...ids.map((id) => join(folder, id))]);
      return String(await inVault(vault, ["hash-object", "-w", "--stdin"], { input })).trim();
    } catch (error) {
      // The exit code counts the conflicts, and is 255 for a binary file. From 128 up, git itself has failed.
      const status = error instanceof GitError ? error.status : undefined;
      if (status !== undefined && (status < 128 || status === 255)) return undefined;
      throw error;
    }
  });
}
