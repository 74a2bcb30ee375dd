// Reads how the first release noted the project at approval, for a plan that was being implemented during the upgrade.

import { join, posix } from "node:path";
import * as z from "zod";
import { statIfAny } from "../../base/disk.ts";
import { contentDigest, realPath, relativePath, walk } from "../../base/files.ts";
import { git, gitSync, splitNul, unlessNo } from "../../base/git.ts";

const OWN_FILES = /(?:^|\/)\.pi\/plans\//;

export const baselineSchema = z.object({
  version: z.literal(1),
  /** Absent outside git. `head` is absent before the first commit. */
  git: z
    .object({
      head: z
        .string()
        .regex(/^[\da-f]+$/)
        .optional(),
    })
    .optional(),
  /** Fingerprints of the files that git cannot vouch for: the dirty ones, or outside git all of them. */
  files: z.record(z.string(), z.string()),
  /** When there were too many of those: the time of the baseline, after which a change to any other file is news. */
  othersUntil: z.number().optional(),
});
type Baseline = z.infer<typeof baselineSchema>;

/** The files edited, created or deleted since the baseline, committed or not, relative to `cwd`. Ignored ones are not. */
export async function changedSince(baseline: Baseline, cwd: string): Promise<string[]> {
  const here = realPath(cwd);
  const root = (baseline.git && gitSync(cwd, "rev-parse", "--show-toplevel")) || here;
  const suspects = baseline.git
    ? [...(await dirtyFiles(root)), ...(await committedFiles(root, baseline.git.head))]
    : walk(root).files;
  const recorded = new Map(Object.entries(baseline.files));
  const hasChanged = (path: string) => {
    if (recorded.has(path)) return contentDigest(join(root, path)) !== recorded.get(path);
    if (baseline.othersUntil === undefined) return true;
    return lastChange(root, path) > baseline.othersUntil;
  };
  return [...new Set([...suspects, ...recorded.keys()])]
    .filter((path) => !OWN_FILES.test(path) && hasChanged(path))
    .map((path) => relativePath(here, join(root, path)))
    .sort();
}

/** When a file last changed. Deleting one changes the nearest folder that is left. */
function lastChange(root: string, path: string): number {
  const time = statIfAny(join(root, path))?.ctimeMs;
  return time ?? (path === "." ? 0 : lastChange(root, posix.dirname(path)));
}

const headOf = (root: string) =>
  git(["rev-parse", "--verify", "--quiet", "HEAD"], { cwd: root }).then((id) => String(id).trim(), unlessNo);

async function dirtyFiles(root: string): Promise<string[]> {
  const entries = await listed(root, "status", "--porcelain", "-z", "--untracked-files=all", "--no-renames");
  return entries.map((entry) => entry.slice("XY ".length));
}

async function committedFiles(root: string, since: string | undefined): Promise<string[]> {
  const head = await headOf(root);
  if (head === undefined || head === since) return [];
  if (since === undefined) return listed(root, "ls-tree", "-r", "-z", "--name-only", head);
  return listed(root, "diff-tree", "-r", "-z", "--name-only", "--no-renames", since, head);
}

async function listed(root: string, ...args: string[]): Promise<string[]> {
  return splitNul(String(await git(args, { cwd: root })));
}
