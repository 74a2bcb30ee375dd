// Three-way merges. Git's own calls changes to neighbouring lines a conflict, and one line added after a step's last
// would then block its undo and its commit.

import { diffArrays } from "diff";
import type { Store } from "./store.ts";
import { blobsOf, sameEntry, type Version } from "./trees.ts";

/** Versions that differ in more lines take too long to compare, and count as wholly different. */
const MOST_EDITS = 4_000;

/** Lines `from` up to `to` of the old version become `lines`, which begin at `at` in the new one. */
export interface Hunk {
  from: number;
  to: number;
  at: number;
  lines: string[];
}

/** With their line ends, one character for each byte. A binary file is one line. */
export function linesOf(store: Store, entry: Version): string[] {
  const text = entry ? store.read(entry.id).toString("latin1") : "";
  return text.includes("\0") ? [text] : (text.match(/[^\n]*\n|[^\n]+/g) ?? []);
}

export const writeLines = (store: Store, lines: readonly string[]): string =>
  store.write(Buffer.from(lines.join(""), "latin1"));

export function hunksOf(old: string[], next: string[]): Hunk[] {
  const parts = old.length > 0 && next.length > 0 && diffArrays(old, next, { maxEditLength: MOST_EDITS });
  if (!parts) return old.length + next.length > 0 ? [{ from: 0, to: old.length, at: 0, lines: next }] : [];
  const hunks: Hunk[] = [];
  let [from, at] = [0, 0];
  let hunk: Hunk | undefined;
  for (const { added, removed, value } of parts) {
    if (!added && !removed) hunk = undefined;
    else if (!hunk) {
      hunk = { from, to: from, at, lines: [] };
      hunks.push(hunk);
    }
    if (!added) from += value.length;
    if (!removed) at += value.length;
    if (hunk) Object.assign(hunk, { to: from }, added && { lines: value });
  }
  return hunks;
}

/** The hunks must be in order. */
export const withHunks = (old: readonly string[], hunks: readonly Hunk[]): string[] => [
  ...hunks.flatMap(({ from, lines }, at) => [...old.slice(hunks[at - 1]?.to ?? 0, from), ...lines]),
  ...old.slice(hunks.at(-1)?.to ?? 0),
];

function mergeLines(base: string[], ours: string[], theirs: string[]): string[] | undefined {
  const all = [...hunksOf(base, ours), ...hunksOf(base, theirs)].sort((a, b) => a.from - b.from || a.to - b.to);
  const hunks: Hunk[] = [];
  for (const hunk of all) {
    const last = hunks.at(-1);
    const isSamePlace = last?.from === hunk.from && last.to === hunk.to;
    if (!last || (hunk.from >= last.to && !isSamePlace)) hunks.push(hunk);
    else if (last.lines.length + hunk.lines.length === 0) last.to = Math.max(last.to, hunk.to);
    else if (!isSamePlace || last.lines.join("") !== hunk.lines.join("")) return undefined;
  }
  const merged = withHunks(base, hunks);
  return merged.slice(0, -1).every((line) => line.endsWith("\n")) ? merged : undefined;
}

/** Makes the change from `base` to `target` in `current`, keeping whatever else has changed there. */
export async function carryOver(
  store: Store,
  base: Version,
  target: Version,
  current: Version,
): Promise<Version | "conflict"> {
  if (sameEntry(current, base)) return target;
  if (sameEntry(base, target) || (current?.id === target?.id && !base)) return current;
  if (!target) return !current || current.id === base?.id ? undefined : "conflict";
  if (!base || !current) return "conflict";
  const versions = [base, target, current];
  if (!versions.every(({ mode }) => mode.startsWith("10"))) return sameEntry(current, target) ? current : "conflict";
  // Bit by bit, so that the user's permissions stay when a step only made the file executable.
  const [was, wanted, present] = versions.map(({ mode }) => Number.parseInt(mode, 8)) as [number, number, number];
  const mode = ((present & ~(was ^ wanted)) | (wanted & (was ^ wanted))).toString(8);
  if (target.id === base.id || target.id === current.id) return { mode, id: current.id };
  if (current.id === base.id) return { mode, id: target.id };
  await store.fetch(blobsOf(versions));
  if (!versions.every(({ id }) => store.has(id))) return "conflict";
  const merged = mergeLines(linesOf(store, base), linesOf(store, current), linesOf(store, target));
  return merged ? { mode, id: writeLines(store, merged) } : "conflict";
}
