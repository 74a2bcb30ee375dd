// A plan's changes, by whose work they are. The screen, a script's diff, the report and the export all show these.

import type { Plan, PlanStep } from "@pi-plan/core/internal";
import { hasFailed, stateOf } from "@pi-plan/core/internal";
import type { ChangedFile, ChangeSection } from "@pi-plan/ui";
import { shorten } from "../base/labels.ts";
import { gather, isUndone, type Stretch, stretchesOf } from "./checkpoints/history.ts";
import { patchesFor, statusOf } from "./checkpoints/patches.ts";
import { shownPath } from "./checkpoints/paths.ts";
import { type CheckpointPlace, openVault } from "./checkpoints/store.ts";
import { type Change, changesBetween, netOf } from "./checkpoints/trees.ts";
import type { Vault } from "./checkpoints/vault.ts";
import { unplannedFiles } from "./unplanned.ts";

export interface Section extends ChangeSection {
  cause: Stretch["cause"];
  /** The id of the step whose work it is. */
  step: number | undefined;
}

const NO_CHECKPOINTS = "No changes are recorded for this plan: its work has no checkpoints on this machine.";

export async function vaultOf(place: CheckpointPlace, { id, checkpoints }: Plan): Promise<Vault> {
  if (checkpoints.length === 0) throw new Error(NO_CHECKPOINTS);
  const trees = checkpoints.map(({ tree }) => tree);
  return openVault(place, id, trees);
}

/** A step that an amendment dropped keeps its work. */
export const stepWithId = ({ steps, retired }: Plan, id: number | undefined): PlanStep | undefined =>
  [...steps, ...retired].find((step) => step.id === id);

/** `step 2`, as the plan is numbered now. */
export function stepName({ steps }: Plan, id: number | undefined): string {
  const at = steps.findIndex((step) => step.id === id);
  return at === -1 ? "a dropped step" : `step ${at + 1}`;
}

const capitalized = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** Each check of a step, with how it went if that is known. */
export const checksOf = ({ checks }: Pick<PlanStep, "checks">): { command: string; result?: string }[] =>
  checks.map((check) => ({ command: check.command, result: check.last && (hasFailed(check) ? "failed" : "passed") }));

export function evidenceOf({ status }: PlanStep): string | undefined {
  return status.state === "open" ? undefined : (status.state === "skipped" ? status.why : status.evidence) || undefined;
}

/** Stretches with one key are shown together. Undone work, with its undo, is not shown. */
function keyOf(stretch: Stretch): string | undefined {
  const { cause, step, at } = stretch;
  if (cause === "undo" || cause === "redo" || isUndone(stretch)) return undefined;
  return cause === "step" ? `step ${step}` : cause === "agent" ? cause : `${cause} ${at}`;
}

interface Wanted {
  /** Only the work of the step with this id. */
  step?: number | undefined;
  /** False lists the files without comparing them. */
  withPatches?: boolean;
  /** The plan's work has ended, so what has changed since may be the agent's other work. */
  hasEnded?: boolean;
}

/** Oldest first. Throws, with the reason, if the checkpoints are not to be had. */
export async function sectionsOf(place: CheckpointPlace, plan: Plan, wanted: Wanted = {}): Promise<Section[]> {
  const vault = await vaultOf(place, plan);
  const { root, cwd } = vault.project;
  const stretches = stretchesOf(plan.checkpoints);
  const pieces = [];
  for (const stretch of stretches) {
    const all = await changesBetween(vault, stretch.from, stretch.to);
    const changes = all.filter(({ path }) => !plan.exported.includes(shownPath(root, cwd, path)));
    pieces.push({ stretch, changes, key: keyOf(stretch), paths: changes.map(({ path }) => path) });
  }

  const sections: Section[] = [];
  for (const group of gather(pieces)) {
    const [first] = group;
    if (!first?.key || (wanted.step !== undefined && first.stretch.step !== wanted.step)) continue;
    const { cause, step, at } = first.stretch;
    const changes = netOf(group.flatMap((piece) => piece.changes));
    if (changes.length === 0 && cause !== "step") continue;
    const files = await filesOf(vault, changes, wanted.withPatches ?? true);
    const paths = cause === "user" ? [] : files.map(({ path }) => path);
    const unplanned = new Set(unplannedFiles(paths, plan.text));
    const isContinued = sections.some((earlier) => earlier.cause === cause && earlier.step === step);
    const isAfterwards = !!wanted.hasEnded && stretches.slice(at).every((later) => later.cause === "user");
    sections.push({
      ...headOf(plan, first.stretch, { isContinued, isAfterwards }),
      ...{ id: String(at), cause, step },
      files: files.map((file) => (unplanned.has(file.path) ? { ...file, unplanned: true } : file)),
    });
  }
  return sections;
}

async function filesOf(vault: Vault, changes: readonly Change[], withPatches: boolean): Promise<ChangedFile[]> {
  const shown = (path: string) => shownPath(vault.project.root, vault.project.cwd, path);
  if (!withPatches) return changes.map((change) => ({ path: shown(change.path), status: statusOf(change) }));
  const patches = await patchesFor(vault, changes);
  return patches.map((file) => ({ ...file, path: shown(file.path), oldPath: file.oldPath && shown(file.oldPath) }));
}

function headOf(
  plan: Plan,
  { cause, step: id }: Stretch,
  { isContinued, isAfterwards }: { isContinued: boolean; isAfterwards: boolean },
): Omit<ChangeSection, "id" | "files"> {
  const step = stepWithId(plan, id);
  if (cause === "user") return { title: isAfterwards ? "Changed since the plan ended" : "Your edits between runs" };
  if (cause === "fix") return { title: `Fixes for your comments${step ? ` on ${stepName(plan, id)}` : ""}` };
  if (!step) {
    const hasTicks = plan.checkpoints.some((checkpoint) => checkpoint.cause === "step");
    return { title: hasTicks ? "Work since the last tick" : "The agent's work" };
  }
  const name = capitalized(stepName(plan, id)) + (isContinued ? ", continued" : "");
  const brief = step.text.length > 160 ? shorten(step.text, 44) : step.text;
  return {
    title: `${name}: ${brief}`,
    text: brief === step.text ? undefined : step.text,
    state: stateOf(step).state,
    checks: checksOf(step),
    evidence: evidenceOf(step),
  };
}
