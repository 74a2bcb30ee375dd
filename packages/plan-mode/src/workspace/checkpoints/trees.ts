import type { GitPath } from "./paths.ts";
import { inVault, type Vault } from "./vault.ts";

/** One version of a file. */
export interface Entry {
  mode: string;
  id: string;
}

/**
 * The mode of a file that was left out; its id stands for its size and time. Git takes it for a submodule's commit,
 * which it never looks for. Real submodules are recorded file by file, so the mode is free.
 */
export const LEFT_OUT = "160000";
export const SYMLINK = "120000";
export const EXECUTABLE = "100755";

export interface Change {
  path: GitPath;
  before: Entry | undefined;
  after: Entry | undefined;
}

export const sameEntry = (a: Entry | undefined, b: Entry | undefined): boolean =>
  a?.id === b?.id && a?.mode === b?.mode;

/** A line for `update-index --index-info`, which removes the path if there is no entry. */
export const indexLine = (path: GitPath, entry?: Entry): string =>
  entry ? `${entry.mode} ${entry.id}\t${path}` : `0 ${"0".repeat(40)}\t${path}`;

/** Reads the output of `--raw -z --no-renames`. */
export function parseChanges(raw: Buffer): Change[] {
  const entry = (mode = "", id = "") => (mode === "000000" ? undefined : { mode, id });
  const records = raw.toString("latin1").matchAll(/:(\d+) (\d+) (\w+) (\w+) \w+\0([^\0]+)\0/g);
  return Array.from(records, ([, oldMode, newMode, oldId, newId, path = ""]) => ({
    path,
    before: entry(oldMode, oldId),
    after: entry(newMode, newId),
  }));
}

export const RAW = ["--raw", "-z", "--no-renames", "--no-abbrev"];

export async function changesBetween(vault: Vault, from: string, to: string): Promise<Change[]> {
  if (from === to) return [];
  return parseChanges(await inVault(vault, ["diff-tree", "-r", "--ignore-submodules=none", ...RAW, from, to]));
}

/** The empty file. An index entry that has its id claims nothing, so git reads the real one. */
export const UNKNOWN: Entry = { mode: "100644", id: "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391" };

export const isLeftOut = ({ before, after }: Change): boolean => before?.mode === LEFT_OUT || after?.mode === LEFT_OUT;

export const idsOf = (changes: readonly Change[]): string[] =>
  changes.flatMap(({ before, after }) => [before?.id ?? [], after?.id ?? []].flat());

/** What changes that follow one another come to, by path. */
export function netOf(changes: readonly Change[]): Change[] {
  const net = new Map<GitPath, Change>();
  for (const change of changes) net.set(change.path, { ...(net.get(change.path) ?? change), after: change.after });
  return [...net.values()]
    .filter(({ before, after }) => !sameEntry(before, after))
    .sort((a, b) => (a.path < b.path ? -1 : 1));
}
