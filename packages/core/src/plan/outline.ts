import type { MarkedToken } from "marked";
import { type Numbering, numberingOf, topicOf } from "./labels.ts";
import { lexBlocks, plainText } from "./markdown.ts";

export interface Section {
  /** The heading as written, and as plain text. The root has the title's. */
  source: string;
  label: string;
  numbering: Numbering | undefined;
  /** 1 to 6 for a heading; more for a line that only acts as one. */
  depth: number;
  /** What stands between the heading and the first subsection. */
  blocks: MarkedToken[];
  children: Section[];
}

interface Outline {
  title: string | undefined;
  /** Everything, with the title's heading dissolved: a title names the plan and says nothing of its lists. */
  root: Section;
}

const FRONT_MATTER = /^(---|\+\+\+)[ \t]*\n((?:#.*\n)*[\w-]+ *[:=].*\n(?:.*\n)*?)(?:\1|\.\.\.)[ \t]*(?:\n|$)/;

/** Left in text that was copied from a terminal. */
const COLOUR_CODE = /\p{Cc}(?<!\s)\[[\d;]*m/gu;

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

export function outlineOf(markdown: string): Outline {
  const text = markdown
    .replace(/\r\n?/g, "\n")
    .replace(/[\u00A0\u202F]/g, " ")
    .replace(COLOUR_CODE, "")
    .replace(/^\uFEFF?\s*\n|^\uFEFF/, "");
  const front = FRONT_MATTER.exec(text);
  const blocks = unwrap(lexBlocks(text.slice(front?.[0].length))).flatMap(repair);
  const heading = titleHeading(blocks);
  const declared = /^title *[:=] *(["']?)([^>|\s].*)\1$/im.exec(front?.[2] ?? "")?.[2];
  return {
    title: plainText(heading?.text ?? "") || plainText(declared ?? "") || undefined,
    root: nest(
      heading?.text ?? "",
      blocks.filter((block) => block !== heading),
    ),
  };
}

/** Models sometimes put the whole plan in a `markdown` fence. */
function unwrap(blocks: readonly MarkedToken[]): readonly MarkedToken[] {
  const [only, ...rest] = blocks.filter((block) => block.type !== "paragraph");
  return only?.type === "code" && rest.length === 0 && /^(?:markdown|md)$/i.test(only.lang ?? "")
    ? lexBlocks(only.text)
    : blocks;
}

/** Gives list and heading syntax to what a reader takes for such, though Markdown does not. */
function repair(block: MarkedToken): readonly MarkedToken[] {
  const isWrapper = block.type === "html" && /^<\/?(?:\w*plan|steps|details|summary)\b/i.test(block.raw);
  if (block.type !== "paragraph" && block.type !== "list" && !isWrapper) return [block];
  // An indented line belongs to a list item, and may be code.
  const repaired = block.raw.replace(/^\S.*/gm, (line) =>
    headingDepth(line)
      ? `\n###### ${line}\n`
      : REPAIRS.reduce((text, [from, to]) => text.replace(from, to), asciiNumber(line)),
  );
  if (repaired === block.raw) return [block];
  return lexBlocks(repaired).map((token) =>
    token.type === "heading" && token.depth === 6 ? { ...token, depth: headingDepth(token.text) ?? 6 } : token,
  );
}

const asciiNumber = (line: string) => line.replace(/^（?[０-９]+/, (digits) => digits.normalize("NFKC"));

/** For `Step 1: …`, `**Phase 2**` and `**3. …**`; not for the sentence "Step 1 must come first". */
function headingDepth(line: string): number | undefined {
  const bare = line.slice(0, 200).replaceAll("**", "");
  const numbering = numberingOf(bare);
  if (!numbering) return undefined;
  const lead = bare.slice(0, bare.length - numbering.rest.length);
  const isHeading = line.startsWith("**") || (numbering.kind !== "bare" && /[:：.、)—–-]\s*$/.test(lead));
  return isHeading ? { phase: 7, step: 8, bare: 9 }[numbering.kind] : undefined;
}

/** The first heading, unless it is one section among its like. */
function titleHeading(blocks: readonly MarkedToken[]) {
  const [first, ...others] = blocks.filter((block) => block.type === "heading");
  if (!first || first.depth > 6) return undefined;
  const label = plainText(first.text);
  const hasPeers = others.some((other) => other.depth <= first.depth);
  if (numberingOf(label)) return first.depth === 1 && !hasPeers ? first : undefined;
  const topic = topicOf(label);
  const isSection = topic !== undefined && topic !== "hint" && !/[:：—–-]\s*\S/.test(label);
  if (!isSection || (!hasPeers && (first.depth === 1 || topic === "work") && topic !== "steps")) return first;
  return others.find((other) => other.depth === 1 && first.depth > 1);
}

function nest(title: string, blocks: readonly MarkedToken[]): Section {
  const section = (source: string, depth: number): Section => {
    const label = plainText(source);
    return { source, label, numbering: numberingOf(label), depth, blocks: [], children: [] };
  };
  const root = section(title, 0);
  const open = [root];
  for (const block of blocks) {
    if (block.type === "heading") {
      while ((open.at(-1)?.depth ?? 0) >= block.depth) open.pop();
      const child = section(block.text, block.depth);
      open.at(-1)?.children.push(child);
      open.push(child);
    } else {
      open.at(-1)?.blocks.push(block);
    }
  }
  return root;
}

/** The line that introduces what follows a paragraph: `Steps:`, `**Risks**`. */
export function leadIn(block: MarkedToken | undefined): string | undefined {
  if (block?.type !== "paragraph" && block?.type !== "text") return undefined;
  const line = block.text.trimEnd().split("\n").at(-1) ?? "";
  const label = plainText(line);
  return /[:：]$/.test(label) || !/[.。!?]$/.test(label) ? label.split(/[.!?] /).at(-1) : undefined;
}
