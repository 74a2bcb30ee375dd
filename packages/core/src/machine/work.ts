// From approval to the closing card.

import { withTick } from "./changes.ts";
import { editedTests, hasFailed, isDone, isGivenUp, isOpen, stateOf, withResults } from "./checks.ts";
import { become, type Effect, type Env, type EventOf, type Outcome, type Results, refuse } from "./events.ts";
import type { Check, Plan, PlanStep, StepStatus } from "./record.ts";
import { closedSteps, hasSeen, isComplete, isReminderDue, stepsToDo, tracksSteps } from "./selectors.ts";
import type { In, State, Work } from "./state.ts";
import { OPEN, withStatus } from "./steps.ts";

export type Implementing = In<"implementing">;

export const withWork = (state: Implementing, change: Partial<Work>): Implementing => ({
  ...state,
  work: { ...state.work, ...change },
});

/** An approval of the same text again amends nothing. */
function withAmendment(plan: Plan, approved: Plan | undefined): Plan {
  if (approved?.id !== plan.id || approved.text === plan.text) return plan;
  const onlyIn = (one: Plan, other: Plan) =>
    one.steps.filter(({ text }) => !other.steps.some((step) => step.text === text)).map(({ text }) => text);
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

export const withoutResults = (checks: readonly Check[]): Check[] =>
  checks.map(({ command, expect }) => ({ command, expect }));

const restarted = (plan: Plan): Plan => ({
  ...plan,
  steps: plan.steps.map((step) => ({
    ...step,
    checks: withoutResults(step.checks),
    status: isDone(step) ? OPEN : step.status,
  })),
  checks: withoutResults(plan.checks),
  proof: undefined,
  testsAccepted: undefined,
  checkpoints: [],
  unrecordedTicks: undefined,
  branch: undefined,
  disowned: undefined,
  codeComments: undefined,
  changedEarlier: [],
});

export function approve(state: State, event: EventOf<"approved">): Outcome {
  const { text, approvalId, retention, tree } = event;
  const ready = state.phase === "ready" ? state : undefined;
  const pace = event.pace ?? ready?.amending?.work.pace ?? "throughout";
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
  const start = tree && plan.checkpoints.length === 0 ? { checkpoints: [{ tree, author: "start" } as const] } : {};
  return become(
    {
      phase: "implementing",
      plan: { ...approved, ...start },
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
  // To go on with steps that the model gave up is to ask for them again.
  const isAskedFor = (number: number) => steps?.includes(number) ?? isComplete(state.plan);
  const plan = withStatus(state.plan, (step, number) => (isGivenUp(step) && isAskedFor(number) ? OPEN : undefined));
  const scope = chosen(plan, steps);
  if (typeof scope === "string") return refuse(scope);
  if ((tracksSteps(state) || state !== before) && isComplete(plan)) return refuse("noOpenStep");
  return become(
    withWork({ ...state, plan }, { only: scope.only, pace: pace ?? state.work.pace, run: { kind: "ours" } }),
  );
}

export function skip(plan: Plan, numbers: readonly number[]): Plan | "noSuchStep" | "stepClosed" {
  const steps = numbers.map((number) => plan.steps[number - 1]);
  if (steps.includes(undefined)) return "noSuchStep";
  if (steps.some((step) => step && isDone(step))) return "stepClosed";
  return withStatus(plan, (_, number) =>
    numbers.includes(number) ? { state: "skipped", by: "user", why: "" } : undefined,
  );
}

export function endStep(state: Implementing, event: EventOf<"stepTicked" | "stepGivenUp">): Outcome {
  const step = tracksSteps(state) ? state.plan.steps[event.step - 1] : undefined;
  if (!step) return refuse("noSuchStep");
  // The user's choice stands, and so does finished work.
  const isLeftOut = step.status.state === "skipped" && step.status.by !== "model";
  if (isLeftOut || (event.type === "stepGivenUp" && isDone(step))) return refuse("stepClosed");

  const ended: PlanStep =
    event.type === "stepGivenUp"
      ? { ...step, status: { state: "skipped", by: "model", why: event.why } }
      : ticked(step, event);
  const plan = { ...state.plan, steps: state.plan.steps.with(event.step - 1, ended) };
  const tick = { isRecorded: event.tree !== undefined, mayShare: event.type === "stepTicked" };
  const next = { ...state, plan: withTick(plan, step.id, tick) };
  const isStop = state.work.pace === "stepByStep" || stepsToDo(next).length === 0;
  const pauses = isOpen(step) && !isOpen(ended) && isStop && plan.steps.some(isOpen);
  return become(pauses ? withWork(next, { run: { kind: "paused" } }) : next);
}

function ticked(step: PlanStep, { evidence, subject = step.subject, results, tree }: EventOf<"stepTicked">): PlanStep {
  const checks = withResults(step.checks, results, { anew: true });
  const hasPassed = !checks.some(hasFailed) || (step.status.state === "ticked" && step.status.hasPassed);
  const status: StepStatus = { state: "ticked", by: "model", evidence, tree, ...(hasPassed && { hasPassed }) };
  return { ...step, checks, status, subject };
}

/** `/plan done`. A step that was done already stays as it is, and only its edited tests are accepted. */
export function markDone(plan: Plan, { steps, tree }: EventOf<"markedDone">): Plan | "noSuchStep" {
  if (steps.some((number) => !plan.steps[number - 1])) return "noSuchStep";
  const isMeant = (number: number | undefined) => steps.length === 0 || number === undefined || steps.includes(number);
  const accepted = editedTests(plan).flatMap(({ step, versions, concern }) =>
    concern && isMeant(step) ? versions : [],
  );
  const toTick = plan.steps.filter((step, at) => steps.includes(at + 1) && !isDone(step));
  const next = withStatus(plan, (step) =>
    toTick.includes(step) ? { state: "ticked", by: "user", evidence: "" } : undefined,
  );
  const testsAccepted = [...(plan.testsAccepted ?? []), ...accepted];
  // Steps that the user names together share the agent's unticked work, but never that of an earlier tick.
  const tick = (at: number) => ({ isRecorded: tree !== undefined, mayShare: at > 0 });
  return toTick.reduce<Plan>((plan, { id }, at) => withTick(plan, id, tick(at)), { ...next, testsAccepted });
}

/** The plan after its checks ran again. It ticks no step: only those that were ticked can gain or lose by it. */
export function checked(plan: Plan, results: Results): Plan {
  const steps = plan.steps.map((step) => ({ ...step, checks: withResults(step.checks, results) }));
  const checks = withResults(plan.checks, results, { anew: true });
  const isSameFiles = [...results.values()].every(({ tree }) => tree === plan.proof?.tree);
  return { ...plan, steps, checks, proof: isSameFiles ? plan.proof : undefined };
}

export function proven(plan: Plan, { step, proof }: EventOf<"proven">): Plan {
  if (step === undefined) return { ...plan, proof };
  return withStatus(plan, ({ id, status }) =>
    id === step && status.state === "ticked" ? { ...status, proof } : undefined,
  );
}

export function remind(state: Implementing): Outcome {
  if (!isReminderDue(state)) return refuse("noOpenStep");
  return become(withWork(state, { run: { kind: "ours", remindedAt: closedSteps(state.plan) } }));
}

// What the end of a run means for an approved plan.

/** Differs when a report would. */
const progressMark = ({ steps, checks }: Plan): string =>
  [...steps.map((step) => stateOf(step).state[0]), ...checks.map((check) => (hasFailed(check) ? "!" : "."))].join("");

export const isReported = ({ plan, work }: Implementing): boolean => work.reported === progressMark(plan);

/**
 * - `paused`: the run stopped where the user wanted.
 * - `interrupted`: Escape or an error ended it.
 * - `ended`: the work is finished, or the retention setting ends the plan with its first run.
 * - `stopped`: work is left, or the retention setting keeps the plan.
 */
function endingOf(state: Implementing, { completed, todos }: EventOf<"settled">) {
  const { plan, work } = state;
  if (work.run.kind === "paused") return "paused";
  if (!completed) return "interrupted";
  // Answering comments is part of the pause that they were written in.
  if (work.run.kind === "fixing" && work.pace === "stepByStep" && plan.steps.some(isOpen)) return "paused";
  if (work.retention) return work.retention === "keep" ? "stopped" : "ended";
  const isFinished = tracksSteps(state) ? isComplete(plan) : todos !== "open" && isComplete({ ...plan, steps: [] });
  return isFinished ? "ended" : "stopped";
}

/** A chat in the middle of the work gets no card, and nor does a plan with nothing that we could report on. */
function deservesCard(state: Implementing, ending: "ended" | "stopped", todos: EventOf<"settled">["todos"]): boolean {
  const { plan, work } = state;
  if (isReported(state)) return false;
  if (!tracksSteps(state)) return todos === "closed" || (todos === undefined && plan.checks.length > 0);
  return ending === "ended" || work.run.kind === "ours" || plan.steps.at(-1)?.status.state !== "open";
}

export function settleWork(state: Implementing, event: EventOf<"settled">, env: Env): Outcome {
  const { plan, work, saved } = state;
  const card: Effect = { type: "closingCard", plan, work };
  const atRest = withWork(state, { run: { kind: "free" }, only: work.run.kind === "paused" ? undefined : work.only });
  const ending = endingOf(state, event);
  if (ending === "paused") return become(atRest, env.unattended ? card : { type: "paused" });
  if (ending === "interrupted") return env.unattended ? become(atRest, card) : become(atRest);

  const isDue = env.unattended || deservesCard(state, ending, event.todos);
  const effects = isDue && !event.reported ? [card] : [];
  const finished: Plan = { ...plan, todosClosed: event.todos === "closed" || undefined };
  if (ending === "ended") return become({ phase: "off", saved, finished }, ...effects);
  const reported = isDue || event.reported ? progressMark(plan) : work.reported;
  return become(withWork(atRest, { firstRun: false, reported }), ...effects);
}
