import type { Theme } from "@earendil-works/pi-coding-agent";
import { visibleWidth } from "@earendil-works/pi-tui";
import { oneLine } from "../../sanitize.ts";
import { clip, wrap } from "../../width.ts";
import { rule } from "../chrome.ts";

export interface Button {
  label: string;
  description?: string;
  key?: string;
  /** A word for the row of keys, for when the button has no room. */
  hint?: string;
}

export interface ActionBar<B extends Button> {
  rows: string[];
  /** The buttons that are behind `more`. */
  hidden: B[];
  buttonAt(x: number, y: number): B | undefined;
}

const cellWidth = ({ label }: Button) => visibleWidth(oneLine(label)) + 4;

const sum = (sizes: readonly number[]) => sizes.reduce((total, size) => total + size, 0);

/** Splits the buttons into rows, as many in each as fit. */
function flow<B extends Button>(buttons: readonly B[], width: number): B[][] {
  const rows: B[][] = [];
  let used = Number.POSITIVE_INFINITY;
  for (const button of buttons) {
    if (used + cellWidth(button) > width) {
      rows.push([]);
      used = 0;
    }
    rows.at(-1)?.push(button);
    used += cellWidth(button);
  }
  return rows;
}

/** Every button if all fit. Otherwise the selected one, as many as fit of those that have a key, and `more`. */
export function actionBar<B extends Button>(
  { buttons, selected, more }: { buttons: readonly B[]; selected: B | undefined; more: B },
  { width, maxRows, theme }: { width: number; maxRows: number; theme: Theme },
): ActionBar<B> {
  const fits = (shown: readonly B[]) => flow(shown, width).length <= maxRows;
  const arranged = (shown: readonly B[]) => [...buttons.filter((button) => shown.includes(button)), more];
  const likely = buttons.some(({ key }) => key) ? buttons.filter(({ key }) => key) : buttons;
  const filled = (shown: B[]) => {
    for (const button of likely) if (fits(arranged([...shown, button]))) shown.push(button);
    return arranged(shown);
  };
  const usual = fits(buttons) ? buttons : filled([]);
  const shown = selected && !usual.includes(selected) ? filled([selected]) : usual;
  const rows = flow(shown, width).slice(0, maxRows);

  const draw = (button: B) =>
    button === selected
      ? theme.style(` → ${oneLine(button.label)} `, { fg: "accent", bg: "selectedBg", bold: true })
      : ` ${theme.fg("accent", oneLine(button.key ?? "") || " ")} ${theme.fg("text", oneLine(button.label))} `;
  return {
    rows: rows.map((row) => row.map(draw).join("")),
    hidden: buttons.filter((button) => !usual.includes(button) || !shown.includes(button)),
    buttonAt: (x, y) => rows[y]?.find((_, column, row) => x < sum(row.slice(0, column + 1).map(cellWidth))),
  };
}

const NARROW = 80;

/** The first two buttons' descriptions, as far as their first comma, after their keys. Equal ones are said once. */
function leadingCaptions(buttons: readonly Button[], theme: Theme): string[] {
  const described = buttons.slice(0, 2).filter(({ key, description }) => key && description);
  const byClause = Map.groupBy(described, ({ description = "" }) => oneLine(description).split(", ")[0] ?? "");
  return [...byClause].map(([clause, same]) => {
    const keys = same.map(({ key = "" }) => oneLine(key)).join("/");
    return theme.fg("accent", keys) + theme.fg("muted", `: ${clause}`);
  });
}

/**
 * The border above the buttons. It describes the selected one, or else the first two, since a click runs a button that
 * was never selected. A narrow terminal gets a second row.
 */
export function captionRows(
  buttons: readonly Button[],
  selected: Button | undefined,
  width: number,
  theme: Theme,
): string[] {
  const text = oneLine(selected?.description ?? "");
  const description = text && theme.fg("muted", text);
  const leading = leadingCaptions(buttons, theme);
  if (width >= NARROW) {
    const room = sum(leading.map(visibleWidth)) <= width - 8 ? width : Math.floor((width - 8) / leading.length);
    const both = leading.map((caption) => clip(caption, room)).join(theme.fg("border", " ── "));
    return [rule(theme, width, selected === undefined ? both : description)];
  }
  const [first, ...rest] = selected === undefined ? leading : wrap(description, width - 4);
  return [rule(theme, width, first), ...(rest.length > 0 ? [`  ${rest.join(" ")}`] : [])];
}
