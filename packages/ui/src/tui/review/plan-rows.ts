import { getMarkdownTheme, type Theme } from "@earendil-works/pi-coding-agent";
import { type Diff, type DiffLine, hunks, SIGNS } from "../../diff.ts";
import { type Diagrams, renderMarkdown } from "../../markdown.ts";
import { sanitize } from "../../sanitize.ts";
import { wrap } from "../../width.ts";
import { gapRow, grouped, type Row } from "./row.ts";
import { changedWords } from "./words.ts";

export function planRows(plan: string, width: number, diagrams?: Diagrams): Row[] {
  const lines = renderMarkdown(plan, width, getMarkdownTheme(), diagrams);
  return lines.flatMap(({ rows, heading }, index) => {
    if (rows.length === 0) return [];
    let lastLine = index + 1;
    while (lines[lastLine]?.rows.length === 0) lastLine++;
    const shared = { line: index + 1, lastLine, blank: rows.join("").trim() === "" };
    return grouped(rows, shared, { number: index + 1, landmark: heading });
  });
}

export const DIFF_COLORS = { same: "toolDiffContext", added: "toolDiffAdded", removed: "toolDiffRemoved" } as const;

export const startsChange = (lines: readonly DiffLine[], index: number): boolean =>
  lines[index]?.kind !== "same" && (lines[index - 1]?.kind ?? "same") === "same";

/** The changes, and the lines that `alsoShow` picks. */
export function diffRows(diff: Diff, width: number, theme: Theme, alsoShow?: (line: DiffLine) => boolean): Row[] {
  const nextAfter = (line: DiffLine | undefined) => (line ? line.after + (line.kind === "removed" ? 0 : 1) : 1);
  const runs = hunks(diff, alsoShow);
  if (runs.length === 0) return grouped([theme.fg("muted", "No changes.")]);
  const rows = runs.flatMap((run, position) => {
    const hunk = run.map((line) => ({ ...line, text: sanitize(line.text) }));
    const words = diff.simplified ? [] : changedWords(hunk);
    const lines = hunk.flatMap(({ kind, after, text }, index) => {
      const paint = (part: string) => theme.fg(DIFF_COLORS[kind], part);
      const marked = words[index]?.map((piece) => (piece.marked ? theme.inverse(piece.text) : piece.text)).join("");
      const line = kind === "removed" ? undefined : after;
      const changed = kind !== "same";
      return grouped(
        wrap(paint(marked ?? text), width, paint(`${SIGNS[kind]} `)),
        { line, changed, blank: !changed && text.trim() === "" },
        { number: line, landmark: startsChange(hunk, index) },
      );
    });
    return [...gapRow((hunk[0]?.after ?? 1) - nextAfter(runs[position - 1]?.at(-1)), theme), ...lines];
  });
  return [...rows, ...gapRow(nextAfter(diff.lines.at(-1)) - nextAfter(runs.at(-1)?.at(-1)), theme)];
}
