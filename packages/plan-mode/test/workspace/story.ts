import type { Checkpoint } from "@pi-plan/core/internal";
import { makeCommit } from "../../src/workspace/checkpoints/commit/make.ts";
import { planCommits, readyBranch } from "../../src/workspace/checkpoints/commit/plan.ts";
import { stretchesOf, undoToRedo, workOf } from "../../src/workspace/checkpoints/history.ts";
import { restore } from "../../src/workspace/checkpoints/restore.ts";
import { reverse } from "../../src/workspace/checkpoints/revert.ts";
import { openCheckpoints, openVault } from "../../src/workspace/checkpoints/store.ts";

const planId = "plan-1";

/** A plan's life as the engines see it, without Pi. */
export function storyOf(place, marks: Checkpoint[] = []) {
  const mark = async (cause: Checkpoint["cause"], step?: number) => {
    const { tree } = await openCheckpoints(place).take(planId);
    if (step || tree !== marks.at(-1)?.tree) marks.push({ tree, cause: marks.length > 0 ? cause : "approved", step });
    return tree;
  };
  const open = async () => ({ now: await mark("user"), vault: await openVault(place, planId, []) });
  const takeBack = async (cause: "undo" | "redo", step: number, stretches) => {
    const { now, vault } = await open();
    const reversal = await reverse(vault, stretches, now);
    if (reversal.conflicts.length + reversal.lost.length > 0) return { ...reversal, isDone: false };
    const work = { planId, cause, step, from: now, changes: reversal.changes };
    await restore(vault, work, place, (tree) => marks.push({ tree, cause, step }));
    return { ...reversal, isDone: true };
  };
  return {
    marks,
    open,
    async step(step: number, work: () => unknown) {
      await mark("user");
      await work();
      await mark("step", step);
    },
    undo: (step: number) => takeBack("undo", step, workOf(stretchesOf(marks), step)),
    redo() {
      const undo = undoToRedo(stretchesOf(marks));
      if (!undo?.step) throw new Error("Nothing to redo");
      return takeBack("redo", undo.step, [undo]);
    },
    async commit() {
      const { vault } = await open();
      await readyBranch(vault);
      const plan = await planCommits(vault, stretchesOf(marks), () => true);
      let parent = plan.head.commit;
      for (const commit of plan.commits) {
        const message = `${commit.isUndo ? "Undo" : "Step"} ${commit.stretch.step}`;
        parent = await makeCommit(vault, commit, { ...place, planId, converter: plan.head.converter, parent, message });
      }
      return plan;
    },
  };
}
