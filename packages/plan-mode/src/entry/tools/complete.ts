import { basename, resolve } from "node:path";
import { checkPlanText } from "@pi-plan/core";
import type { Alternative, Plan } from "@pi-plan/core/internal";
import { isPlanning } from "@pi-plan/core/internal";
import { diffSummary } from "@pi-plan/ui";
import { titleOf } from "../../base/labels.ts";
import { digest } from "../../base/values.ts";
import { TOOL } from "../../pi/names.ts";
import { readPlanFile } from "../../plans/plan-file.ts";
import { KEEP_HAND_EDIT, readFiles } from "../../plans/sync.ts";
import type { Runtime } from "../../session/runtime.ts";
import type { CompleteInput } from "./definitions.ts";
import { toolResult } from "./rows.ts";

const LIMITS = { alternatives: 3, title: 120, summary: 2_000 };

export function completePlan(rt: Runtime, { plan: given, alternatives }: CompleteInput) {
  if (!isPlanning(rt.state)) throw new Error("Plan mode is off, so there is no plan to propose.");
  const plan = given !== undefined && namesPlanFile(given, rt.state.plan, rt.ctx.cwd) ? undefined : given;
  const checked = checkPlanText(plan ?? fileText(rt.state.plan));
  if ("error" in checked) throw new Error(checked.error);
  const offered = alternatives && checkAlternatives(alternatives);
  if (readFiles(rt) === "edited" && plan !== undefined) throw new Error(KEEP_HAND_EDIT);

  const { text } = checked;
  if ("refused" in rt.dispatch({ type: "proposed", text, alternatives: offered, fromFile: plan === undefined }))
    throw new Error(
      `The user declined the last plan. First get "Re-propose now" from ${TOOL.question} with mode "reproposal_confirmation".`,
    );
  const previous = rt.state.phase === "ready" && rt.state.plan.previous;
  const summary = previous ? `plan proposed (${diffSummary(previous, text)})` : "plan proposed";
  const details = { version: 1, source: TOOL.complete, title: titleOf(text), summary, textId: digest(text) };
  return { ...toolResult("The plan is with the user for review. Stop here.", details), terminate: true };
}

/** A lone path is never a plan. */
function namesPlanFile(given: string, { file }: Plan, cwd: string): boolean {
  if (file && (resolve(cwd, given) === file || given === basename(file))) return true;
  if (/^\S+\.md$/.test(given)) throw new Error("`plan` takes the Markdown itself. Omit it to propose the plan file.");
  return false;
}

function fileText({ file }: Plan): string {
  const text = file && readPlanFile(file);
  if (!text) throw new Error("The plan is empty: pass it as `plan`, or write the plan file first.");
  return text;
}

function checkAlternatives(alternatives: Alternative[]): Alternative[] {
  const fits = ({ title, summary }: Alternative) => title.length <= LIMITS.title && summary.length <= LIMITS.summary;
  if (alternatives.length > LIMITS.alternatives) throw new Error(`Give at most ${LIMITS.alternatives} alternatives.`);
  if (!alternatives.every(fits))
    throw new Error(
      `Each alternative needs a title of at most ${LIMITS.title} characters and a summary of at most ${LIMITS.summary}.`,
    );
  if (alternatives.filter(({ recommended }) => recommended).length > 1)
    throw new Error("Recommend only one alternative: the one that the plan follows.");
  return alternatives;
}
