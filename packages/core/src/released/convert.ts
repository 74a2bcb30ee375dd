// Between the released shapes and the machine's.
import { blankPlan, type Comment, type Plan } from "../machine/record.ts";
import { hasSeen, isReviewDue, mayRepropose } from "../machine/selectors.ts";
import type { Review, State } from "../machine/state.ts";
import { withStatus, withText } from "../machine/steps.ts";
import type * as Released from "./state.ts";

const upgradeComments = (comments: readonly Released.Comment[]): Comment[] =>
  comments.map((comment, at) => ({ ...comment, id: `comment-${at + 1}`, author: "user" }));

export const downgradeComments = (comments: readonly Comment[]): Released.Comment[] =>
  comments.map(({ id: _id, author: _author, ...comment }) => comment);

function upgradePlan(id: string, { text, file, decisions, notes, done, unseen }: Released.Plan): Plan {
  const plan = {
    ...withText(blankPlan(id), text),
    revision: 1,
    file,
    decisions,
    notes: upgradeComments(notes),
    unseen,
  };
  return withStatus(plan, (_, number) => {
    const step = done.find(({ index }) => index === number);
    return step && { state: step.verified ? "verified" : "claimed", evidence: step.evidence };
  });
}

export function upgradeRound({ file, written, decisions, ...round }: Released.Round) {
  return { round, plan: { ...blankPlan(round.id), file, written, decisions } };
}

function upgradeReview({ offered, shown, declined, mayRepropose, ...review }: Released.Review): Review {
  const [before, after] = declined ? (["declined", "reinvited"] as const) : (["undecided", "invited"] as const);
  const [unread, read] = offered ? (["unseen", "seen"] as const) : (["altered", "proposed"] as const);
  return {
    sight: shown ? read : unread,
    standing: mayRepropose ? after : before,
    place: review.followed ? "followed" : "last",
    comments: review.commentsSent ? "sent" : "held",
    answered: upgradeComments(review.earlierComments),
  };
}

/** A released plan has no id, so `idOf` gives one to each that is outside a round. */
export function upgrade(state: Released.State, idOf: (plan: Released.Plan) => string): State {
  const saved = state.saved && upgradePlan(idOf(state.saved), state.saved);
  if (state.phase === "off") return { ...state, saved };
  if (state.phase === "implementing") {
    const { planId: approvalId, steps, retention, firstRun } = state.work;
    const plan = upgradePlan(idOf(state.plan), state.plan);
    const tracker = steps === 0 && plan.steps.length > 0 ? "todos" : "us";
    const work = { approvalId, tracker, retention, firstRun, pace: "throughout", run: { kind: "free" } } as const;
    return { phase: "implementing", plan, work, saved };
  }
  const { round, plan: blank } = upgradeRound(state.round);
  if (state.phase === "planning") return { phase: "planning", round, plan: blank, saved };
  const { number: revision, text, previous, alternatives } = state.revision;
  const plan = {
    ...withText(blank, text),
    revision,
    previous,
    alternatives,
    notes: upgradeComments(state.review.comments),
  };
  return { phase: "ready", round, plan, review: upgradeReview(state.review), saved };
}

export const downgradeRound = ({
  round,
  plan: { file, written, decisions },
}: Extract<State, { round: unknown }>): Released.Round => ({
  ...round,
  file,
  written,
  decisions,
});

export function downgradeReady(state: Extract<State, { phase: "ready" }>): Released.In<"ready"> {
  const { plan, review } = state;
  return {
    phase: "ready",
    round: downgradeRound(state),
    revision: { number: plan.revision, text: plan.text, previous: plan.previous, alternatives: plan.alternatives },
    review: {
      offered: !isReviewDue(review),
      shown: hasSeen(review),
      followed: review.place === "followed",
      declined: review.standing === "declined" || review.standing === "reinvited",
      mayRepropose: mayRepropose(review),
      comments: downgradeComments(plan.notes),
      commentsSent: review.comments === "sent",
      earlierComments: downgradeComments(review.answered),
    },
  };
}
