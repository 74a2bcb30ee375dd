// From a proposal to the user's answer.

import { readPlan } from "../plan/parse.ts";
import { isDone } from "./checks.ts";
import { become, type Effect, type Env, type EventOf, type Outcome, refuse } from "./events.ts";
import { blankPlan, type Comment, type Plan, type PlanRecord, type PlanStep, RECORD_KEYS, withTask } from "./record.ts";
import { putAside, resumed } from "./rounds.ts";
import { hasSeen, isPlanning, isReviewDue, needsConfirmation } from "./selectors.ts";
import type { In, Review, State } from "./state.ts";
import { withText } from "./steps.ts";

const STORE: Effect = { type: "storeText", slot: "plan" };

export function inReview(state: State, change: (review: Review) => Partial<Review>, ...effects: Effect[]): Outcome {
  if (state.phase !== "ready") return refuse("noPlan");
  return become({ ...state, review: { ...state.review, ...change(state.review) } }, ...effects);
}

export const invited = ({ answer }: Review): Partial<Review> => ({
  answer: answer === "declined" || answer === "reinvited" ? "reinvited" : "invited",
});

export function propose(state: State, event: EventOf<"proposed">, env: Env): Outcome {
  if (!isPlanning(state)) return refuse("notPlanning");
  if (needsConfirmation(state, env.confirmReproposal)) return refuse("needsConfirmation");
  const apart = apartFromRunningPlan(state, event);
  const next = revise(apart ?? state, event.text, "model");
  return become(
    {
      ...next,
      round: { ...next.round, finalizing: undefined, wasReturned: undefined },
      plan: { ...next.plan, alternatives: event.alternatives ?? next.plan.alternatives },
      review: { ...UNREVIEWED, showing: "proposed", answered: next.review.answered },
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

export const unseen = (review: Review): Review => ({ ...review, showing: isReviewDue(review) ? "altered" : "unseen" });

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
  if (review.answer === "declined" || review.answer === "reinvited") return become(state);
  const answer = review.answer === "invited" ? "reinvited" : "declined";
  return become({
    ...state,
    round: { ...round, declines: round.declines + 1 },
    review: { ...review, answer, showing: hasSeen(review) ? "seen" : "unseen" },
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
  return inReview(state, (review) => ({ showing: hasSeen(review) ? "seen" : "unseen" }), { type: "openReview" });
}

export const UNREVIEWED: Review = {
  showing: "unseen",
  answer: "undecided",
  position: "last",
  comments: "held",
  answered: [],
};

/** The plan's next revision. The same text again is none. */
export function revised(plan: Plan, text: string): Plan {
  if (text === plan.text) return plan;
  const notes = plan.notes.map((note) => reanchor(note, text));
  return { ...withText(plan, text), notes, revision: plan.revision + 1, previous: plan.text || undefined };
}

/** The round with `text` as its plan. No comment is dropped unread. */
export function revise(state: In<"planning" | "ready">, text: string, by: "user" | "model"): In<"ready"> {
  const before = state.phase === "ready" ? state.review : UNREVIEWED;
  const review = withSuggestions(before, (waiting) => waiting.map((suggestion) => reanchor(suggestion, text)));
  const ready = { ...state, phase: "ready", round: { ...state.round, draft: false } } as const;
  const next = text === state.plan.text ? state.plan : revised(withApprovedWork(state), text);
  const approved = state.amending?.plan.text;
  const plan = approved === undefined ? next : { ...next, previous: approved === text ? undefined : approved };
  if (text === state.plan.text) return { ...ready, plan, review: { ...review, comments: "held" } };
  if (by === "user" || review.comments === "held") return { ...ready, plan, review: { ...review, answered: [] } };
  return {
    ...ready,
    plan: { ...plan, notes: plan.notes.filter((note) => note.approved) },
    review: { ...review, comments: "held", answered: requestsOf(state.plan) },
  };
}

/** Each draft of an amendment is held against the approved plan, so that a step put back as it was is done again. */
function withApprovedWork({ plan, amending }: In<"planning" | "ready">): Plan {
  const done = new Map(amending?.plan.steps.filter(isDone).map((step) => [step.id, step]));
  const asApproved = (step: PlanStep) => done.get(step.id) ?? step;
  return { ...plan, steps: plan.steps.map(asApproved), retired: plan.retired.map(asApproved) };
}

export const withSuggestions = (review: Review, change: (waiting: readonly Comment[]) => Comment[]): Review =>
  review.suggestions ? { ...review, suggestions: change(review.suggestions) } : review;

/** The comments that ask for a revision. */
export const requestsOf = ({ notes }: Plan): Comment[] => notes.filter((note) => !note.approved);

/** The plan with a stored record, which may be of another revision of the text. One with an id is whole. */
export function withRecord(plan: Plan, record: Partial<PlanRecord>): Plan {
  const unset = record.id === undefined ? [] : RECORD_KEYS.map((key) => [key, undefined]);
  const merged: Plan = { ...plan, ...Object.fromEntries(unset), ...record };
  return { ...withText(merged, plan.text), notes: merged.notes.map((note) => reanchor(note, plan.text)) };
}

/** Moves a comment to the nearest copy of its passage. One whose passage is gone stays put, with its quote. */
function reanchor(comment: Comment, text: string): Comment {
  const lines = text.split("\n");
  const quoted = comment.quote.split("\n");
  const [nearest] = lines
    .flatMap((_, at) => (quoted.every((line, offset) => lines[at + offset] === line) ? [at + 1] : []))
    .sort((a, b) => Math.abs(a - comment.from) - Math.abs(b - comment.from));
  const from = nearest ?? Math.min(comment.from, lines.length);
  return { ...comment, from, to: Math.min(from + comment.to - comment.from, lines.length) };
}

const PHRASES = ["implement the plan", "执行这个计划"];
const LONGEST_MESSAGE = 100;

/** Whether a message is just the approval phrase. A question mark makes it a question, so it is not ignored. */
export function isApprovalPhrase(message: string): boolean {
  if (message.length > LONGEST_MESSAGE) return false;
  const words = message.replace(/[\s.!,;:…。！，；：、．～]+$/u, "").trim();
  return PHRASES.includes(words.replace(/\s+/g, " ").toLowerCase());
}
