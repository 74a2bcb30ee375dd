import { messageOf } from "../../base/values.ts";
import { readBlobs } from "./blobs.ts";
import { toText } from "./paths.ts";
import { clearPending, isUnderWay, notePending, type PendingOf, pendingFile, readPending } from "./pending.ts";
import { type SnapshotOptions, snapshot } from "./snapshot.ts";
import { type Change, idsOf } from "./trees.ts";
import { keepCopies, type Vault } from "./vault.ts";
import { isOnDisk, obstacles, removeDrafts, writeChanges } from "./work-tree.ts";

export type Restoring = Pick<PendingOf<"restore">, "planId" | "cause" | "step" | "from"> & { changes: Change[] };

/**
 * Makes all the changes or none, then gives `record` the checkpoint of the result. If that throws they are taken back,
 * and if Pi is killed, `recover` does the same at its next start.
 */
export async function restore(vault: Vault, work: Restoring, options: SnapshotOptions, record: (tree: string) => void) {
  const { project } = vault;
  const { changes } = work;
  const pending = { ...work, version: 1, kind: "restore", root: project.root, pid: process.pid } as const;
  await keepCopies(vault, idsOf(changes));
  const blobs = await readBlobs(vault, idsOf(changes));
  const other = readPending(pendingFile(options.agentDir, pending));
  if (other && isUnderWay(options.agentDir, other)) {
    throw new Error("Another Pi is restoring this plan's files. Try again when it has finished.");
  }
  const [moved] = obstacles(project.root, changes);
  if (moved) throw new Error(`${toText(moved)} has just changed, so nothing was restored. Try again.`);
  notePending(options.agentDir, pending);
  try {
    writeChanges(project, changes, blobs);
    const { tree } = await snapshot(vault, { ...options, include: changes.map(({ path }) => path) });
    notePending(options.agentDir, { ...pending, tree });
    record(tree);
  } catch (error) {
    await takeBack(vault, changes, options);
    clearPending(options.agentDir, pending);
    throw new Error(`${messageOf(error)} No file was changed.`, { cause: error });
  }
  clearPending(options.agentDir, pending);
}

/** Reverses those of the changes that were made. A file that has been edited since stays as it is. */
export async function takeBack(vault: Vault, changes: readonly Change[], options: SnapshotOptions): Promise<void> {
  const { project } = vault;
  removeDrafts(project, changes);
  const made = changes.filter(({ path, after }) => isOnDisk(project.root, path, after));
  const reversed = made.map(({ path, before, after }) => ({ path, before: after, after: before }));
  const blocked = new Set(obstacles(project.root, reversed));
  const possible = reversed.filter(({ path }) => !blocked.has(path));
  writeChanges(project, possible, await readBlobs(vault, idsOf(possible)));
  // An ignored file that was removed and is back would otherwise stay out of sight. The files are whole either way.
  await snapshot(vault, { ...options, include: possible.map(({ path }) => path) }).catch(() => {});
}
