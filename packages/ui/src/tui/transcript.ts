import type { TUI, TuiAltScreen } from "@earendil-works/pi-tui";
import { rule } from "./chrome.ts";
import { type Key, keyLabel, verticalStep } from "./keys.ts";
import type { Host } from "./mount.ts";

/** In Pi's regular mode the transcript is in the terminal's scrollback, which no program can move. */
const scrollable = (tui: TUI) => (tui.mode === "fullscreen" ? (tui as TuiAltScreen) : undefined);

/** Folds a screen into one row, so that the text above it can be read by keyboard. */
export class TranscriptReader {
  open = false;
  readonly #host: Pick<Host, "tui" | "theme" | "keybindings">;

  constructor(host: Pick<Host, "tui" | "theme" | "keybindings">) {
    this.#host = host;
  }

  setOpen(open: boolean): void {
    const { tui } = this.#host;
    this.open = open;
    scrollable(tui)?.scrollToBottom();
    // Only a full redraw brings rows back from the scrollback.
    tui.requestRender(!scrollable(tui));
  }

  /** False for text, which is the screen's. No other key acts on a screen that cannot be seen. */
  key(key: Key): boolean {
    const { tui } = this.#host;
    const viewport = scrollable(tui);
    const page = Math.ceil(tui.terminal.rows / 3);
    const step = key.name === "pageUp" ? -page : key.name === "pageDown" ? page : key.text ? 0 : verticalStep(key);
    if (step < 0 || (step > 0 && viewport?.isFollowingOutput === false)) viewport?.scrollBy(step);
    else this.setOpen(false);
    return !key.text;
  }

  render(width: number): string[] {
    const { tui, theme, keybindings } = this.#host;
    const scroll = scrollable(tui) ? "↑↓ PgUp PgDn scroll" : "your terminal scrolls further";
    return [
      rule(theme, width, theme.fg("accent", `${keyLabel(keybindings, "confirm")} back`), theme.fg("muted", scroll)),
    ];
  }
}
