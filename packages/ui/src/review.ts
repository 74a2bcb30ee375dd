// What a review means, shared by its terminal form and its dialogs.

import { type Diff, type DiffLine, diffLines } from "./diff.ts";
import type {
  Alternative,
  CodeComment,
  Comment,
  ReviewCheck,
  ReviewScreen,
  ReviewStep,
  ShowOptions,
  StepState,
} from "./screen.ts";
import { sourceLines } from "./text.ts";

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
  const line = last?.kind === "removed" ? rewordingOf(last, diff) : last;
  return { comment, status: "addressed", line: Math.min(line?.after ?? current.length, current.length) };
}

/** Of the lines that replaced a run of removed ones, the one that shares the most words with `removed`. */
function rewordingOf(removed: DiffLine, { lines }: Diff): DiffLine {
  const wordsOf = ({ text }: DiffLine) => new Set(text.match(/[\p{L}\p{N}]+/gu));
  const words = wordsOf(removed);
  const at = lines.indexOf(removed);
  const start = lines.findLastIndex(({ kind }, index) => index < at && kind !== "removed") + 1;
  const end = lines.findIndex(({ kind }, index) => index > at && kind === "same");
  const added = lines.slice(at, end < 0 ? undefined : end).filter(({ kind }) => kind === "added");
  const shared = added.map((line) => [...wordsOf(line)].filter((word) => words.has(word)).length);
  // Failing that, the one in the same place.
  const inPlace = Math.min(at - start, added.length - 1);
  const most = shared.reduce((a, b) => Math.max(a, b), 0);
  return added[shared[inPlace] === most ? inPlace : shared.indexOf(most)] ?? removed;
}

export function compareRevisions(screen: ReviewScreen): { diff?: Diff; earlier: EarlierComment[] } {
  const { plan, previous, earlierComments = [] } = screen;
  const diff = diffLines(previous ?? plan, plan);
  const changed = diff.lines.some((line) => line.kind !== "same");
  return { diff: changed ? diff : undefined, earlier: earlierComments.map((comment) => follow(comment, diff)) };
}

export type Reading = Pick<ReviewScreen, "steps" | "checks" | "checksLeftOut">;

export const STATE_LABELS: Record<StepState, string> = {
  open: "open",
  verified: "verified",
  passing: "passing",
  claimed: "claimed",
  failed: "failed",
  skipped: "left out",
};

export const isSkipped = ({ state }: ReviewStep): boolean => state === "skipped";

export const isDone = ({ state }: ReviewStep): boolean =>
  state === "verified" || state === "passing" || state === "claimed";

export const withStepToggled = (reading: Reading, step: ReviewStep): Reading => ({
  ...reading,
  steps: reading.steps?.map((one) => (one === step ? { ...step, state: isSkipped(step) ? "open" : "skipped" } : one)),
});

export const isLeftOut = ({ checksLeftOut = [] }: Reading, command: string): boolean => checksLeftOut.includes(command);

export function withCheckToggled(reading: Reading, command: string): Reading {
  const others = (reading.checksLeftOut ?? []).filter((one) => one !== command);
  return { ...reading, checksLeftOut: isLeftOut(reading, command) ? others : [...others, command] };
}

/** Tells the listeners of each step and check that was left out or taken back. */
export function reportSkips(before: Reading, after: Reading, { onSkipStep, onSkipCheck }: ShowOptions): void {
  for (const [index, step] of (after.steps ?? []).entries())
    if (step.state !== before.steps?.[index]?.state) onSkipStep?.(step.id, isSkipped(step));
  for (const command of [before, after].flatMap(({ checksLeftOut = [] }) => checksLeftOut))
    if (isLeftOut(before, command) !== isLeftOut(after, command)) onSkipCheck?.(command, isLeftOut(after, command));
}

/** A step that is left out takes its checks with it. */
export function checksShown({ steps = [], checks = [] }: Reading): ReviewCheck[] {
  const skipped = steps.filter(isSkipped);
  return checks.filter(({ line }) => !skipped.some((step) => covers(step, line)));
}

/** Such as `["4 of 5 steps", "3 checks"]`. What the caller did not give is not counted. */
export function readingCounts(reading: Reading): string[] {
  const { steps, checks } = reading;
  const count = (length: number, noun: string) => (length === 0 ? `no ${noun}s` : counted(length, noun));
  const skipped = steps?.filter(isSkipped).length ?? 0;
  const running = checksShown(reading).filter(({ command }) => !isLeftOut(reading, command));
  return [
    ...(steps ? [(skipped > 0 ? `${steps.length - skipped} of ` : "") + count(steps.length, "step")] : []),
    ...(checks ? [count(running.length, "check")] : []),
  ];
}

/** What is known of a check, to follow its command. */
export const checkFacts = ({ expectsNothing, marks = [], note }: ReviewCheck): string[] => [
  ...(expectsNothing ? ["must find nothing"] : []),
  ...marks,
  ...(note ? [note] : []),
];
