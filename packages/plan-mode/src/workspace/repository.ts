// What we ask of the user's repositories. Only `updateIndex` can change one.

import { copyFileSync, existsSync, statSync, utimesSync } from "node:fs";
import { devNull } from "node:os";
import { join, resolve } from "node:path";
import { statIfAny } from "../base/disk.ts";
import { realPath } from "../base/files.ts";
import { GitError, git, splitNul, unlessNo } from "../base/git.ts";
import { contentAt, type GitPath, isOutside, nulJoined, stampOf, statAt } from "./paths.ts";
import type { Store } from "./store.ts";
import type { Change, Edit, Entry, Version } from "./trees.ts";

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

/** The `core.*` settings, by their lower-case names. One that is switched off reads "false". */
export async function coreSettings(repository: Repository): Promise<Map<string, string>> {
  const pairs = splitNul((await ask(repository, "config", "-z", "--get-regexp", "^core\\.")) ?? "");
  return new Map(
    pairs
      .map((pair) => pair.slice("core.".length).split("\n"))
      .map(([name = "", value = "true"]) => [name, value.replace(/^(?:false|no|off|0|)$/i, "false")]),
  );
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
  const env = index ? { GIT_INDEX_FILE: index } : undefined;
  const raw = await git([...settings, command, ...format, ...args, "--"], { cwd: root, env });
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
  const files = [
    ...stashFiles,
    ...["HEAD", "logs/HEAD", "index", "reftable/tables.list"].map((name) => join(gitDir, name)),
  ];
  let last: { stamp: string; state: GitState } | undefined;
  return async () => {
    const stamp = files.map((file) => stampOf(statIfAny(file))).join();
    if (last?.stamp === stamp) return last.state;
    const [head, branch, stashes] = await Promise.all([
      commitNamed(repository, "HEAD"),
      branchOf(repository),
      stashFiles.some((file) => existsSync(file)) ? ask(repository, "stash", "list", "--format=%H") : "",
    ]);
    const state = {
      head,
      branch,
      stashes: stashes?.match(/^\w{40,}$/gm) ?? [],
      staged: await stagedSince(repository, head),
    };
    last = { stamp, state };
    return state;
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
  const env = index ? { GIT_INDEX_FILE: index } : undefined;
  await git([...own, "-c", "core.ignoreCase=false", "update-index", "-z", "--index-info"], {
    cwd: repository.root,
    env,
    input,
  });
}

/** Runs git on an index that has only these files. `work` gets the folder of that index. */
function withIndexOf<T>(
  store: Store,
  repository: Repository,
  files: readonly Edit[],
  work: (run: (...args: string[]) => Promise<Buffer>, folder: string) => Promise<T>,
): Promise<T> {
  return store.withScratch(async (folder) => {
    const env = { GIT_INDEX_FILE: join(folder, "index") };
    await updateIndex(repository, files, env.GIT_INDEX_FILE);
    return work((...args) => git([...NO_HOOKS, ...args], { cwd: repository.root, env }), folder);
  });
}

/** A repository holds files after its filters and line-ending rules. This stores them as they would be on disk. */
export async function checkedOut(
  store: Store,
  repository: Repository,
  files: readonly Edit[],
): Promise<Map<GitPath, Entry>> {
  const present = files.filter(({ after }) => after && after.mode !== GITLINK);
  if (present.length === 0) return new Map();
  return withIndexOf(store, repository, present, async (run, folder) => {
    const root = join(folder, "files");
    await run("checkout-index", "--all", "--force", `--prefix=${root}/`);
    const entries = present.flatMap(({ path, after }): [GitPath, Entry][] => {
      const stats = statAt(root, path);
      const content = stats && contentAt(root, path, stats);
      return after && content ? [[path, { mode: after.mode, id: store.write(content) }]] : [];
    });
    return new Map(entries);
  });
}

/** Those of the paths that git would not add. Unlike `check-ignore`, it never looks at the files. */
export async function ignoredAmong(store: Store, paths: readonly GitPath[]): Promise<Set<GitPath>> {
  const { repository } = store.project;
  const isForeign = (path: GitPath) => isOutside(path) || /(?:^|\/)\.git\//i.test(path);
  const inside = paths.filter((path) => !isForeign(path));
  if (!repository || inside.length === 0) return new Set(paths.filter(isForeign));
  const after: Version = { mode: "100644", id: emptyTreeOf(repository) };
  const listing = await withIndexOf(
    store,
    repository,
    inside.map((path) => ({ path, after })),
    (run) => run("ls-files", "-z", "--cached", "--ignored", "--exclude-standard"),
  );
  return new Set([...paths.filter(isForeign), ...splitNul(listing.toString("latin1"))]);
}
