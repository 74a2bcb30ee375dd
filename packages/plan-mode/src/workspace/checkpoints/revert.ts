import { carryOver } from "./blobs.ts";
import type { Stretch } from "./history.ts";
import { uncovered } from "./ignored.ts";
import type { GitPath } from "./paths.ts";
import { type Change, changesBetween, type Entry, idsOf, isLeftOut, netOf } from "./trees.ts";
import { objectSizes, type Vault } from "./vault.ts";
import { obstacles } from "./work-tree.ts";

export interface Reversal {
  /** From the files as they are now. */
  changes: Change[];
  /** Later work, or an ignored file, is in the way. */
  conflicts: GitPath[];
  /** Their earlier content was only in a repository of the user's, which no longer has it. */
  lost: GitPath[];
  /** They stay as they are, as their earlier content was never recorded. */
  unrecorded: GitPath[];
}

/** Works out what taking back these stretches would do to the tree `now`. It changes no file. */
export async function reverse(vault: Vault, stretches: readonly Stretch[], now: string): Promise<Reversal> {
  const planned = new Map<GitPath, Change>();
  const [conflicts, unrecorded] = [new Set<GitPath>(), new Set<GitPath>()];
  for (const { from, to } of stretches.toReversed()) {
    const [changes, later] = await Promise.all([changesBetween(vault, from, to), changesBetween(vault, to, now)]);
    const since = new Map(later.map(({ path, after }) => [path, after]));
    for (const path of await uncovered(vault, from, changes)) unrecorded.add(path);
    for (const change of changes) {
      const { path, before, after } = change;
      if (isLeftOut(change)) unrecorded.add(path);
      if (unrecorded.has(path)) continue;
      const present: Entry | undefined = since.has(path) ? since.get(path) : after;
      const result = await carryOver(vault, after, before, planned.has(path) ? planned.get(path)?.after : present);
      if (result === "conflict") conflicts.add(path);
      else planned.set(path, { path, before: present, after: result });
    }
  }
  const changes = netOf([...planned.values()]).filter(({ path }) => !unrecorded.has(path));
  const readable = await objectSizes(vault, idsOf(changes));
  return {
    changes,
    conflicts: [...new Set([...conflicts, ...obstacles(vault.project.root, changes)])].sort(),
    lost: changes.filter((change) => idsOf([change]).some((id) => !readable.has(id))).map(({ path }) => path),
    unrecorded: [...unrecorded].sort(),
  };
}
