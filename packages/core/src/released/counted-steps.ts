// The released API leaves the steps to its caller, and only counts them.
import { become, type Effect, type Outcome, type PlanEvent, refuse } from "./events.ts";
import { allStepsDone, readyPlan } from "./selectors.ts";
import type { In, State } from "./state.ts";

type Event<T extends PlanEvent["type"]> = Extract<PlanEvent, { type: T }>;

/**
 * A run that ticked the last step gets its card. Skipped steps keep the plan open, so that work can go on, except under
 * the two policies that clear it.
 */
export function settleWork(state: In<"implementing">, todos: Event<"settled">["todos"]): Outcome {
  const { plan, work, saved } = state;
  const isFinished = work.steps === 0 ? todos !== "open" : allStepsDone(state);
  const atLastStep = work.steps === 0 ? todos === "closed" : plan.done.some(({ index }) => index === work.steps);
  const isCleared = work.retention === "clear-on-start" || work.retention === "clear-after-first-run";
  const due = (atLastStep || (isCleared && work.steps > 0)) && work.reportedAt !== plan.done.length;
  const effects: Effect[] = due ? [{ type: "closingCard", plan, work }] : [];
  if (isCleared || (work.retention !== "keep" && isFinished)) return become({ phase: "off", saved }, ...effects);
  const reportedAt = due ? plan.done.length : work.reportedAt;
  return become({ ...state, work: { ...work, firstRun: false, reportedAt } }, ...effects);
}

export function approve(state: State, { text, planId, steps, done, retention }: Event<"approved">): Outcome {
  const plan = state.phase === "ready" ? readyPlan(state) : state.phase === "off" ? state.saved : undefined;
  if (!plan) return refuse("noPlan");
  if (plan.text !== text || plan.unseen) return refuse("planChanged");
  const work = { planId, steps, retention, firstRun: true };
  const saved = state.phase === "ready" ? state.saved : undefined;
  return become({ phase: "implementing", plan: { ...plan, done }, work, saved }, { type: "announce" });
}

export function tick(state: State, { step }: Event<"stepDone">): Outcome {
  if (state.phase !== "implementing") return refuse("notImplementing");
  if (!Number.isInteger(step.index) || step.index < 1 || step.index > state.work.steps) return refuse("noSuchStep");
  const done = [...state.plan.done.filter(({ index }) => index !== step.index), step];
  return become({ ...state, plan: { ...state.plan, done } }, { type: "storeProgress" });
}

export function clear({ plan, work, saved }: In<"implementing">): Outcome {
  const effects: Effect[] = work.reportedAt === plan.done.length ? [] : [{ type: "closingCard", plan, work }];
  return become({ phase: "off", after: "cleared", saved }, ...effects);
}
