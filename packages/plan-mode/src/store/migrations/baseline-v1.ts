// Reads how the first release noted the project at approval, for a plan that was being implemented during the upgrade.

import { join, posix } from "node:path";
import type { SessionEntry } from "@earendil-works/pi-coding-agent";
import type { State } from "@pi-plan/core/internal";
import * as z from "zod";
import type { App } from "../../app.ts";
import { statIfAny } from "../../base/disk.ts";
import { contentDigest, realPath, relativePath, walk } from "../../base/files.ts";
import { git, gitSync, splitNul, unlessNo } from "../../base/git.ts";
import { field } from "../../base/values.ts";
import { isEntry } from "../../pi/entries.ts";
import { ENTRY_V1 } from "../../pi/names.ts";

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

/** The state with the running plan's changes since approval in its record, which begins its checkpoints now. */
export async function withBaselineV1(
  { rt, checkpoints }: App,
  state: State,
  history: readonly SessionEntry[],
): Promise<State> {
  if (state.phase !== "implementing") return state;
  const entry = history.findLast(
    (entry) => isEntry(entry, ENTRY_V1.baseline) && field(entry.data, "planId") === state.work.approvalId,
  );
  const baseline = baselineSchema.safeParse(field(field(entry, "data"), "files")).data;
  const { cwd, agentDir } = rt.place;
  const changed = baseline && (await changedSince(baseline, cwd).catch(() => undefined));
  const tree = changed && (await checkpoints.take(state.plan));
  if (!changed || !tree) return state;
  // In a home directory, Pi's sessions and our plans lie inside the project.
  const ours = `${relativePath(realPath(cwd), realPath(agentDir))}/`;
  const changedEarlier = changed.filter((path) => !path.startsWith(ours));
  return { ...state, plan: { ...state.plan, changedEarlier, checkpoints: [{ tree, author: "start" }] } };
}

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
