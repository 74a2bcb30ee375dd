// A plan's changes as diffs, by whose work they are. The screen, a script's diff, the report and the export show these.

import { isUtf8 } from "node:buffer";
import {
  type Checkpoint,
  groupOf,
  hasFailed,
  isWork,
  type Plan,
  type PlanStep,
  stateOf,
  stepsName,
} from "@pi-plan/core/internal";
import type { ChangedFile, ChangeSection } from "@pi-plan/ui";
import { shorten } from "../base/labels.ts";
import { type FileChange, fileChanges, gather, isWorkOf, MARK, markedPaths, type Steps } from "./history.ts";
import { type GitPath, isFolder, shownPath } from "./paths.ts";
import { ignoredAmong } from "./repository.ts";
import { inMiB, type Place, Store } from "./store.ts";
import {
  blobsOf,
  type Change,
  editTree,
  gitModeOf,
  isLeftOut,
  netOf,
  permissionsOf,
  SYMLINK,
  sameToGit,
  statusOf,
} from "./trees.ts";
import { unplannedFiles } from "./unplanned.ts";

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

/** Each check of a step, with how it went if that is known. */
export const checksOf = ({ checks }: Pick<PlanStep, "checks">): { command: string; result?: string }[] =>
  checks.map((check) => ({ command: check.command, result: check.last && (hasFailed(check) ? "failed" : "passed") }));

export function evidenceOf({ status }: PlanStep): string | undefined {
  return status.state === "open" ? undefined : (status.state === "skipped" ? status.why : status.evidence) || undefined;
}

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
  const isWanted = only
    ? isWorkOf(plan, only)
    : (change: FileChange) => isWork(change) || ["user", "git"].includes(change.author);
  // A tick with no change has its section too.
  const ticks = plan.checkpoints.flatMap((checkpoint, at): FileChange[] =>
    checkpoint.steps && checkpoint.author === "agent"
      ? [{ ...checkpoint, at, path: `${at}/`, before: undefined, after: undefined }]
      : [],
  );
  const changes = fileChanges(store, plan)
    .filter((change) => !isFolder(change.path) && !plan.exported.includes(shown(change.path)))
    .filter((change) => isWork(change) || !sameToGit(change.before, change.after));
  const secret =
    isPrivate || !withPatches ? undefined : await ignoredAmong(store, [...new Set(changes.map(({ path }) => path))]);
  const stepsOf = ({ steps = [] }: FileChange) => (steps[0] && only !== "all" ? groupOf(plan, steps[0]) : []);
  const keyOf = (change: FileChange) => {
    if (only === "all" && isWork(change)) return "all";
    return isWork(change) && ["agent", "hook"].includes(change.author)
      ? `steps ${stepsOf(change)}`
      : `${change.author} ${change.at}`;
  };

  const sections: Section[] = [];
  for (const group of gather(
    [...ticks, ...changes].sort((a, b) => a.at - b.at),
    keyOf,
  )) {
    const first = group[0] as FileChange;
    const [net, steps] = [netOf(group), stepsOf(first)];
    if (!isWanted(first) || (net.length === 0 && steps.length === 0)) continue;
    const author = first.author === "hook" ? "agent" : first.author;
    const notes = new Map<GitPath, string>(author === "git" ? net.map(({ path }) => [path, "not shown"]) : []);
    for (const { path } of net) if (secret?.has(path)) notes.set(path, "ignored by git, so not shown");
    const files = withPatches
      ? await patchesOf(store, net, notes)
      : net.map((change): ChangedFile => ({ path: change.path, status: statusOf(change) }));
    const unplanned = new Set(
      isWork(first)
        ? unplannedFiles(
            files.map(({ path }) => shown(path)),
            plan.text,
          )
        : [],
    );
    const marked = markedPaths(store, plan, group);
    const isContinued = sections.some((earlier) => earlier.author === author && `${earlier.steps}` === `${steps}`);
    const isAfterwards = !!hasEnded && !plan.checkpoints.slice(first.at).some(isWork);
    sections.push({
      ...(only === "all" ? { title: "The whole change" } : headOf(plan, author, steps, isAfterwards)),
      ...{ id: String(first.at - 1), author, steps },
      files: files.map(({ path, oldPath, note, ...file }) => ({
        ...{ ...file, path: shown(path), oldPath: oldPath && shown(oldPath) },
        note: [note, marked.has(path) && MARK].filter(Boolean).join("; ") || undefined,
        unplanned: unplanned.has(shown(path)) || undefined,
      })),
    });
    const section = sections.at(-1) as Section;
    if (isContinued && author === "agent") section.title = section.title.replace(/:|$/, ", continued$&");
  }
  return sections;
}

function headOf(
  plan: Plan,
  author: Section["author"],
  ids: readonly number[],
  isAfterwards: boolean,
): Omit<ChangeSection, "id" | "files"> {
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
  return {
    title: `${name}: ${isLong ? shorten(step.text, 44) : step.text}`,
    text: isLong ? steps.map(({ text }) => text).join("\n\n") : undefined,
    state: stateOf(step).state,
    checks: steps.flatMap(checksOf),
    evidence: steps.flatMap((each) => evidenceOf(each) ?? []).join(" ") || undefined,
  };
}

/** By path, which is still a `GitPath`. A file that has a note already is not compared. */
async function patchesOf(
  store: Store,
  changes: readonly Change[],
  notes: ReadonlyMap<GitPath, string>,
): Promise<ChangedFile[]> {
  const idsOf = ({ before, after }: Change) => blobsOf([before, after]);
  await store.fetch(changes.filter(({ path }) => !notes.has(path)).flatMap(idsOf));
  const [compared, listed]: [Change[], ChangedFile[]] = [[], []];
  let total = 0;
  function whyNotCompared(change: Change): string | undefined {
    const { before, after } = change;
    if (isLeftOut(change)) return "not recorded: too large, unreadable, or ignored until then";
    if (before && after && sameToGit(before, after))
      return `permissions ${permissionsOf(before).toString(8)} → ${permissionsOf(after).toString(8)}`;
    if (!idsOf(change).every((id) => store.has(id))) return "its content is no longer in the repository";
    const size = Math.max(...idsOf(change).map((id) => store.read(id).length));
    if (size > MAX_FILE_BYTES) return `too large: ${inMiB(size)}`;
    total += size;
    return total > MAX_TOTAL_BYTES ? "not shown: too many changes" : undefined;
  }
  for (const change of changes) {
    const note = notes.get(change.path) ?? whyNotCompared(change);
    if (note) listed.push({ path: change.path, status: statusOf(change), note });
    else compared.push(change);
  }
  return [...(await compare(store, compared)), ...listed].sort((a, b) => (a.path < b.path ? -1 : 1));
}

/** The changes need not be all that lie between two checkpoints, so each side gets a small tree of its own. */
async function compare(store: Store, changes: readonly Change[]): Promise<ChangedFile[]> {
  if (changes.length === 0) return [];
  const trees = (["before", "after"] as const).map((side) =>
    editTree(
      store,
      undefined,
      changes.map(({ path, [side]: entry }) => ({ path, after: entry && { ...entry, mode: gitModeOf(entry) } })),
    ),
  );
  const settings = ["-c", "diff.suppressBlankEmpty=false", "-c", "core.quotePath=false", "-c", "core.attributesFile="];
  const output = (await store.git([...settings, "diff-tree", "-r", "-M", "-z", "--raw", "--patch", ...trees])).toString(
    "latin1",
  );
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
