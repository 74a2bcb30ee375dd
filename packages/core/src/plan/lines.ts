// What is done to a plan line by line, before it is read as Markdown.
import { numberingOf } from "./labels.ts";

export interface Line {
  text: string;
  /** In the text as given, from 1. */
  number: number;
}

/** A Markdown lexer rescans the text for each level of nesting, and a run of lines from each of its lines. */
export const MAX_INDENT = 60;
const MAX_RUN_OF_LINES = 300;
const NESTING = /^(?:[ \t>]|[-*+][ \t]|\d{1,9}[.)][ \t])*(?:>|[-*+][ \t]|\d[.)][ \t]|\d{2,9}[.)][ \t])/;

export const isTooDeep = (line: string): boolean =>
  (NESTING.exec(line.slice(0, 1000))?.[0].replaceAll("\t", "    ").length ?? 0) > MAX_INDENT;

/** Left in text that was copied from a terminal. */
const COLOUR_CODE = /\p{Cc}(?<!\s)\[[\d;]*m/gu;

export function linesOf(markdown: string): Line[] {
  return markdown
    .replace(/^\uFEFF/, "")
    .replace(/[\u00A0\u202F]/g, " ")
    .replace(COLOUR_CODE, "")
    .split(/\r\n?|\n/)
    .map((text, at) => ({ text, number: at + 1 }));
}

/**
 * Where each line stands. Markdown ends a fence at the first bare one inside it, but a writer who quotes a Markdown
 * file means the fences in it to pair up: those are `inner`.
 */
export function fencesOf(lines: readonly string[]): ("prose" | "opens" | "code" | "inner")[] {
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
export function repair(lines: readonly Line[]): Line[] {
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
export function headingDepth(line: string): number | undefined {
  const bare = line.slice(0, 200).replaceAll("**", "");
  const numbering = numberingOf(bare);
  if (!numbering) return undefined;
  const lead = bare.slice(0, bare.length - numbering.rest.length);
  const isHeading = line.startsWith("**") || (numbering.kind !== "bare" && /[:：.、)—–-]\s*$/.test(lead));
  return isHeading ? { phase: 7, step: 8, bare: 9 }[numbering.kind] : undefined;
}
