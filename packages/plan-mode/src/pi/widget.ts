import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { TUI } from "@earendil-works/pi-tui";
import { sanitize, transcriptRow } from "@pi-plan/ui";

export const WIDGET = { plan: "plan-mode-plan", planner: "plan-mode-planner" } as const;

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
