// Version 1 kept only a plan's ticks beside its file, and knew a step by its words.

import { blankPlan, type Plan, type PlanRecord, type PlanStep, withText } from "@pi-plan/core/internal";
import * as z from "zod";
import { seenToPass } from "./v2.ts";

export const ticksV1 = z.array(
  z.object({
    step: z.string(),
    occurrence: z.int().positive(),
    check: z.string().optional(),
    evidence: z.string(),
    verified: z.boolean(),
  }),
);
export type TickV1 = z.infer<typeof ticksV1>[number];

export const tickedInV1 = (step: PlanStep, evidence: string, verified: boolean): PlanStep =>
  verified ? seenToPass(step, evidence) : { ...step, status: { state: "ticked", by: "model", evidence } };

/** A tick that fits no step, as the plan is read now, is kept among the retired. */
export function withTicksV1(plan: Plan, ticks: readonly TickV1[]): Plan {
  let { steps, retired, lastStepId } = plan;
  for (const { step: text, occurrence, check = "", evidence, verified } of ticks) {
    const step = plan.steps.filter((step) => step.text === text)[occurrence - 1];
    const isSameCheck = step?.checks.map(({ command }) => command).join(" && ") === check;
    if (step) steps = steps.with(plan.steps.indexOf(step), tickedInV1(step, evidence, verified && isSameCheck));
    else
      retired = [
        ...retired,
        { id: ++lastStepId, text, checks: [], status: { state: "ticked", by: "model", evidence } },
      ];
  }
  return { ...plan, steps, retired, lastStepId };
}

export function stepsFromV1(text: string, ticks: readonly TickV1[]): Partial<PlanRecord> {
  const { steps, retired } = withTicksV1(withText(blankPlan(""), text), ticks);
  return { steps, retired };
}
