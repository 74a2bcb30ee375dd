import { initTheme } from "@earendil-works/pi-coding-agent";
import { stripTerminalSequences, type Terminal, TuiAltScreen } from "@earendil-works/pi-tui";
import { type DrawnScreen, viewOf } from "../../src/screens.ts";
import type { TypingGuard } from "../../src/tui/guard.ts";
import { toComponent } from "../../src/tui/mount.ts";

// Pi gives its theme and key bindings only to extensions, and exports neither.
const piModule = (path: string) => import(new URL(path, import.meta.resolve("@earendil-works/pi-coding-agent")).href);
initTheme("dark");
export const { theme } = await piModule("modes/interactive/theme/theme.js");
const { KeybindingsManager } = await piModule("core/keybindings.js");

export const KEYS = {
  up: "\x1b[A",
  down: "\x1b[B",
  right: "\x1b[C",
  left: "\x1b[D",
  shiftDown: "\x1b[1;2B",
  pageUp: "\x1b[5~",
  pageDown: "\x1b[6~",
  home: "\x1b[H",
  end: "\x1b[F",
  enter: "\r",
  escape: "\x1b",
  tab: "\t",
  backspace: "\x7f",
  interrupt: "\x03",
};

/** A screen on Pi's real renderer, theme and key bindings, writing to no terminal. It has no typing guard unless given one. */
export function headless(
  screen: DrawnScreen,
  { columns = 80, rows = 24, bindings = {}, listeners = {}, guard = undefined as TypingGuard | undefined } = {},
) {
  const unsent = new Map<string, string>();
  const size = { columns, rows, kittyProtocolActive: false };
  const terminal = new Proxy(size, { get: (known, name) => Reflect.get(known, name) ?? (() => {}) });
  const tui = new TuiAltScreen(terminal as unknown as Terminal);
  const answers: unknown[] = [];
  const component = toComponent(
    (host) => viewOf(screen, host, (answer) => answers.push(answer), listeners),
    { tui, theme, keybindings: new KeybindingsManager(bindings) },
    { overlay: true, guard, unsent },
  );
  const lines = () => component.render(size.columns);
  return {
    tui,
    component,
    size,
    answers,
    unsent,
    lines,
    text: () => lines().map(stripTerminalSequences).join("\n"),
    press(...keys: string[]) {
      lines();
      for (const key of keys) component.handleInput?.(key);
    },
  };
}
