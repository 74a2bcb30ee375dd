import type { Theme, ThemeBg, ThemeColor } from "@earendil-works/pi-coding-agent";
import { stripTerminalSequences } from "@earendil-works/pi-tui";
import type { FileDiff } from "../../changes.ts";
import { type AnyComment, counted, passageLabel } from "../../review.ts";
import type { ChangeSection, Comment } from "../../screen.ts";
import { oneLine, sanitize, wrap } from "../../text.ts";

/** A section of code changes, or one of its files. */
export interface Place {
  section: ChangeSection;
  file?: FileDiff;
}

/** One row of the terminal. Rows are laid out ahead, so that a key which only moves costs no more than a frame. */
export interface Row {
  text: string;
  /** `text` in its full colours, where those cost too much to work out for rows that may never be seen. */
  paint?(): string;
  /** `text` as a search sees it, then the next row of the same line; `plainLength` is this row's share. */
  plain: string;
  plainLength: number;
  /** The `letterBits` of that share, so that a search's first letter need not read the text of every row. */
  letters: number;
  /** The line that this row draws, or that its remark follows. It never falls from one row to the next. */
  line?: number;
  /** Where several lines are drawn as one, such as a paragraph, the last of them. */
  lastLine?: number;
  /** The number in the gutter. */
  number?: number;
  /** The rows of one line or comment share this, and the cursor moves over them as one. */
  group: object;
  blank?: boolean;
  background?: ThemeBg;
  /** A heading, or the start of a change. */
  landmark?: boolean;
  starts?: Place;
  /** An added or removed line. */
  changed?: boolean;
  comment?: Comment;
  /** The check that it is about. */
  command?: string;
  /** Not of the document. `!` stops at each `comment` and `hint`, and passes over the rest. */
  remark?: "comment" | "hint" | "check" | "state";
}

export const squeeze = (text: string): string => text.replace(/\s/g, "").toLowerCase();

/** A bit for each of the letters a to z that squeezed text holds. */
export function letterBits(text: string): number {
  let bits = 0;
  for (let at = 0; at < text.length; at++) {
    const letter = text.charCodeAt(at) - 97;
    if (letter >= 0 && letter < 26) bits |= 1 << letter;
  }
  return bits;
}

export function grouped(texts: readonly string[], shared: Partial<Row> = {}, first: Partial<Row> = {}): Row[] {
  const group = {};
  const plains = texts.map((text) => squeeze(stripTerminalSequences(text)));
  return texts.map((text, index) => ({
    text,
    plain: plains.slice(index, index + 2).join(""),
    plainLength: plains[index]?.length ?? 0,
    letters: letterBits(plains[index] ?? ""),
    group,
    ...shared,
    ...(index === 0 ? first : {}),
  }));
}

/** Copies whole runs at once, which `flat` and spreading do not. */
export const joined = (runs: readonly (readonly Row[])[]): Row[] => ([] as Row[]).concat(...runs);

export const blankRow = (): Row[] => grouped([""], { blank: true });

export const gapRow = (lines: number, theme: Theme): Row[] =>
  lines > 0 ? grouped([theme.fg("dim", `⋯ ${counted(lines, "unchanged line")}`)], { blank: true }) : [];

/** The start of a long text, with a row that names the key for the rest. */
export function folded(texts: readonly string[], limit: number, theme: Theme): readonly string[] {
  if (texts.length <= limit + 1) return texts;
  return [...texts.slice(0, limit), theme.fg("dim", `⋯ ${counted(texts.length - limit, "more row")}: o shows them`)];
}

/** The index of the first row that draws this line or a later one; the number of rows if there is none. */
export function rowOfLine(rows: readonly Row[], line: number): number {
  let [low, high, found] = [0, rows.length, rows.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    let probe = middle;
    while (probe < high && rows[probe]?.line === undefined) probe++;
    const row = probe < high ? rows[probe] : undefined;
    if (row && (row.lastLine ?? row.line ?? 0) < line) low = probe + 1;
    else [high, found] = [middle, row ? probe : found];
  }
  return found;
}

/** Keeps a function's last result for as long as its arguments stay the same. */
export function lastResult<Args extends unknown[], Result>(compute: (...args: Args) => Result) {
  let last: { args: Args; result: Result } | undefined;
  return (...args: Args): Result => {
    if (!last?.args.every((arg, index) => arg === args[index])) last = { args, result: compute(...args) };
    return last.result;
  };
}

/** What is said about a document, between its rows. */
export interface Remark {
  /** The line that it follows. Without one it goes at the end. */
  line?: number;
  kind: NonNullable<Row["remark"]>;
  color: ThemeColor;
  sign: string;
  label: string;
  /** Sanitized, and perhaps themed. */
  text: string;
  comment?: AnyComment;
  command?: string;
}

export function commentRemark(comment: AnyComment, line: number | undefined): Remark {
  const { author = "", suggested, text } = comment;
  const label = `${oneLine(author) || "You"}, ${passageLabel(comment)}: `;
  const look = suggested ? ({ color: "warning", sign: "?" } as const) : ({ color: "accent", sign: "●" } as const);
  return { line, kind: "comment", ...look, label, text: sanitize(text), comment };
}

export const hintRemark = (hint: string): Remark => ({
  kind: "hint",
  color: "warning",
  sign: "!",
  label: "Hint: ",
  text: sanitize(hint),
});

/**
 * Returns a function that puts each remark under its line. A remark that has not changed keeps its very rows, which
 * saves laying them out and lets the cursor stay on them.
 */
export function remarkPlacer(width: number, theme: Theme) {
  const drawn = new Map<object | string, Row[]>();
  const rowsOf = ({ line, kind, color, sign, label, text, comment, command }: Remark) => {
    const key = comment ?? `${line} ${label}${text}`;
    const background = comment && ("customMessageBg" as const);
    const rows =
      drawn.get(key) ??
      grouped(wrap(theme.fg(color, label) + text, width, theme.fg(color, `${sign} `)), {
        line,
        remark: kind,
        comment,
        command,
        background,
      });
    drawn.set(key, rows);
    return rows;
  };
  return (rows: readonly Row[], remarks: readonly Remark[]): Row[] => {
    const lineOf = ({ line = Number.MAX_SAFE_INTEGER }: Remark) => line;
    const runs: (readonly Row[])[] = [];
    let taken = 0;
    for (const remark of remarks.toSorted((a, b) => lineOf(a) - lineOf(b))) {
      const at = rowOfLine(rows, lineOf(remark));
      let end = at;
      while (rows[end] && rows[end]?.group === rows[at]?.group) end++;
      runs.push(rows.slice(taken, end), rowsOf(remark));
      taken = end;
    }
    return joined([...runs, rows.slice(taken)]);
  };
}
