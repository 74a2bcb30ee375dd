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

/** A choice's id is its index. The recommended one is what the plan follows, so choosing it asks for nothing. */
export const alternativesMenu = (alternatives: readonly Alternative[]) => ({
  title: "Alternatives: another approach asks for a revision",
  choices: alternatives.map(({ title, summary, recommended }, index) => ({
    id: `${index}`,
    label: recommended ? `${title} (recommended)` : title,
    description: summary,
    choice: recommended ? undefined : { alternative: index },
  })),
  selected: `${alternatives.findIndex(({ recommended }) => recommended)}`,
});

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

/** How a plan was read: its steps and checks, what trying those showed, and which of them the user has left out. */
export class Reading {
  steps: readonly ReviewStep[];
  /** Grows with each change. */
  version = 0;
  readonly stopWatching: (() => void) | undefined;
  readonly #screen: ReviewScreen;
  readonly #listeners: ShowOptions;
  readonly #leftOut: Set<string>;
  #checks: readonly ReviewCheck[];

  constructor(screen: ReviewScreen, listeners: ShowOptions, onMarks?: () => void) {
    this.#screen = screen;
    this.#listeners = listeners;
    this.#leftOut = new Set(screen.checksLeftOut);
    this.#checks = screen.checks ?? [];
    this.steps = screen.steps ?? [];
    this.stopWatching = listeners.watchChecks?.((checks) => {
      this.#checks = checks;
      this.version++;
      onMarks?.();
    });
  }

  /** A step that is left out takes its checks with it. */
  get checks(): ReviewCheck[] {
    const skipped = this.steps.filter(isSkipped);
    return this.#checks.filter(({ line }) => !skipped.some((step) => covers(step, line)));
  }

  /** Such as `["4 of 5 steps", "3 checks"]`. What the caller did not give is not counted. */
  get counts(): string[] {
    const count = (length: number, noun: string) => (length === 0 ? `no ${noun}s` : counted(length, noun));
    const kept = this.steps.filter((step) => !isSkipped(step)).length;
    const steps = (kept < this.steps.length ? `${kept} of ` : "") + count(this.steps.length, "step");
    const checks = count(this.checks.filter(({ command }) => !this.isLeftOut(command)).length, "check");
    return [...(this.#screen.steps ? [steps] : []), ...(this.#screen.checks ? [checks] : [])];
  }

  isLeftOut(command: string): boolean {
    return this.#leftOut.has(command);
  }

  /** Leaves a step or a check's command out, or takes it back. */
  toggle(item: ReviewStep | string): void {
    this.version++;
    if (typeof item === "string") {
      if (!this.#leftOut.delete(item)) this.#leftOut.add(item);
      this.#listeners.onSkipCheck?.(item, this.isLeftOut(item));
      return;
    }
    const skips = !this.steps.some((step) => step.id === item.id && isSkipped(step));
    this.steps = this.steps.map((step) =>
      step.id === item.id ? { ...step, state: skips ? "skipped" : "open" } : step,
    );
    this.#listeners.onSkipStep?.(item.id, skips);
  }
}

/** What is known of a check, to follow its command. */
export const checkFacts = ({ expectsNothing, marks = [], note }: ReviewCheck): string[] => [
  ...(expectsNothing ? ["must find nothing"] : []),
  ...marks,
  ...(note ? [note] : []),
];
