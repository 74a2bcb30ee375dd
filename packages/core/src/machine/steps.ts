// The record's steps: how they follow the text, and what counts as done.
import { readPlan } from "../plan/parse.ts";
import type { Plan, PlanStep, StepCheck, StepStatus } from "./record.ts";

export const OPEN: StepStatus = { state: "open" };
const TICKED = "Ticked in the plan";

export const isDone = ({ status }: PlanStep): boolean => status.state === "verified" || status.state === "claimed";
export const isOpen = ({ status }: PlanStep): boolean => status.state === "open" || status.state === "failed";

/** A skipped step leaves the count. */
export const progressOf = ({ steps }: Pick<Plan, "steps">): { done: number; total: number } => ({
  done: steps.filter(isDone).length,
  total: steps.filter(({ status }) => status.state !== "skipped").length,
});

/** The commands that must pass on the final files, each once. An open step has not promised that yet. */
export function finalChecks(plan: Plan, { withOpenSteps = false } = {}): StepCheck[] {
  const steps = plan.steps.filter(
    ({ status }) => status.state !== "skipped" && (withOpenSteps || status.state !== "open"),
  );
  const checks = [...steps.flatMap((step) => step.checks), ...plan.checks].filter(({ expect }) => expect === "pass");
  return [...new Set(checks.map(({ command }) => command))].map((command) => ({ command, expect: "pass" }));
}

/** A test that fails first and passes later in one step can only be seen passing once the step is done. */
const atItsEnd = (checks: readonly StepCheck[]): StepCheck[] =>
  checks
    .filter(({ command }, at) => !checks.slice(at + 1).some((later) => later.command === command))
    .map(({ command, expect }) => ({ command, expect }));

const spelled = (checks: readonly StepCheck[]) => checks.map(({ command }) => command).join(" && ");

/** The steps of a text, each with the lines below its first, apart from spacing, numbers and boxes. */
function readWithDetails(text: string) {
  const { steps, checks } = readPlan(text);
  const lines = text.split("\n");
  const detailsOf = (from: number, to: number) =>
    lines
      .slice(from, to)
      .map((line) => line.replace(/^\W*\d[\d.]*[.)] |\[[ xX]\]|\s/g, ""))
      .join("");
  return { checks, steps: steps.map((step) => ({ ...step, details: detailsOf(step.from, step.to) })) };
}

/**
 * The plan with `text` and its steps. A step is known by its words, so it keeps its id and state wherever it moves.
 * Checks always come from the text, never from a stored record: they are commands that we run.
 */
export function withText(plan: Plan, text: string): Plan {
  const read = readWithDetails(text);
  const earlier = plan.text === text ? read.steps : readWithDetails(plan.text).steps;
  const known = [
    ...plan.steps.map((step, at) => ({ step, was: earlier[at] })),
    ...plan.retired.map((step) => ({ step, was: undefined })),
  ];
  const byText = Map.groupBy(known, ({ step }) => step.text);
  let lastStepId = known.reduce((last, { step }) => Math.max(last, step.id), plan.lastStepId);

  const steps = read.steps.map(({ text, done, checks: named, details }): PlanStep => {
    const { step, was } = byText.get(text)?.shift() ?? {};
    const checks = atItsEnd(named);
    const asksForMore = was?.text === text && was.details !== details;
    const status = !step || (asksForMore && isDone(step)) ? OPEN : carriedOver(step, checks);
    return { id: step?.id ?? ++lastStepId, text, checks, status: withBox(status, done) };
  });
  const hasHistory = ({ id, status }: PlanStep) =>
    withBox(status, false).state !== "open" || plan.checkpoints.some(({ step }) => step === id);
  const retired = [...byText.values()]
    .flat()
    .map(({ step }) => step)
    .filter(hasHistory);
  const checks = atItsEnd(read.checks).map(
    (check) => plan.checks.find(({ command, expect }) => command === check.command && expect === check.expect) ?? check,
  );
  return { ...plan, text, steps, retired, lastStepId, checks };
}

/** What was seen of one check says nothing of another. */
function carriedOver({ status, checks: before }: PlanStep, checks: readonly StepCheck[]): StepStatus {
  const isFlipped = checks.some(({ command, expect }) =>
    before.some((was) => was.command === command && was.expect !== expect),
  );
  if (spelled(before) === spelled(checks) && !isFlipped) return status;
  if (status.state === "verified") return { state: "claimed", evidence: status.evidence };
  return status.state === "failed" ? OPEN : status;
}

/** A box in the text is its own record, so unticking it reopens the step. */
function withBox(status: StepStatus, ticked: boolean): StepStatus {
  if (status.state === "open") return ticked ? { state: "claimed", evidence: TICKED } : status;
  return status.state === "claimed" && status.evidence === TICKED && !ticked ? OPEN : status;
}

/** The plan with new states for some of its steps. */
export const withStatus = (plan: Plan, statusOf: (step: PlanStep, number: number) => StepStatus | undefined): Plan => ({
  ...plan,
  steps: plan.steps.map((step, at) => {
    const status = statusOf(step, at + 1);
    return status ? { ...step, status } : step;
  }),
});
