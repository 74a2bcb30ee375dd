import {
  sliceByColumn,
  stripTerminalSequences,
  truncateToWidth,
  visibleWidth,
  wrapTextWithAnsi,
} from "@earendil-works/pi-tui";

// Flags are the one honest use of tag characters, and one variation selector the one honest use of those.
const FLAG = /\u{1F3F4}[\u{E0061}-\u{E007A}]{4,6}\u{E007F}/u;
const UNSAFE =
  /[^\P{Cc}\n]|[\p{Bidi_Control}\u2028\u2029\u200B\u2060-\u206F\uFEFF\uFFF9-\uFFFB\u{E0000}-\u{E007F}]|(?<=[\p{VS}\u200C\u200D])\p{VS}|(?<=[\u200C\u200D])[\u200C\u200D]/u;
const FLAG_OR_UNSAFE = new RegExp(`(${FLAG.source})|${UNSAFE.source}`, "gu");
const CONTROL_PICTURES = 0x2400;

function spell(character: string): string {
  if (character === "\t") return "    ";
  const code = character.codePointAt(0) ?? 0;
  if (code < 0x20) return String.fromCodePoint(CONTROL_PICTURES + code);
  return `<U+${code.toString(16).toUpperCase().padStart(4, "0")}>`;
}

/**
 * Makes text safe for a terminal, and keeps its lines. Control and invisible characters are spelled out (`␛`,
 * `<U+202E>`) and not removed, so that the user sees whatever a model would read.
 */
export function sanitize(text: string): string {
  return text
    .toWellFormed()
    .replace(/^\uFEFF/, "")
    .replaceAll("\r\n", "\n")
    .replace(FLAG_OR_UNSAFE, (character, flag?: string) => flag ?? spell(character));
}

export const oneLine = (text: string): string => sanitize(text).replace(/\s+/g, " ").trim();

/** The lines of a text as it was written. Comments and diffs count lines this way. */
export const sourceLines = (text: string): string[] =>
  text === ""
    ? []
    : text
        .replace(/^\uFEFF/, "")
        .replace(/\r?\n$/, "")
        .split(/\r?\n/);

export const paragraphs = (...parts: (string | undefined)[]): string => parts.filter(Boolean).join("\n\n");

export const RESET = "\x1b[0m";

/** In Pi's regular mode a line that is too wide ends the program, so every line drawn passes through here. */
export function clip(line: string, width: number): string {
  if (visibleWidth(line) <= width) return line;
  // The ellipsis takes the colour of the text that it ends.
  return truncateToWidth(line, Math.max(0, width), "…").replace(`${RESET}…`, "…");
}

export const pad = (line: string, width: number): string => line + " ".repeat(Math.max(0, width - visibleWidth(line)));

/** Wraps text behind a prefix; later rows get `hanging`, by default as many spaces. */
export function wrap(text: string, width: number, prefix = "", hanging = " ".repeat(visibleWidth(prefix))): string[] {
  const room = width - visibleWidth(prefix);
  if (prefix !== "" && room < width / 3) return wrap(prefix + text, width);
  return wrapTextWithAnsi(text, Math.max(2, room)).map((row, index) => (index === 0 ? prefix : hanging) + row);
}

/** Wraps a line of code, so that its later rows stand further in than it does. */
export function wrapCode(line: string, width: number, prefix: string): string[] {
  const [margin, length] = [visibleWidth(prefix), visibleWidth(line)];
  if (margin + length <= width) return [prefix + line];
  const indent = Math.min(Math.max(0, stripTerminalSequences(line).search(/\S/)), Math.floor(width / 3));
  const rows = wrapTextWithAnsi(sliceByColumn(line, indent, length), Math.max(2, width - margin - indent - 2));
  return rows.map((row, index) => (index === 0 ? prefix : " ".repeat(margin + 2)) + " ".repeat(indent) + row);
}
