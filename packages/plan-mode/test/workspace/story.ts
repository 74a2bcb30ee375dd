import { resolve } from "node:path";
import {
  blankPlan,
  type Plan,
  undoToRedo,
  withCheckpoint,
  withRedo,
  withText,
  withTick,
  withUndo,
} from "@pi-plan/core/internal";
import { Recorder } from "../../src/workspace/attribution.ts";
import { makeCommit, readyBranch } from "../../src/workspace/commit.ts";
import { planCommits } from "../../src/workspace/commit-plan.ts";
import { changedPaths, isWorkOf, type Steps } from "../../src/workspace/history.ts";
import { applyUndo, planUndo } from "../../src/workspace/undo.ts";

export const PLAN = "plan-1";
const STEPS = `# Work\n\n## Steps\n${Array.from({ length: 8 }, (_, at) => `${at + 1}. Do part ${"ABCDEFGH"[at]}`).join("\n")}`;

/** A plan's life as the workspace sees it, without Pi. */
export function storyOf(place, plan: Plan = withText(blankPlan(PLAN), STEPS)) {
  const record = (checkpoints) => {
    story.plan = { ...story.plan, checkpoints: checkpoints.reduce(withCheckpoint, story.plan.checkpoints) };
  };
  const start = () => new Recorder(place, { plan: () => story.plan, record });
  async function takeBack(cause: "undo" | "redo", indexesIn: (plan: Plan) => number[]) {
    await story.take();
    const indexes = indexesIn(story.plan);
    const undo = await planUndo(await story.store(), story.plan, indexes);
    const isDone = indexes.length > 0 && undo.conflicts.size + undo.lost.length === 0;
    const steps = [...new Set(indexes.flatMap((at) => story.plan.checkpoints[at].steps ?? []))];
    if (isDone)
      await applyUndo(story.recorder, undo, { cause, at: story.plan.checkpoints.length }, (restored) => {
        story.plan =
          cause === "undo"
            ? withUndo(story.plan, { steps, indexes, restored })
            : withRedo(story.plan, { undo: indexes[0], restored });
      });
    return { ...undo, conflicts: [...undo.conflicts.keys()].sort(), isDone };
  }
  const story = {
    plan,
    recorder: start(),
    take: () => story.recorder.take(),
    store: () => story.recorder.store(),
    /** As when Pi is killed and started again. */
    restart() {
      story.recorder.stop();
      story.recorder = start();
    },
    /** One tool call. `call` is a command, or the file of a `write`. */
    async call(call: string | object, work: () => unknown, options = {}) {
      const { file, targets, ...rest } = typeof call === "string" ? { command: call } : call;
      const absolute = (path: string) => resolve(place.cwd, path);
      await story.recorder.begin(
        file ? { file: absolute(file) } : { ...rest, targets: targets?.map(absolute) },
        options,
      );
      await work();
      await story.recorder.end();
    },
    check: (work: () => unknown) => story.call("", work, { author: "check" }),
    tick(id: number) {
      story.plan = withTick(story.plan, id);
    },
    async step(id: number, work: () => unknown, call: string | object = "") {
      await story.call(call, work);
      story.tick(id);
    },
    changed: async (steps: Steps = "all") =>
      changedPaths(await story.store(), story.plan, steps).map(({ shown }) => shown),
    undo: (steps: number | Steps) =>
      takeBack("undo", (plan) => {
        const isNamed = isWorkOf(plan, typeof steps === "number" ? [steps] : steps);
        return plan.checkpoints.flatMap((each, at) => (isNamed(each) ? at : []));
      }),
    redo: () => takeBack("redo", (plan) => [undoToRedo(plan)].filter((at) => at !== -1)),
    async commit(whole: string[] = []) {
      await story.take();
      const store = await story.store();
      const { repository } = store.project;
      await readyBranch(repository);
      const planned = await planCommits(store, repository, story.plan, {
        isFinished: () => true,
        whole: new Set(whole),
      });
      let parent = planned.head;
      for (const commit of planned.commits) {
        const message = `${commit.kind === "revert" ? "Undo" : "Step"} ${commit.steps}`;
        const onFix = (tree: string) => record([{ tree, author: "hook", steps: commit.steps }]);
        parent =
          (await makeCommit(commit, {
            recorder: story.recorder,
            repository,
            plan: story.plan,
            parent,
            message,
            onFix,
          })) ?? parent;
      }
      return planned;
    },
  };
  return story;
}
