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
