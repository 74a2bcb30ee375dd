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

/** The commands that must pass on the final files, each once. `withGivenUp` adds those of steps that the model skipped. */
export function finalChecks(plan: Plan, { withGivenUp = false } = {}): StepCheck[] {
  const steps = plan.steps.filter(({ status }) => status.state !== "skipped" || (withGivenUp && status.by === "model"));
  const checks = [...steps.flatMap((step) => step.checks), ...plan.checks].filter(({ expect }) => expect === "pass");
  return [...new Set(checks.map(({ command }) => command))].map((command) => ({ command, expect: "pass" }));
}

/** Whether a check exits with 0 however its test went: `x || true`, `x && echo yes || echo no`. */
export const cannotFail = ({ command }: StepCheck): boolean =>
  /(?:\|\||;)\s*(?:true|:|exit 0)\s*$|\|\|\s*(?:echo|printf)\b(?:'[^']*'|"[^"]*"|>&|[^|;&'"])*$/.test(command);

/** Whether the step's checks were all seen to go as planned, at its own step. */
export const hasPassed = ({ status }: PlanStep): boolean =>
  status.state === "verified" || (status.state === "failed" && status.regressed);

/** What a tick of the step runs. A test that had to fail first is not asked to again, after later steps mended it. */
export const checksAtTick = (step: PlanStep): readonly StepCheck[] =>
  hasPassed(step) ? step.checks.filter(({ expect }) => expect === "pass") : step.checks;

/** A test that fails first and passes later in one step can only be seen passing once the step is done. */
const atItsEnd = (checks: readonly StepCheck[]): StepCheck[] =>
  checks
    .filter(({ command }, at) => !checks.slice(at + 1).some((later) => later.command === command))
    .map(({ command, expect }) => ({ command, expect }));

const spelled = (checks: readonly StepCheck[]) => checks.map(({ command }) => command).join(" && ");

/** FNV-1a of what the lines say, apart from spacing, numbers and boxes. It notices edits, and guards against nobody. */
function hashOfWords(lines: readonly string[]): string {
  const words = lines.map((line) => line.replace(/^\W*\d[\d.]*[.)] |\[[ xX]\]|\s/g, "")).join("");
  let hash = 0x811c9dc5;
  for (let at = 0; at < words.length; at++) hash = Math.imul(hash ^ words.charCodeAt(at), 0x01000193);
  return (hash >>> 0).toString(36);
}

/**
 * The plan with `text` and its steps. A step is known by its words, so it keeps its id and state wherever it moves.
 * Checks always come from the text, never from a stored record: they are commands that we run.
 */
export function withText(plan: Plan, text: string): Plan {
  const read = readPlan(text);
  const lines = text.split("\n");
  const known = [...plan.steps, ...plan.retired];
  const byText = Map.groupBy(known, (step) => step.text);
  let lastStepId = known.reduce((last, { id }) => Math.max(last, id), plan.lastStepId);

  const steps = read.steps.map(({ text, done, checks: named, from, to }): PlanStep => {
    const step = byText.get(text)?.shift();
    const checks = atItsEnd(named);
    const details = hashOfWords(lines.slice(from, to));
    const asksForMore = !!step && isDone(step) && (step.details ?? details) !== details;
    const status = !step || asksForMore ? OPEN : carriedOver(step, checks);
    return { id: step?.id ?? ++lastStepId, text, details, checks, status: withBox(status, done) };
  });
  const hasHistory = ({ id, status }: PlanStep) =>
    withBox(status, false).state !== "open" || plan.checkpoints.some(({ step }) => step === id);
  const retired = [...byText.values()].flat().filter(hasHistory);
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
