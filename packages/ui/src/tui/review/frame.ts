import type { Theme } from "@earendil-works/pi-coding-agent";
import { visibleWidth } from "@earendil-works/pi-tui";
import { clip, oneLine, pad, wrap } from "../../text.ts";
import { keyLabel, verticalStep } from "../keys.ts";
import type { Host, View } from "../mount.ts";
import { type Hint, Panel, rule } from "../panel.ts";

const MIN_TITLE = 14;
const NARROW = 60;

export const paintSummary = (summary: string, theme: Theme): string =>
  summary
    .replace(/\+\d+/, (added) => theme.fg("toolDiffAdded", added))
    .replace(/−\d+/, (removed) => theme.fg("toolDiffRemoved", removed));

/** A long title gives way to the facts. */
export function titleRule(theme: Theme, width: number, title: string, facts: readonly string[]): string {
  const right = facts.filter(Boolean).join(theme.fg("dim", " · "));
  const room = Math.max(MIN_TITLE, width - visibleWidth(right) - 7);
  return rule(theme, width, clip(theme.fg("accent", theme.bold(oneLine(title))), room), right);
}

/** What the user should know but might not scroll to: whole if it fits, and else a row each, with the key for the rest. */
export function bannerOf(warnings: readonly string[], width: number, maxRows: number, theme: Theme) {
  // Only what can be shown is measured, however much there is.
  const limit = width * (maxRows + 1);
  const texts = warnings.slice(0, maxRows).map((warning) => oneLine(warning.slice(0, limit)));
  const whole = texts.flatMap((text) => wrap(text, width - 1, " ! "));
  const hidden = warnings.length - texts.length;
  const isWhole = hidden === 0 && whole.length <= maxRows && warnings.every(({ length }) => length <= limit);
  if (isWhole) return { isWhole, rows: whole.map((row) => theme.fg("warning", row)) };
  const pointer = width < NARROW ? " press !" : ` · ${hidden > 0 ? `${hidden} more` : "more"}: press !`;
  const rows = texts.map((text, index) => {
    const end = index === texts.length - 1 ? pointer : "";
    return clip(theme.fg("warning", ` ! ${text}`), width - 1 - end.length) + theme.fg("muted", end);
  });
  return { isWhole, rows };
}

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

/**
 * The border above the buttons, and perhaps a row more. It describes the selected button. With none it describes the
 * first, and the second if that begins differently, since a click runs a button that was never selected.
 */
export function captionRows(
  buttons: readonly Button[],
  selected: Button | undefined,
  width: number,
  theme: Theme,
): string[] {
  const clauseOf = ({ description = "" }: Button) => oneLine(description).split(", ")[0] ?? "";
  const leading = buttons
    .slice(0, 2)
    .filter(
      (one, index) => one.key && one.description && (index === 0 || clauseOf(one) !== clauseOf(buttons[0] ?? one)),
    )
    .map((one) => `${oneLine((width < NARROW ? one.key : one.label) ?? "")}: ${clauseOf(one)}`);
  const [first, ...rest] = (selected ? wrap(oneLine(selected.description ?? ""), width - 4) : leading).map(
    (text) => text && theme.fg("muted", text),
  );
  return [rule(theme, width, first), ...(rest.length > 0 ? [`  ${rest.join(" ")}`] : [])];
}

/** The keys that matter where the cursor is, most useful first. `particular` are those of the comments and the subject. */
export function keyHints(
  { keybindings }: Host,
  selecting: boolean,
  particular: readonly Hint[],
  hasActions: boolean,
): Hint[] {
  const cancel = keyLabel(keybindings, "cancel");
  if (selecting)
    return [
      ["c", "comment"],
      ["shift+↑↓", "extend"],
      [cancel, "clear"],
    ];
  return [
    ...(hasActions ? [[`←→ ${keyLabel(keybindings, "confirm")}`, "choose"] as const] : []),
    ...particular,
    [cancel, "close"],
    ["/", "search"],
    ["↑↓", "scroll"],
    ["shift+↑↓", "select lines"],
    ["?", "keys"],
  ];
}

export function helpView(
  host: Host,
  { own, buttons, canEdit }: { own: readonly Hint[]; buttons: readonly Button[]; canEdit: boolean },
  close: () => void,
): View {
  const { theme, keybindings } = host;
  const keys: Hint[] = [
    ["↑↓ j k", "move by line"],
    ["PgUp PgDn", "move by page (also space)"],
    ["Home End", "top, bottom (also g G)"],
    ...own,
    ["/", "search"],
    ["o", "unfold or fold"],
    ["!", "next comment or hint"],
    ["shift+↑↓", "select lines (also v)"],
    ["c", "write or edit a comment"],
    ["x u", "delete a comment, undo"],
    ["y x", "keep or drop a ? comment"],
    ...(canEdit ? [[keyLabel(keybindings, "externalEditor"), "edit in your editor"] as const] : []),
    ["←→ tab", "select an action"],
    [keyLabel(keybindings, "confirm"), "run the selected action"],
    ...buttons.flatMap(({ key, label }) => (key ? [[oneLine(key), oneLine(label)] as const] : [])),
  ];
  const panel = new Panel(host);
  const cells = keys.map(([key, meaning]) => theme.fg("accent", pad(key, 10)) + theme.fg("muted", meaning));
  return {
    render(width, height) {
      const perColumn = width < 78 ? cells.length : Math.ceil(cells.length / 2);
      const rows = cells.slice(0, perColumn).map((cell, y) => pad(cell, 38) + (cells[y + perColumn] ?? ""));
      const body = [theme.fg("accent", theme.bold("Keys")), ...rows.map((row) => row.trimEnd())].join("\n");
      return panel.render({ body, hints: [[keyLabel(keybindings, "cancel"), "back"]] }, width, height);
    },
    key(key) {
      if (verticalStep(key)) panel.scrollBy(verticalStep(key));
      else if (!panel.key(key)) close();
      return true;
    },
    mouse: (event) => void panel.mouse(event),
  };
}
