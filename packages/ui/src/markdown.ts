import { getMarkdownTheme, type Theme } from "@earendil-works/pi-coding-agent";
import { type MarkdownTheme, Marked, sliceByColumn, type Token, visibleWidth } from "@earendil-works/pi-tui";
import { pad, sanitize, sourceLines, wrap, wrapCode } from "./text.ts";

// Pi's Markdown component hides comments, link targets and definitions, and neither it nor marked's block lexer keeps
// positions. So blocks are told apart line by line here, and a line that is misjudged only gets the wrong colour.

interface RenderedLine {
  /** None for a line that is drawn as part of the one before it. */
  rows: string[];
  heading?: boolean;
}

/** Draws a Mermaid block, and picks the lines of its source that must be shown as well. */
export type Diagrams = (code: string[], width: number) => { rows: string[]; source: string[] } | undefined;

const FENCE = /^[ >]*(?:(?:[-+*]|\d{1,9}[.)]) +)?(`{3,}(?=[^`]*$)|~{3,}) *(\S*)/;
const HEADING = /^ {0,3}(#{1,6}) +(.*)$/;
const RULE = /^ {0,3}(?:-{3,}|\*{3,}|_{3,}) *$/;
/** Prose between two rules is no front matter. */
const FRONT_MATTER = /^\s*--- *\n(?=(?:#.*\n)*[\w-]+:)(?:(?:[\w-]+:(?: .*)?|[ #].*|- .*)?\n)+?--- *(?=\n|$)/;
const TABLE_RULE = /^(?=.*\|)(?=.*-)[ |:-]+$/;
const MARKERS = /^( *)((?:> ?)*)( *(?:[-+*]|\d{1,9}[.)]) +(?:\[[ xX]\] +)?)?/;
/** Emphasis and highlighting take quadratic time on some input, so longer text is drawn without them. */
const MAX_STYLED_LINE = 2_000;
const MAX_EMPHASIS_MARKS = 50;
const MAX_HIGHLIGHTED_BLOCK = 20_000;

const BOX = /[\u2500-\u257F]/;
const BOX_AT_END = /(?<![\u2500-\u257F ])[\u2500-\u257F ]+$/;

const costly = (line: string) =>
  line.length > MAX_STYLED_LINE || (line.match(/\*|\b_/g)?.length ?? 0) > MAX_EMPHASIS_MARKS;

function inlineTokens(tokens: readonly Token[], theme: MarkdownTheme): string {
  const draw = (token: Token, index: number): string => {
    const inner = () => inlineTokens(("tokens" in token && token.tokens) || [], theme);
    switch (token.type) {
      case "strong":
      case "em":
        // `__init__.py` and `src/*.ts, lib/*.ts` are paths far more often than emphasis.
        if (token.raw.startsWith("__") || /[\w/]$/.test(tokens[index - 1]?.raw ?? "")) return token.raw;
        return token.type === "em" ? theme.italic(inner()) : theme.bold(inner());
      case "codespan":
        return theme.code(token.text);
      case "escape":
        return token.text;
      case "link": {
        const label = `[${token.text}]`;
        if (!token.raw.startsWith(label)) return theme.link(token.raw);
        const name = theme.link(theme.underline(inner()));
        if (token.raw.slice(label.length) === `(${token.text.replaceAll("`", "")})`) return name;
        return `${name} ${theme.linkUrl(token.raw.slice(label.length))}`;
      }
      case "del":
        return token.raw.startsWith("~~") ? theme.strikethrough(token.raw) : token.raw;
      default:
        return token.raw;
    }
  };
  return tokens.map(draw).join("");
}

function proseLine(line: string, width: number, theme: MarkdownTheme, inline: (text: string) => string): RenderedLine {
  if (RULE.test(line)) return { rows: [theme.hr("─".repeat(Math.min(width, 80)))] };
  const [, hashes, title = ""] = HEADING.exec(line) ?? [];
  if (hashes) {
    const text = hashes.length > 2 ? `${hashes} ${inline(title)}` : inline(title);
    const styled = theme.heading(theme.bold(hashes.length === 1 ? theme.underline(text) : text));
    return { rows: wrap(styled, width), heading: true };
  }
  const [markers = "", indent = "", quotes = "", bullet = ""] = MARKERS.exec(line) ?? [];
  // However deep a list is, its text keeps half the row.
  const margin = indent.slice(0, Math.floor(width / 2)) + (quotes && theme.quoteBorder(quotes.replace(/> ?/g, "│ ")));
  const text = inline(line.slice(markers.length));
  const prefix = margin + (bullet && theme.listBullet(bullet));
  return { rows: wrap(quotes ? theme.quote(text) : text, width, prefix, margin + " ".repeat(bullet.length)) };
}

/** Draws several lines as one. */
const asOne = (first: RenderedLine, count: number): RenderedLine[] => [
  first,
  ...Array.from({ length: count - 1 }, () => ({ rows: [] })),
];

function codeLines(code: string[], language: string, width: number, theme: MarkdownTheme): RenderedLine[] {
  const text = code.join("\n");
  const highlighted = text.length <= MAX_HIGHLIGHTED_BLOCK ? theme.highlightCode?.(text, language) : undefined;
  const margin = code.every((line) => visibleWidth(line) <= width - 2) ? "  " : "";
  return code.map((line, index) => {
    const styled = highlighted?.[index] ?? theme.codeBlock(line);
    // Wrapping shatters a drawing, so one that loses only its lines and corners is cut instead.
    const drawn = BOX.test(line) && visibleWidth(line.replace(BOX_AT_END, "")) <= width;
    return { rows: drawn ? [margin + sliceByColumn(styled, 0, width, true)] : wrapCode(styled, width, margin) };
  });
}

/** Undefined when the columns cannot fit. */
function tableLines(table: string[], width: number, theme: MarkdownTheme, inline: (text: string) => string) {
  const split = (line: string) =>
    line
      .trim()
      .replace(/^\||(?<!\\)\|$/g, "")
      // A pipe in code, as in a command or a union type, is no border, whether or not its author escaped it.
      .replace(/`[^`]*`/g, (code) => code.replace(/\\?\|/g, "\\|"))
      .split(/(?<!\\)\|/);
  const cells = table.map((line, index) =>
    index === 1 ? [] : split(line).map((cell) => inline(cell.trim().replaceAll("\\|", "|"))),
  );
  const natural: number[] = [];
  for (const row of cells)
    for (const [column, cell] of row.entries()) natural[column] = Math.max(natural[column] ?? 2, visibleWidth(cell));
  const room = width - 3 * (natural.length - 1);
  if (room < 6 * natural.length) return undefined;
  let cap = room;
  while (natural.reduce((sum, size) => sum + Math.min(size, cap), 0) > room) cap--;
  const widths = natural.map((size) => Math.min(size, cap));
  return cells.map((row, index): RenderedLine => {
    if (index === 1) return { rows: [theme.hr(widths.map((size) => "─".repeat(size)).join("─┼─"))] };
    const wrapped = widths.map((size, column) => wrap(row[column] ?? "", size));
    const rows = Array.from({ length: Math.max(...wrapped.map((cell) => cell.length)) }, (_, y) => {
      const parts = widths.map((size, column) => pad(`${wrapped[column]?.[y] ?? ""}\x1b[22;23;24;29;39m`, size));
      return (index === 0 ? parts.map(theme.bold) : parts).join(theme.hr(" │ "));
    });
    return { rows };
  });
}

/** Draws untrusted Markdown with nothing hidden. The result has one entry for each line of the source. */
export function renderMarkdown(
  source: string,
  width: number,
  theme: MarkdownTheme,
  diagrams?: Diagrams,
): RenderedLine[] {
  const { Lexer } = new Marked();
  const inline = (text: string) => (costly(text) ? text : inlineTokens(Lexer.lexInline(text), theme));
  const prose = (line: string) => proseLine(line, width, theme, inline);
  const fenceLine = (line: string): RenderedLine => ({ rows: wrap(theme.codeBlockBorder(line), width) });
  const lines = sourceLines(source).map(sanitize);
  const takeWhile = (from: number, belongs: (line: string) => boolean) => {
    let end = from;
    while (end < lines.length && belongs(lines[end] ?? "")) end++;
    return lines.slice(from, end);
  };
  const blockAt = (start: number): RenderedLine[] => {
    const line = lines[start] ?? "";
    const [, fence, language = ""] = FENCE.exec(line) ?? [];
    if (fence) {
      const closing = new RegExp(`^[ >]*${fence[0]}{${fence.length},} *$`);
      const code = takeWhile(start + 1, (next) => !closing.test(next));
      const end = lines.slice(start + 1 + code.length, start + 2 + code.length);
      const bare = /^ *[`~]+ *mermaid *$/i.test(line);
      const diagram = bare ? diagrams?.(code, width) : undefined;
      const opening = fenceLine(line);
      if (diagram && diagram.source.length < code.length) {
        const source = codeLines(diagram.source, language, width, theme).flatMap(({ rows }) => rows);
        return asOne({ rows: [...diagram.rows, ...source] }, 1 + code.length + end.length);
      }
      opening.rows.unshift(...(diagram?.rows ?? []));
      return [opening, ...codeLines(code, language, width, theme), ...end.map(fenceLine)];
    }
    if (!line.includes("|") || !TABLE_RULE.test(lines[start + 1] ?? "")) {
      const { text, count } = paragraphAt(lines, start);
      return asOne(prose(text), count);
    }
    const table = takeWhile(start, (next) => next.includes("|"));
    return tableLines(table, width, theme, inline) ?? table.map(prose);
  };
  const front = FRONT_MATTER.exec(lines.join("\n"))?.[0].split("\n");
  const rendered = front ? codeLines(front, "yaml", width, theme) : [];
  while (rendered.length < lines.length) for (const line of blockAt(rendered.length)) rendered.push(line);
  return rendered;
}

/** The columns at which people and models wrap prose. A line that ends well before or after them was meant to end. */
const [LEAST_COLUMNS, MOST_COLUMNS] = [70, 130];
const MAX_PARAGRAPH = 1_500;
/** A heading, a rule, a table's row or a hard break. */
const ENDS_BLOCK = /^ *(?:#|[-=*_]{3})|(?: {2}|\\|\|)$/;
const STARTS_BLOCK = /^(?:[-+*] |\d{1,9}[.)] |[#|<>]|```|~~~|[-=*_]{3}|\[[^\]]+\]:)|^[^`]* \| /;
/** Such as `Check:` or `**Goal:**`. */
const LABELLED = /^(?:\*\*[^*]+(?::\*\*|\*\*:)|\p{Lu}[\p{L} ]{0,20}: )/u;
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}，。、；：（）]/u;

/** Whether `next` is on a line of its own only because its first word had no room. */
function continues(line: string, next: string): boolean {
  if (next === "" || line.length > MOST_COLUMNS || ENDS_BLOCK.test(line)) return false;
  const [word = ""] = UNSPACED.test(next.charAt(0)) ? next : next.split(" ", 1);
  const columns = visibleWidth(line);
  const full = columns > LEAST_COLUMNS / 2 && columns + word.length >= LEAST_COLUMNS && columns <= MOST_COLUMNS;
  return full && !STARTS_BLOCK.test(next) && !LABELLED.test(next);
}

/** Joins the Markdown line at `start` with those that were wrapped from it, so that a narrower screen leaves no orphans. */
function paragraphAt(lines: readonly string[], start: number): { text: string; count: number } {
  let text = lines[start] ?? "";
  const quotes = /^[ >]*/.exec(text)?.[0].trim() ?? "";
  let end = start + 1;
  for (; text.length < MAX_PARAGRAPH && lines[end]?.trimStart().startsWith(quotes); end++) {
    const next = lines[end]?.trim().slice(quotes.length).trimStart() ?? "";
    if (!continues(lines[end - 1] ?? "", next)) break;
    text += (UNSPACED.test(text.at(-1) ?? "") && UNSPACED.test(next.charAt(0)) ? "" : " ") + next;
  }
  return { text, count: end - start };
}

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
