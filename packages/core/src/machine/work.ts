// From approval to the closing card.

import { become, type CheckResult, type EventOf, type Outcome, refuse } from "./events.ts";
import type { Checkpoint, Plan, PlanStep, StepCheck, StepStatus } from "./record.ts";
import { closedSteps, hasSeen, isComplete, isReminderDue, stepsToDo, tracksSteps } from "./selectors.ts";
import type { In, State, Work } from "./state.ts";
import { cannotFail, checksAtTick, hasPassed, isDone, isOpen, OPEN, withStatus } from "./steps.ts";

export type Implementing = In<"implementing">;

export const withWork = (state: Implementing, change: Partial<Work>): Implementing => ({
  ...state,
  work: { ...state.work, ...change },
});

/** A checkpoint that shows no change is kept only for a step, which can then say so. */
export function withCheckpoint(
  plan: Plan,
  { tree, cause, step }: Partial<Checkpoint> & Pick<Checkpoint, "cause">,
): Plan {
  const last = plan.checkpoints.at(-1);
  if (tree === undefined) return last && step !== undefined ? { ...plan, gap: true } : plan;
  if (step === undefined && last?.tree === tree) return plan;
  return { ...plan, gap: undefined, checkpoints: [...plan.checkpoints, { tree, cause, step, mixed: plan.gap }] };
}

/** In a run that answers comments on the code, the agent's work is a fix. */
export function asFix<T extends Pick<Checkpoint, "cause" | "step">>(state: State, checkpoint: T): T {
  const run = state.phase === "implementing" ? state.work.run : undefined;
  const isFix = run?.kind === "fixing" && checkpoint.cause !== "user";
  return isFix ? { ...checkpoint, cause: "fix", step: run.step } : checkpoint;
}

/** An approval of the same text again amends nothing. */
function withAmendment(plan: Plan, approved: Plan | undefined): Plan {
  if (approved?.id !== plan.id || approved.text === plan.text) return plan;
  const onlyIn = (one: Plan, other: Plan) =>
    one.steps.filter(({ id }) => !other.steps.some((step) => step.id === id)).map(({ text }) => text);
  const amendment = { added: onlyIn(plan, approved), removed: onlyIn(approved, plan) };
  return { ...plan, amendments: [...(plan.amendments ?? []), amendment] };
}

/** The ids of the open ones among the steps that the user named. */
function chosen(
  { steps }: Plan,
  numbers: readonly number[] | undefined,
): { only?: number[] } | "noSuchStep" | "noOpenStep" {
  if (!numbers) return {};
  if (numbers.some((number) => !steps[number - 1])) return "noSuchStep";
  const only = steps.filter((step, at) => numbers.includes(at + 1) && isOpen(step)).map(({ id }) => id);
  return only.length > 0 ? { only } : "noOpenStep";
}

const restarted = (plan: Plan): Plan => ({
  ...withStatus(plan, (step) => (isDone(step) ? OPEN : undefined)),
  checks: plan.checks.map(({ command, expect }) => ({ command, expect })),
  checkpoints: [],
  gap: undefined,
  codeComments: undefined,
  changedEarlier: [],
});

export function approve(state: State, event: EventOf<"approved">): Outcome {
  const { text, approvalId, retention, pace, tree } = event;
  const ready = state.phase === "ready" ? state : undefined;
  const offered = ready?.plan ?? (state.phase === "off" ? state.saved : undefined);
  if (!offered) return refuse("noPlan");
  if (offered.text !== text || (ready ? !hasSeen(ready.review) : offered.unseen)) return refuse("planChanged");
  if (offered.steps.length > 0 && !offered.steps.some((step) => isOpen(step) || isDone(step)))
    return refuse("noOpenStep");

  const again = !ready?.amending && offered.steps.length > 0 && isComplete(offered);
  const plan = again ? restarted(offered) : withAmendment(offered, ready?.amending?.plan);
  const scope = chosen(plan, event.steps);
  if (typeof scope === "string") return refuse(scope);
  const notes = plan.notes.map((note) => ({ ...note, approved: true as const }));
  const approved = { ...plan, notes, previous: undefined, unseen: undefined };
  const recorded =
    plan.checkpoints.length === 0
      ? withCheckpoint(approved, { tree, cause: "approved" })
      : withCheckpoint(withCheckpoint(approved, { tree: event.killedRun, cause: "agent" }), { tree, cause: "user" });
  return become(
    {
      phase: "implementing",
      plan: recorded,
      work: { approvalId, tracker: "us", retention, firstRun: true, pace, ...scope, run: { kind: "ours" } },
      saved: ready?.saved,
    },
    ...(again ? [{ type: "startsAgain" } as const] : []),
    { type: "announce" },
  );
}

/** The state in which the approved plan can be worked on. A plan whose work had ended is taken up again. */
export function takenUp(state: State): Implementing | undefined {
  if (state.phase !== "off") return state.phase === "implementing" ? state : undefined;
  const { finished: plan, saved } = state;
  if (!plan) return undefined;
  const work: Work = { approvalId: plan.id, tracker: "us", firstRun: false, pace: "throughout", run: { kind: "free" } };
  return { phase: "implementing", plan, work, saved };
}

export function goOn(before: State, { steps, pace }: EventOf<"continued">): Outcome {
  const state = takenUp(before);
  if (!state) return refuse("notImplementing");
  const scope = chosen(state.plan, steps);
  if (typeof scope === "string") return refuse(scope);
  if ((tracksSteps(state) || state !== before) && isComplete(state.plan)) return refuse("noOpenStep");
  return become(withWork(state, { only: scope.only, pace: pace ?? state.work.pace, run: { kind: "ours" } }));
}

export function skip(plan: Plan, numbers: readonly number[]): Plan | "noSuchStep" | "stepClosed" {
  const steps = numbers.map((number) => plan.steps[number - 1]);
  if (steps.includes(undefined)) return "noSuchStep";
  if (steps.some((step) => step && isDone(step))) return "stepClosed";
  return withStatus(plan, (_, number) =>
    numbers.includes(number) ? { state: "skipped", by: "user", why: "" } : undefined,
  );
}

/** Why these checks do not count as passed. One that was not run has not passed. */
function failureOf(checks: readonly StepCheck[], results: readonly CheckResult[]): string | undefined {
  for (const { command, expect } of checks) {
    const result = results.find((seen) => seen.command === command && seen.expect === expect);
    if (!result || result.failure) return `\`${command}\` ${result?.failure ?? "was not run"}`;
  }
  return undefined;
}

export function endStep(state: Implementing, event: EventOf<"stepTicked" | "stepGivenUp">): Outcome {
  const step = tracksSteps(state) ? state.plan.steps[event.step - 1] : undefined;
  if (!step) return refuse("noSuchStep");
  // The user's choice stands, and so does finished work.
  const isLeftOut = step.status.state === "skipped" && step.status.by !== "model";
  if (isLeftOut || (event.type === "stepGivenUp" && isDone(step))) return refuse("stepClosed");

  const status: StepStatus =
    event.type === "stepGivenUp" ? { state: "skipped", by: "model", why: event.why } : ticked(step, event);
  const plan = withStatus(state.plan, ({ id }) => (id === step.id ? status : undefined));
  const checkpoint = { tree: event.tree, cause: "step", step: step.id } as const;
  const next = { ...state, plan: withCheckpoint(plan, isOpen(step) ? checkpoint : asFix(state, checkpoint)) };
  const isStop = state.work.pace === "stepByStep" || stepsToDo(next).length === 0;
  const pauses = isOpen(step) && status.state !== "failed" && isStop && plan.steps.some(isOpen);
  return become(pauses ? withWork(next, { run: { kind: "paused" } }) : next);
}

function ticked(step: PlanStep, { evidence, results, tree }: EventOf<"stepTicked">): StepStatus {
  const cause = failureOf(checksAtTick(step), results);
  if (cause) return { state: "failed", evidence, cause, regressed: hasPassed(step) };
  return passed(step, evidence, tree);
}

/** A step whose checks went as planned. That proves nothing unless one of them could have failed. */
const passed = ({ checks }: PlanStep, evidence: string, tree: string | undefined): StepStatus =>
  checks.every(cannotFail) ? { state: "claimed", evidence } : { state: "verified", evidence, tree };

/** The plan after all its checks ran. It ticks no step: only those that were ticked can gain or lose by it. */
export function checked(plan: Plan, { results, tree }: EventOf<"checked">): Plan {
  const judged = withStatus(plan, (step) => {
    const { status, checks } = step;
    const passing = checks.filter(({ expect }) => expect === "pass");
    if (status.state === "open" || status.state === "skipped" || passing.length === 0) return undefined;
    const { evidence } = status;
    const hadPassed = hasPassed(step);
    const cause = failureOf(passing, results);
    if (cause) return { state: "failed", evidence, cause, regressed: hadPassed };
    // A check that should fail can be seen to only at its own step.
    const isProven = hadPassed || passing.length === checks.length;
    return isProven && status.state !== "verified" ? passed(step, evidence, tree) : undefined;
  });
  const checks = plan.checks.map((check) =>
    check.expect === "pass" ? { ...check, last: { failure: failureOf([check], results) } } : check,
  );
  return { ...judged, checks };
}

export function remind(state: Implementing): Outcome {
  if (!isReminderDue(state)) return refuse("noOpenStep");
  return become(withWork(state, { run: { kind: "ours", remindedAt: closedSteps(state.plan) } }));
}
