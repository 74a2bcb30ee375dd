// What was seen of a plan's checks, and what follows from it. Only results are stored: a step's state is derived.
import type { Check, CheckResult, Plan, PlanStep, Proof } from "./record.ts";

export type StepState = "open" | "verified" | "passing" | "claimed" | "failed" | "skipped";

export interface Finding {
  state: StepState;
  /** One sentence, without its full stop. Empty for an open step. */
  reason: string;
}

/** Why a result does not count as passed, in words that follow its command. Undefined if it does. */
export function failureOf({ expect }: Pick<Check, "expect">, result: CheckResult): string | undefined {
  const { exitCode, problem, tests } = result;
  if (exitCode === undefined) return problem;
  // By these the shell says that it started nothing.
  if (exitCode === 126 || exitCode === 127)
    return `names a program that is missing or cannot be run (exit code ${exitCode})`;
  if (expect === "nothing" && exitCode <= 1)
    return exitCode === 0 ? "found something, but should find nothing" : undefined;
  if (tests?.failed) return `failed ${tests.failed} of ${counted(tests.run, tests.ofPackages)}`;
  if (tests?.run === 0 && exitCode === 0) return `ran no test${tests.skipped > 0 ? ` (${tests.skipped} skipped)` : ""}`;
  return exitCode === 0 ? undefined : `failed with exit code ${exitCode}`;
}

const counted = (count: number, ofPackages = false): string =>
  `${count} ${ofPackages ? "package" : "test"}${count === 1 ? "" : "s"}`;

const named = ({ command }: Check): string => `\`${command}\``;

/** How a check last went, with its command: "`npm test` passed 12 tests". */
export function resultLine(check: Check): string {
  const { last, expect } = check;
  if (!last) return `${named(check)} has not run`;
  const skipped = last.tests?.skipped ? ` (${last.tests.skipped} skipped)` : "";
  const passed =
    expect === "nothing"
      ? "found nothing"
      : `passed${last.tests ? ` ${counted(last.tests.run, last.tests.ofPackages)}${skipped}` : ""}`;
  return `${named(check)} ${failureOf(check, last) ?? passed}`;
}

export const hasFailed = (check: Check): boolean => !!check.last && failureOf(check, check.last) !== undefined;

/** What checks show of the code that they are for: a step's, or the whole plan's. */
function findingOf(checks: readonly Check[], proof: Proof | undefined): Finding {
  const failed = checks.find(hasFailed);
  if (failed) return { state: "failed", reason: resultLine(failed) };
  const unrun = checks.find(({ last }) => !last);
  if (unrun) return { state: "claimed", reason: resultLine(unrun) };
  const [first] = checks;
  if (!first) return { state: "claimed", reason: "It has no check" };
  if (checks.every(({ last }) => last?.hidesExitCode))
    return { state: "claimed", reason: `${named(first)} cannot fail, so it proves nothing` };

  const passed = checks.map(resultLine).join("; ");
  if (checks.some(({ hadFailed }) => hadFailed))
    return { state: "passing", reason: `${passed}, but had failed on the same files` };
  switch (proof?.withoutCode) {
    case "fails": {
      const isOneOfMany = checks.length > 1 || (proof.check ?? first.command) !== first.command;
      const which = isOneOfMany ? `; \`${proof.check}\`` : ", and";
      return { state: "verified", reason: `${passed}${which} fails without the code` };
    }
    case "passes":
      return { state: "passing", reason: `${passed}, but passes without the code too` };
    default:
      return {
        state: "passing",
        reason: `${passed}; ${proof?.why ? `not proven: ${proof.why}` : "not run without the code"}`,
      };
  }
}

const SKIPPED_BY = {
  user: "Left out by you",
  model: "Skipped by the agent",
  repository: "Left out in the repository's record",
};

export function stateOf({ status, checks }: PlanStep): Finding {
  if (status.state === "open") return { state: "open", reason: "" };
  if (status.state === "skipped")
    return { state: "skipped", reason: SKIPPED_BY[status.by] + (status.why && `: ${status.why}`) };
  if (status.by === "user") return { state: "claimed", reason: "Ticked by you" };
  const finding = findingOf(checks, status.proof);
  const isRegression = finding.state === "failed" && status.hasPassed;
  return isRegression ? { state: "failed", reason: `Passed at its step, and fails now: ${finding.reason}` } : finding;
}

/** Undefined if the plan has no check of its own, or none has run. */
export const wholePlanState = ({ checks, proof }: Plan): Finding | undefined =>
  checks.some(({ last }) => last) ? findingOf(checks, proof) : undefined;

const isOverruled = ({ status }: PlanStep): boolean => status.state === "ticked" && status.by === "user";

export const isDone = (step: PlanStep): boolean =>
  step.status.state === "ticked" && (isOverruled(step) || !step.checks.some(hasFailed));
export const isOpen = (step: PlanStep): boolean => step.status.state !== "skipped" && !isDone(step);
/** Its state rests on its checks. */
export const isChecked = (step: PlanStep): boolean => step.status.state === "ticked" && !isOverruled(step);
export const isGivenUp = ({ status }: PlanStep): boolean => status.state === "skipped" && status.by === "model";

export const proofOf = ({ status }: PlanStep): Proof | undefined =>
  status.state === "ticked" ? status.proof : undefined;

/** Existing tests that were changed or deleted, and with which a check fails as they were. */
export interface EditedTests {
  /** Its number. Absent for the whole plan. */
  step?: number;
  paths: readonly string[];
  versions: readonly string[];
  /** Why they need a look, if they do. */
  concern?: string;
}

export function editedTests(plan: Plan): EditedTests[] {
  const factOf = (proof: Proof | undefined, step?: number): EditedTests[] => {
    const paths = proof?.editedTests;
    if (!paths) return [];
    const versions = proof.testVersions ?? paths;
    if (versions.every((version) => plan.testsAccepted?.includes(version))) return [{ step, paths, versions }];
    const unproven = proof.withoutCode === "fails" ? undefined : "no check was seen to fail without the code";
    const fewer = proof.fewerTests && `${counted(proof.fewerTests)} no longer ${proof.fewerTests > 1 ? "run" : "runs"}`;
    return [{ step, paths, versions, concern: fewer || unproven }];
  };
  const bySteps = plan.steps.flatMap((step, at) => factOf(proofOf(step), at + 1));
  const isTold = (path: string, concern: string | undefined) =>
    bySteps.some((told) => told.paths.includes(path) && (told.concern || !concern));
  return [
    ...bySteps,
    ...factOf(plan.proof).filter(({ paths, concern }) => !paths.every((path) => isTold(path, concern))),
  ];
}

/** The checks that must pass on the final files, each once. `withGivenUp` adds those of steps that the model skipped. */
export function finalChecks(plan: Plan, { withGivenUp = false } = {}): Check[] {
  const counts = (step: PlanStep) =>
    step.status.state === "skipped" ? withGivenUp && isGivenUp(step) : !isOverruled(step);
  const checks = [...plan.steps.filter(counts).flatMap((step) => step.checks), ...plan.checks];
  return [...new Map(checks.map((check) => [check.command, check])).values()];
}

/** The checks with their new results. With `anew`, a pass on other files clears the doubt about a check that wavered. */
export function withResults(
  checks: readonly Check[],
  results: ReadonlyMap<string, CheckResult>,
  { anew = false } = {},
): Check[] {
  return checks.map((check) => {
    const last = results.get(check.command);
    if (!last) return check;
    const isSameFiles = last.tree !== undefined && last.tree === check.last?.tree;
    const failedBefore = isSameFiles && hasFailed(check) && check.last?.exitCode !== undefined;
    const hadFailed = failedBefore || (check.hadFailed && (isSameFiles || !anew));
    return { command: check.command, expect: check.expect, last, ...(hadFailed && { hadFailed }) };
  });
}
