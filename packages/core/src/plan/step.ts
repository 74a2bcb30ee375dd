// One step, from a list item, a heading or a table's row.
import type { Block, BlockOf, Item, Span } from "./blocks.ts";
import { plainText } from "./inline.ts";
import { numberingOf } from "./labels.ts";
import { withoutCheck } from "./mentions.ts";
import type { Section } from "./outline.ts";

export interface PlacedStep extends Span {
  /** One line of plain text, without its number or its check. */
  text: string;
  /** Whether the plan itself ticks the step. */
  done: boolean;
}

export function stepsOfItems(items: readonly Item[]): PlacedStep[] {
  const isNumbered = items.length > 1 && items.every((item) => numberingOf(openingOf(item)));
  return items.map(({ blocks, ticked, from, to }) => ({
    text: textOf(firstText(blocks), isNumbered),
    done: ticked === true,
    from,
    to,
  }));
}

/** Enough of an item to tell its number. */
export const openingOf = (item: Item): string => firstText(item.blocks).slice(0, 40).replaceAll("**", "");

export function stepOfSection(section: Section): PlacedStep {
  const { label, numbering, source, from, to } = section;
  const blocks = blocksBelow(section);
  const boxes = blocks.flatMap((block) => (block.kind === "list" ? block.items.flatMap((i) => i.ticked ?? []) : []));
  const done = /^\[x\]/i.test(label) || (boxes.length > 0 && boxes.every(Boolean));
  return { text: textOf((numbering?.rest === "" && firstText(blocks)) || source, true), done, from, to };
}

/** One step a row, from a table that has a column of steps. */
export function stepsOfTable({ header, rows, from }: BlockOf<"table">): PlacedStep[] {
  const column = header.findIndex(
    (name, at) =>
      /^(?:step|task|action|change|description|what|步骤|任务)$/i.test(plainText(name)) &&
      rows.some((row) => /\p{L}{2}/u.test(row[at] ?? "")),
  );
  return (column < 0 ? [] : rows).map((row, at) => {
    const line = from + 2 + at;
    return { text: textOf(row[column] ?? "", false), done: false, from: line, to: line };
  });
}

function textOf(source: string, isNumbered: boolean): string {
  // A bold first line is a caption for the lines after it.
  const captioned = source.replace(/^(\*\*[^*\n]*[^*\n.:：。]\*\*) *\n(?=\s*\S)/, "$1: ");
  return sentence(withoutCheck(captioned), isNumbered) || sentence(source, isNumbered);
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

function firstText([first]: readonly Block[]): string {
  if (first?.kind === "list") return firstText(first.items[0]?.blocks ?? []);
  return first && "text" in first ? first.text : "";
}

export function blocksBelow(section: Section): Block[] {
  return [...section.blocks, ...section.children.flatMap(blocksBelow)];
}
