import { existsSync } from "node:fs";
import { devNull } from "node:os";
import { join } from "node:path";
import { git } from "../../../base/git.ts";
import { nulJoined } from "../paths.ts";
import { clearPending, notePending, type PendingOf } from "../pending.ts";
import { copyIndex } from "../seed.ts";
import { type Entry, indexLine, parseChanges, RAW } from "../trees.ts";
import { type Vault, withScratch } from "../vault.ts";
import type { Converter } from "./convert.ts";
import { commitNamed, readLedger, stagedSince, treeOf, versionOf, writeLedger } from "./ledger.ts";
import type { PlannedCommit } from "./plan.ts";

export interface Committing {
  agentDir: string;
  planId: string;
  converter: Converter;
  /** The commit that it was planned on. */
  parent: string | undefined;
  message: string;
}

const NO_HOOKS = ["-c", `core.hooksPath=${devNull}`];

/** Unlike `indexLine`, it suits either of git's hash functions. */
const lineFor = (path: string, entry: Entry | undefined, anyId: string) =>
  indexLine(path, entry ?? { mode: "0", id: "0".repeat(anyId.length) });

/**
 * Runs the user's own `git commit`, with their identity, signing and hooks, on an index of ours that has only this
 * commit's changes. Returns the new commit.
 */
export async function makeCommit(vault: Vault, commit: PlannedCommit, work: Committing): Promise<string> {
  const { root: cwd, repository } = vault.project;
  const { agentDir, planId, parent } = work;
  if ((await commitNamed(cwd, "HEAD")) !== parent) throw new Error("The branch has just moved. Commit again.");
  const stored = await work.converter.store(commit.changes.map(({ path, after }) => [path, after]));
  const { files } = commit;
  const pending = { version: 1, kind: "commit", planId, root: cwd, pid: process.pid, parent, files } as const;
  await withScratch(vault, async (folder) => {
    const env = { GIT_INDEX_FILE: join(folder, "index") };
    const theirs = join(repository?.gitDir ?? cwd, "index");
    // With the times of the user's index, git need not read every file.
    if (existsSync(theirs)) copyIndex(theirs, env.GIT_INDEX_FILE);
    const tree = await treeOf(cwd, parent);
    await git([...NO_HOOKS, "read-tree", "--reset", "-i", tree], { cwd, env });
    const input = nulJoined(stored.map(([path, entry]) => lineFor(path, entry, tree)));
    await git([...NO_HOOKS, "update-index", "-z", "--index-info"], { cwd, env, input });
    notePending(agentDir, pending);
    // It may turn out empty: line endings are normalized, and a hook may have put the changes in an earlier commit.
    const args = ["commit", "--quiet", "--allow-empty", "--cleanup=whitespace", "--file=-"];
    await git(args, { cwd, env, input: Buffer.from(work.message), timeout: 0 }).catch(async (error) => {
      await finishCommit(vault, pending);
      clearPending(agentDir, pending);
      throw error;
    });
  });
  const made = await finishCommit(vault, pending);
  clearPending(agentDir, pending);
  if (!made) throw new Error("A hook moved the branch back. Look at git log before you commit again.");
  return made;
}

/** Brings the user's index and the ledger up to a commit that was begun. Undefined if the branch has not moved. */
export async function finishCommit(vault: Vault, { parent, files }: PendingOf<"commit">): Promise<string | undefined> {
  const cwd = vault.project.root;
  const head = await commitNamed(cwd, "HEAD");
  if (!head || head === parent) return undefined;
  if ((await commitNamed(cwd, "HEAD^")) !== parent) return head;
  const changes = parseChanges(await git(["diff-tree", "-r", ...RAW, await treeOf(cwd, parent), head], { cwd }));
  const staged = await stagedSince(cwd, parent);
  const agents = new Set(files.filter(({ restage }) => restage).map(({ path }) => path));
  const lines = changes
    .filter(({ path }) => !staged.has(path) || agents.has(path))
    .map(({ path, after }) => lineFor(path, after, head));
  await git([...NO_HOOKS, "update-index", "-z", "--index-info"], { cwd, input: nulJoined(lines) });

  // After a crash the new commit may be one that the user made instead, which says nothing of the files it left alone.
  const changed = new Map(changes.map(({ path, after }) => [path, after]));
  const ledger = readLedger(vault);
  const committed = new Map(ledger.committed);
  for (const { path, has } of files) {
    if (changed.has(path)) committed.set(path, { version: versionOf(changed.get(path)), has });
  }
  writeLedger(vault, { ...ledger, committed: [...committed] });
  return head;
}
