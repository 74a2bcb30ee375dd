// Git trees, in which a mode holds all the permissions of a file or folder. Git reads them as its usual three.

import { createHash } from "node:crypto";
import type { Stats } from "node:fs";
import { byPath, type GitPath, isFolder } from "./paths.ts";
import type { Store } from "./store.ts";

/** One version of a file. A folder's has only a mode. */
export interface Entry {
  mode: string;
  id: string;
}

/** Undefined where there is no such file. */
export type Version = Entry | undefined;

export interface Change {
  path: GitPath;
  before: Version;
  after: Version;
}

export const headerOf = (type: string, content: Buffer) => Buffer.from(`${type} ${content.length}\0`);

export const idOf = (content: Buffer, type = "blob"): string =>
  createHash("sha1").update(headerOf(type, content)).update(content).digest("hex");

/** The mode of a file that was left out. Submodules are recorded file by file, so theirs is free for it. */
export const LEFT_OUT = "160000";
export const SYMLINK = "120000";
const FOLDER = "40000";
export const EMPTY_TREE = idOf(Buffer.alloc(0), "tree");

export const modeOf = (stats: Stats): string => (stats.isSymbolicLink() ? SYMLINK : stats.mode.toString(8));

export const permissionsOf = ({ mode }: Entry): number => Number.parseInt(mode, 8) & 0o7777;

/** The mode that a commit would have. */
export const gitModeOf = (entry: Entry): string =>
  entry.mode.startsWith("10") ? (permissionsOf(entry) & 0o100 ? "100755" : "100644") : entry.mode;

export const sameEntry = (a: Version, b: Version): boolean => a?.id === b?.id && a?.mode === b?.mode;

/** Whether git would see no difference. */
export const sameToGit = (a: Version, b: Version): boolean =>
  a?.id === b?.id && (a && gitModeOf(a)) === (b && gitModeOf(b));

/** Stands for a file whose content is not recorded. It changes when the file does. */
export const leftOutEntry = ({ size, mtimeMs }: Pick<Stats, "size" | "mtimeMs">): Entry => ({
  mode: LEFT_OUT,
  id: idOf(Buffer.from(`${size} ${mtimeMs}`)),
});

export const isRecorded = (entry: Version): entry is Entry => !!entry && entry.mode !== LEFT_OUT;

export const reversed = <T extends Change>(change: T): T => ({ ...change, before: change.after, after: change.before });

export const isLeftOut = ({ before, after }: Change): boolean => before?.mode === LEFT_OUT || after?.mode === LEFT_OUT;

export const statusOf = ({ before, after }: Change) => (before ? (after ? "modified" : "deleted") : "added");

export const blobsOf = (versions: readonly Version[]): string[] =>
  versions.flatMap((entry) => (entry?.id && entry.mode !== LEFT_OUT ? entry.id : []));

export const blobsIn = (changes: readonly Change[]): string[] =>
  changes.flatMap(({ before, after }) => blobsOf([before, after]));

/** What changes that follow one another come to, by path. */
export function netOf(changes: readonly Change[]): Change[] {
  const net = new Map<GitPath, Change>();
  for (const { path, before, after } of changes) net.set(path, { ...(net.get(path) ?? { path, before }), after });
  return [...net.values()].filter(({ before, after }) => !sameEntry(before, after)).sort(byPath);
}

/** By name. A folder's name has its slash, which is also how git sorts it. */
type Listing = ReadonlyMap<string, Entry>;

const listings = new WeakMap<Store, Map<string, Listing>>();

function listingOf(store: Store, tree = EMPTY_TREE): Listing {
  const known = listings.get(store) ?? new Map<string, Listing>([[EMPTY_TREE, new Map()]]);
  listings.set(store, known);
  const cached = known.get(tree);
  if (cached) return cached;
  const records = store.read(tree).toString("latin1");
  const listing = new Map<string, Entry>();
  for (const [, mode = "", name = "", id = ""] of records.matchAll(/(\d+) ([^\0]*)\0(.{20})/gs))
    listing.set(mode.startsWith("4") ? `${name}/` : name, { mode, id: Buffer.from(id, "latin1").toString("hex") });
  known.set(tree, listing);
  return listing;
}

export function entryAt(store: Store, tree: string, path: GitPath): Version {
  let entry: Version = { mode: FOLDER, id: tree };
  for (const name of path.split(/(?<=\/)/)) entry = entry && listingOf(store, entry.id).get(name);
  return entry && isFolder(path) ? { ...entry, id: "" } : entry;
}

/** The files that differ, and the folders that came, went or have other permissions. */
export function changesBetween(store: Store, from?: string, to?: string, folder: GitPath = ""): Change[] {
  if (from === to) return [];
  const [old, next] = [listingOf(store, from), listingOf(store, to)];
  return [...new Set([...old.keys(), ...next.keys()])].sort().flatMap((name): Change[] => {
    const [path, before, after] = [folder + name, old.get(name), next.get(name)];
    if (sameEntry(before, after)) return [];
    if (!isFolder(name)) return [{ path, before, after }];
    const own = { path, before: before && { ...before, id: "" }, after: after && { ...after, id: "" } };
    return [...(before?.mode === after?.mode ? [] : [own]), ...changesBetween(store, before?.id, after?.id, path)];
  });
}

export type Edit = Pick<Change, "path" | "after">;

/** The tree with these edits. A folder lasts while it holds a file, and a new one gets the mode from `folderMode`. */
export function editTree(
  store: Store,
  tree: string | undefined,
  edits: readonly Edit[],
  folderMode: (folder: GitPath) => string | undefined = () => undefined,
  folder: GitPath = "",
): string {
  const listing = new Map(listingOf(store, tree));
  const nameIn = ({ path }: Edit) => path.slice(folder.length, path.indexOf("/", folder.length) + 1 || undefined);
  for (const [name, below] of Map.groupBy(edits, nameIn)) {
    const [path, old] = [folder + name, listing.get(name)];
    let entry = below.findLast((edit) => edit.path === path)?.after;
    if (isFolder(name)) {
      const inner = below.filter((edit) => edit.path !== path);
      const id = editTree(store, old?.id, inner, folderMode, path);
      entry = id === EMPTY_TREE ? undefined : { id, mode: entry?.mode ?? old?.mode ?? folderMode(path) ?? FOLDER };
    }
    if (entry) listing.set(name, entry);
    else listing.delete(name);
  }
  const records = [...listing]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([name, { mode, id }]) => `${mode} ${name.replace("/", "")}\0${Buffer.from(id, "hex").toString("latin1")}`);
  return store.write(Buffer.from(records.join(""), "latin1"), "tree");
}
