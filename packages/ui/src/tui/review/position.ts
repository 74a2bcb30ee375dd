import { clamp } from "../keys.ts";
import { type Row, rowOfLine } from "./rows.ts";

/** Indexes of rows: the one under the cursor, and the first one on screen. */
export interface Position {
  cursor: number;
  top: number;
}

export interface Page {
  rows: readonly Row[];
  height: number;
}

const lastTop = ({ rows, height }: Page) => Math.max(0, rows.length - height);

/** Scrolls just enough to show the cursor, and as much of the rest of its line and its comments as fits. */
export function reveal({ cursor, top }: Position, page: Page): Position {
  const { rows, height } = page;
  const row = clamp(cursor, 0, rows.length - 1);
  let end = row;
  const belongs = (next?: Row) =>
    next !== undefined && (next.group === rows[row]?.group || (next.remark !== undefined && next.line !== undefined));
  while (end - row < height - 1 && belongs(rows[end + 1])) end++;
  return { cursor: row, top: clamp(clamp(top, end - height + 1, row), 0, lastTop(page)) };
}

/** Moves to the start of the next line that has text, but never so far that a row goes by unseen. */
export function stepped({ cursor, top }: Position, by: number, page: Page): Position {
  const { rows, height } = page;
  const stops = (row: number) => !rows[row]?.blank && rows[row]?.group !== rows[row - 1]?.group;
  let row = cursor + by;
  while (rows[row] && !stops(row) && row < top + height && row > top - height) row += by;
  return reveal({ cursor: row, top }, page);
}

export function scrolled({ cursor, top }: Position, by: number, page: Page): Position {
  const next = clamp(top + by, 0, lastTop(page));
  return { cursor: clamp(cursor, next, next + page.height - 1), top: next };
}

/** Past the first or the last page, the cursor goes to that end. */
export function paged(position: Position, by: number, page: Page): Position {
  const next = scrolled(position, by * Math.max(1, page.height - 1), page);
  return next.top === position.top ? reveal({ ...position, cursor: by * page.rows.length }, page) : next;
}

export function jumped({ top }: Position, cursor: number, page: Page): Position {
  const visible = cursor >= top && cursor < top + page.height;
  return reveal({ cursor, top: visible ? top : cursor - Math.floor(page.height / 3) }, page);
}

/** A change or a remark keeps the rows that lead up to it in sight. */
export function atTop(cursor: number, page: Page): Position {
  const { changed, remark } = page.rows[cursor] ?? {};
  return reveal({ cursor, top: cursor - (changed || remark ? Math.floor(page.height / 4) : 0) }, page);
}

/** A diff opens with its first change in sight and the cursor on the new text. */
function firstChange(page: Page): Position | undefined {
  const change = page.rows.findIndex((row) => row.changed);
  if (change < 0) return undefined;
  const kept = page.rows.findIndex((row, index) => index >= change && row.line !== undefined);
  const { cursor, top } = reveal({ cursor: kept >= 0 && kept < change + page.height ? kept : change, top: 0 }, page);
  return { cursor, top: Math.min(top, change) };
}

/** Opens on the row that is wanted, else on the first change or line. A remark above the document stays in sight. */
export function opening(page: Page, wanted?: (row: Row) => boolean | undefined): Position {
  const { rows, height } = page;
  const first = wanted ? rows.findIndex(wanted) : -1;
  if (first >= 0) return atTop(first, page);
  const change = firstChange(page);
  if (change && (change.top === 0 || !rows[0]?.remark)) return change;
  const line = rowOfLine(rows, 1);
  return { cursor: line < Math.min(height, rows.length) ? line : 0, top: 0 };
}

/** Keeps the cursor on the same row, or else the same line, and at the same height, when the rows are laid out anew. */
export function relocate({ cursor, top }: Position, before: readonly Row[], page: Page): Position {
  const { rows } = page;
  const from = (old: number, row: number) => reveal({ cursor: row, top: row - Math.max(0, old - top) }, page);
  const current = before[cursor];
  const same = current ? rows.indexOf(current) : -1;
  if (same >= 0) return from(cursor, same);
  if (cursor === 0) return { cursor, top: 0 };
  if (current?.line !== undefined) return from(rowOfLine(before, current.line), rowOfLine(rows, current.line));
  // A row with no line, such as a step's text, is found by a heading above it that was not drawn anew.
  for (let above = cursor - 1; above >= Math.max(0, cursor - page.height); above--) {
    const row = before[above];
    if (row && rows.includes(row)) return from(above, rows.indexOf(row));
  }
  // Failing that, it keeps its distance from the next line.
  const next = before.findIndex((row, index) => index > cursor && row.line !== undefined);
  const row = rowOfLine(rows, before[next]?.line ?? Number.POSITIVE_INFINITY);
  return from(cursor, next < 0 ? rows.length - 1 : Math.max(0, row - (next - cursor)));
}
