import { addAbortListener } from "node:events";
import type { ExtensionUIContext, KeybindingsManager, Theme } from "@earendil-works/pi-coding-agent";
import type { Component, Focusable, TUI, TuiMouseEvent } from "@earendil-works/pi-tui";
import { oneLine } from "../sanitize.ts";
import { clip } from "../width.ts";
import { TypingGuard } from "./guard.ts";
import { decodeKey, type Key } from "./keys.ts";

export interface Host {
  tui: TUI;
  theme: Theme;
  keybindings: KeybindingsManager;
  customEditor?: ReturnType<ExtensionUIContext["getEditorComponent"]>;
  focused(): boolean;
  /** True while keys are going to the user's draft. */
  holding(): boolean;
  /** True when the user has a prompt half written, so that an Enter may be meant for it. */
  hasDraft(): boolean;
}

export interface View {
  render(width: number, height: number): string[];
  /** Returns false for a key that means nothing here. */
  key(key: Key): boolean;
  mouse?(event: TuiMouseEvent): void;
  /** True while a text field has the keys. */
  writing?(): boolean;
  /** Returns a function that takes back every key from now on. */
  checkpoint?(): () => void;
  invalidate?(): void;
}

export interface MountOptions {
  title: string;
  signal: AbortSignal;
  fullScreen?: boolean;
  guarded?: boolean;
}

/** Pi's footer, status and widgets, and a glimpse of the transcript. */
const ROWS_LEFT_TO_PI = 7;
/** In a terminal shorter than this, every screen covers Pi's own rows. */
const SHORT_TERMINAL = 20;

export function toComponent(
  create: (host: Host) => View,
  surroundings: Pick<Host, "tui" | "theme" | "keybindings" | "customEditor">,
  { guard, overlay, toggleTools }: { guard?: TypingGuard; overlay: boolean; toggleTools?: () => void },
) {
  const { tui } = surroundings;
  const host: Host = {
    ...surroundings,
    focused: () => self.focused,
    holding: () => guard?.caught === true && guard.remaining(performance.now()) > 0,
    hasDraft: () => Boolean(guard?.draft.trim()),
  };
  const view = create(host);
  let size: { width: number; height: number } | undefined;
  let drawn = false;
  // Keys can arrive faster than frames, and each must meet the layout that the last one led to.
  const catchUp = () => {
    if (size && !drawn) view.render(size.width, size.height);
    drawn = false;
  };
  let release: NodeJS.Timeout | undefined;
  const redrawOnRelease = () => {
    clearTimeout(release);
    if (guard && host.holding())
      release = setTimeout(() => tui.requestRender(), guard.remaining(performance.now()) + 5);
  };
  const self: Component & Focusable & { dispose(): void } = {
    focused: false,
    capturesViewportInput: true,
    render(width) {
      const { rows } = tui.terminal;
      const height = overlay ? rows : Math.max(rows - ROWS_LEFT_TO_PI, Math.min(8, rows));
      const lines = view.render(width, height).slice(0, height);
      size = { width, height };
      drawn = true;
      guard?.shown(performance.now());
      redrawOnRelease();
      return lines.map((line) => clip(line, width));
    },
    handleInput(data) {
      catchUp();
      const key = decodeKey(data, host.keybindings);
      if (!overlay && host.keybindings.matches(data, "app.tools.expand")) toggleTools?.();
      else if (guard && !view.writing?.()) {
        const checkpoint = () => view.checkpoint?.() ?? (() => {});
        guard.press(key, performance.now(), () => view.key(key), checkpoint);
      } else {
        guard?.forgetBurst();
        view.key(key);
      }
      tui.requestRender();
    },
    handleMouse(event) {
      if (!view.mouse || event.type === "move" || (event.type !== "wheel" && event.button !== "left")) return undefined;
      if (event.type === "wheel" || !guard?.remaining(performance.now())) view.mouse(event);
      return { handled: true };
    },
    invalidate: () => view.invalidate?.(),
    dispose: () => clearTimeout(release),
  };
  return self;
}

/** Shows a view until it calls `done` or the signal aborts. */
export async function mount<T>(
  ui: ExtensionUIContext,
  { title, signal, fullScreen, guarded }: MountOptions,
  create: (host: Host, done: (answer: T | undefined) => void) => View,
): Promise<T | undefined> {
  const overlay = fullScreen || process.stdout.rows < SHORT_TERMINAL;
  const draft = ui.getEditorText();
  const guard = guarded ? new TypingGuard(draft) : undefined;
  let onAbort: Disposable | undefined;
  try {
    return await ui.custom<T | undefined>(
      (tui, theme, keybindings, done) => {
        onAbort = addAbortListener(signal, () => done(undefined));
        const surroundings = { tui, theme, keybindings, customEditor: ui.getEditorComponent() };
        const toggleTools = () => ui.setToolsExpanded(!ui.getToolsExpanded());
        return toComponent((host) => create(host, done), surroundings, { guard, overlay, toggleTools });
      },
      {
        overlay,
        overlayOptions: { width: "100%", anchor: "bottom-left" },
        blocked: { kind: "question", message: oneLine(title) },
      },
    );
  } finally {
    onAbort?.[Symbol.dispose]();
    if (guard && guard.draft !== draft) ui.setEditorText(guard.draft);
  }
}
