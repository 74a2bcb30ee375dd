import type { Comment, Plan, PlanRecord, PlanStep } from "./record.ts";
import type { In, Review } from "./state.ts";
import { isDone, withText } from "./steps.ts";

export const UNREVIEWED: Review = {
  sight: "unseen",
  standing: "undecided",
  place: "last",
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

/** The plan with what another session recorded of it, perhaps for another revision of the text. */
export function withRecord(plan: Plan, record: Partial<PlanRecord>): Plan {
  const merged = { ...plan, ...record };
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
