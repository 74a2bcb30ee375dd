import type { Plan, PlanStep } from "./record.ts";
import type { In, Review, Slot, State } from "./state.ts";
import { isOpen, progressOf } from "./steps.ts";

/** True from entering until approval or exit. The gate and the mutex both follow it. */
export const isPlanning = (state: State): state is In<"planning" | "ready"> =>
  state.phase === "planning" || state.phase === "ready";

export const planIn = (state: State, slot: Slot): Plan | undefined =>
  slot !== "plan" ? state[slot] : state.phase === "off" ? undefined : state.plan;

/** The plan that can be reviewed or worked on: the one in hand, else the one put aside. */
export const currentPlan = (state: State): Plan | undefined =>
  state.phase !== "off" && state.plan.text ? state.plan : state.saved;

/** The plan that commands show and export. */
export const planAtHand = (state: State): Plan | undefined => currentPlan(state) ?? state.finished;

/** The plan whose work can be checked or changed: the one being implemented, else the last one that was. */
export const implementedPlan = (state: State): Plan | undefined =>
  state.phase === "implementing" ? state.plan : state.phase === "off" ? state.finished : undefined;

export const hasSeen = ({ sight }: Review): boolean => sight === "proposed" || sight === "seen";
export const isReviewDue = ({ sight }: Review): boolean => sight === "proposed" || sight === "altered";
export const mayRepropose = ({ standing }: Review): boolean => standing === "invited" || standing === "reinvited";

/** The decline gate: whether the model must get the user's leave before it proposes again. */
export const needsConfirmation = (state: State, confirmReproposal: boolean): boolean =>
  confirmReproposal && state.phase === "ready" && state.review.standing === "declined";

export const tracksSteps = ({ plan, work }: In<"implementing">): boolean =>
  work.tracker === "us" && plan.steps.length > 0;

/** No step is open, and none of the whole plan's checks has failed. */
export const isComplete = ({ steps, checks }: Plan): boolean =>
  !steps.some(isOpen) && !checks.some(({ last }) => last?.failure);

/** The open steps that the user wants done for now. */
export const stepsToDo = ({ plan, work }: In<"implementing">): PlanStep[] =>
  plan.steps.filter((step) => isOpen(step) && (work.only?.includes(step.id) ?? true));

export const closedSteps = ({ steps }: Plan): number => steps.filter((step) => !isOpen(step)).length;

/** Whether a run that has ended by itself should be told to go on. Each reminder needs one more closed step. */
export function isReminderDue(state: State): boolean {
  if (state.phase !== "implementing" || state.work.run.kind !== "ours" || !tracksSteps(state)) return false;
  return stepsToDo(state).length > 0 && closedSteps(state.plan) > (state.work.run.remindedAt ?? -1);
}

/** The plan that the model must have word for word, also after compaction. */
export function retainedPlan(state: State): Plan | undefined {
  if (state.phase === "off" || !state.plan.text) return undefined;
  if (state.phase !== "implementing") return state.plan;
  const { retention, firstRun } = state.work;
  const retained = { keep: true, "clear-on-start": false, "clear-after-first-run": firstRun };
  return (retention ? retained[retention] : !(tracksSteps(state) && isComplete(state.plan))) ? state.plan : undefined;
}

export function footerText(state: State): string | undefined {
  switch (state.phase) {
    case "off":
      return state.saved && "plan saved";
    case "planning":
      return "plan active";
    case "ready":
      return "plan ready";
    case "implementing": {
      const { done, total } = progressOf(state.plan);
      return `plan implementing${tracksSteps(state) ? ` ${done}/${total}` : ""}`;
    }
  }
}
