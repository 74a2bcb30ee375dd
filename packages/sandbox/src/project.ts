import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";

/** The real path, if this is a directory that we can reach. */
export function realDirectory(path: string | undefined): string | undefined {
  try {
    return path && statSync(path, { throwIfNoEntry: false })?.isDirectory() ? realpathSync.native(path) : undefined;
  } catch {
    return undefined;
  }
}

/** The root of the repository around `cwd`, or `cwd` itself. Git is not asked: it may be missing, or distrust the owner. */
export function projectRoot(cwd: string): string {
  for (let directory = cwd; directory !== dirname(directory); directory = dirname(directory)) {
    if ([".git", ".jj", ".hg"].some((marker) => existsSync(join(directory, marker)))) return directory;
  }
  return cwd;
}

/** The directory named in one of git's one-line files, as gitrepository-layout(5) describes them. */
function follow(file: string, prefix = ""): string | undefined {
  try {
    if (!statSync(file, { throwIfNoEntry: false })?.isFile()) return undefined;
    const line = readFileSync(file, "utf8").replace(/[\r\n]+$/, "");
    return line.startsWith(prefix) ? realDirectory(resolve(dirname(file), line.slice(prefix.length))) : undefined;
  } catch {
    return undefined;
  }
}

/** Where git keeps this project's data. For a worktree or a submodule that is outside the root. */
export function gitDirectories(root: string): string[] {
  const own = realDirectory(join(root, ".git")) ?? follow(join(root, ".git"), "gitdir: ");
  if (!own) return [];
  const common = follow(join(own, "commondir"));
  return common ? [common, own] : [own];
}
