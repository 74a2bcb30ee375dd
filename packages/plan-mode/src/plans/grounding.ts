import { resolve } from "node:path";
import { fingerprint, realPath, relativePath } from "../project/files.ts";
import { projectRoot } from "../project/root.ts";
import { recordedFingerprints } from "./progress-file.ts";

export { missingPaths } from "./named-files.ts";

/** The named files that were edited, deleted or created since `recordPlan`, relative to `cwd`. */
export function changedPaths(file: string, cwd: string): string[] {
  const root = projectRoot(cwd);
  return Object.entries(recordedFingerprints(file))
    .filter(([path, recorded]) => fingerprint(resolve(root, path)) !== recorded)
    .map(([path]) => relativePath(realPath(cwd), resolve(root, path)));
}
