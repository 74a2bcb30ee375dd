import { createPatch, diffArrays, diffWordsWithSpace, OMIT_HEADERS } from "diff";
import { sourceLines } from "./text.ts";

/** `before` and `after` number the line on each side, from 1; a line that a side lacks has the number of the next one. */
export interface DiffLine {
  kind: "same" | "added" | "removed";
  text: string;
  before: number;
  after: number;
}

export interface Diff {
  lines: readonly DiffLine[];
  /** Too much changed to match line by line, so the middle counts as replaced whole. */
  simplified: boolean;
}

const MAX_EDITS = 1_000;
const CONTEXT = 3;

export function diffLines(beforeText: string, afterText: string): Diff {
  const [old, next] = [sourceLines(beforeText), sourceLines(afterText)];
  const shorter = Math.min(old.length, next.length);
  let head = 0;
  let tail = 0;
  while (head < shorter && old[head] === next[head]) head++;
  while (head + tail < shorter && old.at(-1 - tail) === next.at(-1 - tail)) tail++;
  const [removed, added] = [old.slice(head, old.length - tail), next.slice(head, next.length - tail)];
  const changes = diffArrays(removed, added, { maxEditLength: MAX_EDITS });
  const of = (kind: DiffLine["kind"], texts: string[]) => texts.map((text) => ({ kind, text }));
  const middle = changes?.flatMap(({ added, removed, value }) =>
    of(added ? "added" : removed ? "removed" : "same", value),
  );
  const lines = numbered([
    ...of("same", old.slice(0, head)),
    ...(middle ?? [...of("removed", removed), ...of("added", added)]),
    ...of("same", old.slice(old.length - tail)),
  ]);
  return { lines, simplified: !changes && removed.length > 0 && added.length > 0 };
}

/** Counts the lines on each side, from these numbers. */
export const numbered = <Line extends Pick<DiffLine, "kind">>(lines: readonly Line[], before = 1, after = 1) =>
  lines.map((line) => ({
    ...line,
    before: line.kind === "added" ? before : before++,
    after: line.kind === "removed" ? after : after++,
  }));

export function summarize({ lines, simplified }: Diff): string {
  const count = (kind: DiffLine["kind"]) => lines.filter((line) => line.kind === kind).length;
  return `+${count("added")} −${count("removed")}${simplified ? " (simplified)" : ""}`;
}

/** Lines added and removed, as `+3 −1`. */
export const diffSummary = (before: string, after: string): string => summarize(diffLines(before, after));

/** The runs of changed lines with three lines of context, and of the lines that `alsoShow` picks. */
export function hunks({ lines }: Diff, alsoShow: (line: DiffLine) => boolean): DiffLine[][] {
  const changed = lines.map((line) => line.kind !== "same");
  const runs: DiffLine[][] = [];
  let previous = -2;
  for (const [index, line] of lines.entries()) {
    const nearChange = changed.slice(Math.max(0, index - CONTEXT), index + CONTEXT + 1).includes(true);
    if (!nearChange && !alsoShow(line)) continue;
    if (index !== previous + 1) runs.push([]);
    runs.at(-1)?.push(line);
    previous = index;
  }
  return runs;
}

export const SIGNS = { same: " ", added: "+", removed: "-" } as const;

export function unifiedDiff(before: string, after: string): string {
  const clean = (text: string) => [...sourceLines(text), ""].join("\n");
  const options = { context: CONTEXT, maxEditLength: MAX_EDITS, headerOptions: OMIT_HEADERS };
  const patch = createPatch("", clean(before), clean(after), undefined, undefined, options);
  if (patch === undefined) return `Over ${MAX_EDITS} lines differ. It now reads:\n\n${after}`;
  return patch.trim() ? patch : "No changes.";
}

/** A line in pieces, of which the changed ones are marked. */
export type Words = { text: string; marked: boolean }[];

const MAX_WORD_EDITS = 60;
const LOOK_AHEAD = 3;

/** Both lines in pieces, or nothing when they have too little in common for marks to help. */
function compareWords(before: string, after: string): [Words, Words] | undefined {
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
      const pair = compareWords(line.text, lines[other]?.text ?? "");
      if (!pair) continue;
      [words[index], words[other]] = pair;
      next = other + 1;
      break;
    }
  }
  return words;
}
