// The list of changes: what each checkpoint did to each file, and who did it. Diff, undo, commit and proof all read it.

import { type Checkpoint, groupOf, isWork, type Plan, readPlan, stepsName } from "@pi-plan/core/internal";
import { type GitPath, isFile, pathsOf, shownPath, toText } from "./paths.ts";
import { branchOf } from "./repository.ts";
import type { Store } from "./store.ts";
import { type Change, changesBetween, entryAt, netOf, sameToGit } from "./trees.ts";
import { unplannedFiles } from "./unplanned.ts";

export interface FileChange extends Change, Omit<Checkpoint, "tree"> {
  /** The index of its checkpoint. */
  at: number;
}

/** Steps by their ids, or all the plan's work. */
export type Steps = readonly number[] | "all";

/** Oldest first, folders too. Throws if the checkpoints are gone. */
export function fileChanges(store: Store, plan: Plan, wanted = (_: Checkpoint, _at: number) => true): FileChange[] {
  const { checkpoints, disowned = [] } = plan;
  return checkpoints.flatMap((checkpoint, at) => {
    const { tree, ...rest } = checkpoint;
    if (at === 0 || !wanted(checkpoint, at)) return [];
    return changesBetween(store, checkpoints[at - 1]?.tree, tree).map((change): FileChange => {
      const isUsers = rest.unsure && disowned.includes(toText(change.path));
      return { ...change, ...(isUsers ? { author: "user" } : rest), at };
    });
  });
}

/** Tells the work of these steps, and of those that share it, unless it is undone. */
export function isWorkOf(plan: Plan, steps: Steps): (change: Omit<Checkpoint, "tree">) => boolean {
  const ids = steps === "all" ? undefined : new Set(steps.flatMap((id) => groupOf(plan, id)));
  return (change) => isWork(change) && (!ids || !!change.steps?.some((id) => ids.has(id)));
}

export function workOf(store: Store, plan: Plan, steps: Steps): FileChange[] {
  const isWanted = isWorkOf(plan, steps);
  return fileChanges(store, plan, isWanted).filter((change) => isWanted(change) && isFile(change));
}

/** `path` is from the project's root, and `shown` from the working directory. */
export const changedPaths = (store: Store, plan: Plan, steps: Steps) =>
  netOf(workOf(store, plan, steps)).map((change) => ({
    path: toText(change.path),
    shown: shownPath(store.project, change.path),
  }));

/** The files that this work changed or deleted, from the checkpoint `since` on. One that a step added exists for the next. */
export function editedFiles(store: Store, plan: Plan, steps: Steps) {
  return [...Map.groupBy(workOf(store, plan, steps), ({ path }) => path).values()].flatMap((history) => {
    const [first] = history as [FileChange];
    const edits = history.filter((change) => first.before || `${change.steps}` !== `${first.steps}`);
    return netOf(edits).flatMap((change) => (change.before ? { ...change, since: edits[0]?.at ?? 0 } : []));
  });
}

/** Those of the paths that none of these steps names, in its first line or below. */
export function unnamedBy(store: Store, plan: Plan, ids: readonly number[], paths: readonly GitPath[]): GitPath[] {
  if (paths.length === 0) return [];
  const lines = plan.text.split("\n");
  const steps = readPlan(plan.text).steps.filter((_, at) => ids.includes(plan.steps[at]?.id ?? 0));
  const text = ids.length === 0 ? plan.text : steps.flatMap(({ from, to }) => lines.slice(from - 1, to)).join("\n");
  const byName = new Map(paths.map((path) => [shownPath(store.project, path), path]));
  return unplannedFiles([...byName.keys()], text).flatMap((name) => byName.get(name) ?? []);
}

export const MARK = "may be yours: changed while a command ran";

/**
 * The files among these changes that may be the user's, since only the time links the change to the step: it does not
 * name the file, or the agent edits that file by other means.
 */
export function markedPaths(store: Store, plan: Plan, changes: readonly FileChange[]): Set<GitPath> {
  const unsure = changes.filter((change) => change.unsure && isFile(change));
  const edited = new Set(pathsOf(changes.filter((change) => !change.unsure && change.author === "agent")));
  const unnamed = [...Map.groupBy(unsure, ({ at }) => at).values()].flatMap((each) =>
    unnamedBy(store, plan, each[0]?.steps ?? [], pathsOf(each)),
  );
  return new Set([...unnamed, ...pathsOf(unsure).filter((path) => edited.has(path))]);
}

/** The steps whose every file someone else has since removed, or put back as it was. */
export function stepsGone(store: Store, plan: Plan): number[] {
  const now = plan.checkpoints.at(-1)?.tree ?? "";
  const work = workOf(store, plan, "all");
  const left = new Map(work.map(({ path, after }) => [path, after]));
  const first = new Map(work.toReversed().map(({ path, before }) => [path, before]));
  const isGone = ({ path, before }: Change) => {
    const present = entryAt(store, now, path);
    const isOld = [undefined, before, first.get(path)].some((old) => sameToGit(present, old));
    return isOld && !sameToGit(present, left.get(path));
  };
  return plan.steps.flatMap(({ id }) => {
    const own = netOf(work.filter(({ steps }) => steps?.includes(id)));
    return own.length > 0 && own.every(isGone) ? id : [];
  });
}

/** Says so if another branch is checked out than the plan was built on, or if its work has left the files. */
export async function warningFor(store: Store, plan: Plan): Promise<{ text: string; isGone: boolean } | undefined> {
  const [gone, { repository }] = [stepsGone(store, plan), store.project];
  const branch = repository && plan.branch && (await branchOf(repository));
  const sentences = gone.length > 0 ? [`The work of ${stepsName(plan, gone)} is no longer in the files.`] : [];
  if (plan.branch && branch !== plan.branch)
    sentences.unshift(`This plan was built on ${plan.branch}, but ${branch || "no branch"} is checked out.`);
  return sentences.length > 0 ? { text: sentences.join(" "), isGone: gone.length > 0 } : undefined;
}

/**
 * Gathers the changes that have one key into the first of them, as far as that leaves each file's changes in their
 * order. A checkpoint that builds on another key's work in between starts a group of its own.
 */
export function gather<T extends FileChange>(changes: readonly T[], keyOf: (change: T) => string): T[][] {
  const ordered = changes.toSorted((a, b) => a.at - b.at);
  const groups: T[][] = [];
  const lastOfKey = new Map<string, number>();
  const lastTouched = new Map<GitPath, number>();
  for (const piece of Map.groupBy(ordered, (change) => `${change.at} ${keyOf(change)}`).values()) {
    const key = keyOf(piece[0] as T);
    let at = lastOfKey.get(key) ?? -1;
    if (at === -1 || piece.some(({ path }) => (lastTouched.get(path) ?? -1) > at)) at = groups.length;
    groups[at] = (groups[at] ?? []).concat(piece);
    lastOfKey.set(key, at);
    for (const { path } of piece) lastTouched.set(path, at);
  }
  return groups;
}
