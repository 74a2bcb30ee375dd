import type { Theme } from "@earendil-works/pi-coding-agent";
import { visibleWidth } from "@earendil-works/pi-tui";
import { oneLine } from "../../sanitize.ts";
import { clip, pad, wrap } from "../../width.ts";
import { rule } from "../chrome.ts";

export interface Button {
  label: string;
  description?: string;
  key?: string;
}

export interface ActionBar {
  rows: string[];
  buttonAt(x: number, y: number): number | undefined;
}

const cellWidth = ({ label }: Button) => visibleWidth(oneLine(label)) + 4;

const sum = (sizes: readonly number[]) => sizes.reduce((total, size) => total + size, 0);

/** The columns of the shortest grid that fits, if any does. */
function gridColumns(sizes: readonly number[], width: number, maxRows: number): number[] | undefined {
  for (let rows = 1; rows <= maxRows; rows++) {
    const count = Math.ceil(sizes.length / rows);
    const columns = Array.from({ length: count }, (_, column) =>
      Math.max(...sizes.filter((_, index) => index % count === column)),
    );
    if (sum(columns) <= width) return columns;
  }
  return undefined;
}

/** Splits the buttons into rows, as many in each as fit. */
function flow(sizes: readonly number[], width: number): number[][] {
  const rows: number[][] = [];
  let used = Number.POSITIVE_INFINITY;
  for (const [index, size] of sizes.entries()) {
    if (used + size > width) {
      rows.push([]);
      used = 0;
    }
    rows.at(-1)?.push(index);
    used += size;
  }
  return rows;
}

/** Every button in a grid; where that cannot fit, the rows around the selected one, and a count of the rest. */
export function actionBar(
  buttons: readonly Button[],
  selected: number | undefined,
  { width, maxRows, theme }: { width: number; maxRows: number; theme: Theme },
): ActionBar {
  const natural = buttons.map(cellWidth);
  const columns = gridColumns(natural, width, maxRows);
  const sizes = columns ? natural.map((_, index) => columns[index % columns.length] ?? 0) : natural;
  const fitsWhole = flow(sizes, width).length <= maxRows;
  const all = flow(sizes, columns ? sum(columns) : fitsWhole ? width : width - 4);
  const selectedRow = Math.max(
    0,
    all.findIndex((row) => row.includes(selected ?? 0)),
  );
  const first = Math.max(0, Math.min(selectedRow - (selectedRow % maxRows), all.length - maxRows));
  const shown = all.slice(first, first + maxRows);

  const draw = (index: number) => {
    const { key = " ", label = "" } = buttons[index] ?? {};
    const cell =
      index === selected
        ? theme.style(` → ${oneLine(label)} `, { fg: "accent", bg: "selectedBg", bold: true })
        : ` ${theme.fg("accent", oneLine(key) || " ")} ${theme.fg("text", oneLine(label))} `;
    return pad(cell, sizes[index] ?? 0);
  };
  const hidden = buttons.length - shown.flat().length;
  const rows = shown.map((row, y) => {
    const text = row.map(draw).join("");
    return hidden > 0 && y === shown.length - 1 ? pad(text, width - 4) + theme.fg("muted", `+${hidden}→`) : text;
  });
  return {
    rows,
    buttonAt(x, y) {
      const row = shown[y] ?? [];
      return row.find((_, column) => x < sum(row.slice(0, column + 1).map((index) => sizes[index] ?? 0)));
    },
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
  selected: number | undefined,
  width: number,
  theme: Theme,
): string[] {
  const text = oneLine(buttons[selected ?? -1]?.description ?? "");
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
