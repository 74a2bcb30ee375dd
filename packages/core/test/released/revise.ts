import type { Alternative, Comment, In, Review } from "./state.ts";

export const UNREVIEWED: Review = {
  offered: false,
  shown: false,
  followed: false,
  declined: false,
  mayRepropose: false,
  comments: [],
  commentsSent: false,
  earlierComments: [],
};

/**
 * The state with `text` as its plan. The same text again is no new revision, and no comment is dropped unread.
 * The alternatives stay unless a proposal brings its own.
 */
export function revise(
  state: In<"planning" | "ready">,
  text: string,
  by: "user" | "model",
  alternatives: readonly Alternative[] = state.phase === "ready" ? state.revision.alternatives : [],
): In<"ready"> {
  const round = { ...state.round, draft: false };
  if (state.phase === "planning")
    return { ...state, phase: "ready", round, revision: { number: 1, text, alternatives }, review: UNREVIEWED };

  const { revision, review } = state;
  if (text === revision.text)
    return { ...state, round, revision: { ...revision, alternatives }, review: { ...review, commentsSent: false } };

  const answered = by === "model" && review.commentsSent;
  return {
    ...state,
    round,
    revision: { number: revision.number + 1, text, previous: revision.text, alternatives },
    review: {
      ...review,
      comments: answered ? [] : review.comments.map((comment) => reanchor(comment, text)),
      commentsSent: !answered && review.commentsSent,
      earlierComments: answered ? review.comments : [],
    },
  };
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
