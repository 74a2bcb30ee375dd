import { CustomEditor, type ExtensionContext, keyText, type ThemeColor } from "@earendil-works/pi-coding-agent";
import { Container, getKeybindings, isKeyRelease, type TUI, TuiAltScreen, TuiMainScreen } from "@earendil-works/pi-tui";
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

// Pi's Escape stops only Pi's own agent, and Pi is idle while the isolated planner works.

/** The key's name, where we can listen for it. Another extension's editor may have its own use for it, as vim's has. */
export const interruptKey = (ctx: ExtensionContext): string | undefined =>
  (ctx.mode === "tui" && !ctx.ui.getEditorComponent() && keyText("app.interrupt")) || undefined;

/** Calls `stop` when the key is pressed with no dialog, completion or run for it to end. Returns its own end. */
export function onInterrupt(ctx: ExtensionContext, tui: TUI, stop: () => void): () => void {
  return ctx.ui.onTerminalInput((data) => {
    if (isKeyRelease(data) || !getKeybindings().matches(data, "app.interrupt") || !interruptKey(ctx)) return undefined;
    const focused = (tui instanceof TuiAltScreen || tui instanceof TuiMainScreen) && tui.getFocusedComponent();
    if (focused instanceof CustomEditor && !focused.isShowingAutocomplete() && ctx.isIdle()) stop();
    return undefined;
  });
}
