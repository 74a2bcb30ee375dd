// `/plan undo` and `/plan redo`.

import type { Plan } from "@pi-plan/core/internal";
import { groupOf, isOpen, isPending, isWork, lastTicked, stepsName, undoToRedo } from "@pi-plan/core/internal";
import type { App } from "../../app.ts";
import { shorten } from "../../base/labels.ts";
import { MESSAGE } from "../../pi/names.ts";
import { fail, notify } from "../../pi/output.ts";
import { REFUSALS } from "../../session/runtime.ts";
import { isWorkOf, MARK, markedPaths, type Steps } from "../../workspace/history.ts";
import { type GitPath, isFile, pathsOf } from "../../workspace/paths.ts";
import { copiesFolder } from "../../workspace/restore.ts";
import { stepWithId } from "../../workspace/sections.ts";
import type { Store } from "../../workspace/store.ts";
import { applyUndo, planUndo, type Undo } from "../../workspace/undo.ts";
import { stepNumbers } from "../pace.ts";
import { choose, fileName, fileNames, LEAVE_OUT, leaveOut, planAtRest } from "./at-rest.ts";

const ONLY_FILES = "Only files are restored: not commits, or ignored files that a command did not name.";
const MOST_LISTED = 200;

interface Target {
  cause: "undo" | "redo";
  name: string;
  /** Their ids. */
  steps: readonly number[];
  /** The checkpoints to take back. A redo takes back the undo. */
  indexes: number[];
}

/** `2`, `1-3` or `all`. */
export function namedSteps(typed: string, plan: Plan): Steps {
  if (/^all$/i.test(typed)) return "all";
  const numbers = stepNumbers(typed, plan);
  if (typeof numbers === "string") throw new Error(numbers);
  return plan.steps.filter((_, at) => numbers.includes(at + 1)).map(({ id }) => id);
}

/** For the step that is under way, its work includes what is not ticked yet. */
function workToUndo(plan: Plan, named: Steps): Target {
  const { checkpoints } = plan;
  const isNamed = isWorkOf(plan, named);
  const next = plan.steps.find(isOpen)?.id ?? 0;
  const isUnderWay = named !== "all" && named.includes(next);
  const indexes = checkpoints.flatMap((each, at) => (isNamed(each) || (isUnderWay && isPending(each)) ? at : []));
  const steps = [...new Set(indexes.flatMap((at) => checkpoints[at]?.steps ?? (isUnderWay ? next : [])))];
  if (indexes.length > 0)
    return { cause: "undo", name: named === "all" ? "all the work" : stepsName(plan, steps), steps, indexes };
  if (named === "all" || named.length === 0)
    throw new Error("No ticked step has work to undo. /plan changes shows what has changed.");
  throw new Error(`There is nothing to undo in ${stepsName(plan, named)}: it was not ticked here, or is undone.`);
}

/** `steps` is as typed, or their ids. */
export const undoStep = (app: App, steps: string | Steps = ""): Promise<unknown> =>
  takeBack(app, (plan) =>
    workToUndo(plan, typeof steps !== "string" ? steps : steps ? namedSteps(steps, plan) : lastTicked(plan)),
  );

export const redoStep = (app: App): Promise<unknown> =>
  takeBack(app, (plan, store) => {
    const at = undoToRedo(plan);
    const steps = plan.checkpoints[at]?.steps;
    if (steps) return { cause: "redo", name: stepsName(plan, steps), steps, indexes: [at] };
    const last = plan.checkpoints.findLastIndex(({ author, undoneBy }) => author === "undo" && !undoneBy);
    const copies = last === -1 ? "" : ` What the last undo took away is in ${copiesFolder(store, String(last))}.`;
    throw new Error(`There is nothing to redo: no step is undone and not done anew.${copies}`);
  });

async function takeBack(app: App, targetIn: (plan: Plan, store: Store) => Target): Promise<unknown> {
  const { rt, checkpoints } = app;
  const { plan, store, warning } = await planAtRest(app);
  const { cause, name, steps, indexes } = targetIn(plan, store);
  const undo = await planUndo(store, plan, indexes);
  const changes = undo.changes.filter((change) => isFile(change) || change.before);
  const [paths, doubtful] = [pathsOf(changes), markedPaths(store, plan, undo.chosen)];
  const marked = new Set([...paths, ...undo.conflicts.keys()].filter((path) => doubtful.has(path)));
  const remarks = [
    warning,
    steps.some((id) => groupOf(plan, id).length > 1) && "Steps ticked with no work between them share one change.",
    undo.unrecorded.length > 0 && `Left as they are, being too large or ignored: ${fileNames(store, undo.unrecorded)}`,
    undo.staged.length > 0 && `What is staged changes too: ${fileNames(store, pathsOf(undo.staged))}`,
  ].flatMap((remark) => remark || []);

  const refusal = whyNot(store, plan, undo, cause === "redo" ? indexes[0] : undefined);
  const refused = refusal && `Cannot ${cause} ${name}, so nothing was changed. ${refusal}`;
  const mayResolve = [...undo.conflicts.keys()].some((path) => marked.has(path));
  if (refused && !(rt.ctx.hasUI && mayResolve)) return fail(rt.ctx, [refused, warning ?? []].flat().join("\n"));
  if (rt.ctx.hasUI) {
    const label = `${cause === "undo" ? "Undo" : "Redo"} ${name}`;
    const text = steps.length === 1 ? `: ${shorten(stepWithId(plan, steps[0])?.text ?? "", 100)}` : "";
    const lines = refused
      ? [refused, `${fileNames(store, marked)} ${MARK}.`]
      : [...preview(store, changes, marked), "", ...remarks, ONLY_FILES];
    const choices = [refused ? [] : { id: "yes", label }, marked.size > 0 ? LEAVE_OUT : []].flat();
    const choice = await choose(app, label + text, lines, choices);
    if (!choice) return undefined;
    if (choice === LEAVE_OUT.id) await leaveOut(app, store, marked);
    // What the user confirmed must be what happens, and files can change while a dialog is up.
    if (choice !== "yes" || (await planAtRest(app)).plan.checkpoints !== plan.checkpoints)
      return takeBack(app, targetIn);
  }

  const at = plan.checkpoints.length;
  await checkpoints.inTurn(plan, (recorder) =>
    applyUndo(recorder, undo, { cause, at }, (restored) => {
      const redone = { type: "redone", undo: indexes[0] ?? 0, restored } as const;
      const result = rt.dispatch(cause === "undo" ? { type: "undone", steps, indexes, restored } : redone);
      if ("refused" in result) throw new Error(REFUSALS[result.refused]);
    }),
  );
  const hasEffect = paths.length + undo.staged.length > 0;
  const files = paths.length > 0 ? `Files affected: ${fileNames(store, paths)}` : "No file had to change.";
  const outcome = cause === "undo" ? `undid ${name}, which is to do again` : `brought back the undone work of ${name}`;
  const content = `The user ${outcome}. Read a file again before you edit it. ${files}`;
  rt.pi.sendMessage({ customType: MESSAGE.note, content, display: false }, { triggerTurn: false });
  const undid = `Undid ${name}. /plan continue does it again, and /plan redo brings it back.`;
  const lines = [cause === "redo" ? `Brought back ${name}.` : hasEffect ? undid : `Reopened ${name}.`, files];
  if (marked.size > 0)
    lines.push(`${fileNames(store, marked)} ${MARK}. Copies are in ${copiesFolder(store, `${at}`)}.`);
  return notify(rt.ctx, [...lines, ...(rt.ctx.hasUI ? [] : [...remarks, ONLY_FILES])].join("\n"));
}

/** `undo` is the checkpoint that a redo takes back. */
function whyNot(store: Store, plan: Plan, { conflicts, lost }: Undo, undo: number | undefined): string | undefined {
  if (lost.length > 0)
    return `The earlier content of ${fileNames(store, lost)} was only in a git repository that no longer has it.`;
  if (conflicts.size === 0) return undefined;
  const later = [...conflicts.values()].flat().filter(isWork);
  const steps = [...new Set(later.flatMap(({ steps = [] }) => steps))];
  const general = later.length > 0 ? "Use /plan undo all" : "Take those changes out first";
  const isNumbered = steps.length > 0 && steps.every((id) => plan.steps.some((step) => step.id === id));
  const remedy = isNumbered ? `Undo ${stepsName(plan, steps)} too` : general;
  const otherwise = undo ? `take the files from ${copiesFolder(store, `${undo}`)}` : "ask the agent to make the change";
  return `Later changes are in the way in ${fileNames(store, conflicts.keys())}. ${remedy}, or ${otherwise}.`;
}

/** The marked files come first, so that a long list does not hide them. */
function preview(store: Store, changes: Undo["changes"], marked: ReadonlySet<GitPath>): string[] {
  const lines = changes
    .toSorted((a, b) => Number(marked.has(b.path)) - Number(marked.has(a.path)))
    .map(({ path, before, after }) => {
      const line = `${after ? (before ? "change" : "create") : "delete"}  ${fileName(store, path)}`;
      return marked.has(path) ? `${line}  ! ${MARK}` : line;
    });
  const more = lines.length > MOST_LISTED ? [`and ${lines.length - MOST_LISTED} more`] : [];
  return lines.length > 0 ? [...lines.slice(0, MOST_LISTED), ...more] : ["No file has to change."];
}
