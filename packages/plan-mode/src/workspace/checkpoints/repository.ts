import { resolve } from "node:path";
import { realPath } from "../../base/files.ts";
import { GitError, git, splitNul, unlessNo } from "../../base/git.ts";

/** One of the user's repositories. */
export interface Repository {
  root: string;
  gitDir: string;
  objects: string;
  excludeFile: string;
  attributesFile: string;
  isSha1: boolean;
}

/** The repository whose work tree holds `cwd`. */
export async function findRepository(cwd: string): Promise<Repository | undefined> {
  const paths = ["objects", "info/exclude", "info/attributes"].flatMap((path) => ["--git-path", path]);
  try {
    const args = ["rev-parse", "--show-object-format", "--show-toplevel", "--git-dir", ...paths];
    const [format, ...lines] = String(await git(args, { cwd, env: { LC_ALL: "C" } })).split("\n");
    const at = (line: number) => resolve(cwd, lines[line] ?? "");
    const isSha1 = format === "sha1";
    return { root: realPath(at(0)), gitDir: at(1), objects: at(2), excludeFile: at(3), attributesFile: at(4), isSha1 };
  } catch (error) {
    if (error instanceof GitError && /not a git repository|must be run in a work tree/.test(error.stderr)) return;
    throw error;
  }
}

export interface Project {
  /** Checkpoints hold the files below this real path. */
  root: string;
  cwd: string;
  repository: Repository | undefined;
  /** The user's `core.*` and `index.*` settings, by their lower-case names. */
  config: ReadonlyMap<string, string>;
}

export async function findProject(folder: string): Promise<Project> {
  const cwd = realPath(folder);
  const [around, settings] = await Promise.all([
    findRepository(cwd),
    git(["config", "-z", "--get-regexp", "^(core|index)\\."], { cwd }).catch(unlessNo),
  ]);
  // A folder that its repository ignores, as one of dotfiles does most of a home, is a project of its own.
  const isIgnored = around && around.root !== cwd && (await git(["check-ignore", "-q", "."], { cwd }).catch(unlessNo));
  const repository = isIgnored ? undefined : around;
  const pairs = splitNul(String(settings ?? "")).map((entry) => entry.split("\n"));
  const config = new Map(pairs.map(([name = "", value = "true"]) => [name, value]));
  return { root: repository?.root ?? cwd, cwd, repository, config };
}

export const isOn = (config: Project["config"], name: string): boolean =>
  !/^(?:false|no|off|0|)$/i.test(config.get(name) ?? "");
