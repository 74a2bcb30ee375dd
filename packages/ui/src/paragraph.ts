import { visibleWidth } from "@earendil-works/pi-tui";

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
export function paragraphAt(lines: readonly string[], start: number): { text: string; count: number } {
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
