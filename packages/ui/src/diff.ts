import { diffArrays } from "diff";
import { sourceLines } from "./sanitize.ts";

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

  const lines: DiffLine[] = [];
  let before = 1;
  let after = 1;
  const append = (kind: DiffLine["kind"], texts: string[]) => {
    for (const text of texts) {
      lines.push({ kind, text, before, after });
      if (kind !== "added") before++;
      if (kind !== "removed") after++;
    }
  };
  append("same", old.slice(0, head));
  if (changes) {
    for (const change of changes) append(change.added ? "added" : change.removed ? "removed" : "same", change.value);
  } else {
    append("removed", removed);
    append("added", added);
  }
  append("same", old.slice(old.length - tail));
  return { lines, simplified: !changes && removed.length > 0 && added.length > 0 };
}

export function summarize({ lines, simplified }: Diff): string {
  const count = (kind: DiffLine["kind"]) => lines.filter((line) => line.kind === kind).length;
  return `+${count("added")} −${count("removed")}${simplified ? " (simplified)" : ""}`;
}

/** Lines added and removed, as `+3 −1`. */
export const diffSummary = (before: string, after: string): string => summarize(diffLines(before, after));

/** The runs of changed lines with three lines of context, and of the lines that `alsoShow` picks. */
export function hunks({ lines }: Diff, alsoShow: (line: DiffLine) => boolean = () => false): DiffLine[][] {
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

export function unifiedDiff(diff: Diff): string {
  const hunkText = (hunk: DiffLine[]) => {
    const range = (side: "before" | "after", without: DiffLine["kind"]) => {
      const length = hunk.filter((line) => line.kind !== without).length;
      return `${(hunk[0]?.[side] ?? 1) - (length === 0 ? 1 : 0)},${length}`;
    };
    const header = `@@ -${range("before", "added")} +${range("after", "removed")} @@`;
    return [header, ...hunk.map((line) => SIGNS[line.kind] + line.text)].join("\n");
  };
  return hunks(diff).map(hunkText).join("\n") || "No changes.";
}
