import { hasChangedSince } from "./changes.ts";
import { editedTests, finalChecks, hasFailed, isChecked, isGivenUp, isOpen } from "./checks.ts";
import type { Check, Plan, PlanStep } from "./record.ts";
import type { In, Review, Slot, State } from "./state.ts";
import { progressOf } from "./steps.ts";

/** True from entering until approval or exit. The gate and the mutex both follow it. */
export const isPlanning = (state: State): state is In<"planning" | "ready"> =>
  state.phase === "planning" || state.phase === "ready";

export const planIn = (state: State, slot: Slot): Plan | undefined =>
  slot !== "plan" ? state[slot] : state.phase === "off" ? undefined : state.plan;

/** The plan that can be reviewed or worked on: the one in hand, else the one put aside. */
export const currentPlan = (state: State): Plan | undefined =>
  state.phase !== "off" && state.plan.text ? state.plan : state.saved;

/** The plan that the menu and the commands are about: the one that the user dealt with last. */
export function planAtHand(state: State): Plan | undefined {
  const endedLast = state.phase === "off" && state.after !== "saved";
  return (endedLast ? state.finished : undefined) ?? currentPlan(state) ?? state.finished;
}

/** The plan whose work can be checked or changed: the one being implemented, else the last one that was. */
export const implementedPlan = (state: State): Plan | undefined =>
  state.phase === "implementing" ? state.plan : state.phase === "off" ? state.finished : undefined;

export const hasSeen = ({ showing }: Review): boolean => showing === "proposed" || showing === "seen";
export const isReviewDue = ({ showing }: Review): boolean => showing === "proposed" || showing === "altered";
export const mayRepropose = ({ answer }: Review): boolean => answer === "invited" || answer === "reinvited";

/** The decline gate: whether the model must get the user's leave before it proposes again. */
export const needsConfirmation = (state: State, confirmReproposal: boolean): boolean =>
  confirmReproposal && state.phase === "ready" && state.review.answer === "declined";

export const tracksSteps = ({ plan, work }: In<"implementing">): boolean =>
  work.tracker === "us" && plan.steps.length > 0;

/** Nothing is left for the model: no step is open, no check of the whole plan fails, and no edited test needs a look. */
export const isComplete = (plan: Plan): boolean =>
  !plan.steps.some(isOpen) && !plan.checks.some(hasFailed) && !editedTests(plan).some(({ concern }) => concern);

/** The checks of ticked steps and of the whole plan that last ran on other files than the present ones. */
export const staleChecks = (plan: Plan): Check[] =>
  [...plan.steps.filter(isChecked).flatMap(({ checks }) => checks), ...plan.checks].filter(
    ({ last }) => last?.tree !== undefined && hasChangedSince(plan, last.tree),
  );

/** What keeps a plan from being done, each in a few words. With `withSteps` off, a todo extension has the steps. */
export function whyNotDone(plan: Plan, { withSteps = true } = {}): string[] {
  const steps = withSteps ? plan.steps : [];
  const numbersOf = (test: (step: PlanStep) => boolean) => steps.flatMap((step, at) => (test(step) ? [at + 1] : []));
  const these = (numbers: number[], one: string, many: string) =>
    numbers.length > 0 && (numbers.length > 1 ? `${numbers.length} steps ${many}` : `step ${numbers[0]} ${one}`);
  const isUnchecked = staleChecks(plan).length > 0 || finalChecks(plan).some(({ last }) => !last);
  return [
    these(numbersOf(isOpen), "is open", "are open"),
    these(numbersOf(isGivenUp), "was given up", "were given up"),
    (withSteps ? plan.checks : finalChecks(plan)).some(hasFailed) && "a check of the whole plan fails",
    editedTests(plan).some(({ concern }) => concern) && "edited tests need a look",
    isUnchecked && !steps.some(isOpen) && "the checks have not run on the files as they are now",
  ].filter((cause) => cause !== false);
}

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
