// Which of a command's changes git brought: other commits, another branch, a stash.

import { git, splitNul } from "../base/git.ts";
import { carryOver, hasChange } from "./merge.ts";
import { foldersOf, type GitPath, statAt, toText } from "./paths.ts";
import { ask, checkedOut, commitNamed, diffCommits, type GitState, type Repository } from "./repository.ts";
import type { Store } from "./store.ts";
import { blobsOf, type Change, type Edit, isLeftOut, sameEntry, type Version } from "./trees.ts";

/** What git did to some files. `stash` is the stash that it made or applied. */
export interface Incoming {
  edits: Edit[];
  stash?: string;
  /** The files went into that stash. */
  isPush?: boolean;
}

const runsGit = (command: string, subcommands: string) =>
  new RegExp(String.raw`\bgit(?:\s+-[cC]\s+\S+|\s+--\S+)*\s+(?:${subcommands})(?![\w-])`).test(command);

/** They can bring files without moving HEAD: on a conflict, with `--no-commit`, or in another repository. */
const BRINGING = "pull|merge|rebase|cherry-pick|am|sparse-checkout|submodule|lfs";

/** Oldest first; each builds on those before it. What is left of `changes` after them is the command's own. */
export async function incomingChanges(
  store: Store,
  repository: Repository,
  changes: readonly Change[],
  { before, after, command }: { before: GitState; after: GitState; command: string },
): Promise<Incoming[]> {
  const files = new Map(changes.filter((change) => !isLeftOut(change)).map((change) => [change.path, { ...change }]));
  const found: Incoming[] = [];
  /** Moves each file on by what a difference between commits does to it. */
  async function bring(difference: readonly Change[], source: Omit<Incoming, "edits"> = {}, isCertain = true) {
    const touched = difference.filter(({ path }) => files.has(path));
    const isPlain = ({ path, before, after }: Change) =>
      before?.id === files.get(path)?.before?.id && after?.id === files.get(path)?.after?.id;
    const mixed = touched.filter((change) => !isPlain(change));
    const [bases, targets] = await Promise.all([
      checkedOut(
        store,
        repository,
        mixed.map(({ path, before }) => ({ path, after: before })),
      ),
      checkedOut(store, repository, mixed),
    ]);
    const edits: Edit[] = [];
    for (const change of touched) {
      const { path } = change;
      const [file, base, target] = [files.get(path), bases.get(path), targets.get(path)];
      if (!file) continue;
      let next: Version | "conflict" = file.after;
      if (!isPlain(change)) {
        if (!isCertain && !(await hasChange(store, base, target, file.after))) continue;
        next = await carryOver(store, base, target, file.before);
        // Git overwrote uncommitted lines, as `reset --hard` does. Only an undo of the step can bring them back.
        if (next === "conflict" && file.after?.id === target?.id && !source.stash) continue;
      }
      file.before = next === "conflict" || next?.id === file.after?.id ? file.after : next;
      edits.push({ path, after: file.before });
    }
    found.push({ ...source, edits });
  }

  for (const stash of after.stashes.filter((id) => !before.stashes.includes(id)).toReversed()) {
    const reversed = (await stashed(repository, stash)).map(({ path, before, after }) => ({
      path,
      before: after,
      after: before,
    }));
    await bring(reversed, { stash, isPush: true });
  }
  const committed = new Set<GitPath>();
  for (const { from, to, isOwn } of await movesOfHead(repository, before.head, after.head, command)) {
    const difference = await diffCommits(repository, from, to);
    if (isOwn) for (const { path } of difference) committed.add(path);
    else await bring(difference);
  }
  const mayApply = runsGit(command, String.raw`stash\s+(?:apply|pop)`);
  for (const stash of before.stashes.filter((id) => mayApply || !after.stashes.includes(id)).slice(0, 20))
    await bring(await stashed(repository, stash), { stash }, !after.stashes.includes(stash) && mayApply);

  if (runsGit(command, BRINGING)) {
    const rest = [...files.values()].filter(
      ({ path, before, after }) => !sameEntry(before, after) && !committed.has(path),
    );
    const known = changes.filter((change) =>
      rest.some(({ path, before }) => path === change.path && before === change.before),
    );
    found.push({ edits: await writtenByGit(store, known) });
  }
  return found.filter(({ edits }) => edits.length > 0);
}

/** A stash is a commit on HEAD, with the untracked files in its third parent. */
async function stashed(repository: Repository, stash: string): Promise<Change[]> {
  const untracked = await commitNamed(repository, `${stash}^3`);
  return [
    ...(await diffCommits(repository, `${stash}^1`, stash)),
    ...(await diffCommits(repository, undefined, untracked)),
  ];
}

/** From the reflog, oldest first. A move is the agent's own if it committed or reverted. */
async function movesOfHead(repository: Repository, from: string | undefined, to: string | undefined, command: string) {
  if (from === to) return [];
  const log =
    to &&
    (await ask(repository, "log", "--walk-reflogs", "--no-show-signature", "-n500", "--format=%H %gs", "HEAD", "--"));
  const entries = (log ?? "").match(/^\w{40,} .*$/gm) ?? [];
  const start = from ? entries.findIndex((entry) => entry.startsWith(from)) : entries.length;
  if (start < 1) return [{ from, to, isOwn: runsGit(command, "commit") }];
  const moves: { from?: string; to?: string; isOwn: boolean }[] = [];
  for (const entry of entries.slice(0, start).toReversed()) {
    const [last, commit] = [moves.at(-1), entry.split(" ")[0]];
    const isOwn = /^\w+ (?:commit(?: \((?:amend|initial)\))?|revert):/.test(entry);
    if (last?.isOwn === isOwn) last.to = commit;
    else moves.push({ from: last ? last.to : from, to: commit, isOwn });
  }
  return moves;
}

/** Those whose repository now has them as they are, or in conflict, and had what they replaced. */
async function writtenByGit(store: Store, changes: readonly Change[]): Promise<Change[]> {
  const { root } = store.project;
  const repositoryOf = ({ path }: Change) => foldersOf(path).findLast((folder) => statAt(root, `${folder}.git`)) ?? "";
  const written: Change[] = [];
  for (const [folder, inside] of Map.groupBy(changes, repositoryOf)) {
    const cwd = `${root}/${toText(folder)}`;
    const input = Buffer.from(`${blobsOf(inside.map(({ before }) => before)).join("\n")}\n`);
    const [status, objects] = await Promise.all([
      git(["status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules"], { cwd }),
      git(["cat-file", "--batch-check"], { cwd, input }),
    ]);
    const unlike = splitNul(status.toString("latin1")).filter((line) => !/^(?:. |U.|.U|AA|DD)/.test(line));
    const dirty = new Set(unlike.map((line) => folder + line.slice(3)));
    const missing = new Set(String(objects).match(/^\w+(?= missing$)/gm));
    written.push(...inside.filter(({ path, before }) => !dirty.has(path) && !missing.has(before?.id ?? "")));
  }
  return written;
}
