import type { Plan, PlanStep } from "@pi-plan/core/internal";
import { isDone } from "@pi-plan/core/internal";
import { listed } from "../base/labels.ts";
import type { SessionView } from "../session/ports.ts";
import { checksFolder } from "./check-line.ts";
import { answerLine } from "./dossier.ts";
import { changedPaths } from "./grounding.ts";
import { missingPaths } from "./named-files.ts";
import { despiteFailure } from "./sync.ts";

export function changedFilesHint(rt: SessionView, { file }: Plan): string | undefined {
  const changed = (file && despiteFailure(rt, () => changedPaths(file, rt.ctx.cwd))) || [];
  return changed.length > 0 ? `Changed since the plan was written: ${listed(changed)}` : undefined;
}

const numbersOf = ({ steps }: Plan, test: (step: PlanStep) => boolean) =>
  steps.flatMap((step, at) => (test(step) ? [at + 1] : []));

/** What a reviewer should know beside the plan's text. None of it blocks an approval. */
export function reviewHints(rt: SessionView, plan: Plan): string[] {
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
