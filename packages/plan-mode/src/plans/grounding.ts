import { resolve } from "node:path";
import { fingerprint, realPath, relativePath } from "../project/files.ts";
import { projectRoot } from "../project/root.ts";
import { locateNamedFiles } from "./named-files.ts";
import { recordedFingerprints } from "./progress-file.ts";

/** The paths that the plan names, that it does not call new, and that the project does not have. */
export function missingPaths(text: string, cwd: string): string[] {
  return locateNamedFiles(text, cwd)
    .filter(({ isNew, found, searched }) => !isNew && searched && found.length === 0)
    .map(({ path }) => path);
}

/** The named files that were edited, deleted or created since `recordPlan`, relative to `cwd`. */
export function changedPaths(file: string, cwd: string): string[] {
  const root = projectRoot(cwd);
  return Object.entries(recordedFingerprints(file))
    .filter(([path, recorded]) => fingerprint(resolve(root, path)) !== recorded)
    .map(([path]) => relativePath(realPath(cwd), resolve(root, path)));
}
