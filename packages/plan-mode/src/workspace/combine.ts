// `/plan merge`, in two moves. The user's changes go into the work tree, where the checks run on the combination. The
// work then goes to the user's folder with no merging left to do, so what arrives is what was checked.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Plan } from "@pi-plan/core/internal";
import { followLinks } from "../base/files.ts";
import { GitError, git, gitWithHooks, splitNul, unlessNo } from "../base/git.ts";
import { listed } from "../base/labels.ts";
import { followHead, readyBranch } from "./commit.ts";
import { fileChanges } from "./history.ts";
import { carryOver } from "./merge.ts";
import { type GitPath, isFolder, isOutside, nulJoined, pathsOf, toGitPath, toText } from "./paths.ts";
import type { PlanBranch } from "./plan-branches.ts";
import { ask, checkedOut, commitNamed, diffCommits, NO_HOOKS, type Repository, updateIndex } from "./repository.ts";
import { keepCopies, obstacles, restore, versionAt } from "./restore.ts";
import { WorkTree } from "./snapshot.ts";
import { Store } from "./store.ts";
import { blobsOf, type Change, changesBetween, entryAt, isLeftOut, sameEntry, type Version } from "./trees.ts";
import { isAncestor, saveBranch } from "./worktree.ts";

const OURS = "the plan";

const names = (paths: readonly GitPath[]) => listed(paths.map(toText));

/** Both folders as they stood when a merge began. The stores are one, seen from each. */
export interface Sides {
  branch: PlanBranch;
  work: Store;
  home: Store;
  repository: Repository;
  /** The user's files and commit. */
  tree: string;
  head: string;
  /** The work tree's commit. */
  tip: string;
}

export async function lookAtBoth(branch: PlanBranch, work: Store): Promise<Sides> {
  const home = await Store.open({ cwd: branch.origin, agentDir: work.agentDir }, work.planId);
  const { repository } = home.project;
  const head = repository && (await commitNamed(repository, "HEAD"));
  if (!head) throw new Error(`${branch.origin} has no commit checked out. Switch to a branch there, then merge again.`);
  for (const each of [repository, work.project.repository]) if (each) await readyBranch(each);
  const { origin, root, base, name } = branch;
  const tip = (await ask({ root }, "rev-parse", "HEAD")) ?? base;
  // The commits up to the base would come along, although they are no work of the plan's.
  if (tip !== base && (await isAncestor(origin, base, tip)) && !(await isAncestor(origin, base, head))) {
    const rebase = `git rebase --onto ${head.slice(0, 7)} ${base.slice(0, 7)}`;
    throw new Error(
      `Your folder's branch lacks the commit on which ${name} began. Switch back, run ${rebase} in ${root}, or use /plan merge keep.`,
    );
  }
  const { tree } = await new WorkTree(home, branch.combined ?? branch.start?.tree).take();
  return { branch, work, home, repository, tree, head, tip };
}

/** A version from the work tree, naming the user's folder wherever it names the work tree. */
async function atHome({ work, branch }: Sides, version: Version): Promise<Version> {
  await work.fetch(blobsOf([version]));
  if (!version || !work.has(version.id)) return version;
  const text = work.read(version.id).toString("latin1");
  const moved = text.includes("\0") ? text : text.replaceAll(toGitPath(branch.root), () => toGitPath(branch.origin));
  return { ...version, id: work.write(Buffer.from(moved, "latin1")) };
}

/** Brings the user's changes into the work tree, and gives the conflicts. With any, it needs `withMarkers` to do so. */
export async function combine(sides: Sides, { withMarkers = false } = {}): Promise<GitPath[]> {
  const { branch, work, tree } = sides;
  const [changes, conflicts]: [Change[], GitPath[]] = [[], []];
  // A link out of the project is spelled differently in the work tree.
  const isOneFile = ({ path }: Change) =>
    followLinks(join(branch.root, toText(path))) === followLinks(join(branch.origin, toText(path)));
  const theirs = changesBetween(work, branch.combined ?? branch.start?.tree, tree).filter(
    (change) => !isFolder(change.path) && !isLeftOut(change) && !(change.before && isOneFile(change)),
  );
  await work.fetch(blobsOf(theirs.flatMap(({ before, after }) => [before, after])));
  for (const { path, before, after } of theirs) {
    const [base, present] = [await atHome(sides, before), versionAt(work, path)];
    const merged = await carryOver(work, base, after, present);
    if (merged === "conflict") conflicts.push(path);
    const wanted = merged === "conflict" ? await withConflictMarkers(work, path, [present, base, after]) : merged;
    if (!sameEntry(present, wanted)) changes.push({ path, before: present, after: wanted });
  }
  if (conflicts.length > 0 && !withMarkers) return conflicts;
  refuseObstacles(work, changes);
  await restore(work, "merge", changes, async () => {
    sides.branch = saveBranch({ ...branch, combined: tree });
  });
  return conflicts;
}

const byHand = (paths: readonly GitPath[]) =>
  `Your folder and the plan both changed ${names(paths)}, which cannot be merged by lines. Make it the same in both, then merge again.`;

function refuseObstacles({ project }: Store, changes: readonly Change[]): void {
  const blocked = obstacles(project.root, changes);
  if (blocked.length > 0) throw new Error(byHand(blocked));
}

/** A side that has deleted the file counts as empty. */
function withConflictMarkers(store: Store, path: GitPath, versions: [Version, Version, Version]): Promise<Version> {
  const [ours, , theirs] = versions;
  const contents = versions.map((version) => (version ? store.read(version.id) : Buffer.alloc(0)));
  if (
    versions.some((version) => version && !version.mode.startsWith("10")) ||
    contents.some((each) => each.includes(0))
  )
    throw new Error(byHand([path]));
  return store.withScratch(async (cwd) => {
    for (const [at, content] of contents.entries()) writeFileSync(join(cwd, `${at}`), content);
    const labels = [OURS, "before", "the user"].flatMap((label) => ["-L", label]);
    // Its exit code counts the conflicts.
    await store.git(["merge-file", ...labels, "0", "1", "2"], { cwd }).catch((error) => {
      if (!(error instanceof GitError && (error.status ?? 128) < 128)) throw error;
    });
    return { mode: (ours ?? theirs)?.mode ?? "100644", id: store.write(readFileSync(join(cwd, "0"))) };
  });
}

/** What makes the user's folder into the combination, whose files are `plan`'s last checkpoint. */
export async function changesForHome(sides: Sides, plan: Plan): Promise<Change[]> {
  const { branch, work, home, tree } = sides;
  const now = plan.checkpoints.at(-1)?.tree ?? "";
  const history = Map.groupBy(fileChanges(work, plan), ({ path }) => path);
  const paths = new Set([...changesBetween(work, branch.start?.tree, now).map(({ path }) => path), ...history.keys()]);
  const changes: Change[] = [];
  for (const path of paths) {
    const [first] = history.get(path) ?? [];
    const [recorded, result] = [entryAt(work, tree, path), entryAt(work, now, path)];
    const isLitter = history.get(path)?.every(({ author }) => author === "check");
    // An ignored file is recorded only from its first change on, and only in the work tree.
    const found = first?.author === "found" ? first.after : undefined;
    if (isOutside(path) || isLitter || sameEntry(recorded, result) || (found && sameEntry(found, result))) continue;
    if (isLeftOut({ path, before: recorded, after: result }))
      throw new Error(`${toText(path)} is too large to merge. Move it out of ${branch.root}, then merge again.`);
    const before = recorded ?? (isFolder(path) ? undefined : versionAt(home, path));
    const wanted = await atHome(sides, result);
    const after = recorded ? wanted : await carryOver(work, await atHome(sides, found), wanted, before);
    if (after === "conflict") throw new Error(byHand([path]));
    if (!sameEntry(before, after)) changes.push({ path, before, after });
  }
  return changes;
}

/** What the user has not committed stays theirs. Puts back what the work removed of it, as `git clean` does, and says where. */
export async function keepUncommitted({ home, work, repository, head }: Sides, changes: readonly Change[]) {
  const arriving = new Set(changes.map(({ after }) => after?.id));
  const replaced = changes.filter(({ path, before }) => before && !isFolder(path) && !arriving.has(before.id));
  const paths = new Set(pathsOf(replaced));
  const inHead = (await diffCommits(repository, undefined, head)).filter(({ path }) => paths.has(path));
  const committed = await checkedOut(home, repository, inHead);
  const kept: Change[] = [];
  for (const { path, before, after } of replaced) {
    const both = await carryOver(work, committed.get(path), before, after);
    if (both !== "conflict" && both?.id !== after?.id) kept.push({ path, before: versionAt(work, path), after: both });
  }
  refuseObstacles(work, kept);
  await restore(work, "merge", kept, async () => {});
  return pathsOf(kept);
}

/** The files in which a conflict is still marked. */
export const unresolved = ({ work }: Sides, changes: readonly Change[]): GitPath[] =>
  changes.flatMap(({ path, after }) =>
    after && work.has(after.id) && new RegExp(`^<{7} ${OURS}\r?$`, "m").test(`${work.read(after.id)}`) ? path : [],
  );

/** The commit that the user's branch is to move to. Making it changes no branch and no file. */
export async function combinedHead(sides: Sides, hasTerminal: boolean): Promise<string> {
  const { branch, work, repository, head, tip } = sides;
  const { origin: cwd, root, base, name } = branch;
  if (tip === base || (await isAncestor(cwd, tip, head))) return head;
  if (await isAncestor(cwd, head, tip)) return tip;
  const ancestor = (await ask(repository, "merge-base", head, tip)) ?? base;
  return work.withScratch(async (folder) => {
    const [index, log] = [join(folder, ".index"), join(folder, ".log")];
    const env = { GIT_DIR: repository.gitDir, GIT_WORK_TREE: folder, GIT_INDEX_FILE: index };
    const run = (args: string[], more = {}) => git([...NO_HOOKS, ...args], { cwd: folder, env, ...more });
    await run(["read-tree", head]);
    await run(["merge-recursive", ancestor, "--", head, tip]).catch(unlessNo);
    const unmerged = splitNul((await run(["ls-files", "-z", "--unmerged"])).toString("latin1"));
    const conflicts = [...new Set(unmerged.map((line) => line.slice(line.indexOf("\t") + 1)))];
    // They are resolved in the work tree, where they may also hold lines that the user has not committed.
    const changed = splitNul(
      (await git(["diff", "--name-only", "-z", "--no-renames", head, "--"], { cwd })).toString("latin1"),
    );
    const mixed = conflicts.filter((path) => changed.includes(path));
    if (mixed.length > 0) throw new Error(`Commit or stash your changes to ${names(mixed)}, then merge again.`);
    await updateIndex(
      repository,
      conflicts.map((path) => ({ path, after: undefined })),
      index,
    );
    const there = { cwd: root, env: { ...env, GIT_WORK_TREE: root }, input: nulJoined(conflicts) };
    await run(["update-index", "--add", "--remove", "-z", "--stdin"], there);

    const tree = String(await run(["write-tree"])).trim();
    const signing = (await ask(repository, "config", "--bool", "commit.gpgSign")) === "true" ? ["-S"] : [];
    const args = ["commit-tree", ...signing, "-p", head, "-p", tip, "-m", `Merge branch '${name}'`, tree];
    await gitWithHooks(args, { cwd, log, hasTerminal });
    return readFileSync(log, "utf8").trim().split("\n").at(-1) ?? "";
  });
}

/** Changes the user's files and moves their branch, wholly or not at all. What it replaces stays in the store. */
export async function bringHome({ home, repository, head }: Sides, changes: readonly Change[], to: string) {
  const move = to === head ? undefined : { from: head, to };
  await home.fetch(blobsOf(changes.map(({ before }) => before)));
  keepCopies(
    home,
    "merge",
    changes.map(({ path, before }) => ({ path, after: before })),
  );
  const moveHead = async () => {
    // Also where it stays, as that fails if the user has committed or switched meanwhile.
    await git([...NO_HOOKS, "update-ref", "-m", "/plan merge", "HEAD", to, head], { cwd: repository.root });
    if (move) await followHead(home, repository, move);
  };
  await restore(home, "merge", changes, moveHead, move);
}
