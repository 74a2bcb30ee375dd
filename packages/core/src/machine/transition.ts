import { checkpointUnderAmendment, redo, requestFixes, undo, withCodeComments } from "./changes.ts";
import type { EventOf } from "./events.ts";
import { become, type Effect, type Env, type Outcome, type PlanEvent, type Refusal, refuse } from "./events.ts";
import { nameFile, readFiles, withPlan } from "./files.ts";
import { type Plan, sameRecord, withTask } from "./record.ts";
import {
  comment,
  decline,
  edit,
  finalize,
  inReview,
  invited,
  propose,
  requestRevision,
  settleRound,
} from "./review.ts";
import { enter, leave, open, save } from "./rounds.ts";
import { currentPlan, implementedPlan, isPlanning, planAtHand, planIn } from "./selectors.ts";
import { settleWork } from "./settle.ts";
import { type In, type Round, SLOTS, type State } from "./state.ts";
import { OPEN, withStatus } from "./steps.ts";
import { approve, asFix, checked, endStep, goOn, remind, skip, withCheckpoint, withWork } from "./work.ts";

/** The next state and what to do about it. It has no clock, randomness or I/O, and never alters its arguments. */
export function transition(state: State, event: PlanEvent, env: Env): Outcome {
  const outcome = decide(state, event, env);
  // These two bring a record from the disk, which needs no writing back.
  if ("refused" in outcome || event.type === "fileRead" || event.type === "opened") return outcome;
  return become(outcome.state, ...recordsToStore(state, outcome.state), ...outcome.effects);
}

/** Derived, so that no event can change a record and forget its file. */
function recordsToStore(before: State, after: State): Effect[] {
  const known = SLOTS.flatMap((slot) => planIn(before, slot) ?? []);
  return SLOTS.flatMap((slot): Effect[] => {
    const plan = planIn(after, slot);
    if (!plan?.text || !plan.file || plan === planIn(before, slot)) return [];
    const was = known.find(({ file }) => file === plan.file);
    return was?.text && !sameRecord(was, plan) ? [{ type: "storeRecord", slot }] : [];
  });
}

function decide(state: State, event: PlanEvent, env: Env): Outcome {
  switch (event.type) {
    case "entered":
      return enter(state, event);
    case "opened":
      return env.idle ? open(state, event, env) : refuse("busy");
    case "roundUpdated":
      return inRound(state, () => event.change);
    case "taskGiven":
      return giveTask(state, event);
    case "granted":
      return inRound(state, ({ grants }) => ({ grants: [...grants, event.grant] }));
    case "asked": {
      if (state.phase === "off") return refuse("notPlanning");
      const next = { ...state, plan: { ...state.plan, decisions: [...state.plan.decisions, ...event.decisions] } };
      return isPlanning(next) ? inRound(next, () => ({ finalizing: undefined })) : become(next);
    }
    case "proposed":
      return propose(state, event, env);
    case "edited":
      return edit(state, event);
    case "fileNamed":
      return nameFile(state, event.slot, event.file);
    case "fileRead":
      return readFiles(state, event, env);
    case "exported":
      return changePlan(state, planAtHand(state), (plan) =>
        plan.exported.includes(event.path) ? plan : { ...plan, exported: [...plan.exported, event.path] },
      );
    case "trialKept":
      if (!isPlanning(state)) return refuse("notPlanning");
      return changePlan(state, state.plan, (plan) => ({ ...plan, trialPatch: event.digest }));
    case "shown":
      return inReview(state, () => ({ sight: "seen" }));
    case "commentAdded":
      return comment(state, event.comment.id, (notes) => {
        const at = notes.findIndex(({ id }) => id === event.comment.id);
        return at === -1 ? [...notes, event.comment] : notes.with(at, event.comment);
      });
    case "suggested":
      return inReview(state, ({ suggestions = [] }) => ({ suggestions: [...suggestions, ...event.comments] }));
    case "commentRemoved":
      return comment(state, event.id, (notes) => notes.filter(({ id }) => id !== event.id));
    case "followed":
      // A message that the user queued before a pause is theirs to have answered.
      if (state.phase === "implementing" && state.work.run.kind === "paused")
        return become(withWork(state, { run: { kind: "free" }, only: undefined }));
      return inReview(state, () => ({ place: "followed" }));
    case "declined":
      return decline(state);
    case "reproposalAllowed":
      return inReview(state, invited);
    case "revisionRequested":
      return requestRevision(state, event);
    case "finalizeRequested":
      return finalize(state);
    case "finalizeRetried":
      return inRound(state, () => ({ finalizing: "retried" }));
    case "settled":
      if (state.phase === "implementing") return settleWork(state, event, env);
      return state.phase === "off" ? become(state) : settleRound(state, event.completed);
    case "approved":
      return env.idle ? approve(state, event) : refuse("busy");
    case "continued":
      return env.idle ? goOn(state, event) : refuse("busy");
    case "skipped":
      return changePlan(state, state.phase === "planning" ? undefined : currentPlan(state), (plan) =>
        skip(plan, event.steps),
      );
    case "unskipped":
      return changePlan(state, currentPlan(state), (plan) =>
        withStatus(plan, ({ status }, number) =>
          number === event.step && status.state === "skipped" ? OPEN : undefined,
        ),
      );
    case "stepsHandedOver":
      return atWork(state, (state) => become(withWork(state, { tracker: "todos" })));
    case "stepTicked":
    case "stepGivenUp":
      return atWork(state, (state) => endStep(state, event));
    case "checked":
      return changePlan(state, implementedPlan(state), (plan) => checked(plan, event));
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
    case "reminded":
      return atWork(state, remind);
    case "userSteered":
      return atWork(state, (state) =>
        become(state.work.run.kind === "ours" ? withWork(state, { run: { kind: "free" } }) : state),
      );
    case "saved":
      return env.idle ? save(state, env) : refuse("busy");
    case "left":
      return env.idle ? leave(state) : refuse("busy");
    default:
      return event satisfies never;
  }
}

function inRound(state: State, change: (round: Round) => Partial<Round>): Outcome {
  if (!isPlanning(state)) return refuse("notPlanning");
  return become({ ...state, round: { ...state.round, ...change(state.round) } });
}

/** The first task stands: later prompts are follow-ups, and an amendment's task is not the plan's. */
function giveTask(state: State, { task, anew }: EventOf<"taskGiven">): Outcome {
  if (!isPlanning(state)) return refuse("notPlanning");
  if (state.round.task !== undefined && !anew) return become(state);
  const plan = state.plan.text ? state.plan : withTask(state.plan, task);
  return become({ ...state, round: { ...state.round, task }, plan });
}

const atWork = (state: State, act: (state: In<"implementing">) => Outcome): Outcome =>
  state.phase === "implementing" ? act(state) : refuse("notImplementing");

/** Changes one of the state's plans, wherever the state holds it. */
function changePlan(state: State, plan: Plan | undefined, change: (plan: Plan) => Plan | Refusal): Outcome {
  const slot = SLOTS.find((slot) => planIn(state, slot) === plan);
  if (!plan || !slot) return refuse("noPlan");
  const changed = change(plan);
  return typeof changed === "string"
    ? refuse(changed)
    : become(changed === plan ? state : withPlan(state, slot, changed));
}
