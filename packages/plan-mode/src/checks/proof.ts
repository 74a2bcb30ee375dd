// Proof: a passing check is run again without the code that it is for, and with edited tests as they were.

import type { Check, Plan, Proof } from "@pi-plan/core/internal";
import { failureOf, finalChecks, hasFailed, implementedPlan, isChecked, proofOf, quote } from "@pi-plan/core/internal";
import type { App } from "../app.ts";
import { digest, messageOf } from "../base/values.ts";
import { editedFiles, type Steps } from "../workspace/history.ts";
import { linesOf, writeLines } from "../workspace/merge.ts";
import { shownPath, toText } from "../workspace/paths.ts";
import type { Store } from "../workspace/store.ts";
import { blobsIn, type Change, isRecorded } from "../workspace/trees.ts";
import type { Wanted } from "../workspace/undo.ts";
import { scriptsOf } from "./faults.ts";
import { type Run, type Running, runCheck, shellOf, throwAwayPlace } from "./runner.ts";
import { isProse, isTestFile, mayHoldTests, partsOf } from "./test-files.ts";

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

/** What to take back from a claim's files. */
type Back = Omit<Wanted, "tree">;
type RunWithout = (check: Check, back: Back) => Promise<Run>;

const canFail = ({ last }: Check) => !!last && !last.hidesExitCode;

/** Claims with no proof yet. With `again`, also those whose proof came to nothing. */
function claimsOf(plan: Plan, again: boolean): Claim[] {
  const isDue = (proof: Proof | undefined) => !proof || (again && proof.withoutCode === "unknown");
  const steps = plan.steps.filter(isChecked).flatMap((step) => {
    const { id, checks, status } = step;
    const tree = status.state === "ticked" && status.hasPassed && status.tree;
    return tree && isDue(proofOf(step)) ? { step: id, checks, tree } : [];
  });
  const checks = finalChecks(plan);
  const ranLast = plan.checks.length > 0 ? plan.checks : checks;
  const tree = !checks.some(hasFailed) && ranLast.at(-1)?.last?.tree;
  const isLast = tree && ranLast.every(({ last }) => last?.tree === tree);
  return [...steps, ...(isLast && isDue(plan.proof) ? [{ checks, tree }] : [])]
    .filter(({ checks }) => !checks.some(hasFailed))
    .map((claim) => ({ ...claim, checks: claim.checks.filter(canFail) }))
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

async function proofFor({ checkpoints }: App, plan: Plan, claim: Claim, run: RunWithout): Promise<Proof> {
  const own: Steps = claim.step === undefined ? "all" : [claim.step];
  const changedBy = async (steps: Steps) => (await checkpoints.changedPaths(plan, steps)).map(({ path }) => path);
  const changed = await changedBy(own);
  const store = await checkpoints.store(plan);
  const edited = await editedTestsOf(store, plan, own);
  // Any step can edit another's tests. Only then does the whole plan need the steps' checks beside its own.
  const wanted = [...plan.checks.filter(canFail), ...(edited.length > 0 ? claim.checks : [])];
  const checks = own === "all" ? finalChecks({ ...plan, steps: [], checks: wanted }) : claim.checks;
  if (checks.length === 0) return { withoutCode: "unknown" };

  const scripts = (await Promise.all(checks.map(({ command }) => scriptsOf(command)))).flat();
  const isScript = (path: string) => scripts.some((script) => `/${path}`.endsWith(`/${script}`));
  const isCode = (path: string) => !isTestFile(path) && !isScript(path);
  const isOnlyTests = changed.some(isTestFile) && changed.every((path) => isTestFile(path) || isProse(path));
  const code: Back = { without: isOnlyTests ? "all" : own, only: isCode, partOf: takingBack(store, "code") };
  const hasCode = (isOnlyTests ? await changedBy("all") : changed).some(isCode);
  const why = `no code was changed${changed.some(isScript) ? " but the check's own script" : ""}`;
  const proof: Proof = hasCode ? await withoutCode(checks, code, run) : { withoutCode: "unknown", why };

  const isEdit = (path: string, at: number) => edited.some((test) => toText(test.path) === path && at >= test.since);
  let fewerTests: number | undefined;
  for (const check of edited.length > 0 ? checks : []) {
    const asTheyWere = await run(check, { without: own, only: isEdit, partOf: takingBack(store, "tests") });
    const asTheyAre = hasFailure(check, asTheyWere) && (await withCode(check, run));
    if (asTheyAre && !failureOf(check, asTheyAre))
      fewerTests = Math.max(fewerTests ?? 0, testsLost(asTheyWere, asTheyAre));
  }
  if (fewerTests === undefined) return proof;
  const editedTests = edited.map(({ path }) => shownPath(store.project, path));
  const testVersions = edited.map(({ path, after }) => digest(`${path} ${after?.id}`));
  return { ...proof, editedTests, testVersions, fewerTests };
}

async function editedTestsOf(store: Store, plan: Plan, steps: Steps) {
  const tests = [];
  for (const change of editedFiles(store, plan, steps)) {
    const [before, after] = await bothInParts(store, change);
    if (isTestFile(toText(change.path)) || (before?.tests && before.tests !== after?.tests)) tests.push(change);
  }
  return tests;
}

/** The two versions of a source file that may hold tests. Nothing for any other. */
async function bothInParts(store: Store, change: Change) {
  const { path, before, after } = change;
  if (!mayHoldTests(toText(path)) || !isRecorded(before) || !isRecorded(after)) return [];
  await store.fetch(blobsIn([change]));
  return [before, after].map((version) => partsOf(linesOf(store, version).join("")));
}

const takingBack =
  (store: Store, part: "code" | "tests"): Back["partOf"] =>
  async (back) => {
    const [now, old] = await bothInParts(store, back);
    if (!now || !old || !back.after || !(now.tests || old.tests)) return back.after;
    const { code, tests } = part === "code" ? { ...now, code: old.code } : { ...now, tests: old.tests };
    return { ...back.after, id: writeLines(store, [code, "\n", tests]) };
  };

const withCode = (check: Check, run: RunWithout) => run(check, { without: [] });

/** A run that did not end, or found no test to run, shows nothing about the code. */
const hasFailure = (check: Check, run: Run): boolean =>
  run.exitCode !== undefined && !!failureOf(check, run) && !(run.tests?.run === 0 && run.exitCode === 0);

const testsLost = (before: Run, after: Run): number => Math.max(0, (before.tests?.run ?? 0) - (after.tests?.run ?? 0));

async function withoutCode(checks: readonly Check[], code: Back, run: RunWithout): Promise<Proof> {
  let why: string | undefined;
  for (const check of checks) {
    const without = await run(check, code);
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
  return async (check, back) => {
    if (!containment.isBashHere()) throw new Error("an extension runs commands on another machine");
    const files = await checkpoints.filesFor(plan, { tree, ...back });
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
