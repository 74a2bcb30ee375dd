import type { Theme } from "@earendil-works/pi-coding-agent";
import { sliceByColumn, stripTerminalSequences, type TuiMouseEvent, visibleWidth } from "@earendil-works/pi-tui";
import { covers, type LineRange } from "../../review.ts";
import type { Bookmark } from "../../screen.ts";
import { clip, pad, RESET } from "../../text.ts";
import { lineField } from "../field.ts";
import { clamp, cycle, type Key, keyLabel, verticalStep } from "../keys.ts";
import type { Host } from "../mount.ts";
import { hintRow, rule } from "../panel.ts";
import {
  atTop,
  jumped,
  opening,
  type Page,
  type Position,
  paged,
  relocate,
  reveal,
  scrolled,
  stepped,
} from "./position.ts";
import { letterBits, type Row, squeeze } from "./rows.ts";

type Wanted = (row: Row) => boolean | undefined;

interface Search {
  field: ReturnType<typeof lineField>;
  find: (query: string) => number[];
  matches: number[];
  origin: number;
}

/** Where a key moves to, if it does. */
function movedBy(key: Key, position: Position, page: Page): Position | undefined {
  const { name, text } = key;
  if (verticalStep(key)) return stepped(position, verticalStep(key), page);
  if (name === "pageUp" || name === "pageDown" || text === " ")
    return paged(position, name === "pageUp" ? -1 : 1, page);
  if (name === "home" || text === "g") return jumped(position, 0, page);
  return name === "end" || text === "G" ? jumped(position, page.rows.length - 1, page) : undefined;
}

const linesOf = (row: Row | undefined): LineRange | undefined =>
  row?.line === undefined ? undefined : { from: row.line, to: row.lastLine ?? row.line };

/** A scrolling, searchable document with a cursor and a selection of lines. A frame costs only the rows on screen. */
export class Reader {
  readonly #host: Host;
  #digits = 2;
  #page: Page = { rows: [], height: 1 };
  #position: Position = { cursor: 0, top: 0 };
  /** The lines at which a selection began. A sticky one, begun with `v`, grows with every move. */
  #anchor: (LineRange & { sticky: boolean }) | undefined;
  #search: Search | undefined;
  #lastQuery = "";
  readonly #bookmark: Bookmark;

  constructor(host: Host, bookmark: Bookmark = {}) {
    this.#host = host;
    this.#bookmark = bookmark;
  }

  fitGutter(lastNumber: number): void {
    this.#digits = Math.max(2, String(lastNumber).length);
  }

  get row(): Row | undefined {
    return this.#page.rows[this.#position.cursor];
  }

  get searching(): boolean {
    return this.#search !== undefined;
  }

  get selecting(): boolean {
    return this.#anchor !== undefined;
  }

  /** The selected lines, or the line under the cursor. */
  get range(): LineRange | undefined {
    const here = linesOf(this.row) ?? this.#anchor;
    const other = this.#anchor ?? here;
    return here && other && { from: Math.min(here.from, other.from), to: Math.max(here.to, other.to) };
  }

  /** How far the last row on screen is through the document. */
  get progress(): string {
    const { rows, height } = this.#page;
    return rows.length <= height ? "" : `${Math.floor((100 * (this.#position.top + height)) / rows.length)}%`;
  }

  /** The columns left for text between the gutter and the scrollbar. */
  textWidth(width: number): number {
    return Math.max(2, width - this.#digits - 5);
  }

  clearSelection(): void {
    this.#anchor = undefined;
  }

  checkpoint(): () => void {
    const before = [this.#page, this.#position, this.#anchor, this.#search] as const;
    return () => {
      [this.#page, this.#position, this.#anchor, this.#search] = before;
    };
  }

  /** The nearest row that is wanted, from the cursor upwards. */
  rowAbove(wanted: Wanted): Row | undefined {
    return this.#page.rows[this.#find(this.#position.cursor, -1, wanted) ?? -1];
  }

  /** Moves up or down to the nearest row that is wanted, and brings it to the top. */
  seek(by: number, wanted: Wanted): void {
    if (!this.#anchor?.sticky) this.clearSelection();
    const row = this.#find(this.#position.cursor + by, by, wanted);
    if (row !== undefined) this.#position = atTop(row, this.#page);
  }

  /** Moves to the next line or remark that is wanted, going round at the end. */
  goTo(wanted: Wanted): boolean {
    const row = this.#find(this.#position.cursor + 1, 1, wanted) ?? this.#find(0, 1, wanted);
    if (row !== undefined) this.#position = jumped(this.#position, row, this.#page);
    return row !== undefined;
  }

  /** The first row of the nearest line or remark that is wanted. */
  #find(from: number, by: number, wanted: Wanted): number | undefined {
    const { rows } = this.#page;
    for (let index = from, row = rows[index]; row; index += by, row = rows[index])
      if (wanted(row) && rows[index - 1]?.group !== row.group) return index;
    return undefined;
  }

  key(key: Key): boolean {
    const moved = movedBy(key, this.#position, this.#page);
    if (this.#search) this.#searchKey(key, this.#search);
    else if (key.name === "cancel" && this.#anchor) this.clearSelection();
    else if (key.name === "shift+up" || key.name === "shift+down") {
      this.#anchorHere(false);
      this.#position = stepped(this.#position, key.name === "shift+up" ? -1 : 1, this.#page);
    } else if (key.text === "v") {
      if (this.#anchor) this.clearSelection();
      else this.#anchorHere(true);
    } else if (key.text === "/") {
      const field = lineField(this.#host, { prompt: "/", placeholder: this.#lastQuery || "search" });
      this.#search = { field, find: searcher(this.#page.rows), matches: [], origin: this.#position.cursor };
    } else if (moved) {
      if (!this.#anchor?.sticky) this.clearSelection();
      this.#position = moved;
    } else if (key.text === "[" || key.text === "]") this.seek(key.text === "[" ? -1 : 1, (row) => row.landmark);
    else return false;
    return true;
  }

  /** `y` counts from the reader's first row. */
  mouse({ type, shift, wheelDelta = 0 }: TuiMouseEvent, y: number): void {
    if (type === "wheel") this.#position = scrolled(this.#position, wheelDelta, this.#page);
    if (type !== "press" && type !== "drag") return;
    if (type === "drag" || shift) this.#anchorHere(false);
    else this.clearSelection();
    const [{ top }, { rows, height }] = [this.#position, this.#page];
    this.#position = { cursor: clamp(top + y, top, Math.min(top + height, rows.length) - 1), top };
  }

  /** Call before `render` and after any change to the rows. The first page opens on the first row that is wanted. */
  setPage(rows: readonly Row[], height: number, wanted?: Wanted): void {
    const [before, page] = [this.#page, { rows, height }];
    this.#page = page;
    if (page.rows !== before.rows) {
      const { position } = this.#bookmark;
      if (before.rows.length > 0) this.#position = relocate(this.#position, before.rows, page);
      else this.#position = position ? reveal(position, page) : opening(page, wanted);
      if (!this.#search) return;
      this.#search.find = searcher(page.rows);
      this.#search.matches = this.#search.find(this.#search.field.text());
    } else if (page.height !== before.height) this.#position = reveal(this.#position, page);
  }

  /** `marked` are the passages that have comments. */
  render(width: number, marked: readonly LineRange[], draw: (row: Row) => string): string[] {
    const { theme } = this.#host;
    const { rows, height } = this.#page;
    const { top } = this.#position;
    this.#bookmark.position = this.#position;
    const selection = this.#anchor && this.range;
    const room = this.textWidth(width);
    const thumb = Math.max(1, Math.round((height * height) / rows.length));
    const thumbTop = Math.round((top * (height - thumb)) / (rows.length - height));
    return Array.from({ length: height }, (_, y) => {
      const row = rows[top + y];
      if (!row) return "";
      const current = row.group === this.row?.group;
      const selected = current || (covers(selection, row.line) && !row.remark);
      const number = theme.fg(
        selected ? "accent" : "dim",
        String(row.blank ? "" : (row.number ?? "")).padStart(this.#digits),
      );
      const commented =
        row.comment ||
        (!row.remark && marked.some((range) => covers(range, row.line) || covers(linesOf(row), range.from)));
      const text = highlight(clip(draw(row), room), this.#search?.field.text() ?? "", theme);
      const line = ` ${number} ${commented ? theme.fg("accent", "▎") : " "}${pad(text + RESET, room + 1)}`;
      const background = selected ? "selectedBg" : row.background;
      const fill = background ? theme.getBgAnsi(background) : "";
      const onThumb = y >= thumbTop && y < thumbTop + thumb;
      const bar = onThumb ? theme.fg("scrollbarThumb", "┃") : theme.fg("scrollbarTrack", "│");
      return fill + line.replaceAll(RESET, RESET + fill) + RESET + (rows.length > height ? bar : "");
    });
  }

  /** The search field, while it is open. */
  renderSearch(width: number): string[] | undefined {
    if (!this.#search) return undefined;
    const { theme, keybindings } = this.#host;
    const { field, matches } = this.#search;
    const count = `${matches.indexOf(this.#position.cursor) + 1} of ${matches.length}`;
    const status = matches.length > 0 ? theme.fg("muted", count) : theme.fg("warning", "no match");
    const hints = [
      ["↓", "next"],
      ["↑", "previous"],
      [keyLabel(keybindings, "confirm"), "done"],
    ] as const;
    return [rule(theme, width, "", field.text() && status), field.render(width), hintRow(this.#host, hints, width)];
  }

  #searchKey(key: Key, search: Search): void {
    const { cursor } = this.#position;
    const { name } = key;
    let row: number | undefined;
    // An empty field stands for the last search.
    const query = search.field.text() || this.#lastQuery;
    if (name === "down" || name === "up") search.matches = search.find(query);
    if (name === "cancel" || name === "confirm") [this.#search, this.#lastQuery] = [undefined, query];
    else if (name === "down") {
      row = search.matches[cycle(search.matches.findLastIndex((match) => match <= cursor) + 1, search.matches.length)];
    } else if (name === "up") {
      row = search.matches.findLast((match) => match < cursor) ?? search.matches.at(-1);
    } else {
      search.field.key(key);
      search.matches = search.find(search.field.text());
      row = search.matches.find((match) => match >= search.origin) ?? search.matches[0];
    }
    if (row !== undefined) this.#position = jumped(this.#position, row, this.#page);
  }

  #anchorHere(sticky: boolean): void {
    const lines = linesOf(this.row);
    if (lines) this.#anchor ??= { ...lines, sticky };
  }
}

/** Returns a search for the rows in which a phrase begins. It ignores case and spaces, so wrapping hides no match. */
function searcher(rows: readonly Row[]): (query: string) => number[] {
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

function highlight(text: string, query: string, theme: Theme): string {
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
