// What a command did through git: the files that other commits, another branch or a stash brought, and what it staged.

import type { Checkpoint } from "@pi-plan/core/internal";
import { git } from "../base/git.ts";
import type { Part } from "./attribution.ts";
import { carryOver } from "./merge.ts";
import { foldersOf, type GitPath, isFile, pathsOf, statAt, toText } from "./paths.ts";
import { ask, commitNamed, diffCommits, type GitState, onDiskForm, type Repository, statusIn } from "./repository.ts";
import type { Store } from "./store.ts";
import { blobsOf, type Change, type Edit, isLeftOut, reversed, type Version } from "./trees.ts";

interface Command {
  before: GitState;
  after: GitState;
  command: string;
  /** The user may have used git meanwhile. */
  isUnsure: boolean;
}

const runsGit = (command: string, subcommands: string) =>
  new RegExp(String.raw`\bgit(?:\s+-[cC]\s+\S+|\s+--\S+)*\s+(?:${subcommands})(?![\w-])`).test(command);

/** They can bring files without moving HEAD: on a conflict, with `--no-commit`, or in another repository. */
const BRINGING = "pull|merge|rebase|cherry-pick|am|sparse-checkout|submodule|lfs";

/** Oldest first; each builds on those before it. What is left of `changes` after them is the command's own. */
export async function doneThroughGit(store: Store, changes: readonly Change[], run: Command): Promise<Part[]> {
  const { before, after, command } = run;
  const repository = store.project.repository as Repository;
  const files = new Map(changes.filter((each) => isFile(each) && !isLeftOut(each)).map((each) => [each.path, each]));
  const parts: Part[] = [];
  /** Moves each file on by what a difference between commits does to it; with `mayLack`, only if it shows that. */
  async function bring(difference: readonly Change[], part: Omit<Part, "edits">, mayLack = false) {
    const touched = difference.filter(({ path }) => files.has(path));
    const isPlain = ({ path, before, after }: Change) =>
      before?.id === files.get(path)?.before?.id && after?.id === files.get(path)?.after?.id;
    const mixed = await onDiskForm(
      store,
      repository,
      touched.filter((change) => !isPlain(change)),
    );
    const edits: Edit[] = [];
    for (const file of touched.flatMap(({ path }) => files.get(path) ?? [])) {
      const change = mixed.get(file.path);
      let next: Version | "conflict" = file.after;
      if (change) {
        const again = mayLack ? await carryOver(store, change.before, change.after, file.after) : file.after;
        if (again === "conflict" || again?.id !== file.after?.id) continue;
        next = await carryOver(store, change.before, change.after, file.before);
        // Git overwrote uncommitted lines, as `reset --hard` does. Only an undo of the step can bring them back.
        if (next === "conflict" && file.before && file.after?.id === change.after?.id && !part.stash) continue;
      }
      if (next === "conflict" || next?.id === file.after?.id) next = file.after;
      files.set(file.path, { ...file, before: next });
      edits.push({ path: file.path, after: next });
    }
    parts.push({ ...part, edits });
  }

  // Until its stash is applied, a push is the agent's: an undo gives the user their lines back.
  for (const stash of after.stashes.filter((id) => !before.stashes.includes(id)).toReversed())
    await bring((await stashed(repository, stash)).map(reversed), { author: "agent", stash });
  const committed: Change[][] = [];
  for (const { from, to, kind } of await movesOfHead(repository, before.head, after.head, command)) {
    const difference = await diffCommits(repository, from, to);
    if (kind === "own") committed.push(difference);
    else await bring(difference, { author: "git" }, kind === "reset");
  }
  const mayApply = runsGit(command, String.raw`stash\s+(?:apply|pop)`);
  for (const stash of before.stashes.filter((id) => mayApply || !after.stashes.includes(id)).slice(0, 20))
    await bring(await stashed(repository, stash), { author: "git", stash }, after.stashes.includes(stash) || !mayApply);
  if (runsGit(command, BRINGING)) {
    const taken = new Set(pathsOf([...committed.flat(), ...parts.flatMap(({ edits }) => edits)]));
    const rest = [...files.values()].filter(({ path }) => !taken.has(path));
    parts.push({ author: "git", edits: await writtenByGit(store, rest, runsGit(command, "add|mv|rm")) });
  }

  const brought = new Set(parts.flatMap(({ stash, edits }) => (stash ? [] : pathsOf(edits))));
  const staged = stagedBetween(before, after).filter(({ path }) => !brought.has(path));
  if (staged.length === 0 || (run.isUnsure && !/\bgit\b/.test(command))) return parts;
  return [...parts, { author: "agent", edits: [], staged: store.write(Buffer.from(JSON.stringify(staged))) }];
}

/** A stash is a commit on HEAD, with the untracked files in its third parent. */
const stashed = async (repository: Repository, stash: string): Promise<Change[]> => [
  ...(await diffCommits(repository, `${stash}^1`, stash)),
  ...(await diffCommits(repository, undefined, await commitNamed(repository, `${stash}^3`))),
];

/** From the reflog, oldest first. A move is the agent's own if it committed or reverted. A reset may leave the files. */
async function movesOfHead(repository: Repository, from: string | undefined, to: string | undefined, command: string) {
  if (from === to) return [];
  const log =
    to && (await ask(repository, "log", "-g", "--no-show-signature", "-n500", "--format=%H %gs", "HEAD", "--"));
  const entries = log?.match(/^\w{40,} .*$/gm) ?? [];
  const start = from ? entries.findIndex((entry) => entry.startsWith(from)) : entries.length;
  if (start < 1) return [{ from, to, kind: runsGit(command, "commit") ? "own" : "reset" }];
  const moves: { from?: string; to?: string; kind: string }[] = [];
  for (const entry of entries.slice(0, start).toReversed()) {
    const [last, [commit, verb]] = [moves.at(-1), entry.split(/:? /)];
    const isOwn = /^\w+ (?:commit(?: \((?:amend|initial)\))?|revert):/.test(entry);
    const kind = isOwn ? "own" : verb === "reset" ? "reset" : "other";
    if (last?.kind === kind) last.to = commit;
    else moves.push({ from: last ? last.to : from, to: commit, kind });
  }
  return moves;
}

/** Those whose repository now has them as they are, or in conflict, and had what they replaced. */
async function writtenByGit(store: Store, changes: readonly Change[], mayStage: boolean): Promise<Change[]> {
  const { root } = store.project;
  const repositoryOf = ({ path }: Change) => foldersOf(path).findLast((folder) => statAt(root, `${folder}.git`)) ?? "";
  const written: Change[] = [];
  for (const [folder, inside] of Map.groupBy(changes, repositoryOf)) {
    const cwd = `${root}/${toText(folder)}`;
    const input = `${blobsOf(inside.map(({ before }) => before)).join("\n")}\n`;
    const [status, objects] = await Promise.all([statusIn(cwd), git(["cat-file", "--batch-check"], { cwd, input })]);
    const isGits = (code = "UU") => /U|AA|DD/.test(code) || (code.endsWith(" ") && !mayStage);
    const missing = new Set(String(objects).match(/^\w+(?= missing$)/gm));
    const known = inside.filter(({ before }) => !missing.has(before?.id ?? ""));
    written.push(...known.filter(({ path }) => isGits(status.get(path.slice(folder.length)))));
  }
  return written;
}

/** How an entry of the index changed: each side is `mode id`, empty for a staged deletion, or absent if as in HEAD. */
export interface StagedChange {
  path: GitPath;
  before?: string;
  after?: string;
}

export const stagedEntries = (staged: readonly Change[]): Map<GitPath, string | undefined> =>
  new Map(staged.map(({ path, after }) => [path, after ? `${after.mode} ${after.id}` : ""]));

export const stagedBy = (store: Store, checkpoints: readonly Checkpoint[]): StagedChange[] =>
  checkpoints.flatMap(({ staged }) => (staged ? JSON.parse(String(store.read(staged))) : []));

function stagedBetween(before: GitState, after: GitState): StagedChange[] {
  const [was, is] = [stagedEntries(before.staged), stagedEntries(after.staged)];
  // What a commit took out of the index is not to be put back.
  const paths = new Set([...(before.head === after.head ? was.keys() : []), ...is.keys()]);
  const changes = Array.from(paths, (path) => ({ path, before: was.get(path), after: is.get(path) }));
  return changes.filter(({ before, after }) => before !== after);
}
