// `plan_step_done`: run the step's check, record the step, and tell the model what comes next.

import { quote } from "@pi-plan/core";
import type { In, PlanStep } from "@pi-plan/core/internal";
import { checksAtTick, isDone, isOpen, isPlanning, progressOf, stepsToDo, tracksSteps } from "@pi-plan/core/internal";
import type { App } from "../app.ts";
import { listed, shorten } from "../base/labels.ts";
import type { Running, SeenCheck } from "../checks/checks.ts";
import type { Runtime } from "../session/runtime.ts";
import { filesOfStep } from "../workspace/work-done.ts";
import { runAllChecks } from "./verify.ts";

const NOT_IMPLEMENTING = "No approved plan is being implemented, so there is no step to tick. Go on without it.";
const AMENDING =
  "Steps cannot be ticked while the plan is being amended. Propose the amendment with plan_mode_complete.";
const IF_CHECK_IS_WRONG = "If the check itself is wrong or cannot run here, call enter_plan_mode and amend the plan.";
const LONGEST_EVIDENCE = 2_000;

export const PAUSED = "The user wants the work to pause here. Stop now; they will say when to go on.";

interface Tick {
  index: number;
  evidence: string;
  outcome?: string;
}

export async function tickStep(app: App, { index, evidence: given, outcome }: Tick, running: Running) {
  const { rt, checkpoints, checks } = app;
  const { plan } = implementing(rt);
  const step = stepToTick(implementing(rt), index, outcome === "skipped");
  const evidence = given.trim();
  if (!evidence || evidence.length > LONGEST_EVIDENCE)
    throw new Error(
      `Give evidence of 1 to ${LONGEST_EVIDENCE} characters: what you changed, or why the step is skipped.`,
    );

  const own = await untilStopped(rt, running, async (running) => {
    const results = outcome === "skipped" ? [] : await checks.run(plan, checksAtTick(step), running);
    return { results, tree: await checkpoints.take(plan) };
  });
  checks.notePassed(own.results.slice(-1), own.tree);
  rt.dispatch(
    outcome === "skipped"
      ? { type: "stepGivenUp", step: index, why: evidence, tree: own.tree }
      : { type: "stepTicked", step: index, evidence, ...own },
  );

  const isLast = !implementing(rt).plan.steps.some(isOpen);
  const final = isLast
    ? await untilStopped(rt, running, (running) => runAllChecks(app, implementing(rt).plan, running))
    : undefined;
  if (final) rt.dispatch({ type: "checked", ...final });
  const files = await filesOfStep(checkpoints.store, implementing(rt).plan, step.id).catch(() => undefined);
  return resultOf(implementing(rt), index, [...own.results, ...(final?.results ?? [])], files);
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
async function untilStopped<T extends object>(
  rt: Runtime,
  running: Running,
  work: (running: Running) => Promise<T>,
): Promise<T> {
  const done = await rt
    .task(
      (scope) => work({ ...running, signal: AbortSignal.any([scope, running.signal]) }),
      (value) => value,
    )
    .catch((error) => {
      throw running.signal.aborted
        ? new Error("The check was stopped, so it counts as neither passed nor failed.")
        : error;
    });
  if (!done) throw new Error(NOT_IMPLEMENTING);
  return done;
}

function resultOf(
  state: In<"implementing">,
  index: number,
  results: readonly SeenCheck[],
  files: string[] | undefined,
) {
  const { plan, work } = state;
  const step = plan.steps[index - 1];
  const { done, total } = progressOf(plan);
  const numberOf = (step: PlanStep) => plan.steps.indexOf(step) + 1;
  const failed = results.filter(({ failure }) => failure);
  const broken = plan.steps.filter(
    (other) => other !== step && other.status.state === "failed" && other.status.regressed,
  );
  const toDo = stepsToDo(state);
  const passedOver = toDo.filter((other) => numberOf(other) < index && !broken.includes(other));
  const next = toDo.find((other) => numberOf(other) > index) ?? toDo[0];
  const status = step?.status.state;
  const isPaused = work.run.kind === "paused";
  const isUnchanged = files?.length === 0 && !!step && isDone(step);

  // The step's own checks did not fail, so the failures are those of the run on the final files.
  const failsAtEnd = failed.length > 0 && status !== "failed";
  const toTick = broken[0] ? numberOf(broken[0]) : index;

  const lines = [
    status === "failed"
      ? `Step ${index} failed its check and stays open (${done}/${total}).`
      : `Step ${index} is ${status} (${done}/${total}).`,
    isUnchanged && "It changed no file.",
    failsAtEnd && "No step was left, so every check ran on the final files. The plan is not done:",
    broken.length > 0 && `Step ${listed(broken.map(numberOf))} passed earlier and fails now, so it is open again.`,
    ...failed
      .slice(0, 3)
      .map(({ command, failure, output }) => `${quote(command)} ${failure}. Its output ends:\n${output}`),
    failed.length > 0 && `Fix the cause and tick step ${toTick} again. ${IF_CHECK_IS_WRONG}`,
    passedOver.length > 0 && `Out of order; still open before it: ${listed(passedOver.map(numberOf))}.`,
    isPaused && PAUSED,
    !isPaused &&
      failed.length === 0 &&
      (next ? `Next is step ${numberOf(next)}: ${shorten(next.text, 500)}` : "All steps are done."),
  ];
  const text = lines.filter(Boolean).join("\n");
  const remarks = [
    isUnchanged && "no file changed",
    failed[0] && `${failsAtEnd ? "but at the end " : ""}${quote(failed[0].command)} ${failed[0].failure}`,
  ];
  const summary = [`${index}/${plan.steps.length} ${status}`, ...remarks, shorten(step?.text ?? "", 200)]
    .filter(Boolean)
    .join(" · ");
  return { text, summary, isPaused, closed: failed.length === 0, output: failed[0]?.output };
}
