import type { Theme } from "@earendil-works/pi-coding-agent";
import { type TuiMouseEvent, visibleWidth } from "@earendil-works/pi-tui";
import { hasLines, textRows } from "../markdown.ts";
import { clip, oneLine, pad, wrap } from "../text.ts";
import { clamp, type Key } from "./keys.ts";
import type { Host } from "./mount.ts";

export type Hint = readonly [key: string, meaning: string];

/** A border with text set into it. The text on the right gives way when the left would lose over half the row. */
export function rule(theme: Theme, width: number, left = "", right = ""): string {
  const line = (length: number) => theme.fg("border", "─".repeat(Math.max(0, length)));
  const rightRoom = width - 6 - Math.min(visibleWidth(left), Math.floor(width / 2));
  const end = right ? ` ${clip(right, rightRoom - 1)} ${line(1)}` : "";
  const start = left ? `${line(1)} ${clip(left, width - visibleWidth(end) - 4)} ` : "";
  return start + line(width - visibleWidth(start) - visibleWidth(end)) + end;
}

/** The row of keys, or a notice in its place. Hints that do not fit are dropped from the end, but the last one stays. */
export function hintRow(host: Host, hints: readonly Hint[], width: number, notice?: string): string {
  const { theme } = host;
  if (host.holding()) return theme.fg("warning", " Typing goes to your draft. Pause first.");
  if (notice) return ` ${theme.fg("warning", notice)}`;
  const parts = hints.map(([key, meaning]) => theme.fg("dim", key) + theme.fg("muted", ` ${meaning}`));
  while (parts.length > 1 && visibleWidth(parts.join("  ")) >= width) parts.splice(-2, 1);
  return ` ${parts.join("  ")}`;
}

export interface PanelChoice {
  label: string;
  description?: string;
  /** Themed text before the label, such as a checkbox. */
  mark?: string;
  disabled?: boolean;
}

export interface PanelContent {
  /** Themed text above the body. When the body has to scroll, it moves into the border to make room. */
  title?: string;
  /** A themed row that never scrolls. */
  header?: string;
  /** Themed text that scrolls when the panel is short of rows. */
  body: string;
  choices?: readonly PanelChoice[];
  selected?: number;
  /** For a long list: one row a choice, with the start of the selected one's text beneath. */
  compact?: boolean;
  /** A one-row text field, drawn above the choices. */
  field?: string;
  /** A text editor with its own borders and keys, in place of the panel's. */
  editor?: readonly string[];
  hints: readonly Hint[];
  notice?: string;
}

const MAX_LIST_ROWS = 10;
const DETAIL_ROWS = 2;
const MIN_DESCRIPTION_WIDTH = 28;

/** Descriptions get a column beside the labels when there is room, and otherwise the rows beneath. */
function choiceDrawer({ choices = [], selected, compact }: PanelContent, width: number, theme: Theme) {
  const widest = choices
    .filter(({ description }) => description || !compact)
    .reduce((most, { mark = "", label }) => Math.max(most, visibleWidth(mark + oneLine(label))), 0);
  const column = 3 + widest + 2;
  const roomy = width - column > MIN_DESCRIPTION_WIDTH;
  return (index: number): { full: string[]; brief: string; cut: boolean } => {
    const { mark = "", label = "", description = "", disabled = false } = choices[index] ?? {};
    const lead = (index === selected ? theme.fg("accent", " → ") : "   ") + mark;
    const name = theme.fg(index === selected ? "accent" : disabled ? "dim" : "text", oneLine(label));
    if (!compact && hasLines(description)) {
      const indent = " ".repeat(visibleWidth(lead));
      const below = textRows(description, width - 1 - indent.length, theme).map((row) => indent + row);
      return { full: [...wrap(name, width - 1, lead), ...below], brief: clip(lead + name, width - 1), cut: true };
    }
    const detail = description && theme.fg(disabled ? "dim" : "muted", oneLine(description));
    const beside = roomy && detail !== "";
    const head = beside ? pad(lead + name, column) : lead + name;
    const below = detail ? wrap(detail, width - 1, " ".repeat(Math.max(5, visibleWidth(lead)))) : [];
    const full = beside ? wrap(detail, width - 1, head) : [...wrap(name, width - 1, lead), ...below];
    return { full, brief: clip(beside ? head + detail : head, width - 1), cut: full.length > 1 };
  };
}

/** The frame of Pi's own dialogs around a scrolling body and a list. It keeps only the scroll position. */
export class Panel {
  readonly #host: Host;
  #scroll = 0;
  #page = 1;
  #choiceAtRow: (number | undefined)[] = [];
  #wrapped = { body: "", width: 0, rows: [] as string[] };
  /** Where the header was last drawn. */
  headerRow = 0;

  constructor(host: Host) {
    this.#host = host;
  }

  scrollBy(rows: number): void {
    this.#scroll += rows;
  }

  rewind(): void {
    this.#scroll = 0;
  }

  /** Scrolls the body, and past its top the transcript, if that is what the key does. */
  key({ name }: Key): boolean {
    if (name !== "pageUp" && name !== "pageDown") return false;
    if (name === "pageUp" && this.#scroll <= 0) this.#host.showTranscript?.();
    else this.scrollBy(name === "pageUp" ? -this.#page : this.#page);
    return true;
  }

  /** Scrolls the body, or returns the choice that was clicked. */
  mouse({ type, y, wheelDelta = 0 }: TuiMouseEvent): number | undefined {
    this.scrollBy(wheelDelta);
    return type === "click" ? this.#choiceAtRow[y] : undefined;
  }

  render(content: PanelContent, width: number, height: number): string[] {
    const { theme } = this.#host;
    const { header, field, editor, hints, notice } = content;
    const head = header === undefined ? [] : [` ${header}`];
    const fields = field === undefined ? [] : [field];
    const foot = editor ?? [hintRow(this.#host, hints, width, notice), rule(theme, width)];
    const room = height - 1 - head.length - fields.length - foot.length;
    const { title = "" } = content;
    const untitled = this.#bodyRows(content.body, width);
    const heading = title ? [...wrap(title, width - 1, " "), ...(untitled.length > 0 ? [""] : [])] : [];
    const list = this.#list(content, width, room, heading.length + untitled.length);
    const cramped = heading.length + untitled.length + list.overflow.length + list.rows.length > room;
    const inBorder = cramped && !title.includes("\n") && visibleWidth(title) <= width - 4;
    const text = inBorder ? untitled : [...heading, ...untitled];
    const body = [...text, ...list.overflow];
    const spare = room - list.rows.length - body.length;

    const shown = this.#window(body, room - list.rows.length);
    const sections = [head, shown, fields, list.rows].filter((rows) => rows.length > 0);
    const inner = spare >= sections.length ? [""] : [];
    // With too few rows to space every section, the one gap goes after the body.
    const spaced = (rows: string[]) => (inner.length > 0 || (spare > 0 && rows === shown) ? [...rows, ""] : rows);
    const outer = spare >= sections.length + 2 ? [""] : [];
    const above = [rule(theme, width, inBorder ? title : ""), ...outer, ...sections.flatMap(spaced)];
    this.headerRow = 1 + outer.length;
    this.#choiceAtRow = [...new Array(above.length - inner.length - list.rows.length), ...list.owners];
    return editor ? [...above, ...editor] : [...above, ...foot.toSpliced(1, 0, ...outer)];
  }

  #bodyRows(body: string, width: number): string[] {
    if (this.#wrapped.body !== body || this.#wrapped.width !== width) {
      this.#wrapped = { body, width, rows: body ? wrap(body, width - 1, " ") : [] };
    }
    return this.#wrapped.rows;
  }

  /** When the choices cannot be shown whole they get a row each, and the selected one's text overflows. */
  #list(content: PanelContent, width: number, room: number, bodyRows: number) {
    const { choices = [], selected = 0, compact } = content;
    const { theme } = this.#host;
    const draw = choiceDrawer(content, width, theme);
    const full = compact ? [] : choices.map((_, index) => draw(index).full);
    if (!compact && full.flat().length + Math.min(bodyRows, Math.ceil(room / 2)) <= room) {
      return { rows: full.flat(), owners: full.flatMap((rows, index) => rows.map(() => index)), overflow: [] };
    }
    const detailRows = choices.some(({ description }) => description) ? DETAIL_ROWS : 1;
    const allowed = Math.max(2, room - Math.min(bodyRows + detailRows, Math.floor(room / 2)));
    const count = choices.length <= allowed ? choices.length : Math.min(allowed - 1, MAX_LIST_ROWS);
    const first = clamp(selected - Math.floor(count / 2), 0, choices.length - count);
    const owners = Array.from({ length: count }, (_, offset) => first + offset);
    const counter = count < choices.length ? [theme.fg("muted", `   (${selected + 1}/${choices.length})`)] : [];
    const { label = "", description } = choices[selected] ?? {};
    const whole = theme.fg("muted", oneLine(description ? `${label}: ${description}` : label));
    const rows = [...owners.map((index) => draw(index).brief), ...counter];
    const spelledOut = () =>
      hasLines(description ?? "")
        ? textRows(`${oneLine(label)}:\n${description}`, width - 2, theme).map((row) => ` ${row}`)
        : wrap(whole, width - 1, " ");
    const overflow = draw(selected).cut ? spelledOut() : [];
    if (!compact || !owners.some((index) => draw(index).cut)) return { rows, owners, overflow };
    const labelFits = visibleWidth(oneLine(label)) < width - 8;
    const rest = description && labelFits ? theme.fg("muted", oneLine(description)) : whole;
    const [line = "", ...more] = draw(selected).cut ? wrap(rest, width - 1, "   ") : [];
    const gap = choices.length < allowed ? [""] : [];
    // A fixed number of rows, so that the list stays still while the selection moves.
    const last = clip(more.map((row, at) => (at === 0 ? row : row.slice(2))).join(""), width - 1);
    return { rows: [...rows, ...gap, line, last], owners, overflow: [] };
  }

  #window(body: string[], room: number): string[] {
    if (body.length <= room) {
      this.#scroll = 0;
      return body;
    }
    this.#page = Math.max(1, room - 1);
    this.#scroll = clamp(this.#scroll, 0, body.length - this.#page);
    const end = this.#scroll + this.#page;
    const more = end < body.length ? `↓ ${body.length - end} more rows (PgDn)` : `↑ ${this.#scroll} more rows (PgUp)`;
    const indicator = ` ${this.#host.theme.fg(end < body.length ? "warning" : "dim", more)}`;
    return [...body.slice(this.#scroll, end), indicator].slice(0, Math.max(0, room));
  }
}
