import { dirname, isAbsolute, join, resolve } from "node:path";
import { type NamedPath, namedPaths, pathMayMean } from "@pi-plan/core";
import { statIfAny } from "../base/disk.ts";
import { realPath, relativePath, walk } from "../project/files.ts";
import { gitSync, splitNul } from "../project/git.ts";
import { projectRoot } from "../project/root.ts";

interface NamedFile extends NamedPath {
  /** The absolute paths that the name may stand for. */
  found: string[];
  /** False where absence proves nothing: outside the project, in a package, or in a project too large to search. */
  searched: boolean;
}

/** Looks each path up from the working directory, from the folders above it, and then as the end of a longer path. */
export function locateNamedFiles(text: string, cwd: string): NamedFile[] {
  const paths = namedPaths(text);
  if (paths.length === 0) return [];
  const root = projectRoot(cwd);
  const bases = [realPath(cwd)];
  for (let base = realPath(cwd); base !== root && base !== dirname(base); base = dirname(base))
    bases.push(dirname(base));
  let index: Index | undefined;
  return paths.map((named) => {
    // A leading slash may mean the project's root.
    const direct = bases.flatMap((base) => [join(base, named.path), resolve(base, named.path)]).find(statIfAny);
    if (direct) return { ...named, found: [direct], searched: true };
    if (isAbsolute(named.path)) {
      const isInside = [root, cwd].some((folder) => !relativePath(folder, named.path).startsWith("../"));
      return { ...named, found: [], searched: isInside };
    }
    if (named.isNew) return { ...named, found: [], searched: true };
    index ??= indexProject(root);
    const found = endingIn(named.path, index).map((file) => join(root, file));
    const isPackage = bases.some((base) => statIfAny(join(base, "node_modules", named.path)));
    return { ...named, found: found.filter(statIfAny), searched: index.complete && !isPackage };
  });
}

interface Index {
  /** Files and folders by their name up to its first dot. */
  byStem: Map<string, string[]>;
  complete: boolean;
}

const stemOf = (path: string) => path.slice(path.lastIndexOf("/") + 1).replace(/(?<=.)\..*/s, "");

function indexProject(root: string): Index {
  const listed = gitSync(root, "ls-files", "-z", "--cached", "--others", "--exclude-standard");
  const { files, complete } = listed ? { files: splitNul(listed), complete: true } : walk(root);
  const entries = new Set<string>();
  for (const file of files) {
    for (let path = file; path !== "." && !entries.has(path); path = dirname(path)) entries.add(path);
  }
  return { byStem: Map.groupBy(entries, stemOf), complete };
}

const endingIn = (path: string, { byStem }: Index): string[] =>
  (byStem.get(stemOf(path.replace(/\/$/, ""))) ?? []).filter((entry) => pathMayMean(path, entry));
