import type { Plan } from "@pi-plan/core/internal";
import { isDone, isOpen, lastTicked, stepsName, undoToRedo } from "@pi-plan/core/internal";
import type { Choice } from "@pi-plan/ui";

/** What a menu offers for the work done so far. Each id is the subcommand to run. */
export function workOffers(plan: Plan, isIdle: boolean): Choice[] {
  if (plan.checkpoints.length < 2) return [];
  const review = { id: "changes", label: "Review the changes", description: "Read the code, and comment on it" };
  if (!isIdle) return [review];
  const [undo, redo] = [lastTicked(plan), plan.checkpoints[undoToRedo(plan)]?.steps];
  const isEnded = !plan.steps.some(isOpen);
  return [
    review,
    ...(undo.length > 0 ? [{ id: "undo", label: `Undo ${stepsName(plan, undo)}…` }] : []),
    ...(redo ? [{ id: "redo", label: `Redo ${stepsName(plan, redo)}…` }] : []),
    ...(isEnded || plan.steps.some(isDone) ? [{ id: "commit", label: "Commit the finished steps…" }] : []),
    ...(isEnded ? [{ id: "report", label: "Write a pull request's description" }] : []),
  ];
}
