import type { Plan } from "@pi-plan/core/internal";
import { isDone, isOpen } from "@pi-plan/core/internal";
import type { Choice } from "@pi-plan/ui";
import { stepName } from "../../workspace/sections.ts";
import { stepToRedo, stepToUndo } from "./undo.ts";

/** What a menu offers for the work done so far. Each id is the subcommand to run. */
export function workOffers(plan: Plan, isIdle: boolean): Choice[] {
  if (plan.checkpoints.length < 2) return [];
  const review = { id: "changes", label: "Review the changes", description: "Read the code, and comment on it" };
  if (!isIdle) return [review];
  const [undo, redo] = [stepToUndo(plan), stepToRedo(plan)];
  const isEnded = !plan.steps.some(isOpen);
  return [
    review,
    ...(undo ? [{ id: "undo", label: `Undo ${stepName(plan, undo)}…` }] : []),
    ...(redo ? [{ id: "redo", label: `Redo ${stepName(plan, redo)}…` }] : []),
    ...(isEnded || plan.steps.some(isDone) ? [{ id: "commit", label: "Commit the finished steps…" }] : []),
    ...(isEnded ? [{ id: "report", label: "Write a pull request's description" }] : []),
  ];
}
