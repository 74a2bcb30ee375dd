import { decideChange } from "./changes.ts";
import { become, type Effect, type Env, type EventOf, type Outcome, type PlanEvent, refuse } from "./events.ts";
import { changePlan, nameFile, noteWrite, readFile, takeRecord, withPlan } from "./files.ts";
import { ownedBy, type Plan, sameRecord, withTask } from "./record.ts";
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
import { type In, type Round, SLOTS, type Slot, type State } from "./state.ts";
import { OPEN, withStatus, withText } from "./steps.ts";
import { approve, checked, endStep, goOn, markDone, proven, remind, settleWork, skip, withWork } from "./work.ts";

/** The next state and what to do about it. It has no clock, randomness or I/O, and never alters its arguments. */
export function transition(state: State, event: PlanEvent, env: Env): Outcome {
  const outcome = decide(state, event, env);
  if ("refused" in outcome || event.type === "recordRead" || event.type === "fileRead") return outcome;
  // Derived, so that no event can change a record and forget its owner or its file.
  const effects: Effect[] = [];
  let next = outcome.state;
  for (const slot of SLOTS) {
    const plan = planIn(next, slot);
    if (!plan || !takesPlan(state, event, slot, plan)) continue;
    next = withPlan(next, slot, ownedBy(plan, env.session));
    if (plan.text && plan.file) effects.push({ type: "storeRecord", slot });
  }
  return become(next, ...effects, ...outcome.effects);
}

/** A session takes a plan by changing its record, and by opening, revising or approving it. */
function takesPlan(before: State, event: PlanEvent, slot: Slot, plan: Plan): boolean {
  if (plan === planIn(before, slot)) return false;
  // A record that came with the repository is left as it is until there is something to add.
  if (event.type === "opened") return slot === "plan" && (plan.owner !== undefined || !plan.file);
  if (slot === "plan" && ["entered", "proposed", "edited", "approved"].includes(event.type)) return true;
  const was = SLOTS.map((slot) => planIn(before, slot)).find((known) => known?.id === plan.id);
  return !!was && !sameRecord(was, plan);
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
      return readFile(state, event, env);
    case "fileWritten":
      return noteWrite(state, event);
    case "recordRead":
      return takeRecord(state, event, env);
    case "exported":
      return changePlan(state, planAtHand(state), (plan) =>
        plan.exported.includes(event.path) ? plan : { ...plan, exported: [...plan.exported, event.path] },
      );
    case "trialKept":
      if (!isPlanning(state)) return refuse("notPlanning");
      return changePlan(state, state.plan, (plan) => ({ ...plan, trialPatch: event.digest }));
    case "shown":
      return inReview(state, () => ({ showing: "seen" }));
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
      return inReview(state, () => ({ position: "followed" }));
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
      return changePlan(state, state.phase === "planning" ? undefined : planAtHand(state), (plan) =>
        skip(plan, event.steps),
      );
    case "unskipped":
      return changePlan(state, currentPlan(state), (plan) =>
        withStatus(plan, ({ status }, number) =>
          number === event.step && status.state === "skipped" ? OPEN : undefined,
        ),
      );
    case "checkLeftOut":
      return changePlan(state, currentPlan(state), (plan) => {
        const others = plan.checksLeftOut?.filter((command) => command !== event.command) ?? [];
        return withText({ ...plan, checksLeftOut: event.isLeftOut ? [...others, event.command] : others }, plan.text);
      });
    case "stepsHandedOver":
      return atWork(state, (state) => become(withWork(state, { tracker: "todos" })));
    case "stepTicked":
    case "stepGivenUp":
      return atWork(state, (state) => endStep(state, event));
    case "markedDone":
      return env.idle ? changePlan(state, implementedPlan(state), (plan) => markDone(plan, event)) : refuse("busy");
    case "checked":
      return changePlan(state, implementedPlan(state), (plan) => checked(plan, event.results));
    case "proven":
      return changePlan(state, implementedPlan(state), (plan) => proven(plan, event));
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
      return decideChange(state, event, env);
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
