// Turns a plan or a diff, with its comments, into rows. Nothing here runs on a keypress that only moves.
import { getMarkdownTheme, type Theme, type ThemeColor } from "@earendil-works/pi-coding-agent";
import { diffWordsWithSpace } from "diff";
import { type Diff, type DiffLine, hunks, SIGNS } from "../../diff.ts";
import { renderMarkdown } from "../../markdown.ts";
import { counted, type EarlierComment, rangeLabel } from "../../review.ts";
import { oneLine, sanitize } from "../../sanitize.ts";
import type { Comment } from "../../screen.ts";
import { wrap } from "../../width.ts";

export interface Row {
  text: string;
  /** The line of the plan that this row draws, or that its comment follows. */
  line?: number;
  /** The number in the gutter. */
  number?: number;
  /** The rows of one line or comment share this, and the cursor moves over them as one. */
  group: object;
  blank?: boolean;
  /** A heading, or the start of a change. */
  landmark?: boolean;
  /** An added or removed line. */
  changed?: boolean;
  comment?: Comment;
  remark?: "comment" | "hint" | EarlierComment["status"];
}

function grouped(texts: readonly string[], shared: Partial<Row> = {}, first: Partial<Row> = {}): Row[] {
  const group = {};
  return texts.map((text, index) => ({ text, group, ...shared, ...(index === 0 ? first : {}) }));
}

export function planRows(plan: string, width: number): Row[] {
  return renderMarkdown(plan, width, getMarkdownTheme()).flatMap(({ rows, heading }, index) =>
    grouped(rows, { line: index + 1, blank: rows.join("").trim() === "" }, { number: index + 1, landmark: heading }),
  );
}

const COLORS = { same: "toolDiffContext", added: "toolDiffAdded", removed: "toolDiffRemoved" } as const;
const MAX_WORD_EDITS = 60;

/** Both lines with their changed words marked, or nothing when they have too little in common for that to help. */
function markWords(before: string, after: string, theme: Theme): [string, string] | undefined {
  const words = diffWordsWithSpace(before, after, { maxEditLength: MAX_WORD_EDITS });
  const shared = words?.reduce((sum, word) => sum + (word.added || word.removed ? 0 : word.value.trim().length), 0);
  if (!words || (shared ?? 0) < Math.min(before.length, after.length) / 3) return undefined;
  const side = (without: "added" | "removed") => {
    const kept = words.filter((word) => !word[without]);
    const changed = (index: number) => kept[index]?.added || kept[index]?.removed;
    const marked = (index: number) =>
      changed(index) || (kept[index]?.value === " " && changed(index - 1) && changed(index + 1));
    // A space that ends a run of changed words stays plain, unless it is all that changed.
    const mark = (value: string, index: number) => {
      const text = marked(index + 1) ? value : value.trimEnd() || value;
      return theme.inverse(text) + value.slice(text.length);
    };
    return kept.map(({ value }, index) => (marked(index) ? mark(value, index) : value)).join("");
  };
  return [side("added"), side("removed")];
}

/** Pairs each removed line with the next added line that resembles it. */
function markHunk(hunk: readonly DiffLine[], theme: Theme): string[] {
  const texts = hunk.map((line) => sanitize(line.text));
  const lookAhead = 3;
  let next = 0;
  for (const [index, line] of hunk.entries()) {
    if (line.kind !== "removed") continue;
    next = Math.max(next, index);
    while (hunk[next]?.kind === "removed") next++;
    for (let other = next; other < next + lookAhead && hunk[other]?.kind === "added"; other++) {
      const marked = markWords(texts[index] ?? "", texts[other] ?? "", theme);
      if (!marked) continue;
      [texts[index], texts[other]] = marked;
      next = other + 1;
      break;
    }
  }
  return texts;
}

/** The changes, and the lines that `alsoShow` picks. */
export function diffRows(diff: Diff, width: number, theme: Theme, alsoShow?: (line: DiffLine) => boolean): Row[] {
  const gap = (length: number) =>
    length > 0 ? grouped([theme.fg("dim", `⋯ ${counted(length, "unchanged line")}`)], { blank: true }) : [];
  const nextAfter = (line: DiffLine | undefined) => (line ? line.after + (line.kind === "removed" ? 0 : 1) : 1);
  const runs = hunks(diff, alsoShow);
  if (runs.length === 0) return grouped([theme.fg("muted", "No changes.")]);
  const rows = runs.flatMap((hunk, position) => {
    const texts = diff.simplified ? hunk.map((line) => sanitize(line.text)) : markHunk(hunk, theme);
    const lines = hunk.flatMap(({ kind, after, text }, index) => {
      const paint = (part: string) => theme.fg(COLORS[kind], part);
      const line = kind === "removed" ? undefined : after;
      const landmark = kind !== "same" && (hunk[index - 1]?.kind ?? "same") === "same";
      const wrapped = wrap(paint(texts[index] ?? ""), width, paint(`${SIGNS[kind]} `));
      const changed = kind !== "same";
      return grouped(wrapped, { line, changed, blank: !changed && text.trim() === "" }, { number: line, landmark });
    });
    return [...gap((hunk[0]?.after ?? 1) - nextAfter(runs[position - 1]?.at(-1))), ...lines];
  });
  return [...rows, ...gap(nextAfter(diff.lines.at(-1)) - nextAfter(runs.at(-1)?.at(-1)))];
}

export interface Remarks {
  comments: readonly Comment[];
  earlier: readonly EarlierComment[];
  hints: readonly string[];
}

/** Puts each comment under the last line of its passage, and the hints at the end. */
export function withRemarks(
  rows: readonly Row[],
  { comments, earlier, hints }: Remarks,
  width: number,
  theme: Theme,
): Row[] {
  const remark = (color: ThemeColor, sign: string, label: string, text: string, shared: Partial<Row>) =>
    grouped(wrap(`${theme.fg(color, label)}${sanitize(text)}`, width, theme.fg(color, `${sign} `)), shared);
  const pending = [
    ...earlier.map(({ comment, status, line }) => ({
      line,
      rows:
        status === "addressed"
          ? remark("success", "✓", "Addressed: ", comment.text, { line, remark: status })
          : remark("warning", "!", "Unchanged: ", comment.text, { line, remark: status }),
    })),
    ...comments.map((comment) => {
      const label = `${oneLine(comment.author ?? "") || "You"}, ${rangeLabel(comment)}: `;
      const shared = { line: comment.to, comment, remark: "comment" } as const;
      return { line: comment.to, rows: remark("accent", "●", label, comment.text, shared) };
    }),
  ].sort((a, b) => a.line - b.line);

  const parts: (readonly Row[])[] = [];
  let taken = 0;
  for (const { line, rows: remarkRows } of pending) {
    const at = rows.findIndex((row) => (row.line ?? 0) >= line);
    let end = at < 0 ? rows.length : at + 1;
    while (rows[end] && rows[end]?.group === rows[at]?.group) end++;
    parts.push(rows.slice(taken, end), remarkRows);
    taken = end;
  }
  const gap = grouped(hints.length > 0 ? [""] : [], { blank: true });
  const hintRows = hints.map((hint) => remark("warning", "!", "Hint: ", hint, { remark: "hint" }));
  // Copies whole runs at once, which `flat` and spreading do not.
  return ([] as Row[]).concat(...parts, rows.slice(taken), gap, ...hintRows);
}
