// What a review means, shared by its terminal form and its dialogs.
import { type Diff, diffLines } from "./diff.ts";
import { sourceLines } from "./sanitize.ts";
import type { Alternative, CodeComment, Comment, ReviewScreen } from "./screen.ts";

export const VIEW_CHANGES = "View plan changes";
export const VIEW_ALTERNATIVES = "Alternatives…";

export interface LineRange {
  from: number;
  to: number;
}

export const rangeLabel = ({ from, to }: LineRange): string => (from === to ? `line ${from}` : `lines ${from}-${to}`);

export const covers = (range: LineRange | undefined, line: number | undefined): boolean =>
  range !== undefined && line !== undefined && range.from <= line && line <= range.to;

export const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;

export const alternativeLabel = ({ title, recommended }: Alternative): string =>
  recommended ? `${title} (recommended)` : title;

/** What a comment on these lines of the plan starts as. */
export const blankComment = (plan: string, { from, to }: LineRange): Comment => ({
  from,
  to,
  quote: sourceLines(plan)
    .slice(from - 1, to)
    .join("\n"),
  text: "",
});

/** A comment on a plan or on code. */
export type AnyComment = Comment & Partial<CodeComment>;

const PLACE = ["section", "path", "removed", "from", "to", "quote"] as const;

/** The comment to write for a blank one: the user's own on that very passage, if there is one. */
export const commentToWrite = (comments: readonly AnyComment[], blank: AnyComment): AnyComment =>
  comments.findLast((one) => !one.author && PLACE.every((field) => one[field] === blank[field])) ?? blank;

export const withAdded = (comments: readonly AnyComment[], added: AnyComment): AnyComment[] =>
  [...comments, added].sort((a, b) => (a.path ?? "").localeCompare(b.path ?? "") || a.from - b.from || a.to - b.to);

/** Gives `target` this text, or adds it; blank text removes it. Others on the same lines are left alone. */
export function withComment(comments: readonly AnyComment[], target: AnyComment, text: string): AnyComment[] {
  if (text.trim() === "") return comments.filter((comment) => comment !== target);
  const { suggested: _decided, ...kept } = target;
  const saved = { ...kept, text: text === target.text ? text : text.trim() };
  if (!comments.includes(target)) return withAdded(comments, saved);
  return comments.map((comment) => (comment === target ? saved : comment));
}

/** Such as `line 4` or `removed lines 7-9`. */
export const passageLabel = (comment: AnyComment): string => (comment.removed ? "removed " : "") + rangeLabel(comment);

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
