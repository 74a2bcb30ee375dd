import type { MarkedToken, Tokens } from "marked";
import { numberingOf } from "./labels.ts";
import { known, plainText } from "./markdown.ts";
import { checksIn, inlineChecks, withoutCheck } from "./named-checks.ts";
import type { Section } from "./outline.ts";

export interface Step {
  text: string;
  /** The step's first paragraph or heading, as written. */
  source: string;
  commands: string[];
  done: boolean;
}

/** `following` is what stands below the last item. */
export function stepsOfItems(items: readonly Tokens.ListItem[], following: readonly MarkedToken[]): Step[] {
  const parts = items.map((item) => {
    const blocks = known(item.tokens).filter((block) => block.type !== "checkbox" && block.type !== "space");
    return { blocks, source: firstText(blocks).replace(/^\[[ xX~-]\]\*?\s+/, ""), done: item.checked === true };
  });
  const isNumbered = parts.length > 1 && parts.every(({ source }) => numberingOf(source.slice(0, 40)));
  return parts.map(({ blocks, source, done }, at) => {
    const checks = checksIn(at === parts.length - 1 ? [...blocks, ...following] : blocks);
    return stepOf(source, checks, { done, isNumbered });
  });
}

export function stepOfSection(section: Section): Step {
  const blocks = blocksBelow(section);
  const boxes = blocks.flatMap((block) => (block.type === "list" ? block.items.filter((item) => item.task) : []));
  const done = /^\[x\]/i.test(section.label) || (boxes.length > 0 && boxes.every((box) => box.checked));
  const source = section.numbering?.rest === "" ? firstText(blocks) || section.source : section.source;
  return stepOf(source, [...inlineChecks(section.source), ...checksIn(blocks)], { done, isNumbered: true });
}

/** Whether a table calls its own rows steps, and so needs no heading that does. */
export const namesSteps = (table: Tokens.Table): boolean =>
  table.header.some((cell) => /^(?:step|task|步骤|任务)$/i.test(plainText(cell.text)));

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
    return stepOf(source, inlineChecks(`${source}\nCheck: ${row[check]?.text ?? ""}`));
  });
}

function stepOf(source: string, checks: readonly string[], { done = false, isNumbered = false } = {}): Step {
  // A bold first line is a caption for the lines after it.
  const captioned = source.replace(/^(\*\*[^*\n]*[^*\n.:：。]\*\*) *\n(?=\s*\S)/, "$1: ");
  const text = sentence(withoutCheck(captioned), isNumbered) || sentence(source, isNumbered);
  return { text, source, commands: [...new Set(checks)], done };
}

/** `isNumbered` says that a number at the start is known to be a label, as in a heading. */
function sentence(source: string, isNumbered: boolean): string {
  const text = plainText(source).replace(/ ?[:：]$/, "");
  const { kind, rest } = numberingOf(text) ?? {};
  if (!rest || kind === "phase") return text;
  // Otherwise it goes only if punctuation or a new sentence shows it to be a label: "1.5 GB…" and "Step 2 of…" keep it.
  const isLabel = !/\w $/.test(text.slice(0, -rest.length)) || /^(?:\p{Lu}\p{Ll}|\p{Lo})/u.test(rest);
  return isNumbered || isLabel ? rest : text;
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
