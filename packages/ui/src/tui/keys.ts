import type { KeybindingsManager } from "@earendil-works/pi-coding-agent";
import { decodePrintableKey, type Keybinding, type KeyId, matchesKey } from "@earendil-works/pi-tui";

const BOUND = {
  cancel: "tui.select.cancel",
  confirm: "tui.select.confirm",
  up: "tui.select.up",
  down: "tui.select.down",
  pageUp: "tui.select.pageUp",
  pageDown: "tui.select.pageDown",
  externalEditor: "app.editor.external",
} as const satisfies Record<string, Keybinding>;

const FIXED = [
  "left",
  "right",
  "tab",
  "shift+tab",
  "shift+up",
  "shift+down",
  "shift+enter",
  "home",
  "end",
  "backspace",
  "delete",
] as const satisfies KeyId[];

type KeyName = keyof typeof BOUND | (typeof FIXED)[number] | "interrupt" | "text" | "other";

export interface Key {
  name: KeyName;
  /** What was typed or pasted; empty for other keys. */
  text: string;
  pasted?: boolean;
  /** The terminal's bytes, for a text field. */
  data: string;
}

const PASTE_START = "\x1b[200~";
const PASTE_END = "\x1b[201~";

export const asPaste = (text: string): string => PASTE_START + text + PASTE_END;

/** With extended keys on, tmux sends a pasted line feed, return or tab as Ctrl+J, Ctrl+M or Ctrl+I. */
const ENCODED_CONTROL = /\p{Cc}\[(10[569]);5u/gu;

/** The text that Pi's editor would take from this paste. */
const pastedText = (data: string) =>
  data
    .slice(PASTE_START.length)
    .replace(PASTE_END, "")
    .replace(ENCODED_CONTROL, (_, letter) => String.fromCharCode(Number(letter) - 96))
    .replace(/\r\n?/g, "\n")
    .replace(/[^\P{Cc}\t\n]/gu, "");

export function decodeKey(data: string, keybindings: KeybindingsManager): Key {
  if (data.startsWith(PASTE_START)) return { name: "text", text: pastedText(data), pasted: true, data };
  if (matchesKey(data, "ctrl+c")) return { name: "interrupt", text: "", data };
  const text = decodePrintableKey(data) ?? (/\p{Cc}/u.test(data) ? "" : data);
  const bound = (Object.keys(BOUND) as (keyof typeof BOUND)[]).find((name) => keybindings.matches(data, BOUND[name]));
  return { name: bound ?? FIXED.find((id) => matchesKey(data, id)) ?? (text ? "text" : "other"), text, data };
}

/** The first key that the user has bound to an action. */
export const keyLabel = (keybindings: KeybindingsManager, name: keyof typeof BOUND): string =>
  (keybindings.getKeys(BOUND[name])[0] ?? "").replace("escape", "esc");

/** -1 or 1 for a key that moves up or down a list, else 0. */
export function verticalStep({ name, text }: Key): number {
  if (name === "up" || text === "k") return -1;
  return name === "down" || text === "j" ? 1 : 0;
}

export function horizontalStep({ name }: Key): number {
  if (name === "left" || name === "shift+tab") return -1;
  return name === "right" || name === "tab" ? 1 : 0;
}

export const clamp = (value: number, min: number, max: number): number => Math.max(min, Math.min(value, max));

export const cycle = (index: number, length: number): number => (length === 0 ? 0 : (index + length) % length);
