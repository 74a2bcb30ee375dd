import { resolve } from "node:path";
import { contentDigest, realPath, relativePath } from "../project/files.ts";
import { projectRoot } from "../project/root.ts";
import { locateNamedFiles } from "./named-files.ts";
import { loadRecordFile } from "./record-file.ts";

/** The named files that were edited, deleted or created since the plan was written, relative to `cwd`. */
export function changedPaths(file: string, cwd: string): string[] {
  const root = projectRoot(cwd);
  return Object.entries(loadRecordFile(file)?.files ?? {})
    .filter(([path, recorded]) => contentDigest(resolve(root, path)) !== recorded)
    .map(([path]) => relativePath(realPath(cwd), resolve(root, path)));
}

/** A name that fits more files than this, such as `index.ts`, says too little to watch them. */
const MAX_FILES_PER_NAME = 3;

/** The state of the files that a plan names, by path from the project's root. */
export function namedFileDigests(text: string, cwd: string): Record<string, string> {
  const root = projectRoot(cwd);
  const watched = locateNamedFiles(text, cwd).flatMap(({ path, found, searched }) => {
    if (found.length === 0) return searched ? [resolve(realPath(cwd), path)] : [];
    return found.length <= MAX_FILES_PER_NAME ? found : [];
  });
  return Object.fromEntries(watched.map((path) => [relativePath(root, path), contentDigest(path)]));
}
