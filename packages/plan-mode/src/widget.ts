import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { sanitize, transcriptRow } from "@pi-plan/ui";

export const WIDGET = { plan: "plan-mode-plan", planner: "plan-mode-planner" } as const;

/** Shows one line above the editor, or removes it. A narrow terminal cuts the last of `parts` first. */
export function setLine(ctx: ExtensionContext, key: string, line?: { label: string; parts: readonly string[] }): void {
  const rest = line?.parts.map((part) => ` · ${sanitize(part).replaceAll("\n", " ")}`).join("") ?? "";
  if (!line || ctx.mode !== "tui") ctx.ui.setWidget(key, line && [line.label + rest]);
  else
    ctx.ui.setWidget(key, (_tui, theme) =>
      transcriptRow({ summary: ` ${theme.fg("accent", line.label)}${theme.fg("muted", rest)}`, expanded: false }),
    );
}
