import type { In, Plan, State } from "./state.ts";

/** True from entering until approval or exit. The gate and the mutex both follow it. */
export const isPlanning = (state: State): state is In<"planning" | "ready"> =>
  state.phase === "planning" || state.phase === "ready";

/** The plan that commands act on: the one under review, else the one being implemented, else the one put aside. */
export function currentPlan(state: State): Plan | undefined {
  switch (state.phase) {
    case "ready":
      return readyPlan(state);
    case "implementing":
      return state.plan;
    default:
      return state.saved;
  }
}

export const readyPlan = ({ round, revision, review }: In<"ready">): Plan => ({
  text: revision.text,
  file: round.file,
  decisions: round.decisions,
  notes: review.comments,
  done: [],
  unseen: !review.shown,
});

/** The decline gate: whether the model must get the user's leave before it proposes again. */
export const needsConfirmation = (state: State, confirmReproposal: boolean): boolean =>
  confirmReproposal && state.phase === "ready" && state.review.declined && !state.review.mayRepropose;

export const allStepsDone = ({ plan, work }: In<"implementing">): boolean =>
  work.steps > 0 && plan.done.length >= work.steps;

/** The plan that the model must have word for word, also after compaction. */
export function retainedPlan(state: State): Plan | undefined {
  if (state.phase === "ready") return readyPlan(state);
  if (state.phase !== "implementing") return undefined;
  const { retention, firstRun } = state.work;
  const retained = { keep: true, "clear-on-start": false, "clear-after-first-run": firstRun };
  return (retention ? retained[retention] : !allStepsDone(state)) ? state.plan : undefined;
}

export function footerText(state: State): string | undefined {
  switch (state.phase) {
    case "off":
      return state.saved && "plan saved";
    case "planning":
      return "plan active";
    case "ready":
      return "plan ready";
    case "implementing":
      return `plan implementing${state.work.steps ? ` ${state.plan.done.length}/${state.work.steps}` : ""}`;
  }
}
