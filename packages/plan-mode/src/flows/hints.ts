import { type DoneStep, type Plan, parsePlan } from "@pi-plan/core";
import { recordsOf } from "../journal/rounds.ts";
import { listed } from "../labels.ts";
import type { Runtime } from "../runtime.ts";
import { changedPaths, missingPaths } from "../store/grounding.ts";
import { readProgress } from "../store/progress-file.ts";
import { despiteFailure } from "../working-copy.ts";

/** Within a session progress follows the branch; only a plan from the library brings its own. */
export function progressOf(rt: Runtime, { text, file, done }: Plan): readonly DoneStep[] {
  if (done.length > 0) return done;
  const last = file ? recordsOf(file, rt.ctx.sessionManager.getBranch()).at(-1) : undefined;
  const recorded = file && last?.opened && despiteFailure(rt, () => readProgress(file, text));
  if (recorded) return recorded;
  return parsePlan(text).steps.flatMap((step, at) =>
    step.done ? [{ index: at + 1, evidence: "Ticked in the plan", verified: false }] : [],
  );
}

export function changedFilesHint(rt: Runtime, { file }: Plan): string | undefined {
  const changed = (file && despiteFailure(rt, () => changedPaths(file, rt.ctx.cwd))) || [];
  return changed.length > 0 ? `Changed since the plan was written: ${listed(changed)}` : undefined;
}

/** What a reviewer should know beside the plan's text. None of it blocks an approval. */
export function reviewHints(rt: Runtime, plan: Plan): string[] {
  const done = progressOf(rt, plan)
    .map(({ index }) => index)
    .sort((a, b) => a - b);
  const total = parsePlan(plan.text).steps.length;
  const missing = missingPaths(plan.text, rt.ctx.cwd);
  return [
    done.length > 0 && `${done.length}/${total} steps are done: ${listed(done, 20)}`,
    missing.length > 0 && `Not found, and not called new: ${listed(missing)}`,
    changedFilesHint(rt, plan),
  ].filter((hint) => typeof hint === "string");
}
