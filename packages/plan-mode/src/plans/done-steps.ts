// Steps are known by their text, so that progress outlasts a revision that moves them.
import { type DoneStep, type Plan, parsePlan, type Step } from "@pi-plan/core";

const TICKED = "Ticked in the plan";

interface NamedStep {
  step: string;
  /** Tells steps with the same text apart: 1 for the first. */
  occurrence: number;
  check?: string;
  evidence: string;
  verified: boolean;
}

export function byName(steps: readonly Step[], done: readonly DoneStep[]): NamedStep[] {
  const counted = withOccurrences(steps);
  return done.flatMap(({ index, evidence, verified }) => {
    const step = counted[index - 1];
    // A box is its own record, so that unticking it reopens the step.
    if (!step || (step.done && evidence === TICKED)) return [];
    return [{ step: step.text, occurrence: step.occurrence, check: step.check, evidence, verified }];
  });
}

/** The steps that are among `named`, or whose box is ticked, in order. */
export function byIndex(steps: readonly Step[], named: readonly NamedStep[]): DoneStep[] {
  const entries = new Map(named.map((entry) => [`${entry.occurrence} ${entry.step}`, entry]));
  return withOccurrences(steps).flatMap(({ text, occurrence, check, done }, at) => {
    const entry = entries.get(`${occurrence} ${text}`);
    // A check that was changed afterwards has not been seen to pass.
    if (entry) return [{ index: at + 1, evidence: entry.evidence, verified: entry.verified && entry.check === check }];
    return done ? [{ index: at + 1, evidence: TICKED, verified: false }] : [];
  });
}

/** The steps of `text` that are done, given the progress of an `earlier` revision. */
export const carriedOver = (text: string, earlier?: Plan): DoneStep[] =>
  byIndex(parsePlan(text).steps, earlier ? byName(parsePlan(earlier.text).steps, earlier.done) : []);

function withOccurrences(steps: readonly Step[]) {
  const seen = new Map<string, number>();
  return steps.map((step) => {
    const occurrence = (seen.get(step.text) ?? 0) + 1;
    seen.set(step.text, occurrence);
    return { ...step, occurrence };
  });
}
