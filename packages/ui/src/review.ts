// What a review means, shared by its terminal form and its dialogs.
import { type Diff, diffLines } from "./diff.ts";
import { sourceLines } from "./sanitize.ts";
import type { Alternative, Comment, ReviewScreen } from "./screen.ts";

export const VIEW_CHANGES = "View plan changes";
export const VIEW_ALTERNATIVES = "Alternatives…";

export interface LineRange {
  from: number;
  to: number;
}

export const rangeLabel = ({ from, to }: LineRange): string => (from === to ? `line ${from}` : `lines ${from}-${to}`);

export const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;

export const alternativeLabel = ({ title, recommended }: Alternative): string =>
  recommended ? `${title} (recommended)` : title;

/** Sets the comment on exactly these lines; blank text deletes it. */
export function withComment(comments: readonly Comment[], plan: string, range: LineRange, text: string): Comment[] {
  const { from, to } = range;
  const others = comments.filter((comment) => comment.from !== from || comment.to !== to);
  if (text.trim() === "") return others;
  const quote = sourceLines(plan)
    .slice(from - 1, to)
    .join("\n");
  return [...others, { from, to, quote, text: text.trim() }].sort((a, b) => a.from - b.from || a.to - b.to);
}

export const commentOn = (comments: readonly Comment[], { from, to }: LineRange): Comment | undefined =>
  comments.find((comment) => comment.from === from && comment.to === to);

/** A comment on the previous revision. `line` is where its passage ends in the plan now, or where it was. */
export interface EarlierComment {
  comment: Comment;
  status: "addressed" | "unchanged";
  line: number;
}

function follow(comment: Comment, diff: Diff): EarlierComment {
  const quoted = sourceLines(comment.quote);
  const current = diff.lines.filter((line) => line.kind !== "removed");
  const quotedAt = (start: number) => quoted.every((text, offset) => current[start + offset]?.text === text);
  const previous = diff.lines.filter((line) => line.kind !== "added");
  const [first, last] = [previous[comment.from - 1], previous[comment.to - 1]];
  const inPlace = first?.text === (quoted[0] ?? "");
  // A twin of the passage that was there all along proves nothing; a moved passage is unchanged.
  const start =
    inPlace && first.kind === "same" && quotedAt(first.after - 1)
      ? first.after - 1
      : current.findIndex((line, index) => (!inPlace || line.kind === "added") && quotedAt(index));
  if (start >= 0) return { comment, status: "unchanged", line: start + Math.max(1, quoted.length) };
  return { comment, status: "addressed", line: Math.min(last?.after ?? current.length, current.length) };
}

export function compareRevisions(screen: ReviewScreen): { diff?: Diff; earlier: EarlierComment[] } {
  const { plan, previous, earlierComments = [] } = screen;
  const diff = diffLines(previous ?? plan, plan);
  const changed = diff.lines.some((line) => line.kind !== "same");
  return { diff: changed ? diff : undefined, earlier: earlierComments.map((comment) => follow(comment, diff)) };
}
