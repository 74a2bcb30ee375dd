import { join } from "node:path";
import { inMiB } from "./limits.ts";
import { type GitPath, nulJoined } from "./paths.ts";
import { type Change, EXECUTABLE, idsOf, indexLine, isLeftOut, SYMLINK } from "./trees.ts";
import { inVault, objectSizes, type Vault, withScratch } from "./vault.ts";

/** A larger file is one line. */
const MAX_FILE_BYTES = 2 * 1024 * 1024;
/** So is every file past this much, in one list of changes. */
const MAX_TOTAL_BYTES = 32 * 1024 * 1024;

export interface FilePatch {
  path: GitPath;
  status: "added" | "modified" | "deleted" | "renamed";
  oldPath?: GitPath;
  /** Git's unified diff, with its header. Absent for a file that was not compared. */
  patch?: string;
  note?: string;
}

export const statusOf = ({ before, after }: Change) => (before ? (after ? "modified" : "deleted") : "added");

/** By path. */
export async function patchesFor(vault: Vault, changes: readonly Change[]): Promise<FilePatch[]> {
  const sizes = await objectSizes(vault, idsOf(changes));
  const compared: Change[] = [];
  const listed: FilePatch[] = [];
  let total = 0;
  for (const change of changes) {
    const size = Math.max(...idsOf([change]).map((id) => sizes.get(id) ?? Number.NaN));
    if (size <= MAX_FILE_BYTES && total + size <= MAX_TOTAL_BYTES) {
      total += size;
      compared.push(change);
    } else listed.push({ path: change.path, status: statusOf(change), note: whyNotCompared(change, size) });
  }
  return [...(await compare(vault, compared)), ...listed].sort((a, b) => (a.path < b.path ? -1 : 1));
}

function whyNotCompared(change: Change, size: number): string {
  if (isLeftOut(change)) return "too large or unreadable, so not recorded";
  if (Number.isNaN(size)) return "its content is no longer in the repository";
  return size > MAX_FILE_BYTES ? `too large: ${inMiB(size)}` : "not shown: too many changes";
}

/** The changes need not be all that lie between two checkpoints, so each side gets a small tree of its own. */
async function compare(vault: Vault, changes: readonly Change[]): Promise<FilePatch[]> {
  if (changes.length === 0) return [];
  const trees = await withScratch(vault, (folder) =>
    Promise.all(
      (["before", "after"] as const).map(async (side) => {
        const index = join(folder, side);
        const input = nulJoined(
          changes.flatMap((change) => (change[side] ? indexLine(change.path, change[side]) : [])),
        );
        await inVault(vault, ["update-index", "-z", "--index-info"], { index, input });
        return String(await inVault(vault, ["write-tree", "--missing-ok"], { index })).trim();
      }),
    ),
  );
  const settings = ["-c", "diff.suppressBlankEmpty=false", "-c", "core.quotePath=false"];
  const args = [...settings, "diff-tree", "-r", "-M", "-z", "--raw", "--patch", ...trees];
  const output = await inVault(vault, args, { borrow: true });
  const gap = output.indexOf("\0\0");
  const patches = String(output.subarray(gap + 2)).split(/(?<=\n)(?=diff --git )/);
  const records = output
    .toString("latin1", 0, gap + 1)
    .matchAll(/:(\d+) (\d+) \w+ \w+ (?:R\d+\0([^\0]+)|([ADMT]))\0([^\0]+)\0/g);
  return Array.from(records, ([, oldMode, newMode, oldPath, letter, path = ""]) => {
    // Git shows a file that became a link, or the reverse, as one removed and one added.
    const patch = patches.splice(0, letter === "T" ? 2 : 1).join("");
    const status = oldPath ? "renamed" : letter === "A" ? "added" : letter === "D" ? "deleted" : "modified";
    return { path, status, oldPath, patch, note: noteOn(patch, oldMode, newMode) };
  });
}

function noteOn(patch: string, oldMode = "", newMode = ""): string | undefined {
  if (patch.includes("\nBinary files ")) return "binary";
  if (newMode === SYMLINK) return "symbolic link";
  if (oldMode === SYMLINK) return "was a symbolic link";
  if (newMode === EXECUTABLE && oldMode !== EXECUTABLE) return "now executable";
  return oldMode === EXECUTABLE && newMode === "100644" ? "no longer executable" : undefined;
}
