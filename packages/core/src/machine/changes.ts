// Reviewing what was built: comments on the code, and taking a step back.
import { become, type EventOf, type Outcome, refuse } from "./events.ts";
import type { Plan } from "./record.ts";
import { isComplete } from "./selectors.ts";
import type { State } from "./state.ts";
import { OPEN, withStatus } from "./steps.ts";
import { takenUp, withWork } from "./work.ts";

/** The comments that were sent stay in the record, for the export. */
export const withCodeComments = (plan: Plan, { comments }: EventOf<"codeCommented">): Plan => ({
  ...plan,
  codeComments: [...(plan.codeComments ?? []).filter(({ sent }) => sent), ...comments],
});

/** The run that follows answers the comments. A plan that was finished is taken up for it. */
export function requestFixes(before: State, { step }: EventOf<"fixesRequested">): Outcome {
  const state = takenUp(before);
  if (!state) return refuse("notImplementing");
  const codeComments = state.plan.codeComments?.map((comment) => ({ ...comment, sent: true as const }));
  const plan = { ...state.plan, codeComments };
  return become(withWork({ ...state, plan }, { run: { kind: "fixing", step }, reported: undefined }));
}

/** The step is open again, and its checkpoint keeps the state that it had, for a redo. */
export function undo(before: State, { step, tree }: EventOf<"undone">): Outcome {
  const state = takenUp(before);
  if (!state) return refuse("notImplementing");
  const was = state.plan.steps.find(({ id }) => id === step)?.status;
  if (!was) return refuse("noSuchStep");
  const plan: Plan = {
    ...withStatus(state.plan, ({ id }) => (id === step ? OPEN : undefined)),
    // A pass was seen on files that are gone. A failure stands until it is seen to be mended.
    checks: state.plan.checks.map((check) => (check.last?.failure ? check : { ...check, last: undefined })),
    checkpoints: [...state.plan.checkpoints, { tree, cause: "undo", step, was }],
  };
  return become(withWork({ ...state, plan }, { reported: undefined }));
}

export function redo(before: State, { step, tree }: EventOf<"redone">): Outcome {
  const state = takenUp(before);
  if (!state) return refuse("notImplementing");
  const { was } = state.plan.checkpoints.findLast((checkpoint) => checkpoint.step === step) ?? {};
  if (!was) return refuse("noSuchStep");
  const plan: Plan = {
    ...withStatus(state.plan, ({ id }) => (id === step ? was : undefined)),
    checkpoints: [...state.plan.checkpoints, { tree, cause: "redo", step }],
  };
  const isFinished = isComplete(plan) && state.work.retention !== "keep";
  return become(isFinished ? { phase: "off", saved: state.saved, finished: plan } : { ...state, plan });
}
