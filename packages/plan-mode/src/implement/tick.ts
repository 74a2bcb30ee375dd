// `plan_step_done`: run the step's check, record the step, and tell the model what comes next.

import type { Check, In, Plan, PlanStep } from "@pi-plan/core/internal";
import {
  editedTests,
  failureOf,
  finalChecks,
  isDone,
  isOpen,
  isPlanning,
  progressOf,
  quote,
  resultLine,
  stateOf,
  stepsToDo,
  tracksSteps,
  whyNotDone,
} from "@pi-plan/core/internal";
import type { App } from "../app.ts";
import { listed, shorten } from "../base/labels.ts";
import { type Runs, resultsOf } from "../checks/checks.ts";
import { proveAtTick } from "../checks/proof.ts";
import type { Running } from "../checks/runner.ts";
import type { Runtime } from "../session/runtime.ts";
import { IF_CHECK_IS_WRONG, lookRequests } from "./requests.ts";

const NOT_IMPLEMENTING = "No approved plan is being implemented, so there is no step to tick. Go on without it.";
const AMENDING =
  "Steps cannot be ticked while the plan is being amended. Propose the amendment with plan_mode_complete.";
const LONGEST = { evidence: 2_000, subject: 200 };

export const PAUSED = "The user wants the work to pause here. Stop now; they will say when to go on.";

interface Tick {
  index: number;
  evidence?: string;
  subject?: string;
  outcome?: string;
}

export async function tickStep(app: App, tick: Tick, running: Running) {
  const { rt, checkpoints, checks } = app;
  const { index } = tick;
  const skips = tick.outcome === "skipped";
  const { plan } = implementing(rt);
  const step = stepToTick(implementing(rt), index, skips);
  const evidence = tick.evidence?.trim() ?? "";
  if (skips && !evidence) throw new Error("Say in evidence why the step is skipped.");
  if (evidence.length > LONGEST.evidence) throw new Error(`Give evidence of at most ${LONGEST.evidence} characters.`);
  const subject = tick.subject?.trim().split("\n", 1)[0]?.slice(0, LONGEST.subject) || undefined;

  const { runs, tree } = await untilStopped(rt, running, (running) =>
    checks.run(plan, skips ? [] : step.checks, running),
  );
  rt.dispatch(
    skips
      ? { type: "stepGivenUp", step: index, why: evidence, tree }
      : { type: "stepTicked", step: index, evidence, subject, results: resultsOf(runs), tree },
  );
  const ticked = implementing(rt).plan;
  const final = ticked.steps.some(isOpen)
    ? undefined
    : await untilStopped(rt, running, (running) => checks.run(ticked, finalChecks(ticked), running));
  if (final) rt.dispatch({ type: "checked", results: resultsOf(final.runs) });
  await untilStopped(rt, running, (running) =>
    proveAtTick(app, final?.runs ?? runs, { ...running, withWholePlan: !!final }),
  );
  const files = await checkpoints.filesOfStep(implementing(rt).plan, step.id);
  return resultOf(implementing(rt), index, { own: runs, final: final?.runs, files });
}

function implementing({ state }: Runtime): In<"implementing"> {
  if (state.phase === "implementing") return state;
  throw new Error(isPlanning(state) && state.amending ? AMENDING : NOT_IMPLEMENTING);
}

function stepToTick(state: In<"implementing">, index: number, skips: boolean): PlanStep {
  if (!tracksSteps(state)) throw new Error("This plan has no steps to tick here. Go on implementing it.");
  const step = state.plan.steps[index - 1];
  if (!step) throw new Error(`There is no step ${index}: the steps are 1 to ${state.plan.steps.length}.`);
  if (step.status.state === "skipped" && step.status.by !== "model")
    throw new Error(`The user left step ${index} out. Do not do it; go on with the open steps.`);
  if (skips && isDone(step))
    throw new Error(
      `Step ${index} is already done, so it cannot be skipped. To change the plan, call enter_plan_mode.`,
    );
  return step;
}

/** Throws if Escape, or a change of phase, came first. */
async function untilStopped<T>(rt: Runtime, running: Running, work: (running: Running) => Promise<T>): Promise<T> {
  const done = await rt
    .task(
      (scope) => work({ ...running, signal: AbortSignal.any([scope, running.signal]) }),
      (value) => ({ value }),
    )
    .catch((error) => {
      throw running.signal.aborted
        ? new Error("The user stopped the checks. One that did not end counts as neither passed nor failed.")
        : error;
    });
  if (!done) throw new Error(NOT_IMPLEMENTING);
  return done.value;
}

interface Seen {
  own: Runs;
  /** Of all the plan's checks, if no step was left. */
  final: Runs | undefined;
  files: string[] | undefined;
}

function failuresIn(checks: readonly Check[], runs: Runs | undefined) {
  return checks.flatMap((check) => {
    const run = runs?.get(check.command);
    const failure = run && failureOf(check, run);
    return failure ? [{ line: `${quote(check.command)} ${failure}`, output: run.output }] : [];
  });
}

function resultOf(state: In<"implementing">, index: number, { own, final, files }: Seen) {
  const { plan, work } = state;
  const step = plan.steps[index - 1];
  if (!step) throw new Error(NOT_IMPLEMENTING);
  const { done, total } = progressOf(plan);
  const numberOf = (step: PlanStep) => plan.steps.indexOf(step) + 1;
  const failed = final ? failuresIn(finalChecks(plan), final) : failuresIn(step.checks, own);
  const broken = final ? plan.steps.filter((other) => other !== step && isOpen(other)) : [];
  const toDo = stepsToDo(state);
  const passedOver = toDo.filter((other) => numberOf(other) < index && !broken.includes(other));
  const next = toDo.find((other) => numberOf(other) > index) ?? toDo[0];
  const { state: status, reason } = stateOf(step);
  const isPaused = work.run.kind === "paused";
  const isUnchanged = files?.length === 0 && isDone(step);
  const looks = lookRequests(plan);
  const isClean = failed.length === 0 && looks.length === 0;

  const lines = [
    status === "failed"
      ? `Step ${index} failed its check and stays open (${done}/${total}).`
      : `Step ${index} is ${status} (${done}/${total}). ${status === "skipped" ? "" : `${reason}.`}`.trim(),
    isUnchanged && "It changed no file.",
    final && failed.length > 0 && "No step was left, so every check ran on the final files. The plan is not done:",
    broken.length > 0 && `Step ${listed(broken.map(numberOf))} passed earlier and fails now, so it is open again.`,
    ...failed.slice(0, 3).map(({ line, output }) => `${line}. Its output ends:\n${output}`),
    failed.length > 0 && `Fix the cause and tick step ${numberOf(broken[0] ?? step)} again. ${IF_CHECK_IS_WRONG}`,
    ...looks,
    passedOver.length > 0 && `Out of order; still open before it: ${listed(passedOver.map(numberOf))}.`,
    isPaused && PAUSED,
    !isPaused && isClean && (next ? nextUp(plan, next, toDo) : ending(plan)),
  ];
  const remarks = [
    isUnchanged && "no file changed",
    editedTests(plan).some(({ step, concern }) => step === index && concern) && "its edited tests need a look",
    failed[0] && `${final && status !== "failed" ? "but at the end " : ""}${failed[0].line}`,
  ];
  const summary = [`step ${index} ${status}`, ...remarks, shorten(step.text, 200)].filter(Boolean).join(" · ");
  return { text: lines.filter(Boolean).join("\n"), summary, isPaused, closed: isClean, output: failed[0]?.output };
}

function nextUp(plan: Plan, next: PlanStep, toDo: readonly PlanStep[]): string {
  const commands = plan.checks.map(({ command }) => quote(command));
  const toCome = toDo.length === 1 && commands.length > 0 ? `\nIts tick also runs ${listed(commands)}.` : "";
  return `Next is step ${plan.steps.indexOf(next) + 1}: ${shorten(next.text, 500)}${toCome}`;
}

function ending(plan: Plan): string {
  const causes = whyNotDone(plan);
  const lines = finalChecks(plan).map(resultLine);
  const ran =
    lines.length > 0 ? ` Every check has run on the final files, so do not run them again: ${listed(lines)}.` : "";
  return (
    (causes.length > 0 ? `No step is left, but ${causes.join(", and ")}. Tell the user.` : "All steps are done.") + ran
  );
}
