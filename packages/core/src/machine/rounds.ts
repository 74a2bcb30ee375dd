// How a round begins and ends, and what becomes of the plans that the session held before it.

import { become, type Effect, type Env, type EventOf, type Outcome, refuse } from "./events.ts";
import type { Plan } from "./record.ts";
import { revise, UNREVIEWED } from "./review.ts";
import { hasSeen, isComplete, isPlanning, needsConfirmation } from "./selectors.ts";
import type { In, State } from "./state.ts";
import { isReported } from "./work.ts";

export const putAside = (plan: Plan, displaced: Plan | undefined): Effect => ({ type: "putAside", plan, displaced });

/** The approved plan and its work, whether it runs or waits behind an amendment. */
function running(state: State): In<"planning">["amending"] {
  if (isPlanning(state)) return state.amending;
  return state.phase === "implementing"
    ? { plan: state.plan, work: { ...state.work, run: { kind: "free" } } }
    : undefined;
}

/** The ready plan as it is put aside. A draft in its file then counts as an edit, unless the decline gate bars it. */
function setAside(state: In<"ready">, env: Env): Plan {
  const keepsDraft = state.round.draft && !needsConfirmation(state, env.confirmReproposal);
  return { ...state.plan, written: keepsDraft ? undefined : state.plan.written, unseen: !hasSeen(state.review) };
}

/** The approved plan after its round. Its file gets the approved text back, unless the text there is to be kept. */
export function resumed({ plan, round }: In<"planning" | "ready">, approved: Plan): Plan {
  return { ...approved, file: plan.file, written: round.keepsFile ? undefined : plan.written };
}

function resume(
  state: In<"planning" | "ready">,
  { plan: approved, work }: NonNullable<In<"ready">["amending"]>,
): Outcome {
  const { saved, finished, round } = state;
  const plan = { ...resumed(state, approved), decisions: state.plan.decisions };
  return become({ phase: "implementing", plan, work, saved, finished }, { type: "leavePlanModel", round });
}

export function enter(state: State, { round, plan, amend }: EventOf<"entered">): Outcome {
  if (isPlanning(state)) return refuse("alreadyPlanning");
  const approved = running(state);
  const amending = amend ? approved : undefined;
  const stopped = amend ? undefined : approved?.plan;
  const saved = stopped ?? state.saved;
  const effects: Effect[] = saved && !amending ? [putAside(saved, stopped && state.saved)] : [];
  // An isolated round plans in a child, so this session keeps its model.
  if (round.origin !== "isolated") effects.push({ type: "usePlanModel" });
  return become(
    { phase: "planning", round, plan: amending?.plan ?? plan, amending, saved, finished: state.finished },
    ...effects,
  );
}

/** Brings a stored plan up for review. Whatever plan was in hand is put aside, unless it is the same one. */
export function open(
  state: State,
  { round, plan: found, text, amend, isFinished }: EventOf<"opened">,
  env: Env,
): Outcome {
  const held = state.phase === "ready" ? setAside(state, env) : running(state)?.plan;
  const isOpened = (plan: Plan | undefined) => plan && (plan.file ? plan.file === found.file : plan.text === text);
  const known = [held, state.saved].find(isOpened);
  const [saved, displaced] = [held, state.saved].filter((plan) => plan && !isOpened(plan));

  const first: In<"ready"> = {
    phase: "ready",
    round: { ...round, models: isPlanning(state) ? state.round.models : undefined },
    plan: { ...(known ?? found), file: found.file, written: found.written, unseen: undefined },
    review: UNREVIEWED,
    amending: amend && known && known === held ? running(state) : undefined,
    saved,
    finished: isFinished ? found : state.finished,
  };
  const effects: Effect[] = saved && saved === held ? [putAside(saved, displaced)] : [];
  if (!isPlanning(state)) effects.push({ type: "usePlanModel" });
  return become(revise(first, text, "user"), ...effects);
}

/** An amendment waits in the plan's file, with its comments, while the approved plan goes on. */
export function save(state: State, env: Env): Outcome {
  if (state.phase !== "ready") return refuse("noPlan");
  if (state.amending) {
    const plan = { ...state.amending.plan, notes: state.plan.notes };
    return resume({ ...state, round: { ...state.round, keepsFile: true } }, { ...state.amending, plan });
  }
  const saved = setAside(state, env);
  const finished = state.finished?.id === saved.id ? undefined : state.finished;
  return become({ phase: "off", after: "saved", saved, finished }, putAside(saved, state.saved), {
    type: "leavePlanModel",
    round: state.round,
  });
}

export function leave(state: State): Outcome {
  const { saved, finished } = state;
  if (state.phase === "off")
    return saved ? become({ phase: "off", after: "discarded", finished }) : refuse("nothingToLeave");
  if (state.phase === "implementing") {
    const { plan, work } = state;
    const effects: Effect[] = isComplete(plan) && isReported(state) ? [] : [{ type: "closingCard", plan, work }];
    return become({ phase: "off", after: "cleared", saved, finished: plan }, ...effects);
  }

  if (state.amending) return resume(state, state.amending);
  const after = state.phase === "ready" ? "discarded" : undefined;
  return become({ phase: "off", after, saved, finished }, { type: "leavePlanModel", round: state.round });
}
