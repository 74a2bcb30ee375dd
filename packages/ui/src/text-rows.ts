import { getMarkdownTheme, type Theme } from "@earendil-works/pi-coding-agent";
import { sanitize } from "./sanitize.ts";
import { wrap } from "./width.ts";

/** A block that is never closed runs to the end, as in Markdown. */
const FENCED = /(`{3,}|~{3,})([\w+#.-]*) *\n(.*?)(?:\n? *\1[`~]*\n?|$)/gs;

export const hasLines = (text: string): boolean => text.trim().includes("\n");

/** Draws a model's short text with its line breaks and indentation, and its fenced code highlighted without the fences. */
export function textRows(
  source: string,
  width: number,
  theme: Theme,
  paint = (line: string) => theme.fg("muted", line),
): string[] {
  const text = sanitize(source);
  const markdown = getMarkdownTheme();
  const prose = (part: string) =>
    part.trim()
      ? part
          .trimEnd()
          .split("\n")
          .flatMap((line) => wrap(paint(line), width))
      : [];
  const rows: string[] = [];
  let from = 0;
  for (const { 0: block, 2: language, 3: code = "", index } of text.matchAll(FENCED)) {
    const lines = markdown.highlightCode?.(code, language) ?? code.split("\n");
    rows.push(...prose(text.slice(from, index)), ...lines.flatMap((line) => wrap(line, width, theme.fg("dim", "│ "))));
    from = index + block.length;
  }
  return [...rows, ...prose(text.slice(from))];
}
