import type { Theme } from "@earendil-works/pi-coding-agent";
import { sliceByColumn, stripTerminalSequences, visibleWidth } from "@earendil-works/pi-tui";
import type { Row } from "./document.ts";

const squeeze = (text: string) => text.replace(/\s/g, "").toLowerCase();

/** Returns a search for the rows in which a phrase begins. It ignores case and spaces, so wrapping hides no match. */
export function searcher(rows: readonly Row[]): (query: string) => number[] {
  const texts = rows.map((row) => squeeze(stripTerminalSequences(row.text)));
  const withWrap = texts.map((text, index) =>
    rows[index + 1]?.group === rows[index]?.group ? text + texts[index + 1] : text,
  );
  return (query) => {
    const wanted = squeeze(query);
    const matches: number[] = [];
    if (wanted === "") return matches;
    withWrap.forEach((text, index) => {
      const at = text.indexOf(wanted);
      if (at >= 0 && at < (texts[index]?.length ?? 0)) matches.push(index);
    });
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
