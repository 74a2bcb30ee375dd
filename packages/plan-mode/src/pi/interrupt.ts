// Pi's Escape stops only Pi's own agent, and Pi is idle while the isolated planner works.
import { CustomEditor, type ExtensionContext, keyText } from "@earendil-works/pi-coding-agent";
import { getKeybindings, isKeyRelease, type TUI, TuiAltScreen, TuiMainScreen } from "@earendil-works/pi-tui";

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
