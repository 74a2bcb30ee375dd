// How a plan was read, in the words that the terminal and the dialogs share.
import { counted, covers } from "./review.ts";
import type { ReviewCheck, ReviewScreen, ReviewStep, StepState } from "./screen.ts";

export type Reading = Pick<ReviewScreen, "steps" | "checks">;

export const STATE_LABELS: Record<StepState, string> = {
  open: "open",
  verified: "verified",
  passing: "passing",
  claimed: "claimed",
  failed: "failed",
  skipped: "left out",
};

export const isSkipped = ({ state }: ReviewStep): boolean => state === "skipped";

export const isDone = ({ state }: ReviewStep): boolean =>
  state === "verified" || state === "passing" || state === "claimed";

export const withSkipped = (steps: readonly ReviewStep[], step: ReviewStep, skipped: boolean): ReviewStep[] =>
  steps.map((one) => (one === step ? { ...step, state: skipped ? "skipped" : "open" } : one));

/** A check that stands in a step which is left out does not run. */
export function checksToRun({ steps = [], checks = [] }: Reading): ReviewCheck[] {
  const skipped = steps.filter(isSkipped);
  return checks.filter(({ line }) => !skipped.some((step) => covers(step, line)));
}

/** Such as `["4 of 5 steps", "3 checks"]`. What the caller did not give is not counted. */
export function readingCounts(reading: Reading): string[] {
  const { steps, checks } = reading;
  const count = (length: number, noun: string) => (length === 0 ? `no ${noun}s` : counted(length, noun));
  const skipped = steps?.filter(isSkipped).length ?? 0;
  return [
    ...(steps ? [(skipped > 0 ? `${steps.length - skipped} of ` : "") + count(steps.length, "step")] : []),
    ...(checks ? [count(checksToRun(reading).length, "check")] : []),
  ];
}

/** What is known of a check, to follow its command. */
export const checkFacts = ({ expectsFailure, marks = [], note }: ReviewCheck): string[] => [
  ...(expectsFailure ? ["should fail"] : []),
  ...marks,
  ...(note ? [note] : []),
];
