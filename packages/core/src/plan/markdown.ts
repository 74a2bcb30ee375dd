// A plan as text: what is refused, what is repaired, and its Markdown blocks with their lines.

import { getDefaults, Lexer, type MarkedToken, type Token } from "marked";
import { numberingOf } from "./labels.ts";

export interface Line {
  text: string;
  /** In the text as given, from 1. */
  number: number;
}

/** A Markdown lexer rescans the text for each level of nesting, and a run of lines from each of its lines. */
const MAX_INDENT = 60;
const MAX_RUN_OF_LINES = 300;
const NESTING = /^(?:[ \t>]|[-*+][ \t]|\d{1,9}[.)][ \t])*(?:>|[-*+][ \t]|\d[.)][ \t]|\d{2,9}[.)][ \t])/;

const isTooDeep = (line: string): boolean =>
  (NESTING.exec(line.slice(0, 1000))?.[0].replaceAll("\t", "    ").length ?? 0) > MAX_INDENT;

/** A BOM, and the colour codes left in text that was copied from a terminal. */
const NOT_TEXT = /^\uFEFF|\p{Cc}(?<!\s)\[[\d;]*m/gu;

export function linesOf(markdown: string): Line[] {
  const clean = markdown.replace(NOT_TEXT, "").replace(/[\u00A0\u202F]/g, " ");
  return clean.split(/\r\n?|\n/).map((text, at) => ({ text, number: at + 1 }));
}

/**
 * Where each line stands. Markdown ends a fence at the first bare one inside it, but a writer who quotes a Markdown
 * file means the fences in it to pair up: those are `inner`.
 */
function fencesOf(lines: readonly string[]): ("prose" | "opens" | "code" | "inner")[] {
  let open: { mark: string; isMarkdown: boolean; holdsFence: boolean } | undefined;
  return lines.map((line) => {
    const [, item, mark = "", info = ""] = /^\s*((?:[-*+]|\d+[.)]) +)?(`{3,}(?=[^`]*$)|~{3,})\s*(\S*)/.exec(line) ?? [];
    if (!open) {
      if (!mark) return "prose";
      open = { mark, isMarkdown: /^(?:markdown|md)$/i.test(info), holdsFence: false };
      return "opens";
    }
    if (!item && mark.startsWith(open.mark)) {
      if (info ? open.isMarkdown : open.holdsFence) {
        open.holdsFence = info !== "";
        return "inner";
      }
      if (!info) open = undefined;
    }
    return "code";
  });
}

const REPAIRS: readonly (readonly [RegExp, string])[] = [
  // 1、a   （1）a   (1) a   1.A   and a number before a wide space
  [/^[(（]?(\d{1,3})(?:[、．）]|\.(?=[^\P{L}a-z])|(?<=^\(\d+)\)|[.)]\u3000)\s*/u, "$1. "],
  [/^[•・]\s*/, "- "],
  [/^([-*+]) \[\] /, "$1 [ ] "],
  [/^([-*+]) \[[✅✓✔]\uFE0F?\] /u, "$1 [x] "],
  [/^(#{1,6})(?=[^\P{L}a-z])/u, "$1 "],
  // A label or a tag ends the block above it, and a tag must not swallow the one below.
  [/^(?:\p{L}[\p{L} ]{0,30}[:：]|\*\*[^*]{1,40}\*\*:?)\s*$/u, "\n$&"],
  [/^<\/?(?:\w*plan|steps|details|summary)\b.*/i, "\n$&\n"],
];

/** Gives list and heading syntax to what a reader takes for such, and bounds the lexer's work. */
function repair(lines: readonly Line[]): Line[] {
  const places = fencesOf(lines.map(({ text }) => text));
  let run = 0;
  let indent = "";
  return lines.flatMap(({ text, number }, at) => {
    if (places[at] === "inner") return [{ text: "", number }];
    run = text.trim() === "" ? 0 : run + 1;
    const shallow = isTooDeep(text) ? text.replace(/^[\s>*+\d.)-]+/, " ".repeat(MAX_INDENT)) : text;
    if (places[at] === "opens") indent = indentOfFence(lines, at);
    // Code that is indented less than its fence would end a list item, and the closing fence would then open a block.
    const code = shallow.startsWith(indent) ? shallow : indent + shallow.trimStart();
    const repaired = places[at] === "prose" ? repairLine(shallow) : code;
    const parts = (run > 0 && run % MAX_RUN_OF_LINES === 0 ? `${repaired}\n` : repaired).split("\n");
    return parts.map((part) => ({ text: part, number }));
  });
}

/** Empty unless the next fence closes this one in the same column: an unclosed fence ends with its list item. */
function indentOfFence(lines: readonly Line[], opens: number): string {
  const [fence, indent = ""] = /^( {1,12})[`~]+/.exec(lines[opens]?.text ?? "") ?? [];
  let next = opens + 1;
  while (next < lines.length && !/```|~~~/.test(lines[next]?.text ?? "")) next++;
  return lines[next]?.text.trimEnd() === fence ? indent : "";
}

function repairLine(line: string): string {
  if (/^\S/.test(line) && headingDepth(line)) return `\n###### ${line}\n`;
  const plain = line.replace(/^（?[０-９]+/, (digits) => digits.normalize("NFKC"));
  return REPAIRS.reduce((text, [from, to]) => text.replace(from, to), plain);
}

/** For `Step 1: …`, `**Phase 2**` and `**3. …**`; not for the sentence "Step 1 must come first". */
function headingDepth(line: string): number | undefined {
  const bare = line.slice(0, 200).replaceAll("**", "");
  const numbering = numberingOf(bare);
  if (!numbering) return undefined;
  const lead = bare.slice(0, bare.length - numbering.rest.length);
  const isHeading = line.startsWith("**") || (numbering.kind !== "bare" && /[:：.、)—–-]\s*$/.test(lead));
  return isHeading ? { phase: 7, step: 8, bare: 9 }[numbering.kind] : undefined;
}

/** First and last line, in the text as given. */
export interface Span {
  from: number;
  to: number;
}

export interface Item extends Span {
  /** Undefined for an item with no box. */
  ticked: boolean | undefined;
  blocks: Block[];
}

export type Block = Span &
  (
    | { kind: "heading"; text: string; depth: number }
    | { kind: "text"; text: string }
    | { kind: "code"; text: string; language: string; textFrom: number }
    | { kind: "list"; start: number | undefined; items: Item[] }
    | { kind: "quote"; blocks: Block[] }
    | { kind: "table"; header: string[]; rows: string[][] }
    | { kind: "rule" }
  );

export type BlockOf<Kind extends Block["kind"]> = Extract<Block, { kind: Kind }>;

const BOX = /^\[([ xX~-])\]\*?\s+/;

export const newlinesIn = (text: string): number => text.split("\n").length - 1;

/** Adds the lines, which marked's tokens lack. Inline text is left unparsed. The options are ours, not the host's. */
export function blocksOf(given: readonly Line[]): Block[] {
  const lines = repair(given);
  const numberAt = (index: number) => (lines[index] ?? lines.at(-1))?.number ?? 1;

  function placed<T extends { raw: string }>(tokens: readonly T[], first: number) {
    let next = first;
    return tokens.map((token) => {
      const index = next;
      next += newlinesIn(token.raw);
      return { token, index, span: { from: numberAt(index), to: numberAt(index + newlinesIn(token.raw.trimEnd())) } };
    });
  }

  const convert = (tokens: readonly Token[], first: number): Block[] =>
    placed(tokens as MarkedToken[], first).flatMap(({ token, index, span }): Block[] => {
      switch (token.type) {
        case "heading": {
          const depth = (token.depth === 6 && headingDepth(token.text)) || token.depth;
          return [{ ...span, kind: "heading", text: token.text, depth }];
        }
        case "paragraph":
        case "text":
          return [{ ...span, kind: "text", text: token.text }];
        case "code": {
          const language = token.lang?.split(" ")[0]?.toLowerCase() ?? "";
          const textFrom = span.from + (token.codeBlockStyle === "indented" ? 0 : 1);
          return [{ ...span, kind: "code", text: token.text, language, textFrom }];
        }
        case "list": {
          const items = placed(token.items, index).map((item) => ({
            ...item.span,
            ...unboxed(item.token.raw, convert(item.token.tokens, item.index)),
          }));
          return [{ ...span, kind: "list", start: token.ordered ? Number(token.start) : undefined, items }];
        }
        case "blockquote":
          return [{ ...span, kind: "quote", blocks: convert(token.tokens, index) }];
        case "table": {
          const [header = [], ...rows] = [token.header, ...token.rows].map((row) => row.map((cell) => cell.text));
          return [{ ...span, kind: "table", header, rows }];
        }
        case "hr":
          return [{ ...span, kind: "rule" }];
        default:
          return [];
      }
    });

  return convert(new Lexer(getDefaults()).blockTokens(lines.map(({ text }) => text).join("\n")), 0);
}

function unboxed(raw: string, blocks: Block[]): Pick<Item, "ticked" | "blocks"> {
  const box = BOX.exec(raw.replace(/^\s*\S+\s+/, ""))?.[1];
  const [first, ...rest] = blocks;
  if (box === undefined || first?.kind !== "text") return { ticked: undefined, blocks };
  return { ticked: /x/i.test(box), blocks: [{ ...first, text: first.text.replace(BOX, "") }, ...rest] };
}

/** Inline syntax can cost marked quadratic time, so longer text is taken as written. */
const MAX_INLINE_LENGTH = 2000;
const ENTITIES = new Map(Object.entries({ amp: "&", lt: "<", gt: ">", quot: '"', "#39": "'", nbsp: " " }));

/** Inline Markdown as one line of plain text, with no control or direction characters. */
export function plainText(inline: string): string {
  const text = inline.length > MAX_INLINE_LENGTH ? inline : flatten(Lexer.lexInline(inline, getDefaults()));
  return text.replace(/[\s\p{Cc}\u202A-\u202E\u2066-\u2069]+/gu, " ").trim();
}

const flatten = (tokens: readonly Token[]): string => (tokens as MarkedToken[]).map(textOf).join("");

function textOf(token: MarkedToken): string {
  switch (token.type) {
    case "br":
      return " ";
    // Any other tag is likelier to be a type or a component: Promise<User>, <Button>.
    case "html":
      return token.raw.replace(/^<br ?\/?>$/, " ").replace(/^<(?:!--.*--|\/?(?:b|i|em|strong|code|kbd))>$/s, "");
    case "text":
      return token.raw.replace(/&(#?\w+);/g, (entity, name) => ENTITIES.get(name) ?? entity);
    // __init__.py is a name, not emphasis.
    case "strong":
      return /^__[a-z]+__$/.test(token.raw) ? token.raw : flatten(token.tokens);
    case "em":
    case "link":
      return flatten(token.tokens);
    // Struck-out words keep their marks, or they would read as wanted.
    case "del":
      return token.raw;
    default:
      return "text" in token ? token.text : token.raw;
  }
}

export const MAX_PLAN_BYTES = 200 * 1024;

/** Removes the BOM, turns CRLF into LF and trims; or says why the text is no plan, without quoting it. */
export function checkPlanText(text: string): { text: string } | { error: string } {
  // Unpaired surrogates are replaced now, as saving would, so that the file reads back equal to this text.
  const clean = text
    .replace(/(?<!\r)\r+\n/g, "\n")
    .trim()
    .toWellFormed();
  if (clean === "") return { error: "The plan is empty. Write it in Markdown first." };
  const bytes = new TextEncoder().encode(clean).length;
  if (bytes > MAX_PLAN_BYTES) {
    return { error: `The plan is ${Math.ceil(bytes / 1024)} KiB, over the limit of 200 KiB. Shorten it.` };
  }
  if (clean.includes("\0")) return { error: "The plan holds NUL characters. Write it as plain UTF-8 text." };
  const lines = clean.split("\n");
  const deep = fencesOf(lines).findIndex((place, at) => place === "prose" && isTooDeep(lines[at] ?? ""));
  if (deep >= 0) {
    return { error: `Line ${deep + 1} nests a list or quote past the limit of ${MAX_INDENT} columns. Flatten it.` };
  }
  return { text: clean };
}

/**
 * The plan inside a reply's one `<proposed_plan>` block, or undefined if the reply has none.
 * A tag counts only on a line of its own and outside code.
 */
export function proposedPlanBlock(reply: string): { text: string } | { error: string } | undefined {
  const lines = reply.replace(/^\uFEFF/, "").split(/\r?\n/);
  // A Markdown lexer is no help here: it reads the tag as the start of raw HTML, and misses the fences that follow.
  const tags = fencesOf(lines).flatMap((place, at) => {
    const tag = place === "prose" && /^ {0,3}<(\/?)proposed_plan>\s*$/i.exec(lines[at] ?? "");
    return tag ? [{ at, closes: tag[1] === "/" }] : [];
  });
  const [open, ...others] = tags.filter((tag) => !tag.closes);
  if (!open) return undefined;
  const [close, ...extra] = tags.filter((tag) => tag.closes && tag.at > open.at);
  if (others.length > 0 || extra.length > 0) {
    return { error: "The reply has several <proposed_plan> blocks. Propose one plan." };
  }
  if (!close) {
    return {
      error: "The <proposed_plan> block is not closed. Put </proposed_plan> on a line of its own, outside code fences.",
    };
  }
  return checkPlanText(lines.slice(open.at + 1, close.at).join("\n"));
}
