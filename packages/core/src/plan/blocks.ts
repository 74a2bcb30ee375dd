// Markdown's blocks with their lines, which marked's tokens lack.
import { getDefaults, Lexer, type MarkedToken, type Token } from "marked";
import { headingDepth, type Line, repair } from "./lines.ts";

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

/** Inline text is left unparsed. The options are ours, whatever the host has set on marked. */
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
