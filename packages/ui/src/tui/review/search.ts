import type { Theme } from "@earendil-works/pi-coding-agent";
import { sliceByColumn, stripTerminalSequences, visibleWidth } from "@earendil-works/pi-tui";
import { letterBits, type Row, squeeze } from "./row.ts";

/** Returns a search for the rows in which a phrase begins. It ignores case and spaces, so wrapping hides no match. */
export function searcher(rows: readonly Row[]): (query: string) => number[] {
  const begins = (index: number, wanted: string) => {
    const row = rows[index];
    const at = row?.plain.indexOf(wanted) ?? -1;
    return at >= 0 && at < (row?.plainLength ?? 0);
  };
  const scan = (wanted: string) => {
    const bit = wanted.length === 1 ? letterBits(wanted) : 0;
    const matches: number[] = [];
    for (let index = 0; index < rows.length; index++) {
      if (bit ? bit & (rows[index]?.letters ?? 0) : begins(index, wanted)) matches.push(index);
    }
    return matches;
  };
  // The matches of each start of the query: one more letter looks only among the last, and Backspace nowhere.
  let narrowing: { wanted: string; matches: number[] }[] = [];
  return (query) => {
    const wanted = squeeze(query);
    if (wanted === "") narrowing = [];
    else narrowing = narrowing.filter((earlier) => wanted.startsWith(earlier.wanted));
    const last = narrowing.at(-1);
    if (wanted === (last?.wanted ?? "")) return last?.matches ?? [];
    const matches = last ? last.matches.filter((index) => begins(index, wanted)) : scan(wanted);
    narrowing.push({ wanted, matches });
    return matches;
  };
}

export function highlight(text: string, query: string, theme: Theme): string {
  const wanted = query.trim().replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  if (wanted === "") return text;
  const plain = stripTerminalSequences(text);
  let result = "";
  let column = 0;
  for (const match of plain.matchAll(new RegExp(wanted, "giu"))) {
    const start = visibleWidth(plain.slice(0, match.index));
    result += sliceByColumn(text, column, start - column) + theme.style(match[0], { fg: "warning", inverse: true });
    column = start + visibleWidth(match[0]);
  }
  return column === 0 ? text : result + sliceByColumn(text, column, visibleWidth(plain) - column);
}
