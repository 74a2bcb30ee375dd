import { diffWordsWithSpace } from "diff";
import type { DiffLine } from "../../diff.ts";

/** A line in pieces, of which the changed ones are marked. */
export type Words = { text: string; marked: boolean }[];

const MAX_WORD_EDITS = 60;
const LOOK_AHEAD = 3;

/** Both lines in pieces, or nothing when they have too little in common for marks to help. */
function compare(before: string, after: string): [Words, Words] | undefined {
  const words = diffWordsWithSpace(before, after, { maxEditLength: MAX_WORD_EDITS });
  const shared = words?.reduce((sum, word) => sum + (word.added || word.removed ? 0 : word.value.trim().length), 0);
  if (!words || (shared ?? 0) < Math.min(before.trim().length, after.trim().length) / 3) return undefined;
  const side = (without: "added" | "removed"): Words => {
    const kept = words.filter((word) => !word[without]);
    const changed = (index: number) => kept[index]?.added || kept[index]?.removed;
    const marked = (index: number) =>
      changed(index) || (kept[index]?.value === " " && changed(index - 1) && changed(index + 1));
    return kept.flatMap(({ value }, index) => {
      if (!marked(index)) return { text: value, marked: false };
      // A space that ends a run of changed words stays plain, unless it is all that changed.
      const text = marked(index + 1) ? value : value.trimEnd() || value;
      return [
        { text, marked: true },
        { text: value.slice(text.length), marked: false },
      ];
    });
  };
  return [side("added"), side("removed")];
}

/** Pairs each removed line with the next added line that resembles it. A line with no partner gets nothing. */
export function changedWords(lines: readonly Pick<DiffLine, "kind" | "text">[]): (Words | undefined)[] {
  const words: (Words | undefined)[] = [];
  let next = 0;
  for (const [index, line] of lines.entries()) {
    if (line.kind !== "removed") continue;
    next = Math.max(next, index);
    while (lines[next]?.kind === "removed") next++;
    for (let other = next; other < next + LOOK_AHEAD && lines[other]?.kind === "added"; other++) {
      const pair = compare(line.text, lines[other]?.text ?? "");
      if (!pair) continue;
      [words[index], words[other]] = pair;
      next = other + 1;
      break;
    }
  }
  return words;
}
