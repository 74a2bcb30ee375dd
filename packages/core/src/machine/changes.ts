// Reviewing what was built: comments on the code, and taking a step back.
import { become, type EventOf, type Outcome, refuse } from "./events.ts";
import type { Plan } from "./record.ts";
import { isComplete } from "./selectors.ts";
import type { In, State } from "./state.ts";
import { OPEN, withStatus } from "./steps.ts";
import { takenUp, withCheckpoint, withWork } from "./work.ts";

/** A round can begin in the middle of a run, whose work so far is the plan's whether or not the amendment is approved. */
export function checkpointUnderAmendment(
  state: In<"planning" | "ready">,
  { checkpoint }: EventOf<"checkpointed">,
): Outcome {
  const { amending } = state;
  if (!amending) return refuse("noPlan");
  const approved = withCheckpoint(amending.plan, checkpoint);
  const plan = state.plan.id === approved.id ? { ...state.plan, checkpoints: approved.checkpoints } : state.plan;
  return become({ ...state, plan, amending: { ...amending, plan: approved } });
}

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
  const passed = state.plan.checks.filter(({ last }) => last && !last.failure).map(({ command }) => command);
  const plan: Plan = {
    ...withStatus(state.plan, ({ id }) => (id === step ? OPEN : undefined)),
    // A pass was seen on files that are gone. A failure stands until it is seen to be mended.
    checks: state.plan.checks.map((check) => (check.last?.failure ? check : { ...check, last: undefined })),
    checkpoints: [...state.plan.checkpoints, { tree, cause: "undo", step, was, passed }],
  };
  return become(withWork({ ...state, plan }, { reported: undefined }));
}

export function redo(before: State, { step, tree }: EventOf<"redone">): Outcome {
  const state = takenUp(before);
  if (!state) return refuse("notImplementing");
  const { checkpoints, checks } = state.plan;
  const at = checkpoints.findLastIndex((checkpoint) => checkpoint.step === step);
  const { was, passed = [] } = checkpoints[at] ?? {};
  if (!was) return refuse("noSuchStep");
  const passesAgain = (command: string) => checkpoints[at - 1]?.tree === tree && passed.includes(command);
  const plan: Plan = {
    ...withStatus(state.plan, ({ id }) => (id === step ? was : undefined)),
    checks: checks.map((check) => (passesAgain(check.command) ? { ...check, last: {} } : check)),
    checkpoints: [...checkpoints, { tree, cause: "redo", step }],
  };
  const isFinished = isComplete(plan) && state.work.retention !== "keep";
  return become(isFinished ? { phase: "off", saved: state.saved, finished: plan } : { ...state, plan });
}
