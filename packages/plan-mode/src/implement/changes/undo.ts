// `/plan undo` and `/plan redo`.

import type { Plan } from "@pi-plan/core/internal";
import { isOpen } from "@pi-plan/core/internal";
import type { App } from "../../app.ts";
import { shorten } from "../../base/labels.ts";
import { MESSAGE } from "../../pi/names.ts";
import { fail, notify } from "../../pi/output.ts";
import { REFUSALS } from "../../session/runtime.ts";
import { type Stretch, stretchesOf, undoToRedo, workOf } from "../../workspace/checkpoints/history.ts";
import { LIMITS } from "../../workspace/checkpoints/limits.ts";
import { restore } from "../../workspace/checkpoints/restore.ts";
import { type Reversal, reverse } from "../../workspace/checkpoints/revert.ts";
import type { Vault } from "../../workspace/checkpoints/vault.ts";
import { stepName, stepWithId, vaultOf } from "../../workspace/sections.ts";
import { stepNumbers } from "../pace.ts";
import { confirm, fileName, fileNames, planAtRest } from "./at-rest.ts";

const ONLY_FILES = "Only files are restored: not commits, ignored files, or what a command did elsewhere.";
const MOST_LISTED = 200;

interface Target {
  cause: "undo" | "redo";
  /** The step's id. */
  step: number;
  /** What to take back. A redo takes back the undo. */
  stretches: Stretch[];
}

/** The id of the last step whose work stands. */
export const stepToUndo = ({ checkpoints, steps }: Plan): number | undefined => {
  const stretches = stretchesOf(checkpoints);
  const stands = (id: number | undefined) =>
    steps.some((step) => step.id === id && workOf(stretches, step.id).length > 0);
  return stretches.findLast(({ cause, step }) => cause === "step" && stands(step))?.step;
};

export function stepToRedo({ checkpoints, steps }: Plan): number | undefined {
  const id = undoToRedo(stretchesOf(checkpoints))?.step;
  return steps.find((step) => step.id === id)?.id;
}

/** The id of the one step that the user named. */
export function namedStep(typed: string, plan: Plan): number {
  const numbers = stepNumbers(typed, plan);
  if (typeof numbers === "string") throw new Error(numbers);
  const step = numbers.length === 1 ? plan.steps[Number(numbers[0]) - 1] : undefined;
  if (!step) throw new Error("Name one step at a time. See them with /plan steps.");
  return step.id;
}

/** The work that undoing a step takes back. For the step that is under way, that includes what is not ticked yet. */
function undoneBy({ checkpoints, steps }: Plan, id: number): Stretch[] {
  const stretches = stretchesOf(checkpoints);
  const ticked = workOf(stretches, id);
  const open = steps.filter(isOpen);
  const isUnderWay = open[0]?.id === id || (ticked.length > 0 && open.some((step) => step.id === id));
  return stretches.filter((stretch) => ticked.includes(stretch) || (isUnderWay && stretch.cause === "agent"));
}

export const undoStep = (app: App, typed = ""): Promise<unknown> =>
  takeBack(app, (plan) => {
    const step = typed ? namedStep(typed, plan) : stepToUndo(plan);
    if (step === undefined) throw new Error("No ticked step has work to undo. /plan changes shows what has changed.");
    const stretches = undoneBy(plan, step);
    if (stretches.length === 0)
      throw new Error(
        `There is nothing to undo in ${stepName(plan, step)}: it was not ticked here, or is undone already.`,
      );
    if (stretches.some(({ mixed }) => mixed))
      throw new Error(
        `The step before ${stepName(plan, step)} could not be recorded, so their changes cannot be told apart. Ask the agent to take it back, or use git.`,
      );
    return { cause: "undo", step, stretches };
  });

export const redoStep = (app: App): Promise<unknown> =>
  takeBack(app, (plan) => {
    const [step, undo] = [stepToRedo(plan), undoToRedo(stretchesOf(plan.checkpoints))];
    if (step === undefined || !undo)
      throw new Error("There is nothing to redo: no step is undone and untouched since.");
    return { cause: "redo", step, stretches: [undo] };
  });

async function takeBack(app: App, targetIn: (plan: Plan) => Target): Promise<unknown> {
  const { rt, checkpoints } = app;
  const plan = await planAtRest(app);
  const vault = await vaultOf(rt.place, plan);
  const { cause, step, stretches } = targetIn(plan);
  const [name, from] = [stepName(plan, step), plan.checkpoints.at(-1)?.tree ?? ""];
  const reversal = await reverse(vault, stretches, from);
  const refusal = whyNot(vault, reversal);
  if (refusal) return fail(rt.ctx, `Cannot ${cause} ${name}, so nothing was changed. ${refusal}`);

  const { changes, unrecorded } = reversal;
  const left =
    unrecorded.length > 0
      ? [`Left as they are, as they were too large or ignored: ${fileNames(vault, unrecorded)}`]
      : [];
  const label = `${cause === "undo" ? "Undo" : "Redo"} ${name}`;
  const title = `${label}: ${shorten(stepWithId(plan, step)?.text ?? "", 100)}`;
  if (!(await confirm(app, title, [...preview(vault, reversal), "", ...left, ONLY_FILES], label))) return undefined;
  // What the user confirmed must be what happens, and files can change while a dialog is up.
  if (rt.ctx.hasUI && (await planAtRest(app)).checkpoints.length !== plan.checkpoints.length)
    return takeBack(app, targetIn);

  const work = { planId: plan.id, cause, step, from, changes };
  await checkpoints.inTurn(() =>
    restore(vault, work, { agentDir: rt.place.agentDir, limits: LIMITS }, (tree) => {
      const result = rt.dispatch({ type: cause === "undo" ? "undone" : "redone", step, tree });
      if ("refused" in result) throw new Error(REFUSALS[result.refused]);
    }),
  );
  const paths = changes.map(({ path }) => path);
  const files = paths.length > 0 ? `Files affected: ${fileNames(vault, paths)}` : "No file had to change.";
  const outcome = cause === "undo" ? `undid ${name}, which is open again` : `brought back the undone work of ${name}`;
  const content = `The user ${outcome}. Read a file again before you edit it. ${files}`;
  rt.pi.sendMessage({ customType: MESSAGE.note, content, display: false }, { triggerTurn: false });
  const summary =
    cause === "undo"
      ? `Undid ${name}. /plan continue does it again, and /plan redo brings it back.`
      : `Brought back ${name}.`;
  return notify(rt.ctx, [summary, files, ...(rt.ctx.hasUI ? [] : [...left, ONLY_FILES])].join("\n"));
}

function whyNot(vault: Vault, { conflicts, lost }: Reversal): string | undefined {
  if (conflicts.length > 0)
    return `Later changes are in the way in ${fileNames(vault, conflicts)}. Undo the later steps first, or ask the agent to make the change.`;
  if (lost.length > 0)
    return `The earlier content of ${fileNames(vault, lost)} was only in a git repository that no longer has it.`;
  return undefined;
}

function preview(vault: Vault, { changes }: Reversal): string[] {
  const lines = changes.map(
    ({ path, before, after }) => `${after ? (before ? "change" : "create") : "delete"}  ${fileName(vault, path)}`,
  );
  const more = lines.length > MOST_LISTED ? [`and ${lines.length - MOST_LISTED} more`] : [];
  return lines.length > 0 ? [...lines.slice(0, MOST_LISTED), ...more] : ["No file has to change."];
}
