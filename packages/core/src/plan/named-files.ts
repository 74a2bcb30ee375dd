// The paths that a plan names, looked up in a project.
import { lstatSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve } from "node:path";
import { outlineOf } from "./outline.ts";
import type { NamedPath } from "./parse.ts";
import { type Mention, pathMayMean, pathsOf, SOURCE_FOLDER } from "./paths.ts";

export interface Project {
  /** Both are real paths, and `cwd` is `root` or lies below it. */
  root: string;
  cwd: string;
  /** Paths from `root`, with `/`. Asked for only when a name is not found at once. */
  list(): { files: readonly string[]; complete: boolean };
}

export interface NamedFile extends NamedPath {
  /** The absolute paths that the name may stand for. */
  found: string[];
  /** False where absence proves nothing: outside the project, in a package, or in a project too large to search. */
  searched: boolean;
  /** The plan counts on its being in this project, and it is not. */
  isMissing: boolean;
}

/** A folder, or settings and data named with no folder, is as often made when the program runs. */
const MADE_AT_RUN_TIME = /\/$|^[^/]*\.(?:json[cl]?|ya?ml|toml|ini|conf|txt)$/;

/** The paths that a plan counts on and the project lacks. A path that is only mentioned may be new, or another project's. */
export const missingPaths = (markdown: string, project: Project): string[] =>
  locateNamedFiles(markdown, project).flatMap(({ path, isMissing }) => (isMissing ? [path] : []));

/** Looks each path up from the working directory, from the folders above it, and then as the end of a longer path. */
export function locateNamedFiles(markdown: string, { root, cwd, list }: Project): NamedFile[] {
  const bases = [cwd];
  for (let base = cwd; base !== root && base !== dirname(base); base = dirname(base)) bases.push(dirname(base));
  let index: ReturnType<typeof indexOf> | undefined;

  function locate(path: string, isNew: boolean): Pick<NamedFile, "found" | "searched"> {
    // A leading slash may mean the project's root.
    const direct = bases.flatMap((base) => [join(base, path), resolve(base, path)]).find(exists);
    if (direct) return { found: [direct], searched: true };
    if (isAbsolute(path)) return { found: [], searched: !relative(root, path).startsWith("..") };
    if (isNew) return { found: [], searched: true };
    index ??= indexOf(list());
    const found = (index.byStem.get(stemOf(path)) ?? []).filter((entry) => pathMayMean(path, entry));
    // Git lists a submodule as one file.
    const isInSubmodule = [...path.matchAll(/\//g)].some((slash) => index?.files.has(path.slice(0, slash.index)));
    const isPackage = bases.some((base) => exists(join(base, "node_modules", path)));
    return {
      found: found.map((entry) => join(root, entry)).filter(exists),
      searched: index.complete && !isPackage && !isInSubmodule,
    };
  }

  const mentions = pathsOf(outlineOf(markdown).root);
  const getsNewFiles = new Set(mentions.flatMap(({ path, claim }) => (claim === "new" ? [dirname(path)] : [])));
  const has = (folder: string) => locate(folder, false).found.some((path) => basename(path) === basename(folder));

  function countsOn(path: string, claim: Mention["claim"]): boolean {
    if (MADE_AT_RUN_TIME.test(path) || (claim !== "cited" && claim !== "edited")) return false;
    if (!path.includes("/") || isAbsolute(path)) return claim === "edited";
    if (has(dirname(path))) return true;
    // Its folder is absent too: the plan may make that folder, or be speaking of another project.
    const startsHere = SOURCE_FOLDER.test(path) || has(path.slice(0, path.indexOf("/")));
    return claim === "edited" && startsHere && !getsNewFiles.has(dirname(path));
  }

  return mentions.map(({ path, claim }) => {
    const isNew = claim === "new";
    const { found, searched } = locate(path, isNew);
    return { path, isNew, found, searched, isMissing: searched && found.length === 0 && countsOn(path, claim) };
  });
}

function exists(path: string): boolean {
  try {
    return lstatSync(path, { throwIfNoEntry: false }) !== undefined;
  } catch {
    return false;
  }
}

const stemOf = (path: string) => basename(path).replace(/(?<=.)\..*/s, "");

/** Files and folders by their name up to its first dot. */
function indexOf({ files, complete }: ReturnType<Project["list"]>) {
  const entries = new Set<string>();
  for (const file of files) {
    for (let path = file; path !== "." && !entries.has(path); path = dirname(path)) entries.add(path);
  }
  return { byStem: Map.groupBy(entries, stemOf), files: new Set(files), complete };
}
