import { oneLine } from "../../sanitize.ts";
import { pad } from "../../width.ts";
import type { Hint } from "../chrome.ts";
import { keyLabel, verticalStep } from "../keys.ts";
import type { Host, View } from "../mount.ts";
import { Panel } from "../panel.ts";
import type { Button } from "./action-bar.ts";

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
    ["y x", "keep or drop a suggestion"],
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
