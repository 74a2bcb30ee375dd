import { existsSync } from "node:fs";
import { join } from "node:path";
import { entriesOf } from "../../base/files.ts";
import { finishCommit } from "./commit/make.ts";
import { LIMITS } from "./limits.ts";
import { clearPending, isUnderWay, type PendingOf, readPending } from "./pending.ts";
import { findProject } from "./repository.ts";
import { takeBack } from "./restore.ts";
import { type CheckpointPlace, vaultFolder } from "./store.ts";
import { pendingFolder } from "./unfinished.ts";

/**
 * Completes or takes back what a killed Pi was doing to this project, and says what it did. `record` is offered a
 * restore that had finished, and answers whether it has the plan.
 */
export async function recover(
  { cwd, agentDir, limits = LIMITS }: CheckpointPlace,
  record: (finished: PendingOf<"restore">, tree: string) => boolean,
): Promise<string[]> {
  const told: string[] = [];
  for (const { name } of entriesOf(pendingFolder(agentDir))) {
    const pending = readPending(join(pendingFolder(agentDir), name));
    if (!pending || isUnderWay(agentDir, pending)) continue;
    const vault = { folder: vaultFolder(agentDir, pending.planId), project: await findProject(cwd) };
    if (existsSync(vault.folder)) {
      if (pending.root !== vault.project.root) continue;
      if (pending.kind === "commit") {
        // The killed Pi's git may still be running a hook, so the note stays until the branch has moved.
        if (!(await finishCommit(vault, pending))) continue;
        told.push("Pi was stopped during /plan commit. The commits made so far stand; run it again for the rest.");
      } else if (pending.tree === undefined) {
        const changes = pending.changes.map(({ path, before, after }) => ({ path, before, after }));
        await takeBack(vault, changes, { agentDir, limits });
        told.push(`Pi was stopped during /plan ${pending.cause}. The files are back as they were before it.`);
      } else if (!record(pending, pending.tree)) continue;
    }
    clearPending(agentDir, pending);
  }
  return told;
}
