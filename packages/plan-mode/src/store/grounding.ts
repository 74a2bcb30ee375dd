import { resolve } from "node:path";
import type { Plan } from "@pi-plan/core/internal";
import * as named from "@pi-plan/core/internal/named-files";
import { contentDigest, realPath, relativePath, walk } from "../base/files.ts";
import { gitHint, projectRoot, splitNul } from "../base/git.ts";
import { listed } from "../base/labels.ts";
import { despiteFailure, type Runtime } from "../session/runtime.ts";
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

export const locateNamedFiles = (text: string, cwd: string) => named.locateNamedFiles(text, projectAround(cwd));

export const missingPaths = (text: string, cwd: string) => named.missingPaths(text, projectAround(cwd));

function projectAround(cwd: string): named.Project {
  const root = projectRoot(cwd);
  const list = () => {
    const listed = gitHint(root, "ls-files", "-z", "--cached", "--others", "--exclude-standard");
    return listed ? { files: splitNul(listed), complete: true } : walk(root);
  };
  return { root, cwd: realPath(cwd), list };
}

export function changedFilesHint(rt: Runtime, { file }: Plan): string | undefined {
  const changed = (file && despiteFailure(rt, () => changedPaths(file, rt.ctx.cwd))) || [];
  return changed.length > 0 ? `Changed since the plan was written: ${listed(changed)}` : undefined;
}
