// Proof: a passing check is run again without the code that it is for, and with edited tests as they were.

import type { Check, Plan, Proof } from "@pi-plan/core/internal";
import { failureOf, finalChecks, hasFailed, implementedPlan, isChecked, proofOf, quote } from "@pi-plan/core/internal";
import type { App } from "../app.ts";
import { digest, messageOf } from "../base/values.ts";
import type { Steps } from "../workspace/history.ts";
import { type Run, type Running, runCheck, shellOf, throwAwayPlace } from "./runner.ts";
import { isTestFile } from "./test-files.ts";

/** How long proof may hold up a tick. */
const TICK_SECONDS = 19;

/** Without the code, with it, and with the tests as they were. */
const MOST_RUNS = 3;

/** What there is to prove: a step, by its id, or else the whole plan. */
interface Claim {
  step?: number;
  checks: readonly Check[];
  /** The files on which the checks passed. */
  tree: string;
}

/** Runs a check on a claim's files, with those changes of `without` taken back whose paths pass `only`. */
type RunWithout = (check: Check, without: Steps, only: (path: string) => boolean) => Promise<Run>;

/** Claims with no proof yet. With `again`, also those whose proof came to nothing. */
function claimsOf(plan: Plan, again: boolean): Claim[] {
  const isDue = (proof: Proof | undefined) => !proof || (again && proof.withoutCode === "unknown");
  const steps = plan.steps.filter(isChecked).flatMap((step) => {
    const { id, checks, status } = step;
    const tree = status.state === "ticked" && status.hasPassed && status.tree;
    return tree && isDue(proofOf(step)) ? { step: id, checks, tree } : [];
  });
  // A step with no check can edit another's tests, so a plan with no checks of its own borrows theirs.
  const checks = plan.checks.length > 0 ? plan.checks : finalChecks(plan);
  const tree = !finalChecks(plan).some(hasFailed) && checks.at(-1)?.last?.tree;
  const isLast = tree && checks.every(({ last }) => last?.tree === tree);
  return [...steps, ...(isLast && isDue(plan.proof) ? [{ checks, tree }] : [])]
    .filter(({ checks }) => !checks.some(hasFailed))
    .map((claim) => ({ ...claim, checks: claim.checks.filter(({ last }) => last && !last.hidesExitCode) }))
    .filter(({ checks }) => checks.length > 0);
}

interface Proving extends Running {
  /** False while steps are open, since the whole plan is proven only on its final files. */
  withWholePlan: boolean;
  again?: boolean;
  isWanted?(claim: Claim): boolean;
}

/** Records each proof as soon as it is known. Rejects only when the signal aborts. */
export async function prove(app: App, { withWholePlan, again = false, isWanted, ...running }: Proving): Promise<void> {
  const { rt } = app;
  const plan = implementedPlan(rt.state);
  if (!plan || !rt.settings.current.proveChecks) return;
  const runs = new Map<string, Run>();
  for (const claim of claimsOf(plan, again)) {
    if ((claim.step === undefined && !withWholePlan) || isWanted?.(claim) === false) continue;
    const proof = await proofFor(app, plan, claim, runnerFor(app, plan, claim.tree, runs, running)).catch(
      (error): Proof => ({ withoutCode: "unknown", why: messageOf(error).replace(/\.$/, "") }),
    );
    running.signal.throwIfAborted();
    rt.dispatch({ type: "proven", step: claim.step, proof: { ...proof, tree: claim.tree } });
  }
}

/** Proves what is quick, going by the runs that a tick has just made. The rest waits until the work pauses or ends. */
export async function proveAtTick(app: App, runs: ReadonlyMap<string, Run>, proving: Proving): Promise<void> {
  const secondsOf = ({ checks }: Claim) =>
    checks.reduce((sum, { command }) => sum + (runs.get(command)?.seconds ?? TICK_SECONDS), 0);
  const isWanted = (claim: Claim) => secondsOf(claim) * MOST_RUNS < TICK_SECONDS;
  const signal = AbortSignal.any([proving.signal, AbortSignal.timeout(TICK_SECONDS * 1000)]);
  await prove(app, { ...proving, signal, isWanted }).catch(() => proving.signal.throwIfAborted());
}

async function proofFor({ checkpoints }: App, plan: Plan, { step, checks }: Claim, run: RunWithout): Promise<Proof> {
  const own: Steps = step === undefined ? "all" : [step];
  const changed = await checkpoints.changedPaths(plan, own);
  const edited = changed.filter(({ path, status }) => isTestFile(path) && status !== "added");
  if (step === undefined && plan.checks.length === 0 && edited.length === 0) return { withoutCode: "unknown" };

  const isOnlyTests = changed.length > 0 && changed.every(({ path }) => isTestFile(path));
  const code = isOnlyTests ? "all" : own;
  const hasCode = (await checkpoints.changedPaths(plan, code)).some(({ path }) => !isTestFile(path));
  const proof: Proof = hasCode
    ? await withoutCode(checks, code, run)
    : { withoutCode: "unknown", why: "no code was changed" };

  const isEdited = (path: string) => edited.some((file) => file.path === path);
  let failing: Pick<Proof, "editedTests" | "fewerTests"> | undefined;
  for (const check of edited.length > 0 ? checks : []) {
    const asTheyWere = await run(check, own, isEdited);
    const asTheyAre = hasFailure(check, asTheyWere) && (await withCode(check, run));
    if (!asTheyAre || failureOf(check, asTheyAre)) continue;
    const fewerTests = Math.max(failing?.fewerTests ?? 0, testsLost(asTheyWere, asTheyAre));
    failing = { editedTests: edited.map(({ shown }) => shown), fewerTests };
  }
  return { ...proof, ...failing };
}

const withCode = (check: Check, run: RunWithout) => run(check, [], () => false);

/** A run that did not end, or found no test to run, shows nothing about the code. */
const hasFailure = (check: Check, run: Run): boolean =>
  run.exitCode !== undefined && !!failureOf(check, run) && !(run.tests?.run === 0 && run.exitCode === 0);

const testsLost = (before: Run, after: Run): number => Math.max(0, (before.tests?.run ?? 0) - (after.tests?.run ?? 0));

async function withoutCode(checks: readonly Check[], code: Steps, run: RunWithout): Promise<Proof> {
  let why: string | undefined;
  for (const check of checks) {
    const without = await run(check, code, (path) => !isTestFile(path));
    const failure = failureOf(check, without);
    if (!failure) continue;
    const control = hasFailure(check, without) && (await withCode(check, run));
    const doubt = control && failureOf(check, control);
    if (!control) why = `without it, the check ${failure}`;
    else if (doubt) why = `the check could not be repeated away from your folder, where it ${doubt}`;
    // As when the change is to the test script, or to the runner's settings.
    else if (testsLost(without, control) > 0) why = "fewer tests run with the change than without it";
    else return { withoutCode: "fails", check: check.command };
  }
  return why ? { withoutCode: "unknown", why } : { withoutCode: "passes" };
}

/** `runs` spares a second run of one command on the same files. */
function runnerFor(
  app: App,
  plan: Plan,
  tree: string,
  runs: Map<string, Run>,
  { signal, onProgress }: Running,
): RunWithout {
  const { rt, checkpoints, containment } = app;
  return async (check, without, only) => {
    if (!containment.isBashHere()) throw new Error("an extension runs commands on another machine");
    const files = await checkpoints.filesFor(plan, { tree, without, only });
    if (typeof files === "string") throw new Error(files);
    const names = files.map(({ path, mode, content }) => [path, mode, content && digest(content.toString("latin1"))]);
    const key = JSON.stringify([check.command, tree, names]);
    const known = runs.get(key);
    if (known) return known;

    // Its output is not shown: a failure is what we hope for here, and would only alarm.
    onProgress?.(`proving ${quote(check.command)}`, "");
    const place = await containment.openPlace(plan.id, { files, signal });
    const shell = shellOf(rt);
    const start = (command: string) => place.start(command, { isPowerShell: shell === "powershell" });
    const options = { signal, plan, cwd: rt.ctx.cwd, timeout: rt.settings.current.checkTimeout };
    const run = await runCheck(check, throwAwayPlace(rt, start, shell), options);
    runs.set(key, run);
    return run;
  };
}
