import { parsePlan } from "@pi-plan/core";
import { listed, shorten } from "../../base/labels.ts";
import { checkPassed } from "../../implement/checks.ts";
import type { Runtime } from "../../session/runtime.ts";
import type { StepDoneInput } from "./definitions.ts";
import { toolResult } from "./rows.ts";

const LONGEST_EVIDENCE = 2_000;
const NOT_IMPLEMENTING = "No approved plan is being implemented, so there is no step to tick. Go on without it.";

export async function stepDone(rt: Runtime, { index, evidence: given }: StepDoneInput) {
  const { state } = rt;
  if (state.phase !== "implementing") throw new Error(NOT_IMPLEMENTING);
  if (state.work.steps === 0) throw new Error("This plan has no steps to tick here. Go on implementing it.");
  const { steps } = parsePlan(state.plan.text);
  const step = steps[index - 1];
  // The count was fixed at approval, perhaps by a release that read the plan differently.
  const last = Math.min(steps.length, state.work.steps);
  if (!step || index > last) throw new Error(`There is no step ${index}: the steps are 1 to ${last}.`);
  const evidence = given.trim();
  if (!evidence || evidence.length > LONGEST_EVIDENCE)
    throw new Error(`Give evidence of 1 to ${LONGEST_EVIDENCE} characters: what you changed and what you ran.`);

  const verified = await rt.task(
    async () => step.check !== undefined && (await checkPassed(rt, state.work.planId, step.check)),
    (verified) => {
      rt.dispatch({ type: "stepDone", step: { index, evidence, verified } });
      return verified;
    },
  );
  if (verified === undefined || rt.state.phase !== "implementing") throw new Error(NOT_IMPLEMENTING);

  const { done } = rt.state.plan;
  const open = steps.map((_, at) => at + 1).filter((number) => !done.some((ticked) => ticked.index === number));
  const skipped = open.filter((number) => number < index);
  const next = open.find((number) => number > index) ?? open[0];
  const status = verified ? "verified" : "claimed";
  const lines = [
    `Step ${index} is ${status} (${done.length}/${steps.length}).`,
    step.check &&
      !verified &&
      `Its check has not succeeded since the last edit: run \`${step.check}\`, then tick it again.`,
    skipped.length > 0 && `Out of order; still open before it: ${listed(skipped)}.`,
    next ? `Next is step ${next}: ${shorten(steps[next - 1]?.text ?? "", 500)}` : "All steps are done.",
  ];
  const summary = `${index}/${steps.length} ${status} · ${shorten(step.text, 200)}`;
  return toolResult(lines.filter(Boolean).join("\n"), { summary, detail: evidence });
}
