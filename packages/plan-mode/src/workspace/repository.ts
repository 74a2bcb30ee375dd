// What we ask of the user's repositories. Only `updateIndex` can change one.

import { copyFileSync, existsSync, statSync, utimesSync } from "node:fs";
import { devNull } from "node:os";
import { join, resolve } from "node:path";
import { statIfAny } from "../base/disk.ts";
import { realPath } from "../base/files.ts";
import { GitError, git, splitNul, unlessNo } from "../base/git.ts";
import { contentAt, type GitPath, isOutside, nulJoined, stampOf, statAt } from "./paths.ts";
import type { Store } from "./store.ts";
import { type Change, type Edit, type Entry, reversed, SYMLINK } from "./trees.ts";

export interface Repository {
  root: string;
  gitDir: string;
  /** What the repository's work trees share. */
  commonDir: string;
  objects: string;
  isSha1: boolean;
}

export interface Project {
  /** Checkpoints hold the files below this real path. */
  root: string;
  cwd: string;
  repository: Repository | undefined;
}

export const GITLINK = "160000";
export const NO_HOOKS = ["-c", `core.hooksPath=${devNull}`];

/** The repository whose work tree holds `cwd`. */
export async function findRepository(cwd: string): Promise<Repository | undefined> {
  try {
    const args = ["rev-parse", "--show-object-format", "--show-toplevel", "--git-dir", "--git-common-dir"];
    const [format, ...lines] = String(await git(args, { cwd, env: { LC_ALL: "C" } })).split("\n");
    const at = (line: number) => resolve(cwd, lines[line] ?? "");
    const isSha1 = format !== "sha256";
    return { root: realPath(at(0)), gitDir: at(1), commonDir: at(2), objects: join(at(2), "objects"), isSha1 };
  } catch (error) {
    if (error instanceof GitError && /not a git repository|must be run in a work tree/.test(error.stderr)) return;
    throw error;
  }
}

export async function findProject(folder: string): Promise<Project> {
  const cwd = realPath(folder);
  const around = await findRepository(cwd);
  // A folder that its repository ignores, as one of dotfiles does most of a home, is a project of its own.
  const isIgnored = around && around.root !== cwd && (await git(["check-ignore", "-q", "."], { cwd }).catch(unlessNo));
  const repository = isIgnored ? undefined : around;
  return { root: repository?.root ?? cwd, cwd, repository };
}

/** One line from git; undefined where it answers "no" or "none". */
export const ask = ({ root }: { root: string }, ...args: string[]): Promise<string | undefined> =>
  git(args, { cwd: root }).then((output) => String(output).trim(), unlessNo);

export const commitNamed = (repository: Repository, name: string): Promise<string | undefined> =>
  ask(repository, "rev-parse", "--verify", "--quiet", `${name}^{commit}`);

/** Undefined with a detached HEAD. */
export const branchOf = async (repository: Repository): Promise<string | undefined> =>
  (await ask(repository, "symbolic-ref", "--quiet", "HEAD"))?.replace(/^refs\/heads\//, "");

/** Tells the modes that the disk cannot show, going by `core.fileMode` and `core.symlinks`. */
export async function untrustedModes(repository: Repository): Promise<(mode: string) => boolean> {
  const off = (await ask(repository, "config", "--bool", "--get-regexp", "^core\\.(filemode|symlinks)$")) ?? "";
  const settings = new Map(off.split("\n").map((line) => line.split(" ") as [string, string]));
  return (mode) => mode !== GITLINK && settings.get(mode === SYMLINK ? "core.symlinks" : "core.filemode") === "false";
}

const EMPTY_TREES = {
  sha1: "4b825dc642cb6eb9a060e54bf8d69288fbee4904",
  sha256: "6ef19b41225c5369f1c104d45d8d85efa9b057b53b14b4b9b939dd74decc5321",
};

/** Stands for the commit before a repository's first. */
export const emptyTreeOf = ({ isSha1 }: Repository): string => EMPTY_TREES[isSha1 ? "sha1" : "sha256"];

/** Runs one of git's `diff-*` commands. An unmerged file has no version on one side. */
export async function rawDiff(root: string, [command = "", ...args]: string[], index?: string): Promise<Change[]> {
  const settings = ["-c", "core.trustctime=true", "-c", "core.checkStat=default"];
  const format = ["--raw", "-z", "--no-renames", "--no-abbrev", "--ignore-submodules=all"];
  const raw = await git([...settings, command, ...format, ...args, "--"], { cwd: root, index });
  const entry = (mode = "", id = "") => (mode === "000000" ? undefined : { mode, id });
  const records = raw.toString("latin1").matchAll(/:(\d+) (\d+) (\w+) (\w+) \w+\0([^\0]+)\0/g);
  return Array.from(records, ([, oldMode, newMode, oldId, newId, path = ""]) => ({
    path,
    before: entry(oldMode, oldId),
    after: entry(newMode, newId),
  }));
}

export const diffCommits = (repository: Repository, from?: string, to?: string): Promise<Change[]> =>
  rawDiff(repository.root, ["diff-tree", "-r", from ?? emptyTreeOf(repository), to ?? emptyTreeOf(repository)]);

/** How an index, by default the user's, differs from a commit. */
export const stagedSince = (repository: Repository, commit?: string, index?: string): Promise<Change[]> =>
  rawDiff(repository.root, ["diff-index", "--cached", commit ?? emptyTreeOf(repository)], index);

/** The two letters that `git status` has for each file that it lists. */
export async function statusIn(cwd: string, index?: string): Promise<Map<GitPath, string>> {
  const args = ["status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules"];
  const lines = splitNul((await git(args, { cwd, index })).toString("latin1"));
  return new Map(lines.map((line) => [line.slice(3), line.slice(0, 2)]));
}

/** What a command can change in a repository, beside the files. */
export interface GitState {
  head?: string;
  branch?: string;
  stashes: string[];
  staged: Change[];
}

/** Gives a function that asks git only when one of the files that hold the state has changed. */
export function stateReader(repository: Repository): () => Promise<GitState> {
  const { gitDir, commonDir } = repository;
  const stashFiles = ["logs/refs/stash", "reftable/tables.list"].map((name) => join(commonDir, name));
  const files = ["HEAD", "logs/HEAD", "index", "reftable/tables.list"].map((name) => join(gitDir, name));
  let last: { stamp: string; state: GitState } | undefined;
  return async () => {
    const stamp = [...files, ...stashFiles].map((file) => stampOf(statIfAny(file))).join();
    if (last?.stamp === stamp) return last.state;
    const [head, branch, list] = await Promise.all([
      commitNamed(repository, "HEAD"),
      branchOf(repository),
      stashFiles.some((file) => existsSync(file)) ? ask(repository, "stash", "list", "--format=%H") : "",
    ]);
    const stashes = list?.match(/^\w{40,}$/gm) ?? [];
    last = { stamp, state: { head, branch, stashes, staged: await stagedSince(repository, head) } };
    return last.state;
  };
}

/** Copies an index with its time, by which git tells which entries are too recent to trust. */
export function copyIndex({ gitDir }: Repository, to: string): void {
  const from = join(gitDir, "index");
  if (!existsSync(from)) return;
  const { mtime } = statSync(from);
  copyFileSync(from, to);
  utimesSync(to, mtime, new Date(mtime.getTime() - 1));
}

/** Sets entries of an index, by default the user's. */
export async function updateIndex(repository: Repository, edits: readonly Edit[], index?: string): Promise<void> {
  if (edits.length === 0) return;
  const none = { mode: "0", id: "0".repeat(emptyTreeOf(repository).length) };
  // Removals go first, as a file may take the place of a folder, or of a name that differs only in case.
  const ordered = edits.toSorted((a, b) => Number(!!a.after) - Number(!!b.after));
  const input = nulJoined(ordered.map(({ path, after = none }) => `${after.mode} ${after.id}\t${path}`));
  const own = index ? [...NO_HOOKS, "-c", "core.splitIndex=false"] : [];
  const args = [...own, "-c", "core.ignoreCase=false", "update-index", "-z", "--index-info"];
  await git(args, { cwd: repository.root, index, input });
}

/** A repository holds files after its filters and line-ending rules. This stores them as they would be on disk. */
export async function checkedOut(store: Store, repository: Repository, files: readonly Edit[]) {
  const present = files.filter(({ after }) => after && after.mode !== GITLINK);
  const entries = new Map<GitPath, Entry>();
  if (present.length === 0) return entries;
  return store.withScratch(async (folder) => {
    const [index, root] = [join(folder, "index"), join(folder, "files")];
    await updateIndex(repository, present, index);
    await git([...NO_HOOKS, "checkout-index", "--all", "--force", `--prefix=${root}/`], {
      cwd: repository.root,
      index,
    });
    for (const { path, after } of present) {
      const stats = statAt(root, path);
      const content = stats && contentAt(root, path, stats);
      if (after && content) entries.set(path, { mode: after.mode, id: store.write(content) });
    }
    return entries;
  });
}

/** Changes between commits, with both versions `checkedOut`. */
export async function onDiskForm(store: Store, repository: Repository, changes: readonly Change[]) {
  const old = await checkedOut(store, repository, changes.map(reversed));
  const next = await checkedOut(store, repository, changes);
  return new Map(changes.map(({ path }) => [path, { path, before: old.get(path), after: next.get(path) }]));
}

/** Those of the paths that git would not add. Unlike `check-ignore`, it never looks at the files. */
export async function ignoredAmong(store: Store, paths: readonly GitPath[]): Promise<Set<GitPath>> {
  const { repository } = store.project;
  const foreign = new Set(paths.filter((path) => isOutside(path) || /(?:^|\/)\.git\//i.test(path)));
  if (!repository || foreign.size === paths.length) return foreign;
  const after = { mode: "100644", id: emptyTreeOf(repository) };
  return store.withScratch(async (folder) => {
    const [index, inside] = [
      join(folder, "index"),
      paths.flatMap((path) => (foreign.has(path) ? [] : { path, after })),
    ];
    await updateIndex(repository, inside, index);
    const args = ["ls-files", "-z", "--cached", "--ignored", "--exclude-standard"];
    return new Set([...foreign, ...splitNul((await git(args, { cwd: repository.root, index })).toString("latin1"))]);
  });
}
