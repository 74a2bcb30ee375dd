import { type Diff, diffLines, summarize } from "../../diff.ts";
import type { DiffScreen } from "../../screen.ts";
import { keyLabel } from "../keys.ts";
import type { Host, View } from "../mount.ts";
import { type Hint, hintRow, rule } from "../panel.ts";
import { paintSummary, titleRule } from "./frame.ts";
import { diffRows } from "./plan.ts";
import { Reader } from "./reader.ts";
import type { Row } from "./rows.ts";

export function diffView(screen: DiffScreen, host: Host, done: (answer: undefined) => void): View {
  const { theme } = host;
  const diff: Diff = diffLines(screen.before, screen.after);
  const summary = summarize(diff);
  const reader = new Reader(host);
  reader.fitGutter(diff.lines.length);
  const hints: Hint[] = [
    ["↑↓", "scroll"],
    ["[ ]", "change"],
    ["/", "search"],
    [keyLabel(host.keybindings, "cancel"), "close"],
  ];
  let laidOut: { width: number; rows: Row[] } | undefined;
  return {
    render(width, height) {
      if (laidOut?.width !== width) laidOut = { width, rows: diffRows(diff, reader.textWidth(width), theme) };
      const dock = reader.renderSearch(width) ?? [rule(theme, width), hintRow(host, hints, width)];
      reader.setPage({ rows: laidOut.rows, height: Math.max(1, height - 1 - dock.length) });
      const facts = [paintSummary(summary, theme), reader.progress && theme.fg("muted", reader.progress)];
      return [titleRule(theme, width, screen.title, facts), ...reader.render(width), ...dock];
    },
    key(key) {
      if (key.name !== "interrupt" && reader.key(key)) return true;
      if (["interrupt", "cancel", "confirm"].includes(key.name) || key.text === "q") done(undefined);
      return true;
    },
    mouse: (event) => reader.mouse(event, event.y - 1),
    invalidate() {
      laidOut = undefined;
    },
  };
}
