// Makes a commit with the user's own `git commit`, so with their identity, signing and hooks, on an index of ours.

import { existsSync, mkdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Plan } from "@pi-plan/core/internal";
import { entriesOf } from "../base/files.ts";
import { git, gitWithHooks } from "../base/git.ts";
import { shellQuote } from "../base/values.ts";
import type { Recorder } from "./attribution.ts";
import { noteCommit, type PlannedCommit } from "./commit-plan.ts";
import { stagedBy } from "./incoming.ts";
import { carryOver } from "./merge.ts";
import { type GitPath, nulJoined, pathsOf, toText } from "./paths.ts";
import {
  ask,
  branchOf,
  checkedOut,
  commitNamed,
  copyIndex,
  diffCommits,
  emptyTreeOf,
  NO_HOOKS,
  onDiskForm,
  type Repository,
  stagedSince,
  statusIn,
  updateIndex,
} from "./repository.ts";
import { keepCopies, putBack, restore, versionAt, withNote } from "./restore.ts";
import type { Store } from "./store.ts";
import { blobsOf, type Change, type Edit, gitModeOf, SYMLINK, sameEntry } from "./trees.ts";

const UNDER_WAY = {
  MERGE_HEAD: "A merge",
  CHERRY_PICK_HEAD: "A cherry-pick",
  REVERT_HEAD: "A revert",
  "rebase-merge": "A rebase",
  "rebase-apply": "A rebase",
};

/** The branch that commits would go to; undefined with a detached HEAD. Throws if the repository is in no state for them. */
export async function readyBranch(repository: Repository): Promise<string | undefined> {
  const { root: cwd, gitDir } = repository;
  // With reftable, some of these are refs and not files.
  const input = `${Object.keys(UNDER_WAY).join("\n")}\n`;
  const [refs, unmerged, branch] = await Promise.all([
    git(["cat-file", "--batch-check"], { cwd, input }),
    git(["ls-files", "--unmerged"], { cwd }),
    branchOf(repository),
  ]);
  for (const [name, what] of Object.entries(UNDER_WAY)) {
    if (existsSync(join(gitDir, name)) || (name.endsWith("_HEAD") && !refs.includes(`${name} missing`)))
      throw new Error(`${what} is in progress. Finish or abort it, then try again.`);
  }
  if (existsSync(join(gitDir, "index.lock")))
    throw new Error(`Another git command is running. If none is, remove ${join(gitDir, "index.lock")}.`);
  if (unmerged.length > 0) throw new Error("Some files have unresolved conflicts. Resolve them, then try again.");
  if (!branch && existsSync(join(cwd, ".jj")))
    throw new Error("jj manages this repository, and already has the work. Use jj commit, or jj split.");
  return branch;
}

interface Committing {
  recorder: Recorder;
  repository: Repository;
  plan: Plan;
  /** The commit that it was planned on. */
  parent: string | undefined;
  message: string;
  /** Git may use the terminal, as for a passphrase. */
  hasTerminal?: boolean;
  /** A hook has changed the project's files to these. */
  onFix(tree: string): void;
}

/** Gives the new commit, or undefined if hooks and line-ending rules left nothing of it. */
export async function makeCommit(commit: PlannedCommit, work: Committing): Promise<string | undefined> {
  const { recorder, repository, plan, parent, hasTerminal } = work;
  const [store, cwd] = [await recorder.store(), repository.root];
  if ((await commitNamed(repository, "HEAD")) !== parent) throw new Error("The branch has just moved. Commit again.");
  await store.fetch(blobsOf(commit.changes.map(({ after }) => after)));
  return store.withScratch(async (folder) => {
    const [index, log, message] = [join(folder, "index"), join(folder, "log"), join(folder, "message")];
    const run = (...args: string[]) => gitWithHooks(args, { cwd, index, env: { GIT_EDITOR: ":" }, log, hasTerminal });
    async function stage(files: readonly Edit[], more: readonly Edit[] = []): Promise<void> {
      rmSync(index, { force: true });
      // With the times of the user's index, git need not read every file.
      copyIndex(repository, index);
      await git([...NO_HOOKS, "read-tree", "--reset", "-i", parent ?? emptyTreeOf(repository)], { cwd, index });
      await updateIndex(repository, [...(await checkedIn(store, cwd, files, parent, commit.modes)), ...more], index);
    }

    const hooks = resolve(cwd, (await ask(repository, "rev-parse", "--git-path", "hooks")) ?? "");
    const hasPreCommit = isExecutable(join(hooks, "pre-commit"));
    const hook = () => run("-c", `alias.pre-commit=!${shellQuote(join(hooks, "pre-commit"))}`, "pre-commit");
    if (hasPreCommit) await stage(...(await afterPreCommit(store, commit, work, { index, stage, hook })));
    else await stage(commit.changes);
    if ((await stagedSince(repository, parent, index)).length === 0) return undefined;

    writeFileSync(message, work.message);
    const settings = hasPreCommit ? ["-c", `core.hooksPath=${otherHooks(hooks, join(folder, "hooks"))}`] : [];
    const agents = new Set(pathsOf(stagedBy(store, plan.checkpoints)));
    const files = commit.changes.map(({ path }) => ({ path, restage: agents.has(path) }));
    return withNote(store, { kind: "commit", parent, files }, async () => {
      const args = [...settings, "commit", "--quiet", "--cleanup=whitespace", `--file=${message}`];
      const failure = await run(...args).catch((error: Error) => error);
      const made = await finishCommit(store, repository, { parent, files });
      if (!made) throw failure ?? new Error("A hook moved the branch back. Look at git log before you commit again.");
      noteCommit(store, plan, commit.pieces, made.changes);
      return made.head;
    });
  });
}

/** Windows has no such permission, and git runs any hook there. */
const isExecutable = (file: string): boolean =>
  existsSync(file) && (process.platform === "win32" || (statSync(file).mode & 0o100) !== 0);

/** A folder of scripts that run each of the user's hooks but `pre-commit`. `--no-verify` would skip `commit-msg` too. */
function otherHooks(hooks: string, folder: string): string {
  mkdirSync(folder);
  for (const { name } of entriesOf(hooks))
    if (name !== "pre-commit" && isExecutable(join(hooks, name)))
      writeFileSync(join(folder, name), `#!/bin/sh\nexec ${shellQuote(join(hooks, name))} "$@"\n`, { mode: 0o700 });
  return folder;
}

/**
 * Runs the pre-commit hook with the commit's own versions of its files on disk, so that it neither judges nor stages
 * later work. Gives the files with its fixes, and index entries for any other file that it changed by itself.
 */
async function afterPreCommit(
  store: Store,
  { changes }: PlannedCommit,
  { recorder, repository, parent, onFix }: Committing,
  { index, stage, hook }: { index: string; stage(files: readonly Edit[]): Promise<void>; hook(): Promise<void> },
): Promise<[Edit[], Edit[]]> {
  const swap = changes.flatMap(({ path, after: wanted }): Change[] => {
    const before = versionAt(store, path);
    const isAlike = before && wanted && (before.mode === SYMLINK) === (wanted.mode === SYMLINK);
    const after = isAlike ? { ...before, id: wanted.id } : wanted;
    return sameEntry(before, after) ? [] : [{ path, before, after }];
  });
  let [files, more]: [Edit[], Edit[]] = [changes, []];
  async function attempt(mayRetry: boolean): Promise<void> {
    await stage(files);
    const dirty = await statusIn(repository.root, index);
    const [tried, given] = [files, files.map(({ path }) => versionAt(store, path))];
    const failure = await hook().catch((error: Error) => error);
    files = tried.map((file, at) => {
      const now = versionAt(store, file.path);
      return sameEntry(now, given[at]) ? file : { path: file.path, after: now && { ...now, mode: gitModeOf(now) } };
    });
    // Many hooks fail to say that they have fixed something.
    if (failure && mayRetry && files.some((file, at) => file !== tried[at])) return attempt(false);
    if (failure) throw failure;
    const staged = await stagedSince(repository, parent, index);
    const [ours, kept] = [new Set(pathsOf(files)), new Set(pathsOf(staged))];
    more = staged.filter(({ path }) => !dirty.has(path) && !ours.has(path));
    files = files.filter(({ path }) => kept.has(path));
  }
  const failure = await restore(store, "commit", swap, async () => {
    const failure = await attempt(true).catch((error: Error) => error);
    const left = swap.map(({ path }) => ({ path, after: versionAt(store, path) }));
    if ((await putBack(store, swap, true)).length > 0) keepCopies(store, "hook", left);
    return failure;
  });
  const { tree } = await recorder.look({ include: pathsOf([...changes, ...more]), isPartial: true });
  if (tree !== recorder.lastTree) onFix(tree);
  if (failure) throw failure;
  return [files, more];
}

/** Puts files in the repository as `git add` would, through its filters and line-ending rules, and gives their entries. */
async function checkedIn(
  store: Store,
  cwd: string,
  files: readonly Edit[],
  parent?: string,
  modes?: Map<GitPath, string>,
) {
  const args = ["check-attr", "-z", "--stdin", "filter", "ident", "working-tree-encoding"];
  const attributes = (await git(args, { cwd, input: nulJoined(pathsOf(files)) })).toString("latin1");
  const records = [...attributes.matchAll(/([^\0]+)\0[^\0]+\0([^\0]*)\0/g)];
  const filtered = new Set(
    records.flatMap(([, path, value]) => (/^un(?:specified|set)$/.test(`${value}`) ? [] : path)),
  );
  // Git leaves alone the line endings of a file that was committed with CRLF.
  const hadCrlf = async (path: GitPath) =>
    (await git(["cat-file", "blob", `${parent}:${toText(path)}`], { cwd }).catch(() => "")).includes("\r\n");
  return store.withScratch(async (folder) => {
    const [ids, exact] = [new Map<GitPath, string | undefined>(), new Map<GitPath, string>()];
    for (const { path, after } of files) {
      if (!after) continue;
      if (!store.has(after.id)) throw new Error(`The recorded content of ${toText(path)} is gone. Commit it with git.`);
      const input = store.read(after.id);
      if (after.mode !== SYMLINK && (filtered.has(path) || (input.includes("\r\n") && !(await hadCrlf(path))))) {
        const id = await git(["hash-object", "-w", `--path=${toText(path)}`, "--stdin"], { cwd, input });
        ids.set(path, String(id).trim());
      } else {
        exact.set(path, `${join(folder, after.id)}\n`);
        writeFileSync(join(folder, after.id), input);
      }
    }
    // One git for all the files that need no conversion.
    const input = [...exact.values()].join("");
    const stored = String(await git(["hash-object", "-w", "--no-filters", "--stdin-paths"], { cwd, input })).split(
      "\n",
    );
    for (const path of exact.keys()) ids.set(path, stored.shift());
    return files.map(({ path, after }): Edit => {
      return { path, after: after && { mode: modes?.get(path) ?? gitModeOf(after), id: ids.get(path) ?? "" } };
    });
  });
}

/** Brings the user's index up to a commit that was begun, and keeps what they staged. Undefined if there is none. */
export async function finishCommit(
  store: Store,
  repository: Repository,
  { parent, files }: { parent?: string; files: readonly { path: GitPath; restage: boolean }[] },
): Promise<{ head: string; changes: Change[] } | undefined> {
  const head = await commitNamed(repository, "HEAD");
  if (!head || head === parent) return undefined;
  if ((await commitNamed(repository, "HEAD^")) !== parent) return { head, changes: [] };
  const agents = new Set(pathsOf(files.filter(({ restage }) => restage)));
  return { head, changes: await followHead(store, repository, { from: parent, to: head }, agents) };
}

/**
 * Brings the user's index along with a move of HEAD, and gives what the commits differ in. What the user had staged
 * stays staged, unless its path is one of the `agents`. Doing it twice changes nothing.
 */
export async function followHead(
  store: Store,
  repository: Repository,
  { from: parent, to }: { from: string | undefined; to: string },
  agents: ReadonlySet<GitPath> = new Set(),
): Promise<Change[]> {
  const [changes, staging] = await Promise.all([diffCommits(repository, parent, to), stagedSince(repository, parent)]);
  const users = new Map(staging.filter(({ path }) => !agents.has(path)).map(({ path, after }) => [path, after]));
  const shared = changes.filter(({ path, after }) => users.has(path) && !sameEntry(users.get(path), after));
  const moves = await onDiskForm(store, repository, shared);
  const theirs = shared.map(({ path }) => ({ path, after: users.get(path) }));
  const merged: Edit[] = [];
  for (const [path, staged] of await checkedOut(store, repository, theirs)) {
    const after = await carryOver(store, moves.get(path)?.before, moves.get(path)?.after, staged);
    if (after !== "conflict") merged.push({ path, after });
  }
  const restaged = merged.length > 0 ? await checkedIn(store, repository.root, merged, parent) : [];
  await updateIndex(repository, [...changes.filter(({ path }) => !users.has(path)), ...restaged]);
  return changes;
}
