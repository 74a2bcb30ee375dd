// Takes some authors' changes out of the files, and keeps everyone else's: for undo, redo and proof.

import type { Checkpoint, Plan } from "@pi-plan/core/internal";
import { listed } from "../base/labels.ts";
import type { Recorder } from "./attribution.ts";
import { type FileChange, fileChanges, isWorkOf, type Steps } from "./history.ts";
import { type StagedChange, stagedBy, stagedEntries } from "./incoming.ts";
import { carryOver } from "./merge.ts";
import { byPath, type GitPath, isFile, isFolder, isOutside, pathsOf, toText } from "./paths.ts";
import { commitNamed, ignoredAmong, stagedSince, updateIndex } from "./repository.ts";
import { keepCopies, obstacles, restore } from "./restore.ts";
import type { Store } from "./store.ts";
import type { Change, Edit, Version } from "./trees.ts";
import {
  blobsIn,
  changesBetween,
  editTree,
  entryAt,
  gitModeOf,
  isLeftOut,
  reversed,
  SYMLINK,
  sameEntry,
} from "./trees.ts";

interface Reversal {
  changes: Change[];
  /** By file, the other changes that are in the way. */
  conflicts: Map<GitPath, FileChange[]>;
  /** Their earlier content was only in a repository of the user's, which no longer has it. */
  lost: GitPath[];
  /** They stay as they are, as one of their versions was never recorded. */
  unrecorded: GitPath[];
}

type Test = (change: FileChange) => boolean;

/** One file without the chosen ones of its changes. Those that follow one another are taken back as one. */
async function without(store: Store, history: readonly FileChange[], isChosen: Test, present: Version) {
  let version: Version | "conflict" = present;
  for (let last = history.findLastIndex(isChosen); last !== -1 && version !== "conflict"; ) {
    const first = history.findLastIndex((change, at) => at < last && !isChosen(change)) + 1;
    const [oldest, newest] = [history[first], history[last]] as [FileChange, FileChange];
    const base = await lessUndone(store, history, newest.at, newest.after);
    version = await carryOver(store, base, await lessUndone(store, history, oldest.at, oldest.before), version);
    last = history.findLastIndex((change, at) => at < first && isChosen(change));
  }
  return version;
}

/** A version from the checkpoint `at`, without earlier work that has been undone since: that must not come back. */
async function lessUndone(store: Store, history: readonly FileChange[], at: number, version: Version) {
  for (const change of history.toReversed()) {
    if (!isFile(change) || change.at >= at || (change.undoneBy ?? 0) <= at) continue;
    const rest = await carryOver(store, change.after, change.before, version);
    if (rest !== "conflict") version = rest;
  }
  return version;
}

async function reverse(store: Store, changes: readonly FileChange[], isChosen: Test, tree: string): Promise<Reversal> {
  const reversal: Reversal = { changes: [], conflicts: new Map(), lost: [], unrecorded: [] };
  for (const [path, all] of Map.groupBy(changes, ({ path }) => path)) {
    if (!all.some(isChosen)) continue;
    const history = all.slice(all.findIndex(isChosen));
    const before = entryAt(store, tree, path);
    if (history.some((change) => isChosen(change) && isLeftOut(change))) {
      reversal.unrecorded.push(path);
      continue;
    }
    let after = await without(store, all, isChosen, before);
    // What our own checks left behind goes too, if it is in the way.
    if (after === "conflict")
      after = await without(
        store,
        all,
        (each) => isChosen(each) || (each.author === "check" && history.includes(each)),
        before,
      );
    const others = history.filter((change) => !isChosen(change) && change.undoneBy === undefined);
    // A file that later work moved lives on under its new name.
    const isMovedOn = !before && others.some(({ author, after }) => author === "agent" && !after);
    if (isFolder(path) && (after === "conflict" || !after)) continue;
    if (after === "conflict" || (isMovedOn && !isFolder(path))) reversal.conflicts.set(path, others);
    else if (!sameEntry(before, after)) reversal.changes.push({ path, before, after });
  }
  await store.fetch(blobsIn(reversal.changes.sort(byPath)));
  reversal.lost = pathsOf(reversal.changes.filter((change) => blobsIn([change]).some((id) => !store.has(id))));
  return reversal;
}

export interface Undo extends Reversal {
  /** The changes that it takes back. */
  chosen: FileChange[];
  /** What it does to the user's index, and the entries for that. */
  staged: StagedChange[];
  index: Edit[];
}

/** Works out what taking back the checkpoints with these indexes would do. It changes no file. */
export async function planUndo(store: Store, plan: Plan, indexes: readonly number[]): Promise<Undo> {
  const { checkpoints } = plan;
  const changes = fileChanges(store, plan, ({ undoneBy }, at) => (undoneBy ?? at) >= (indexes[0] ?? 0));
  const wanted = new Set(indexes);
  const isChosen: Test = ({ at, author }) => wanted.has(at) && author !== "user";
  const reversal = await reverse(store, changes, isChosen, checkpoints.at(-1)?.tree ?? "");
  // An ignored file that the work removed, and that someone has made anew, is most likely a build's.
  // Not so one that it moved, whose content would be in neither place.
  const isMoved = (removal: Change) => reversal.changes.some(({ before }) => before?.id === removal.before?.id);
  const remade = changes.filter(
    (change) => isChosen(change) && !change.after && reversal.conflicts.has(change.path) && !isMoved(change),
  );
  for (const path of await ignoredAmong(store, [...new Set(pathsOf(remade))]))
    if (reversal.conflicts.delete(path)) reversal.unrecorded.push(path);
  for (const path of obstacles(store.project.root, reversal.changes)) reversal.conflicts.set(path, []);
  const staging = checkpoints.filter((_, at) => wanted.has(at));
  return { ...reversal, chosen: changes.filter(isChosen), ...(await unstage(store, staging)) };
}

/** An entry that has been committed or staged anew since stays as it is. */
async function unstage(store: Store, checkpoints: readonly Checkpoint[]): Promise<Pick<Undo, "staged" | "index">> {
  const { repository } = store.project;
  const history = stagedBy(store, checkpoints).toReversed();
  if (!repository || history.length === 0) return { staged: [], index: [] };
  const now = await stagedSince(repository, await commitNamed(repository, "HEAD"));
  const [present, wanted] = [stagedEntries(now), stagedEntries(now)];
  for (const { path, before, after } of history) if (wanted.get(path) === after) wanted.set(path, before);
  const all = Array.from(wanted, ([path, after]) => ({ path, before: present.get(path), after }));
  const staged = all.filter(({ before, after }) => before !== after);
  const committed = new Map(now.map(({ path, before }) => [path, before]));
  const index = staged.map(({ path, after }) => {
    const [mode, id] = after?.split(" ") ?? [];
    return { path, after: after === undefined ? committed.get(path) : mode && id ? { mode, id } : undefined };
  });
  return { staged, index };
}

/** Carries out an undo that has no conflicts, and gives `record` its checkpoint. If that throws, nothing has changed. */
export async function applyUndo(
  recorder: Recorder,
  { changes, staged, index }: Undo,
  { cause, at }: { cause: "undo" | "redo"; at: number },
  record: (checkpoint: Pick<Checkpoint, "tree" | "staged">) => void,
): Promise<void> {
  const store = await recorder.store();
  const { repository } = store.project;
  keepCopies(store, String(at), changes.map(reversed));
  await restore(store, cause, changes, async () => {
    const { tree } = await recorder.look({ include: pathsOf(changes), isPartial: true });
    const stored = staged.length > 0 ? store.write(Buffer.from(JSON.stringify(staged))) : undefined;
    if (repository) await updateIndex(repository, index);
    record({ tree, staged: stored });
  });
}

export interface LaidFile {
  /** From the project's root. */
  path: string;
  /** Undefined for a file to remove. */
  content: Buffer | undefined;
  mode: "file" | "executable" | "symlink";
}

export interface Wanted {
  tree: string;
  without: Steps;
  /** Which of the steps' changes to take back, by their paths from the project's root and their checkpoints. */
  only?(path: string, at: number): boolean;
  /** The version to use, where only a part of a file is to be taken back. */
  partOf?(back: Change): Promise<Version>;
}

/** What turns the last checkpoint's files into `tree` without those steps' changes; or why that cannot be. */
export async function filesFor(store: Store, plan: Plan, wanted: Wanted): Promise<LaidFile[] | string> {
  const { tree, without, only = () => true, partOf = async ({ after }) => after } = wanted;
  const { checkpoints } = plan;
  const end = checkpoints.findLastIndex((checkpoint) => checkpoint.tree === tree);
  const isWanted = isWorkOf(plan, without);
  const changes = fileChanges(store, plan, (_, at) => end === -1 || at <= end);
  const isChosen: Test = (change) => isWanted(change) && isFile(change) && only(toText(change.path), change.at);
  const { conflicts, lost, unrecorded, changes: back } = await reverse(store, changes, isChosen, tree);
  const names = (paths: readonly GitPath[]) => listed(paths.map(toText), 3);
  if (conflicts.size > 0) return `other changes build on its code in ${names([...conflicts.keys()])}`;
  if (back.length > 0 && pathsOf(back).every(isOutside))
    return `it changed ${names(pathsOf(back))}, outside the project`;
  for (const change of back) change.after = await partOf(change);
  const differing = changesBetween(store, checkpoints.at(-1)?.tree, editTree(store, tree, back));
  const laid = differing.filter((change) => isFile(change) && !isOutside(change.path));
  await store.fetch(blobsIn(laid));
  const unknown = [...lost, ...unrecorded, ...pathsOf(laid.filter(({ after }) => after && !store.has(after.id)))];
  if (unknown.length > 0) return `the earlier content of ${names(unknown)} is not recorded`;
  // A file that came into the record after `tree` was there all along.
  const later = fileChanges(store, plan, ({ author }, at) => author === "found" && end !== -1 && at > end);
  const found = new Map(later.toReversed().map(({ path, after }) => [path, after]));
  return laid.map(({ path, after = found.get(path) }) => ({
    path: toText(path),
    content: after && store.has(after.id) ? store.read(after.id) : undefined,
    mode: after?.mode === SYMLINK ? "symlink" : after && gitModeOf(after) === "100755" ? "executable" : "file",
  }));
}
