import { dirname } from "node:path";
import { blankPlan, withStatus, withText } from "@pi-plan/core/internal";
import { namedFileDigests } from "../../src/store/grounding.ts";
import { writeRecord } from "../../src/store/record-file.ts";

/** A plan whose steps have these states, by number. */
export function planWith(text: string, statuses: Record<number, object> = {}) {
  const plan = withStatus(withText(blankPlan("plan"), text), (_, number) => statuses[number]);
  const passed = (check) => ({ ...check, last: { exitCode: 0 } });
  const steps = plan.steps.map((step) => (step.status.proof ? { ...step, checks: step.checks.map(passed) } : step));
  return { ...plan, steps };
}

export const CLAIMED = { state: "ticked", by: "model", evidence: "Done" };
export const VERIFIED = { ...CLAIMED, evidence: "It passed", proof: { withoutCode: "fails" } };

const placeOf = (file: string) => ({ cwd: dirname(file), agentDir: dirname(file) });

export const recordProgress = (file: string, text: string, statuses?: Record<number, object>, place = placeOf(file)) =>
  writeRecord(place, { ...planWith(text, statuses), file });

/** As a proposal does, it also notes the state of the files that the plan names. */
export const recordPlan = (file: string, text: string, cwd: string) =>
  writeRecord(placeOf(file), { ...planWith(text), file }, namedFileDigests(text, cwd));
