import { type MarkdownTheme, Marked, sliceByColumn, type Token, visibleWidth } from "@earendil-works/pi-tui";
import { type Entry, frontMatter } from "./front-matter.ts";
import { paragraphAt } from "./paragraph.ts";
import { sanitize, sourceLines } from "./sanitize.ts";
import { pad, wrap, wrapCode } from "./width.ts";

// Pi's Markdown component hides comments, link targets and definitions, and neither it nor marked's block lexer keeps
// positions. So blocks are told apart line by line here, and a line that is misjudged only gets the wrong colour.

export interface RenderedLine {
  /** None for a line that is drawn as part of the one before it. */
  rows: string[];
  heading?: boolean;
}

/** Draws a Mermaid block, and picks the lines of its source that must be shown as well. */
export type Diagrams = (code: string[], width: number) => { rows: string[]; source: string[] } | undefined;

const FENCE = /^[ >]*(?:(?:[-+*]|\d{1,9}[.)]) +)?(`{3,}(?=[^`]*$)|~{3,}) *(\S*)/;
const HEADING = /^ {0,3}(#{1,6}) +(.*)$/;
const RULE = /^ {0,3}(?:-{3,}|\*{3,}|_{3,}) *$/;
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

function entryLine(
  entry: Omit<Entry, "count">,
  width: number,
  theme: MarkdownTheme,
  inline: (text: string) => string,
): RenderedLine {
  const { kind, label, text, aside } = entry;
  if (kind === "title") return proseLine(`# ${text}`, width, theme, inline);
  if (kind === "border") return { rows: [theme.hr("─".repeat(Math.min(width, 80)))] };
  const body = [label && theme.quoteBorder(label), inline(text), aside && theme.quoteBorder(`(${aside})`)]
    .filter(Boolean)
    .join(" ");
  return { rows: wrap(body, width, kind === "item" ? theme.listBullet("- ") : "") };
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
  const rendered = frontMatter(lines).flatMap(({ count, ...entry }) =>
    asOne(entryLine(entry, width, theme, inline), count),
  );
  while (rendered.length < lines.length) for (const line of blockAt(rendered.length)) rendered.push(line);
  return rendered;
}
