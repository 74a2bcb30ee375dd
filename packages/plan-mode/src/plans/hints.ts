import { type DoneStep, type Plan, parsePlan } from "@pi-plan/core";
import { listed } from "../base/labels.ts";
import { lastImplemented, wasOpened } from "../session/journal/history.ts";
import type { Runtime } from "../session/runtime.ts";
import { carriedOver } from "./done-steps.ts";
import { changedPaths, missingPaths } from "./grounding.ts";
import { readProgress } from "./progress-file.ts";
import { despiteFailure } from "./working-copy.ts";

/** Within a session progress follows the branch; only a plan from the library brings its own. */
export function progressOf(rt: Runtime, plan: Plan): readonly DoneStep[] {
  const { text, file, done } = plan;
  if (done.length > 0 || (rt.state.phase === "implementing" && plan === rt.state.plan)) return done;
  const branch = rt.ctx.sessionManager.getBranch();
  if (!wasOpened(plan, branch)) return carriedOver(text);
  // The disk has what other sessions did, and the branch has what could not be saved there.
  const onDisk = (file && despiteFailure(rt, () => readProgress(file, text))) || [];
  const onBranch = carriedOver(text, lastImplemented(plan, branch, rt.journal));
  return onBranch.length > onDisk.length ? onBranch : onDisk;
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
