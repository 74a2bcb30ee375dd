import { become, type Effect, type Env, type Outcome, type PlanEvent, refuse } from "./events.ts";
import { revise, UNREVIEWED } from "./revise.ts";
import { allStepsDone, isPlanning, needsConfirmation, readyPlan } from "./selectors.ts";
import type { In, Plan, Review, Round, State } from "./state.ts";

type Event<T extends PlanEvent["type"]> = Extract<PlanEvent, { type: T }>;

/** The next state and what to do about it. It has no clock, randomness or I/O, and never alters its arguments. */
export function transition(state: State, event: PlanEvent, env: Env): Outcome {
  switch (event.type) {
    case "entered":
      return enter(state, event.round);
    case "opened":
      return env.idle ? open(state, event) : refuse("busy");
    case "roundUpdated":
      return inRound(state, () => event.change);
    case "granted":
      return inRound(state, ({ grants }) => ({ grants: [...grants, event.grant] }));
    case "asked":
      return inRound(state, ({ decisions }) => ({
        decisions: [...decisions, ...event.decisions],
        finalizing: undefined,
      }));
    case "proposed":
      return propose(state, event, env);
    case "fileChanged":
      return adoptFile(state, event);
    case "shown":
      return inReview(state, { shown: true, offered: true });
    case "commented":
      return inReview(state, { comments: event.comments, commentsSent: false });
    case "followed":
      return inReview(state, { followed: true });
    case "declined":
      return state.phase === "ready" ? become(decline(state)) : refuse("noPlan");
    case "reproposalAllowed":
      return inReview(state, { mayRepropose: true });
    case "revisionRequested": {
      const request: Effect = {
        type: "requestRevision",
        feedback: event.feedback,
        comments: state.phase === "ready" ? state.review.comments : [],
      };
      return inReview(state, { mayRepropose: true, commentsSent: true }, request);
    }
    case "finalizeRequested":
      return finalize(state);
    case "finalizeRetried":
      return inRound(state, () => ({ finalizing: "retried" }));
    case "settled":
      return settle(state, event);
    case "approved":
      return env.idle ? approve(state, event) : refuse("busy");
    case "stepsHandedOver":
      return state.phase === "implementing"
        ? become({ ...state, work: { ...state.work, steps: 0 } })
        : refuse("notImplementing");
    case "stepDone":
      return tick(state, event);
    case "saved":
      return env.idle ? save(state) : refuse("busy");
    case "left":
      return env.idle ? leave(state) : refuse("busy");
    default:
      return event satisfies never;
  }
}

function inRound(state: State, change: (round: Round) => Partial<Round>): Outcome {
  if (!isPlanning(state)) return refuse("notPlanning");
  return become({ ...state, round: { ...state.round, ...change(state.round) } });
}

function inReview(state: State, change: Partial<Review>, ...effects: Effect[]): Outcome {
  if (state.phase !== "ready") return refuse("noPlan");
  return become({ ...state, review: { ...state.review, ...change } }, ...effects);
}

const putAside = (plan: Plan, displaced: Plan | undefined): Effect => ({ type: "putAside", plan, displaced });

function enter(state: State, round: Round): Outcome {
  if (isPlanning(state)) return refuse("alreadyPlanning");
  const running = state.phase === "implementing" ? state.plan : undefined;
  const saved = running ?? state.saved;
  const effects: Effect[] = saved ? [putAside(saved, running && state.saved)] : [];
  // An isolated round plans in a child, so this session keeps its model.
  if (round.origin !== "isolated") effects.push({ type: "usePlanModel" });
  return become({ phase: "planning", round, saved }, ...effects);
}

/** Brings a stored plan up for review. Whatever plan was current is put aside, unless it is the same one. */
function open(state: State, { round, text }: Event<"opened">): Outcome {
  const held = state.phase === "ready" ? readyPlan(state) : state.phase === "implementing" ? state.plan : undefined;
  const isOpened = (plan: Plan | undefined) => plan && (plan.file ? plan.file === round.file : plan.text === text);
  const known = [held, state.saved].find(isOpened);
  const [saved, displaced] = [held, state.saved].filter((plan) => plan && !isOpened(plan));

  const first: In<"ready"> = {
    phase: "ready",
    round: { ...round, decisions: known?.decisions ?? [], models: isPlanning(state) ? state.round.models : undefined },
    revision: { number: 1, text: known?.text ?? text, alternatives: [] },
    review: { ...UNREVIEWED, offered: true, comments: known?.notes ?? [] },
    saved,
  };
  const effects: Effect[] = saved && saved === held ? [putAside(saved, displaced)] : [];
  if (!isPlanning(state)) effects.push({ type: "usePlanModel" });
  return become(revise(first, text, "user"), ...effects);
}

function propose(state: State, { text, alternatives }: Event<"proposed">, env: Env): Outcome {
  if (!isPlanning(state)) return refuse("notPlanning");
  if (needsConfirmation(state, env.confirmReproposal)) return refuse("needsConfirmation");
  const next = revise(state, text, "model", alternatives);
  const { comments, earlierComments } = next.review;
  return become(
    {
      ...next,
      round: { ...next.round, finalizing: undefined },
      review: { ...UNREVIEWED, shown: true, comments, earlierComments },
    },
    { type: "storePlan" },
  );
}

/** Text found in the file was never proposed, so it has to be seen before it can be approved. */
function adoptFile(state: State, { text, by }: Event<"fileChanged">): Outcome {
  if (!isPlanning(state)) return refuse("notPlanning");
  const next = revise(state, text, by);
  const offered = state.phase === "planning" || next.review.offered;
  return become({ ...next, review: { ...next.review, offered, shown: false } }, { type: "storePlan" });
}

function decline(state: In<"ready">): State {
  if (state.review.declined) return state;
  return {
    ...state,
    round: { ...state.round, declines: state.round.declines + 1 },
    review: { ...state.review, declined: true, offered: true },
  };
}

function finalize(state: State): Outcome {
  if (!isPlanning(state)) return refuse("notPlanning");
  const allowed = state.phase === "ready" ? { ...state, review: { ...state.review, mayRepropose: true } } : state;
  return become({ ...allowed, round: { ...state.round, finalizing: "asked" } }, { type: "requestPlan" });
}

function settle(state: State, { completed, todos }: Event<"settled">): Outcome {
  if (state.phase === "off") return become(state);
  if (state.phase === "implementing") return completed ? settleWork(state, todos) : become(state);
  if (state.round.finalizing) {
    const next = { ...state, round: { ...state.round, finalizing: undefined } };
    return completed ? become(next, { type: "noPlanCame" }) : become(next);
  }
  if (state.phase === "planning" || state.review.offered || !completed) return become(state);
  return inReview(state, { offered: true }, { type: "openReview" });
}

/**
 * A run that ticked the last step gets its card. Skipped steps keep the plan open, so that work can go on, except under
 * the two policies that clear it.
 */
function settleWork(state: In<"implementing">, todos: Event<"settled">["todos"]): Outcome {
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

function approve(state: State, { text, planId, steps, done, retention }: Event<"approved">): Outcome {
  const plan = state.phase === "ready" ? readyPlan(state) : state.phase === "off" ? state.saved : undefined;
  if (!plan) return refuse("noPlan");
  if (plan.text !== text || plan.unseen) return refuse("planChanged");
  const work = { planId, steps, retention, firstRun: true };
  const saved = state.phase === "ready" ? state.saved : undefined;
  return become({ phase: "implementing", plan: { ...plan, done }, work, saved }, { type: "announce" });
}

function tick(state: State, { step }: Event<"stepDone">): Outcome {
  if (state.phase !== "implementing") return refuse("notImplementing");
  if (!Number.isInteger(step.index) || step.index < 1 || step.index > state.work.steps) return refuse("noSuchStep");
  const done = [...state.plan.done.filter(({ index }) => index !== step.index), step];
  return become({ ...state, plan: { ...state.plan, done } }, { type: "storeProgress" });
}

function save(state: State): Outcome {
  if (state.phase !== "ready") return refuse("noPlan");
  const saved = readyPlan(state);
  return become({ phase: "off", after: "saved", saved }, putAside(saved, state.saved), {
    type: "leavePlanModel",
    round: state.round,
  });
}

function leave(state: State): Outcome {
  const { saved } = state;
  if (state.phase === "off") return saved ? become({ phase: "off", after: "discarded" }) : refuse("nothingToLeave");
  if (state.phase === "implementing") {
    const { plan, work } = state;
    const effects: Effect[] = work.reportedAt === plan.done.length ? [] : [{ type: "closingCard", plan, work }];
    return become({ phase: "off", after: "cleared", saved }, ...effects);
  }
  const after = state.phase === "ready" ? "discarded" : undefined;
  return become({ phase: "off", after, saved }, { type: "leavePlanModel", round: state.round });
}
