import type { Theme, ThemeColor } from "@earendil-works/pi-coding-agent";
import { type AnyComment, passageLabel } from "../../review.ts";
import { oneLine, sanitize } from "../../sanitize.ts";
import { wrap } from "../../width.ts";
import { grouped, joined, type Row, rowOfLine } from "./row.ts";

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
}

export function commentRemark(comment: AnyComment, line: number | undefined): Remark {
  const { author = "", suggested, text } = comment;
  const label = `${oneLine(author) || "You"}${suggested ? " suggests" : ""}, ${passageLabel(comment)}: `;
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
  const rowsOf = ({ line, kind, color, sign, label, text, comment }: Remark) => {
    const key = comment ?? `${line} ${label}${text}`;
    const background = comment && ("customMessageBg" as const);
    const rows =
      drawn.get(key) ??
      grouped(wrap(theme.fg(color, label) + text, width, theme.fg(color, `${sign} `)), {
        line,
        remark: kind,
        comment,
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
