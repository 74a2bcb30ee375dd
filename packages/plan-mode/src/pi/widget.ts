import type { ExtensionContext, ThemeColor } from "@earendil-works/pi-coding-agent";
import { Container, type TUI } from "@earendil-works/pi-tui";
import { sanitize, transcriptRow } from "@pi-plan/ui";

export const WIDGET = {
  plan: "plan-mode-plan",
  critic: "plan-mode-critic",
  planner: "plan-mode-planner",
  steps: "plan-mode-steps",
  check: "plan-mode-check",
  commit: "plan-mode-commit",
} as const;

interface Line {
  label: string;
  parts: readonly string[];
  /** Starts what lasts as long as a terminal shows the line, and returns its end. */
  whileShown?(tui: TUI): () => void;
}

/** Shows one line above the editor, or removes it. A narrow terminal cuts the last of `parts` first. */
export function setLine(ctx: ExtensionContext, key: string, line?: Line): void {
  const rest = line?.parts.map((part) => ` · ${sanitize(part).replaceAll("\n", " ")}`).join("") ?? "";
  if (!line || ctx.mode !== "tui") ctx.ui.setWidget(key, line && [line.label + rest]);
  else
    ctx.ui.setWidget(key, (tui, theme) => {
      const summary = ` ${theme.fg("accent", line.label)}${theme.fg("muted", rest)}`;
      return Object.assign(transcriptRow({ summary, expanded: false }), { dispose: line.whileShown?.(tui) });
    });
}

export interface WidgetRow {
  mark: string;
  tone: ThemeColor;
  text: string;
  isCurrent: boolean;
}

/** Shows a short list above the editor, or removes it. Each row is cut to one line. */
export function setRows(ctx: ExtensionContext, key: string, rows?: readonly WidgetRow[]): void {
  if (!rows || ctx.mode !== "tui") {
    ctx.ui.setWidget(
      key,
      rows?.map(({ mark, text }) => `${mark} ${sanitize(text)}`),
    );
    return;
  }
  ctx.ui.setWidget(key, (_tui, theme) => {
    const list = new Container();
    for (const { mark, tone, text, isCurrent } of rows) {
      const summary = ` ${theme.fg(tone, mark)} ${theme.fg(isCurrent ? "text" : "muted", sanitize(text))}`;
      list.addChild(transcriptRow({ summary, expanded: false }));
    }
    return list;
  });
}
