import type { Plan, PlanStep } from "@pi-plan/core/internal";
import { isDone } from "@pi-plan/core/internal";
import { listed } from "../base/labels.ts";
import { answerLine } from "../briefing/plan-for-model.ts";
import { checksFolder } from "../checks/runner.ts";
import type { Runtime } from "../session/runtime.ts";
import { changedFilesHint, missingPaths } from "../store/grounding.ts";

const numbersOf = ({ steps }: Plan, test: (step: PlanStep) => boolean) =>
  steps.flatMap((step, at) => (test(step) ? [at + 1] : []));

/** What a reviewer should know beside the plan's text. None of it blocks an approval. */
export function reviewHints(rt: Runtime, plan: Plan): string[] {
  const done = numbersOf(plan, isDone);
  const skipped = numbersOf(plan, ({ status }) => status.state === "skipped");
  const missing = missingPaths(plan.text, rt.ctx.cwd);
  const folder = checksFolder(plan, rt.ctx.cwd);
  const claimed = plan.decisions.filter(({ author }) => author);
  return [
    done.length > 0 && `Already done: step ${listed(done, 20)}`,
    skipped.length > 0 && `Left out: step ${listed(skipped, 20)}`,
    ...claimed.map((decision) => `An answer in the repository's record: ${answerLine(decision)}`),
    folder && `Its checks run in ${folder}`,
    missing.length > 0 && `Not found, and not called new: ${listed(missing)}`,
    changedFilesHint(rt, plan),
  ].filter((hint) => typeof hint === "string");
}
