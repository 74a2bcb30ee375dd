// Makes a commit with the user's own `git commit`, so with their identity, signing and hooks, on an index of ours.

import { accessSync, constants, existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Plan } from "@pi-plan/core/internal";
import { entriesOf } from "../base/files.ts";
import { git, gitWithHooks, splitNul } from "../base/git.ts";
import { shellQuote } from "../base/values.ts";
import type { Recorder } from "./attribution.ts";
import { noteCommit, type PlannedCommit } from "./commit-plan.ts";
import { carryOver } from "./merge.ts";
import { type GitPath, nulJoined, toText } from "./paths.ts";
import {
  ask,
  branchOf,
  checkedOut,
  commitNamed,
  copyIndex,
  coreSettings,
  diffCommits,
  emptyTreeOf,
  NO_HOOKS,
  type Repository,
  stagedSince,
  updateIndex,
} from "./repository.ts";
import { keepCopies, putBack, restore, versionAt, withNote } from "./restore.ts";
import type { Store } from "./store.ts";
import { blobsOf, type Change, type Edit, entryAt, gitModeOf, SYMLINK, sameEntry } from "./trees.ts";
import { stagedBy } from "./undo.ts";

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
  const input = Buffer.from(`${Object.keys(UNDER_WAY).join("\n")}\n`);
  const [refs, unmerged, branch] = await Promise.all([
    git(["cat-file", "--batch-check"], { cwd, input }),
    git(["ls-files", "--unmerged"], { cwd }),
    branchOf(repository),
  ]);
  for (const [name, what] of Object.entries(UNDER_WAY)) {
    if (existsSync(join(gitDir, name)) || (name.endsWith("_HEAD") && !refs.includes(`${name} missing`)))
      throw new Error(`${what} is in progress. Finish or abort it, then commit again.`);
  }
  if (existsSync(join(gitDir, "index.lock")))
    throw new Error(`Another git command is running. If none is, remove ${join(gitDir, "index.lock")}.`);
  if (unmerged.length > 0) throw new Error("Some files have unresolved conflicts. Resolve them, then commit again.");
  if (!branch && existsSync(join(cwd, ".jj")))
    throw new Error(
      "jj manages this repository, and has the work in its working-copy commit. Use jj commit, or jj split.",
    );
  return branch;
}

export interface Committing {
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
    const index = join(folder, "index");
    const run = (args: string[]) =>
      gitWithHooks(args, {
        cwd,
        env: { GIT_INDEX_FILE: index, GIT_EDITOR: ":" },
        log: join(folder, "log"),
        hasTerminal,
      });
    async function stage(files: readonly Edit[], more: readonly Edit[] = []): Promise<void> {
      rmSync(index, { force: true });
      // With the times of the user's index, git need not read every file.
      copyIndex(repository, index);
      await git([...NO_HOOKS, "read-tree", "--reset", "-i", parent ?? emptyTreeOf(repository)], {
        cwd,
        env: { GIT_INDEX_FILE: index },
      });
      await updateIndex(
        repository,
        [...(await checkedIn(store, repository, files, { parent, changes: commit.changes })), ...more],
        index,
      );
    }

    const hooks = resolve(cwd, (await ask(repository, "rev-parse", "--git-path", "hooks")) ?? "");
    const hasPreCommit = isExecutable(join(hooks, "pre-commit"));
    const hook = () => run(["-c", `alias.pre-commit=!${shellQuote(join(hooks, "pre-commit"))}`, "pre-commit"]);
    if (hasPreCommit) await stage(...(await afterPreCommit(store, commit, work, { index, stage, hook })));
    else await stage(commit.changes);
    if ((await stagedSince(repository, parent, index)).length === 0) return undefined;

    writeFileSync(join(folder, "message"), work.message);
    const settings = hasPreCommit ? ["-c", `core.hooksPath=${otherHooks(hooks, join(folder, "hooks"))}`] : [];
    const agents = new Set(stagedBy(store, plan.checkpoints).map(({ path }) => path));
    const files = commit.changes.map(({ path }) => ({ path, restage: agents.has(path) }));
    return withNote(store, { kind: "commit", parent, files }, async () => {
      const args = [...settings, "commit", "--quiet", "--cleanup=whitespace", `--file=${join(folder, "message")}`];
      const failure = await run(args).catch((error: Error) => error);
      const made = await finishCommit(store, repository, { parent, files });
      if (!made) throw failure ?? new Error("A hook moved the branch back. Look at git log before you commit again.");
      const blobs = new Map(made.changes.map(({ path, after }) => [path, after?.id]));
      for (const piece of new Map(commit.pieces.map((piece) => [piece.path, piece])).values()) {
        const blob = blobs.get(piece.path);
        if (blob && blob !== entryAt(store, plan.checkpoints[piece.at]?.tree ?? "", piece.path)?.id)
          noteCommit(store, plan, piece, blob);
      }
      return made.head;
    });
  });
}

function isExecutable(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/** A folder of scripts that run each of the user's hooks but `pre-commit`. `--no-verify` would skip `commit-msg` too. */
function otherHooks(hooks: string, folder: string): string {
  mkdirSync(folder);
  for (const { name } of entriesOf(hooks).filter(
    ({ name }) => name !== "pre-commit" && isExecutable(join(hooks, name)),
  ))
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
  const swap = changes
    .map(({ path, after }): Change => {
      const before = versionAt(store, path);
      const isAlike = before && after && (before.mode === SYMLINK) === (after.mode === SYMLINK);
      return { path, before, after: isAlike ? { ...before, id: after.id } : after };
    })
    .filter(({ before, after }) => !sameEntry(before, after));
  let [files, more]: [Edit[], Edit[]] = [changes, []];
  async function attempt(mayRetry: boolean): Promise<void> {
    await stage(files);
    const args = ["status", "--porcelain", "-z", "--no-renames", "--untracked-files=all"];
    const status = await git(args, { cwd: repository.root, env: { GIT_INDEX_FILE: index } });
    const dirty = new Set(splitNul(status.toString("latin1")).map((line) => line.slice(3)));
    const given = files.map(({ path }) => versionAt(store, path));
    const failure = await hook().catch((error: Error) => error);
    const fixed = files.map(({ path, after }, at) => {
      const now = versionAt(store, path);
      return sameEntry(now, given[at]) ? { path, after } : { path, after: now && { ...now, mode: gitModeOf(now) } };
    });
    const hasFixes = fixed.some(({ after }, at) => after !== files[at]?.after);
    files = fixed;
    // Many hooks fail to say that they have fixed something.
    if (failure && hasFixes && mayRetry) return attempt(false);
    if (failure) throw failure;
    const staged = await stagedSince(repository, parent, index);
    const paths = new Set(staged.map(({ path }) => path));
    more = staged.filter(({ path }) => !dirty.has(path) && !files.some((file) => file.path === path));
    files = files.filter(({ path }) => paths.has(path));
  }
  const failure = await restore(store, "commit", swap, async () => {
    const failure = await attempt(true).catch((error: Error) => error);
    const left = swap.map(({ path }) => ({ path, after: versionAt(store, path) }));
    if ((await putBack(store, swap, true)).length > 0) keepCopies(store, "hook", left);
    return failure;
  });
  onFix((await recorder.look({ include: [...changes, ...more].map(({ path }) => path), isPartial: true })).tree);
  if (failure) throw failure;
  return [files, more];
}

/** Puts files in the repository as `git add` would, through its filters and line-ending rules, and gives their entries. */
async function checkedIn(
  store: Store,
  repository: Repository,
  files: readonly Edit[],
  { parent, changes = [] }: { parent: string | undefined; changes?: readonly Change[] },
): Promise<Edit[]> {
  const cwd = repository.root;
  const names = ["text", "eol", "crlf", "filter", "ident", "working-tree-encoding"];
  const [settings, attributes] = await Promise.all([
    coreSettings(repository),
    git(["check-attr", "-z", "--stdin", ...names], { cwd, input: nulJoined(files.map(({ path }) => path)) }),
  ]);
  const records = [...attributes.toString("latin1").matchAll(/([^\0]+)\0([^\0]+)\0([^\0]*)\0/g)];
  const set = Map.groupBy(
    records.filter(([, , , value]) => value !== "unspecified" && value !== "unset"),
    ([, path]) => path,
  );
  const modes = await recordedModes(repository, settings, changes);

  const [edits, exact]: [Edit[], Edit[]] = [[], []];
  for (const { path, after } of files) {
    if (after && !store.has(after.id))
      throw new Error(`The recorded content of ${toText(path)} is gone. Commit it with git.`);
    const rules = (set.get(path) ?? []).map(([, , name, value]) => `${name}=${value}`);
    let isConverted =
      after && after.mode !== SYMLINK && (rules.length > 0 || (settings.get("autocrlf") ?? "false") !== "false");
    // Where git only guesses that a file is text, it leaves alone one that was committed with CRLF.
    const isGuess = rules.every(
      (rule) => rule === "text=auto" || (rule.startsWith("eol=") && rules.includes("text=auto")),
    );
    if (isConverted && isGuess && parent)
      isConverted = !(await git(["cat-file", "blob", `${parent}:${toText(path)}`], { cwd }).catch(() => "")).includes(
        "\r\n",
      );
    const entry = after && { id: after.id, mode: modes.get(path) ?? gitModeOf(after) };
    if (entry && isConverted)
      entry.id = String(
        await git(["hash-object", "-w", `--path=${toText(path)}`, "--stdin"], { cwd, input: store.read(entry.id) }),
      ).trim();
    (entry && !isConverted ? exact : edits).push({ path, after: entry });
  }
  // One git for all the files that need no conversion.
  return store.withScratch(async (folder) => {
    const ids = blobsOf(exact.map(({ after }) => after));
    for (const id of ids) writeFileSync(join(folder, id), store.read(id));
    const input = Buffer.from(ids.map((id) => `${join(folder, id)}\n`).join(""));
    const stored = String(await git(["hash-object", "-w", "--no-filters", "--stdin-paths"], { cwd, input })).split(
      "\n",
    );
    return [
      ...edits,
      ...exact.map(({ path, after }, at) => ({ path, after: after && { ...after, id: stored[at] ?? "" } })),
    ];
  });
}

/** Where the disk cannot tell an executable or a link, git's word stands: the index's, or that on the file that moved. */
async function recordedModes(
  repository: Repository,
  settings: ReadonlyMap<string, string>,
  changes: readonly Change[],
) {
  const isUntrusted = (mode: string) => settings.get(mode === SYMLINK ? "symlinks" : "filemode") === "false";
  if (!isUntrusted(SYMLINK) && !isUntrusted("100755")) return new Map<GitPath, string>();
  const head = await commitNamed(repository, "HEAD");
  const known = [...(await diffCommits(repository, undefined, head)), ...(await stagedSince(repository, head))];
  const modes = new Map(
    known.flatMap(({ path, after }) => (after && isUntrusted(after.mode) ? [[path, after.mode] as const] : [])),
  );
  const removed = new Map(
    changes.flatMap(({ path, before, after }) => (after ? [] : [[before?.id, modes.get(path)] as const])),
  );
  for (const { path, after } of changes) {
    const mode =
      after && (modes.get(path) ?? removed.get(after.id) ?? (isUntrusted(after.mode) ? "100644" : undefined));
    if (mode) modes.set(path, mode);
  }
  return modes;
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
  const agents = new Set(files.filter(({ restage }) => restage).map(({ path }) => path));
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
  const versions = (pick: (change: Change) => Edit["after"]) =>
    checkedOut(
      store,
      repository,
      shared.map((change) => ({ path: change.path, after: pick(change) })),
    );
  const [bases, targets] = [await versions(({ before }) => before), await versions(({ after }) => after)];
  const merged: Edit[] = [];
  for (const [path, staged] of await versions(({ path }) => users.get(path))) {
    const after = await carryOver(store, bases.get(path), targets.get(path), staged);
    if (after !== "conflict") merged.push({ path, after });
  }
  const restaged = merged.length > 0 ? await checkedIn(store, repository, merged, { parent }) : [];
  await updateIndex(repository, [...changes.filter(({ path }) => !users.has(path)), ...restaged]);
  return changes;
}
