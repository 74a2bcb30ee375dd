// A plan's changes as diffs, by whose work they are. The screen, a script's diff, the report and the export show these.

import { isUtf8 } from "node:buffer";
import type { Checkpoint, Plan, PlanStep } from "@pi-plan/core/internal";
import { groupOf, hasFailed, isWork, stateOf, stepsName } from "@pi-plan/core/internal";
import type { ChangedFile, ChangeSection } from "@pi-plan/ui";
import { shorten } from "../base/labels.ts";
import { type FileChange, fileChanges, gather, isWorkOf, MARK, markedPaths, type Steps, unnamedBy } from "./history.ts";
import { byPath, type GitPath, isFile, pathsOf, shownPath } from "./paths.ts";
import { ignoredAmong } from "./repository.ts";
import { inMiB, type Place, Store } from "./store.ts";
import type { Change } from "./trees.ts";
import { blobsIn, editTree, gitModeOf, isLeftOut, netOf, reversed, SYMLINK, sameToGit, statusOf } from "./trees.ts";

/** A larger file is one line. */
const MAX_FILE_BYTES = 2 * 1024 * 1024;
/** So is every file past this much, in one section. */
const MAX_TOTAL_BYTES = 32 * 1024 * 1024;

export interface Section extends ChangeSection {
  author: Checkpoint["author"];
  /** The ids of the steps whose work it is. */
  steps: readonly number[];
}

export const NO_CHECKPOINTS = "No changes are recorded for this plan: its work has no checkpoints on this machine.";

/** A step that an amendment dropped keeps its work. */
export const stepWithId = ({ steps, retired }: Plan, id: number | undefined): PlanStep | undefined =>
  [...steps, ...retired].find((step) => step.id === id);

/** The checkpoint that a section begins with. Stored comments have these ids, which count from the second. */
export const checkpointOf = ({ checkpoints }: Plan, section: string): Checkpoint | undefined =>
  checkpoints[Number(section) + 1];

interface Wanted {
  /** Only the work of these steps; with `all`, as one change. */
  steps?: Steps | undefined;
  /** False lists the files without comparing them. */
  withPatches?: boolean;
  /** Nobody but the user will read it, so it may show what is in files that git ignores, such as `.env`. */
  isPrivate?: boolean;
  /** The plan's work has ended, so what has changed since may be the agent's other work. */
  hasEnded?: boolean;
}

/** Oldest first. Throws, with the reason, if the checkpoints are not to be had. */
export async function sectionsOf(place: Place, plan: Plan, wanted: Wanted = {}): Promise<Section[]> {
  if (plan.checkpoints.length === 0) throw new Error(NO_CHECKPOINTS);
  const { steps: only, withPatches = true, isPrivate, hasEnded } = wanted;
  const store = await Store.open(place, plan.id);
  const shown = (path: GitPath) => shownPath(store.project, path);
  const isShown = (change: FileChange) => isWork(change) || ["user", "git"].includes(change.author);
  const isWanted = only ? isWorkOf(plan, only) : isShown;
  // A tick with no change has its section too.
  const ticks = plan.checkpoints.flatMap((checkpoint, at): FileChange[] =>
    checkpoint.steps && checkpoint.author === "agent"
      ? [{ ...checkpoint, at, path: `${at}/`, before: undefined, after: undefined }]
      : [],
  );
  const changes = fileChanges(store, plan)
    .filter((change) => isFile(change) && !plan.exported.includes(shown(change.path)))
    .filter((change) => isWork(change) || !sameToGit(change.before, change.after));
  const secret = isPrivate || !withPatches ? undefined : await ignoredAmong(store, [...new Set(pathsOf(changes))]);
  const stepsOf = ({ steps = [] }: FileChange) => (steps[0] && only !== "all" ? groupOf(plan, steps[0]) : []);
  const isJoined = (change: FileChange) => isWork(change) && (only === "all" || /agent|hook/.test(change.author));
  const keyOf = (change: FileChange) => (isJoined(change) ? `steps ${stepsOf(change)}` : `${change.at}`);

  const sections: Section[] = [];
  for (const group of gather([...ticks, ...changes], keyOf)) {
    const first = group[0] as FileChange;
    const [net, steps] = [netOf(group), stepsOf(first)];
    if (!isWanted(first) || (net.length === 0 && steps.length === 0)) continue;
    const author = first.author === "hook" ? "agent" : first.author;
    const notes = new Map<GitPath, string>(author === "git" ? net.map(({ path }) => [path, "not shown"]) : []);
    for (const { path } of net) if (secret?.has(path)) notes.set(path, "ignored by git, so not shown");
    const files = withPatches
      ? await patchesOf(store, net, notes)
      : net.map((change): ChangedFile => ({ path: change.path, status: statusOf(change) }));
    const unplanned = new Set(isWork(first) ? unnamedBy(store, plan, [], pathsOf(files)) : []);
    const marked = markedPaths(store, plan, group);
    const isContinued = sections.some((earlier) => earlier.author === author && `${earlier.steps}` === `${steps}`);
    const isAfterwards = !!hasEnded && !plan.checkpoints.slice(first.at).some(isWork);
    const head = only === "all" ? { title: "The whole change" } : headOf(plan, author, steps, isAfterwards);
    if (isContinued && author === "agent") head.title = head.title.replace(/:|$/, ", continued$&");
    sections.push({
      ...head,
      ...{ id: String(first.at - 1), author, steps },
      files: files.map(({ path, oldPath, note, ...file }) => ({
        ...{ ...file, path: shown(path), oldPath: oldPath && shown(oldPath) },
        note: [note, marked.has(path) && MARK].filter(Boolean).join("; ") || undefined,
        unplanned: unplanned.has(path) || undefined,
      })),
    });
  }
  return sections;
}

function headOf(plan: Plan, author: Section["author"], ids: readonly number[], isAfterwards: boolean) {
  if (author === "user") return { title: isAfterwards ? "Changed since the plan ended" : "Your edits" };
  if (author === "git") return { title: "Came with other commits, a branch or a stash" };
  if (author === "chat") return { title: "Other work that you asked for" };
  if (author === "fix")
    return { title: `Fixes for your comments${ids.length > 0 ? ` on ${stepsName(plan, ids)}` : ""}` };
  const steps = ids.flatMap((id) => stepWithId(plan, id) ?? []);
  const [step] = steps;
  if (!step)
    return { title: plan.checkpoints.some(({ steps }) => steps) ? "Work since the last tick" : "The agent's work" };
  const name = stepsName(plan, ids).replace(/^./, (letter) => letter.toUpperCase());
  const isLong = steps.length > 1 || step.text.length > 160;
  const evidenceOf = ({ status }: PlanStep) =>
    status.state === "ticked" ? status.evidence : status.state === "skipped" && status.why;
  const checks = steps.flatMap((each) => each.checks);
  return {
    title: `${name}: ${isLong ? shorten(step.text, 44) : step.text}`,
    text: isLong ? steps.map(({ text }) => text).join("\n\n") : undefined,
    state: stateOf(step).state,
    checks: checks.map((each) => ({
      command: each.command,
      result: each.last && (hasFailed(each) ? "failed" : "passed"),
    })),
    evidence: steps.flatMap((each) => evidenceOf(each) || []).join(" ") || undefined,
  };
}

/** By path, which is still a `GitPath`. A file that has a note already is not compared. */
async function patchesOf(store: Store, changes: readonly Change[], notes: ReadonlyMap<GitPath, string>) {
  await store.fetch(blobsIn(changes.filter(({ path }) => !notes.has(path))));
  const [compared, listed]: [Change[], ChangedFile[]] = [[], []];
  let total = 0;
  function whyNotCompared(change: Change): string | undefined {
    const [{ before, after }, ids] = [change, blobsIn([change])];
    if (isLeftOut(change)) return "not recorded: too large, unreadable, or ignored until then";
    if (before && after && sameToGit(before, after))
      return `permissions ${before.mode.slice(-3)} → ${after.mode.slice(-3)}`;
    if (!ids.every((id) => store.has(id))) return "its content is no longer in the repository";
    const size = Math.max(...ids.map((id) => store.read(id).length));
    if (size > MAX_FILE_BYTES) return `too large: ${inMiB(size)}`;
    total += size;
    return total > MAX_TOTAL_BYTES ? "not shown: too many changes" : undefined;
  }
  for (const change of changes) {
    const note = notes.get(change.path) ?? whyNotCompared(change);
    if (note) listed.push({ path: change.path, status: statusOf(change), note });
    else compared.push(change);
  }
  return [...(await compare(store, compared)), ...listed].sort(byPath);
}

/** The changes need not be all that lie between two checkpoints, so each side gets a small tree of its own. */
async function compare(store: Store, changes: readonly Change[]): Promise<ChangedFile[]> {
  if (changes.length === 0) return [];
  const plain = ({ path, after }: Change) => ({ path, after: after && { ...after, mode: gitModeOf(after) } });
  const trees = [changes.map(reversed), changes].map((side) => editTree(store, undefined, side.map(plain)));
  const settings = ["-c", "diff.suppressBlankEmpty=false", "-c", "core.quotePath=false", "-c", "core.attributesFile="];
  const args = [...settings, "diff-tree", "-r", "-M", "-z", "--raw", "--patch", ...trees];
  const output = (await store.git(args)).toString("latin1");
  const gap = output.indexOf("\0\0");
  const patches = decoded(output.slice(gap + 2)).split(/(?<=\n)(?=diff --git )/);
  const records = output.slice(0, gap + 1).matchAll(/:(\d+) (\d+) \w+ \w+ (?:R\d+\0([^\0]+)|([ADMT]))\0([^\0]+)\0/g);
  return Array.from(records, ([, oldMode, newMode, oldPath, letter, path = ""]) => {
    // Git shows a file that became a link, or the reverse, as one removed and one added.
    const patch = patches.splice(0, letter === "T" ? 2 : 1).join("");
    const status = oldPath ? "renamed" : letter === "A" ? "added" : letter === "D" ? "deleted" : "modified";
    return { path, status, oldPath, patch, note: noteOn(patch, oldMode, newMode) };
  });
}

/** Bytes that are not UTF-8 are spelled out, or a line that had lost one would look unchanged. */
const decoded = (bytes: string): string =>
  bytes.replace(/[\x80-\xff]+/g, (run) => {
    const buffer = Buffer.from(run, "latin1");
    return isUtf8(buffer) ? String(buffer) : buffer.toString("hex").toUpperCase().replace(/../g, "\\x$&");
  });

function noteOn(patch: string, oldMode = "", newMode = ""): string | undefined {
  if (patch.includes("\nBinary files ")) return "binary";
  if (newMode === SYMLINK) return "symbolic link";
  if (oldMode === SYMLINK) return "was a symbolic link";
  if (newMode === "100755" && oldMode !== "100755") return "now executable";
  return oldMode === "100755" && newMode === "100644" ? "no longer executable" : undefined;
}
