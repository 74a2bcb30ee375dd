import type { MarkedToken, Tokens } from "marked";
import { numberingOf } from "./labels.ts";
import { known, plainText } from "./markdown.ts";
import type { Section } from "./outline.ts";

export interface Step {
  /** One line of plain text, without its number or its check. */
  text: string;
  /** The command named by ``Check: `…` ``. */
  check?: string;
  /** Whether the plan itself ticks the step's box. */
  done: boolean;
}

// The label starts a line or a sentence, so "Add a health check: `GET /health`" names none.
const LABEL =
  "(?:(?<=^|[\\n.;,!。；，(（—–|]|\\s-) {0,8}[*_]{0,2}(?:[Cc]heck|CHECK|[Vv]erify|Verification|检查|验证|確認)" +
  "|(?<=(?:^|\\s)[^A-Z\\s]\\S{0,80} )[*_]{0,2}Check)[*_]{0,2} ?[:：][*_]{0,2}";
const SPAN = "(?:``(?:[^`]|`(?!`))+``|`[^`]+`)";
const INLINE_CHECK = new RegExp(`${LABEL}\\s*(?:[Rr]un )?(${SPAN}(?:(?:,|,? and|,? then| &&) ${SPAN})*)`, "g");
const TRAILING_LABEL = new RegExp(`${LABEL}\\s*$`);

export function stepOfItem(item: Tokens.ListItem, following: readonly MarkedToken[]): Step {
  const blocks = known(item.tokens).filter((block) => block.type !== "checkbox" && block.type !== "space");
  const source = firstText(blocks).replace(/^\[[ xX~-]\]\s+/, "");
  return stepOf(source, checksIn([...blocks, ...following]), item.checked === true);
}

export function stepOfSection(section: Section): Step {
  const blocks = blocksBelow(section);
  const boxes = blocks.flatMap((block) => (block.type === "list" ? block.items.filter((item) => item.task) : []));
  const done = /^\[x\]/i.test(section.label) || (boxes.length > 0 && boxes.every((box) => box.checked));
  const source = section.numbering?.rest === "" ? firstText(blocks) || section.source : section.source;
  return stepOf(source, [...inlineChecks(section.source), ...checksIn(blocks)], done);
}

/** One step a row, from a table that has a column of steps. */
export function stepsOfTable(table: Tokens.Table): Step[] {
  const columns = table.header.map((cell) => plainText(cell.text).toLowerCase());
  const hasWords = (at: number) => table.rows.some((row) => /\p{L}{2}/u.test(row[at]?.text ?? ""));
  const action = columns.findIndex(
    (name, at) => /^(?:step|task|action|change|description|what|步骤|任务)$/.test(name) && hasWords(at),
  );
  const check = columns.findIndex((name) => /^(?:check|verify|verification)$/.test(name));
  if (action < 0) return [];
  return table.rows.map((row) => {
    const source = row[action]?.text ?? "";
    return stepOf(source, inlineChecks(`${source}\nCheck: ${row[check]?.text ?? ""}`), false);
  });
}

function stepOf(source: string, checks: readonly string[], done: boolean): Step {
  // A bold first line is a caption for the lines after it.
  const captioned = source.replace(/^(\*\*[^*\n]*[^*\n.:：。]\*\*) *\n(?=\s*\S)/, "$1: ");
  const text = sentence(withoutCheck(captioned)) || sentence(source);
  return checks.length > 0 ? { text, check: [...new Set(checks)].join(" && "), done } : { text, done };
}

function withoutCheck(source: string): string {
  const [match] = source.matchAll(INLINE_CHECK);
  if (!match) return source.replace(TRAILING_LABEL, "");
  const before = source.slice(0, match.index).trimEnd();
  // What is left of the check's sentence ("passes") goes with it; what comes later belongs to the step.
  const end = /[(（]$/.test(before) ? /[)）]/ : /[.。]\s|\n/;
  const after = source.slice(match.index + match[0].length);
  const later = end.test(after) ? after.slice(after.search(end) + 1) : "";
  return before.replace(/\s?[(（,;，；—–-]$/, "") + later.replace(INLINE_CHECK, "");
}

function sentence(source: string): string {
  const text = plainText(source).replace(/ ?[:：]$/, "");
  const { kind, rest } = numberingOf(text) ?? {};
  if (!rest || kind === "phase") return text;
  // A number goes only if punctuation or a new sentence shows it to be a label: "1.5 GB…" and "Step 2 of…" keep it.
  const isLabel = !/\w $/.test(text.slice(0, -rest.length)) || /^(?:\p{Lu}\p{Ll}|\p{Lo})/u.test(rest);
  return isLabel ? rest : text;
}

function firstText(blocks: readonly MarkedToken[]): string {
  const [first] = blocks;
  if (first?.type === "list")
    return firstText(known(first.items[0]?.tokens ?? []).filter((t) => t.type !== "checkbox"));
  return first && "text" in first ? first.text : "";
}

function blocksBelow(section: Section): MarkedToken[] {
  return [...section.blocks, ...section.children.flatMap(blocksBelow)];
}

function checksIn(blocks: readonly MarkedToken[]): string[] {
  const content = blocks.filter((block) => block.type !== "space");
  return content.flatMap((block, at) => {
    if (block.type === "list") return block.items.flatMap((item) => checksIn(known(item.tokens)));
    if (block.type === "blockquote") return checksIn(known(block.tokens));
    if (block.type !== "paragraph" && block.type !== "text") return [];
    const next = content[at + 1];
    const fenced = next?.type === "code" && TRAILING_LABEL.test(block.text) ? commandLines(next.text) : [];
    return [...inlineChecks(block.text), ...fenced];
  });
}

function inlineChecks(text: string): string[] {
  return [...text.matchAll(INLINE_CHECK)]
    .flatMap((match) => match[1]?.match(new RegExp(SPAN, "g")) ?? [])
    .flatMap((span) => commandLines(span.replace(/^(``?)(.*)\1$/s, "$2").replaceAll("\n", " ")));
}

function commandLines(code: string): string[] {
  return code
    .replaceAll("\\\n", "")
    .split("\n")
    .map((line) => line.trim().replace(/^\$ /, ""))
    .filter((line) => line !== "" && !line.startsWith("#"));
}
