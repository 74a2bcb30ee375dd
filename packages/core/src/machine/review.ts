// From a proposal to the user's answer.

import { readPlan } from "../plan/parse.ts";
import { become, type Effect, type Env, type EventOf, type Outcome, refuse } from "./events.ts";
import { blankPlan, type Comment, withTask } from "./record.ts";
import { requestsOf, revise, UNREVIEWED, withSuggestions } from "./revise.ts";
import { putAside, resumed } from "./rounds.ts";
import { hasSeen, isPlanning, isReviewDue, needsConfirmation } from "./selectors.ts";
import type { In, Review, State } from "./state.ts";

const STORE: Effect = { type: "storeText", slot: "plan" };

export function inReview(state: State, change: (review: Review) => Partial<Review>, ...effects: Effect[]): Outcome {
  if (state.phase !== "ready") return refuse("noPlan");
  return become({ ...state, review: { ...state.review, ...change(state.review) } }, ...effects);
}

export const invited = ({ standing }: Review): Partial<Review> => ({
  standing: standing === "declined" || standing === "reinvited" ? "reinvited" : "invited",
});

export function propose(state: State, event: EventOf<"proposed">, env: Env): Outcome {
  if (!isPlanning(state)) return refuse("notPlanning");
  if (needsConfirmation(state, env.confirmReproposal)) return refuse("needsConfirmation");
  const apart = apartFromRunningPlan(state, event);
  const next = revise(apart ?? state, event.text, "model");
  return become(
    {
      ...next,
      round: { ...next.round, finalizing: undefined },
      plan: { ...next.plan, alternatives: event.alternatives ?? next.plan.alternatives },
      review: { ...UNREVIEWED, sight: "proposed", answered: next.review.answered },
    },
    STORE,
    ...(apart?.saved ? [putAside(apart.saved, state.saved)] : []),
  );
}

const titleOf = (text: string) => readPlan(text).title?.toLowerCase();

/** A proposal that neither comes from the running plan's file nor has its title is a new plan, and puts that aside. */
function apartFromRunningPlan(
  state: In<"planning" | "ready">,
  { text, fromFile }: EventOf<"proposed">,
): In<"planning"> | undefined {
  const { amending, plan, round, finished } = state;
  if (!amending || fromFile || [plan.text, amending.plan.text].map(titleOf).includes(titleOf(text))) return undefined;
  const decisions = plan.decisions.slice(amending.plan.decisions.length);
  const fresh = { ...blankPlan(round.id), directory: plan.directory, decisions };
  return {
    phase: "planning",
    round,
    plan: withTask(fresh, round.task),
    saved: resumed(state, amending.plan),
    finished,
  };
}

export const unseen = (review: Review): Review => ({ ...review, sight: isReviewDue(review) ? "altered" : "unseen" });

/** Text that was never proposed has to be seen before it can be approved. */
export function edit(state: State, { text, by }: Pick<EventOf<"edited">, "text" | "by">): Outcome {
  if (!isPlanning(state)) return refuse("notPlanning");
  const next = revise(state, text, by);
  return become({ ...next, review: unseen(next.review) }, STORE);
}

export function comment(state: State, id: string, change: (notes: readonly Comment[]) => readonly Comment[]): Outcome {
  if (state.phase !== "ready") return refuse("noPlan");
  const plan = { ...state.plan, notes: change(state.plan.notes) };
  const review = withSuggestions(state.review, (waiting) => waiting.filter((suggestion) => suggestion.id !== id));
  return become({ ...state, plan, review: { ...review, comments: "held" } });
}

export function decline(state: State): Outcome {
  if (state.phase !== "ready") return refuse("noPlan");
  const { review, round } = state;
  if (review.standing === "declined" || review.standing === "reinvited") return become(state);
  const standing = review.standing === "invited" ? "reinvited" : "declined";
  return become({
    ...state,
    round: { ...round, declines: round.declines + 1 },
    review: { ...review, standing, sight: hasSeen(review) ? "seen" : "unseen" },
  });
}

export function requestRevision(state: State, { feedback, tookAlternative }: EventOf<"revisionRequested">): Outcome {
  if (state.phase !== "ready") return refuse("noPlan");
  // The choice is made, and the list would say that the next revision follows the old approach.
  const plan = tookAlternative ? { ...state.plan, alternatives: [] } : state.plan;
  const request: Effect = { type: "requestRevision", feedback, comments: requestsOf(plan) };
  return inReview({ ...state, plan }, (review) => ({ ...invited(review), comments: "sent" }), request);
}

export function finalize(state: State): Outcome {
  if (!isPlanning(state)) return refuse("notPlanning");
  const allowed = state.phase === "ready" ? { ...state, review: { ...state.review, ...invited(state.review) } } : state;
  return become({ ...allowed, round: { ...state.round, finalizing: "asked" } }, { type: "requestPlan" });
}

export function settleRound(state: In<"planning" | "ready">, completed: boolean): Outcome {
  if (state.round.finalizing) {
    const next = { ...state, round: { ...state.round, finalizing: undefined } };
    return completed ? become(next, { type: "noPlanCame" }) : become(next);
  }
  if (state.phase === "planning" || !isReviewDue(state.review) || !completed) return become(state);
  return inReview(state, (review) => ({ sight: hasSeen(review) ? "seen" : "unseen" }), { type: "openReview" });
}
