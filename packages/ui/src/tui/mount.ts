import { addAbortListener } from "node:events";
import type { ExtensionUIContext, KeybindingsManager, Theme } from "@earendil-works/pi-coding-agent";
import type {
  AutocompleteProvider,
  Component,
  Focusable,
  TUI,
  TuiAltScreen,
  TuiMouseEvent,
} from "@earendil-works/pi-tui";
import type { Screen } from "../screen.ts";
import { clip, oneLine } from "../text.ts";
import { type Guarded, TypingGuard } from "./guard.ts";
import { decodeKey, type Key, keyLabel, verticalStep } from "./keys.ts";
import { rule } from "./panel.ts";

/** Those of Pi's settings that screens follow. */
export interface PiSettings {
  externalEditor?: string;
  markdown?: { mermaid?: string };
}

/** What Pi provides. */
interface Surroundings {
  tui: TUI;
  theme: Theme;
  keybindings: KeybindingsManager;
  customEditor?: ReturnType<ExtensionUIContext["getEditorComponent"]>;
  /** The completions of Pi's prompt, such as files after `@`. */
  completions?(): AutocompleteProvider | undefined;
  settings?: PiSettings;
  /** Aborts when the screen is closed from outside. */
  signal?: AbortSignal;
  /** Leaves a warning in the transcript. */
  warn?(message: string): void;
}

export interface Host extends Surroundings {
  /** Text that was typed into a field and not sent, by field. What is left here at the end joins the user's draft. */
  unsent: Map<string, string>;
  /** True when this key follows letters at once, so that they may all be one word. */
  inWord(): boolean;
  /** Folds the screen away from the text above it. A full screen has none. */
  showTranscript?(): void;
  focused(): boolean;
  /** True while keys are going to the user's draft. */
  holding(): boolean;
  /** True when the user has a prompt half written, so that an Enter may be meant for it. */
  hasDraft(): boolean;
}

export interface View extends Guarded {
  render(width: number, height: number): string[];
  mouse?(event: TuiMouseEvent): void;
  invalidate?(): void;
  dispose?(): void;
}

interface Placement {
  guard?: TypingGuard;
  overlay: boolean;
  /** The screen leaves room for the transcript, or would in a taller terminal. */
  belowTranscript?: boolean;
  toggleTools?: () => void;
  unsent?: Host["unsent"];
}

/** Pi's footer, status and widgets, and a glimpse of the transcript. */
const ROWS_LEFT_TO_PI = 7;
/** In a terminal shorter than this, every screen covers Pi's own rows. */
const SHORT_TERMINAL = 20;

export function toComponent(
  create: (host: Host) => View,
  surroundings: Surroundings,
  { guard, overlay, belowTranscript, toggleTools, unsent = new Map() }: Placement,
) {
  const { tui } = surroundings;
  const transcript = transcriptReader(surroundings);
  const host: Host = {
    ...surroundings,
    unsent,
    inWord: () => guard?.inWord === true,
    showTranscript: belowTranscript ? () => transcript.setOpen(true) : undefined,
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
  const press = (key: Key) => (guard ? guard.press(key, performance.now(), view) : view.key(key));
  const self: Component & Focusable & { dispose(): void } = {
    focused: false,
    capturesViewportInput: true,
    render(width) {
      if (transcript.open) return [clip(transcript.row(width), width)];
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
      else if (!transcript.open || !transcript.key(key)) press(key);
      tui.requestRender();
    },
    handleMouse(event) {
      if (!view.mouse || event.type === "move" || (event.type !== "wheel" && event.button !== "left")) return undefined;
      if (transcript.open) return undefined;
      if (event.type === "click") guard?.forgetBurst();
      if (event.type === "wheel" || !guard?.remaining(performance.now())) view.mouse(event);
      return { handled: true };
    },
    invalidate: () => view.invalidate?.(),
    dispose() {
      clearTimeout(release);
      view.dispose?.();
    },
  };
  return self;
}

/** Pi shows its provider only to a wrapper of it, and keeps every wrapper, so this one is added on first need. */
function promptCompletions(ui: ExtensionUIContext): () => AutocompleteProvider | undefined {
  let provider: AutocompleteProvider | undefined;
  const remember = (current: AutocompleteProvider) => {
    provider = current;
    return current;
  };
  return () => {
    if (!provider) ui.addAutocompleteProvider(remember);
    return provider;
  };
}

export const opensUnasked = (screen: Screen): boolean =>
  screen.kind === "menu" ? !!screen.guarded : ["review", "changes", "questions"].includes(screen.kind);

/** Shows a screen's view until it calls `done` or the signal aborts. */
export async function mount<T>(
  screen: Screen,
  ui: ExtensionUIContext,
  { signal, settings }: { signal: AbortSignal; settings?: PiSettings },
  create: (host: Host, done: (answer: T | undefined) => void) => View,
): Promise<T | undefined> {
  const title = screen.kind === "questions" ? (screen.questions[0]?.question ?? "") : screen.title;
  const fullScreen = ["review", "changes", "diff"].includes(screen.kind);
  const overlay = fullScreen || process.stdout.rows < SHORT_TERMINAL;
  const draft = ui.getEditorText();
  const guard = opensUnasked(screen) ? new TypingGuard(draft) : undefined;
  const unsent = new Map<string, string>();
  let onAbort: Disposable | undefined;
  try {
    return await ui.custom<T | undefined>(
      (tui, theme, keybindings, done) => {
        onAbort = addAbortListener(signal, () => done(undefined));
        const surroundings = {
          tui,
          theme,
          keybindings,
          signal,
          settings,
          customEditor: ui.getEditorComponent(),
          completions: promptCompletions(ui),
          warn: (message: string) => ui.notify(message, "warning"),
        };
        const toggleTools = () => ui.setToolsExpanded(!ui.getToolsExpanded());
        const placement = { guard, overlay, belowTranscript: !fullScreen, toggleTools, unsent };
        return toComponent((host) => create(host, done), surroundings, placement);
      },
      {
        overlay,
        overlayOptions: { width: "100%", anchor: "bottom-left" },
        blocked: { kind: "question", message: oneLine(title) },
      },
    );
  } finally {
    onAbort?.[Symbol.dispose]();
    const left = [guard?.draft ?? draft, ...unsent.values()].filter(Boolean).join("\n");
    if (left !== draft) ui.setEditorText(left);
    // The next screen may cover the prompt at once.
    if (unsent.size > 0) ui.notify("What you typed and did not send is in the prompt.");
  }
}

/** Folds a screen into one row, so that the text above it can be read by keyboard. */
function transcriptReader({ tui, theme, keybindings }: Surroundings) {
  // In Pi's regular mode the transcript is in the terminal's scrollback, which no program can move.
  const viewport = tui.mode === "fullscreen" ? (tui as TuiAltScreen) : undefined;
  const reader = {
    open: false,
    setOpen(open: boolean) {
      reader.open = open;
      viewport?.scrollToBottom();
      // Only a full redraw brings rows back from the scrollback.
      tui.requestRender(!viewport);
    },
    /** False for text, which is the screen's. No other key acts on a screen that cannot be seen. */
    key(key: Key): boolean {
      const page = Math.ceil(tui.terminal.rows / 3);
      const step = key.name === "pageUp" ? -page : key.name === "pageDown" ? page : key.text ? 0 : verticalStep(key);
      if (step < 0 || (step > 0 && viewport?.isFollowingOutput === false)) viewport?.scrollBy(step);
      else reader.setOpen(false);
      return !key.text;
    },
    row(width: number): string {
      const scroll = viewport ? "↑↓ PgUp PgDn scroll" : "your terminal scrolls further";
      return rule(
        theme,
        width,
        theme.fg("accent", `${keyLabel(keybindings, "confirm")} back`),
        theme.fg("muted", scroll),
      );
    },
  };
  return reader;
}
