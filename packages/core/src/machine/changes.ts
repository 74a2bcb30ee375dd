// Reviewing what was built: comments on the code, and taking a step back.

import type { Env } from "./events.ts";
import { become, type EventOf, type Outcome, refuse } from "./events.ts";
import { changePlan } from "./files.ts";
import type { Checkpoint, CodeComment, Plan } from "./record.ts";
import { implementedPlan, isComplete, isPlanning } from "./selectors.ts";
import type { In, State } from "./state.ts";
import { OPEN, withStatus } from "./steps.ts";
import { takenUp, withWork } from "./work.ts";

export type ChangeEvent =
  | { type: "checkpointed"; checkpoint: Checkpoint }
  /** All the comments on the code that are not sent yet. */
  | { type: "codeCommented"; comments: readonly CodeComment[] }
  /** In these three, `step` is a step's id. `tree` is the project with its files restored. */
  | { type: "fixesRequested"; step?: number }
  | { type: "undone"; step: number; tree: string }
  | { type: "redone"; step: number; tree: string };

export function decideChange(state: State, event: ChangeEvent, env: Env): Outcome {
  switch (event.type) {
    case "checkpointed":
      if (isPlanning(state)) return checkpointUnderAmendment(state, event);
      return changePlan(state, implementedPlan(state), (plan) => withCheckpoint(plan, asFix(state, event.checkpoint)));
    case "codeCommented":
      return changePlan(state, implementedPlan(state), (plan) => withCodeComments(plan, event));
    case "fixesRequested":
      return env.idle ? requestFixes(state, event) : refuse("busy");
    case "undone":
      return env.idle ? undo(state, event) : refuse("busy");
    case "redone":
      return env.idle ? redo(state, event) : refuse("busy");
  }
}

/** Whether the project's files, as last recorded, differ from `tree` by more than what checks left behind. */
export const hasChangedSince = ({ checkpoints }: Plan, tree: string): boolean => checkpoints.at(-1)?.tree !== tree;

/** A checkpoint that shows no change is kept only for a step, which can then say so. */
export function withCheckpoint(
  plan: Plan,
  { tree, cause, step }: Partial<Checkpoint> & Pick<Checkpoint, "cause">,
): Plan {
  const last = plan.checkpoints.at(-1);
  if (tree === undefined) return last && step !== undefined ? { ...plan, gap: true } : plan;
  if (step === undefined && last?.tree === tree) return plan;
  return { ...plan, gap: undefined, checkpoints: [...plan.checkpoints, { tree, cause, step, mixed: plan.gap }] };
}

/** In a run that answers comments on the code, the agent's work is a fix. */
export function asFix<T extends Pick<Checkpoint, "cause" | "step">>(state: State, checkpoint: T): T {
  const run = state.phase === "implementing" ? state.work.run : undefined;
  const isFix = run?.kind === "fixing" && checkpoint.cause !== "user";
  return isFix ? { ...checkpoint, cause: "fix", step: run.step } : checkpoint;
}

/** A round can begin in the middle of a run, whose work so far is the plan's whether or not the amendment is approved. */
function checkpointUnderAmendment(state: In<"planning" | "ready">, { checkpoint }: EventOf<"checkpointed">): Outcome {
  const { amending } = state;
  if (!amending) return refuse("noPlan");
  const approved = withCheckpoint(amending.plan, checkpoint);
  const plan = state.plan.id === approved.id ? { ...state.plan, checkpoints: approved.checkpoints } : state.plan;
  return become({ ...state, plan, amending: { ...amending, plan: approved } });
}

/** The comments that were sent stay in the record, for the export. */
const withCodeComments = (plan: Plan, { comments }: EventOf<"codeCommented">): Plan => ({
  ...plan,
  codeComments: [...(plan.codeComments ?? []).filter(({ sent }) => sent), ...comments],
});

/** The run that follows answers the comments. A plan that was finished is taken up for it. */
function requestFixes(before: State, { step }: EventOf<"fixesRequested">): Outcome {
  const state = takenUp(before);
  if (!state) return refuse("notImplementing");
  const codeComments = state.plan.codeComments?.map((comment) => ({ ...comment, sent: true as const }));
  const plan = { ...state.plan, codeComments };
  return become(withWork({ ...state, plan }, { run: { kind: "fixing", step }, reported: undefined }));
}

/** The step is open again, and its checkpoint keeps the state that it had, for a redo. */
function undo(before: State, { step, tree }: EventOf<"undone">): Outcome {
  const state = takenUp(before);
  if (!state) return refuse("notImplementing");
  const was = state.plan.steps.find(({ id }) => id === step)?.status;
  if (!was) return refuse("noSuchStep");
  const plan: Plan = {
    ...withStatus(state.plan, ({ id }) => (id === step ? OPEN : undefined)),
    checkpoints: [...state.plan.checkpoints, { tree, cause: "undo", step, was }],
  };
  return become(withWork({ ...state, plan }, { reported: undefined }));
}

function redo(before: State, { step, tree }: EventOf<"redone">): Outcome {
  const state = takenUp(before);
  if (!state) return refuse("notImplementing");
  const { checkpoints } = state.plan;
  const at = checkpoints.findLastIndex((checkpoint) => checkpoint.step === step);
  const { was } = checkpoints[at] ?? {};
  if (!was) return refuse("noSuchStep");
  const plan: Plan = {
    ...withStatus(state.plan, ({ id }) => (id === step ? was : undefined)),
    checkpoints: [...checkpoints, { tree, cause: "redo", step }],
  };
  const isFinished = isComplete(plan) && state.work.retention !== "keep";
  return become(isFinished ? { phase: "off", saved: state.saved, finished: plan } : { ...state, plan });
}
