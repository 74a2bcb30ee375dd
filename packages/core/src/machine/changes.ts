// The plan's list of changes: who made each, which step it belongs to, and whether it is undone. And comments on them.

import { become, type Env, type EventOf, type Outcome, refuse } from "./events.ts";
import { changePlan } from "./files.ts";
import type { Checkpoint, CodeComment, Plan } from "./record.ts";
import { implementedPlan, isComplete, isPlanning } from "./selectors.ts";
import type { State } from "./state.ts";
import { OPEN, withStatus } from "./steps.ts";
import { takenUp, withWork } from "./work.ts";

type Restored = Pick<Checkpoint, "tree" | "staged">;

/** Steps are given by their ids, and checkpoints by their indexes. */
export type ChangeEvent =
  | { type: "checkpointed"; checkpoints: readonly Checkpoint[]; branch?: string }
  /** A run that the user's chat began has ended, and no tick has claimed what it did beside the plan. */
  | { type: "chatEnded" }
  /** What changed in these files during long commands is the user's. */
  | { type: "disowned"; paths: readonly string[] }
  /** All the comments on the code that are not sent yet. */
  | { type: "codeCommented"; comments: readonly CodeComment[] }
  | { type: "fixesRequested"; step?: number }
  | { type: "undone"; steps: readonly number[]; indexes: readonly number[]; restored: Restored }
  | { type: "redone"; undo: number; restored: Restored };

export function decideChange(state: State, event: ChangeEvent, env: Env): Outcome {
  switch (event.type) {
    case "checkpointed":
      return changeRecord(state, (plan) => ({
        ...plan,
        branch: event.branch ?? plan.branch,
        checkpoints: event.checkpoints.map((each) => asFix(state, each)).reduce(withCheckpoint, plan.checkpoints),
      }));
    case "chatEnded":
      return changeRecord(state, (plan) =>
        changeEach(plan, ({ aside }) => aside && { author: "chat", aside: undefined }),
      );
    case "disowned":
      return changeRecord(state, (plan) => ({ ...plan, disowned: [...(plan.disowned ?? []), ...event.paths] }));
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

/** The approved plan whose changes are being recorded, also while it is amended. */
export const recordedPlan = (state: State): Plan | undefined =>
  isPlanning(state) ? state.amending?.plan : implementedPlan(state);

/** What the agent did, or a hook did to that, and is not undone. */
export const isWork = ({ author, undoneBy }: Pick<Checkpoint, "author" | "undoneBy">): boolean =>
  undoneBy === undefined && ["agent", "fix", "chat", "hook"].includes(author);

/** Work that goes to the next step that is ticked. */
export const isPending = (checkpoint: Omit<Checkpoint, "tree">): boolean =>
  checkpoint.author === "agent" && isWork(checkpoint) && !checkpoint.steps;

const isTicked = (checkpoint: Checkpoint) => checkpoint.author === "agent" && isWork(checkpoint) && !!checkpoint.steps;

/** The steps whose work was ticked last, unless it is undone. */
export const lastTicked = ({ checkpoints }: Plan): readonly number[] => checkpoints.findLast(isTicked)?.steps ?? [];

/** The steps that share their work with this one, and itself. */
export function groupOf({ checkpoints }: Plan, id: number): number[] {
  const group = new Set([id]);
  const shared = checkpoints.flatMap((each) =>
    each.steps && each.steps.length > 1 && isWork(each) ? [each.steps] : [],
  );
  for (const member of group)
    for (const steps of shared) if (steps.includes(member)) for (const other of steps) group.add(other);
  return [...group].sort((a, b) => a - b);
}

/** `step 2` or `steps 3-6, 8`, as the plan is numbered now. */
export function stepsName({ steps }: Plan, ids: readonly number[]): string {
  const numbers = steps.flatMap(({ id }, at) => (ids.includes(id) ? at + 1 : []));
  const ranges = numbers
    .filter((number) => !numbers.includes(number - 1))
    .map((from) => [from, numbers.find((to) => to >= from && !numbers.includes(to + 1))])
    .map(([from, to]) => (from === to ? from : `${from}-${to}`));
  const dropped = ids.length - numbers.length;
  const names = [
    numbers.length > 0 && `${numbers.length > 1 ? "steps" : "step"} ${ranges.join(", ")}`,
    dropped > 0 && (dropped > 1 ? `${dropped} dropped steps` : "a dropped step"),
  ];
  return names.filter(Boolean).join(" and ") || "the agent's work";
}

/** Whether the project's files, as last recorded, differ from `tree` by more than what checks left behind. */
export function hasChangedSince({ checkpoints }: Plan, tree: string): boolean {
  const alike = new Set([checkpoints.at(-1)?.tree]);
  for (let at = checkpoints.length - 1; at > 0 && !alike.has(tree); at--) {
    const { author, tree: after } = checkpoints[at] as Checkpoint;
    if ((author === "check" || author === "found") && alike.has(after)) alike.add(checkpoints[at - 1]?.tree);
  }
  return !alike.has(tree);
}

const changeEach = (
  plan: Plan,
  change: (checkpoint: Checkpoint, at: number) => Partial<Checkpoint> | false | undefined,
): Plan => ({
  ...plan,
  checkpoints: plan.checkpoints.map((checkpoint, at) => {
    const fields = change(checkpoint, at);
    return fields ? { ...checkpoint, ...fields } : checkpoint;
  }),
});

const appended = (plan: Plan, checkpoint: Checkpoint): Plan => ({
  ...plan,
  checkpoints: [...plan.checkpoints, checkpoint],
});

/** A change that goes on from one of its own kind replaces it, so the list grows with the steps and not with the calls. */
export function withCheckpoint(checkpoints: readonly Checkpoint[], next: Checkpoint): readonly Checkpoint[] {
  const last = checkpoints.at(-1);
  if (!last) return [next];
  // Once a stash is applied, making it has taken nothing away.
  if (next.stash)
    return [
      ...checkpoints.map((each) =>
        each.stash === next.stash && isWork(each) ? { ...each, author: "git" as const } : each,
      ),
      next,
    ];
  const kindOf = (each: Checkpoint) =>
    [each.author, each.steps, each.unsure, each.aside, each.stash, each.staged].join("|");
  const goesOn = ["agent", "fix", "user"].includes(next.author) && !next.staged && kindOf(last) === kindOf(next);
  if (!goesOn) return [...checkpoints, next];
  return next.tree === checkpoints.at(-2)?.tree && isPending(next)
    ? checkpoints.slice(0, -1)
    : checkpoints.with(-1, next);
}

/**
 * Gives a step the work since the last tick. With none, it shares the work of the step before it. `isRecorded` is false
 * if the checkpoint failed: what the step did then turns up with the next one's work.
 */
export function withTick(before: Plan, id: number, { isRecorded = true, mayShare = true } = {}): Plan {
  const { checkpoints, unrecordedTicks = [] } = before;
  const last = checkpoints.at(-1);
  if (!last) return before;
  if (!isRecorded) return { ...before, unrecordedTicks: [...unrecordedTicks, id] };
  const [plan, steps] = [{ ...before, unrecordedTicks: undefined }, [...new Set([...unrecordedTicks, id])]];
  if (checkpoints.some(isPending)) return changeEach(plan, (each) => isPending(each) && { steps, aside: undefined });
  if (checkpoints.some((each) => isWork(each) && each.steps?.includes(id))) return plan;
  const previous = checkpoints.findLast(({ author, steps }) => steps && ["agent", "undo"].includes(author));
  if (!mayShare || !previous || !isTicked(previous)) return appended(plan, { tree: last.tree, author: "agent", steps });
  return changeEach(
    plan,
    (each) => isTicked(each) && `${each.steps}` === `${previous.steps}` && { steps: [...(each.steps ?? []), ...steps] },
  );
}

/** In a run that answers comments on the code, the agent's work is a fix. */
function asFix(state: State, checkpoint: Checkpoint): Checkpoint {
  const run = state.phase === "implementing" ? state.work.run : undefined;
  if (run?.kind !== "fixing" || checkpoint.author !== "agent") return checkpoint;
  return { ...checkpoint, author: "fix", steps: run.step ? [run.step] : undefined };
}

/** A round can begin in the middle of a run, whose work so far is the plan's whether or not the amendment is approved. */
function changeRecord(state: State, change: (plan: Plan) => Plan): Outcome {
  if (!isPlanning(state)) return changePlan(state, implementedPlan(state), change);
  const { amending } = state;
  if (!amending) return refuse("noPlan");
  const approved = change(amending.plan);
  const { checkpoints, branch, disowned } = approved;
  const plan = state.plan.id === approved.id ? { ...state.plan, checkpoints, branch, disowned } : state.plan;
  return become({ ...state, plan, amending: { ...amending, plan: approved } });
}

/** The comments that were sent stay in the record, for the export. */
const withCodeComments = (plan: Plan, { comments }: EventOf<"codeCommented">): Plan => ({
  ...plan,
  codeComments: [...(plan.codeComments ?? []).filter(({ sent }) => sent), ...comments],
});

/** The run that follows answers the comments that the user kept. A plan that was finished is taken up for it. */
function requestFixes(before: State, { step }: EventOf<"fixesRequested">): Outcome {
  const state = takenUp(before);
  if (!state) return refuse("notImplementing");
  const kept = state.plan.codeComments?.filter(({ suggested }) => !suggested);
  const plan = { ...state.plan, codeComments: kept?.map((comment) => ({ ...comment, sent: true as const })) };
  const last = plan.checkpoints.at(-1);
  // An empty change keeps these fixes apart from the last ones.
  const next = last?.author === "fix" ? appended(plan, { tree: last.tree, author: "found" }) : plan;
  return become(withWork({ ...state, plan: next }, { run: { kind: "fixing", step }, reported: undefined }));
}

/** The steps are open again, and the undo's checkpoint keeps their ticks for a redo. */
export function withUndo(plan: Plan, { steps, indexes, restored }: Omit<EventOf<"undone">, "type">): Plan {
  const ticks = plan.steps.filter(({ id }) => steps.includes(id)).map(({ id, status }) => ({ id, status }));
  const reopened = withStatus(plan, ({ id }) => (steps.includes(id) ? OPEN : undefined));
  const marked = changeEach(reopened, (_, at) => indexes.includes(at) && { undoneBy: plan.checkpoints.length });
  return appended(marked, { ...restored, author: "undo", steps, ticks });
}

export function withRedo(plan: Plan, { undo, restored }: Omit<EventOf<"redone">, "type">): Plan {
  const ticked = withStatus(plan, (step) => plan.checkpoints[undo]?.ticks?.find(({ id }) => id === step.id)?.status);
  const marked = changeEach(ticked, ({ undoneBy }, at) =>
    at === undo ? { undoneBy: plan.checkpoints.length } : undoneBy === undo && { undoneBy: undefined },
  );
  return appended(marked, { ...restored, author: "redo" });
}

/** The index of the last undo that is not redone, and whose steps have not been done anew. */
export const undoToRedo = ({ checkpoints }: Plan): number =>
  checkpoints.findLastIndex(
    ({ author, undoneBy, steps = [] }, at) =>
      author === "undo" &&
      undoneBy === undefined &&
      !checkpoints.slice(at).some((later) => isWork(later) && later.steps?.some((id) => steps.includes(id))),
  );

function undo(before: State, event: EventOf<"undone">): Outcome {
  const state = takenUp(before);
  if (!state) return refuse("notImplementing");
  return become(withWork({ ...state, plan: withUndo(state.plan, event) }, { reported: undefined }));
}

function redo(before: State, event: EventOf<"redone">): Outcome {
  const state = takenUp(before);
  if (!state) return refuse("notImplementing");
  const plan = withRedo(state.plan, event);
  const isFinished = isComplete(plan) && state.work.retention !== "keep";
  return become(isFinished ? { phase: "off", saved: state.saved, finished: plan } : { ...state, plan });
}
