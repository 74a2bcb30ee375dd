// The released `transition`: the machine, seen through the states and events that programs were written against.
import type * as Machine from "../machine/events.ts";
import type { Plan as MachinePlan } from "../machine/record.ts";
import { transition as machine } from "../machine/transition.ts";
import { downgradeComments, downgradeReady, downgradeRound, upgrade, upgradeRound } from "./convert.ts";
import { approve, clear, settleWork, tick } from "./counted-steps.ts";
import { become, type Effect, type Env, type Outcome, type PlanEvent, type Refusal, refuse } from "./events.ts";
import { isPlanning, readyPlan } from "./selectors.ts";
import type { Plan, State } from "./state.ts";

/** The next state and what to do about it. It has no clock, randomness or I/O, and never alters its arguments. */
export function transition(state: State, event: PlanEvent, env: Env): Outcome {
  const working = state.phase === "implementing" ? state : undefined;
  switch (event.type) {
    case "roundUpdated":
      return isPlanning(state)
        ? become({ ...state, round: { ...state.round, ...event.change } })
        : refuse("notPlanning");
    case "commented":
      if (state.phase !== "ready") return refuse("noPlan");
      return become({ ...state, review: { ...state.review, comments: event.comments, commentsSent: false } });
    case "approved":
      return env.idle ? approve(state, event) : refuse("busy");
    case "stepsHandedOver":
      return working ? become({ ...working, work: { ...working.work, steps: 0 } }) : refuse("notImplementing");
    case "stepDone":
      return tick(state, event);
    case "settled":
      if (!working) return throughMachine(state, event, env);
      return event.completed ? settleWork(working, event.todos) : become(state);
    case "left":
      return working && env.idle ? clear(working) : throughMachine(state, event, env);
    case "asked":
      return working ? refuse("notPlanning") : throughMachine(state, event, env);
    case "fileChanged":
      return throughMachine(state, { ...event, type: "edited" }, env);
    case "entered":
      return throughMachine(state, { type: "entered", ...upgradeRound(event.round), amend: false }, env);
    case "opened": {
      // An opened plan starts at its first revision, with only the answers that the session has for it.
      const from =
        state.phase === "ready"
          ? { ...state, revision: { number: 1, text: state.revision.text, alternatives: [] } }
          : state;
      return throughMachine(from, { ...event, ...upgradeRound({ ...event.round, decisions: [] }), amend: false }, env);
    }
    default:
      return throughMachine(state, event, env);
  }
}

function throughMachine(state: State, event: Machine.PlanEvent, env: Env): Outcome {
  // A plan outside a round passes through unchanged, so it is handed back as it came.
  const kept = new Map<string, Plan>();
  const before = upgrade(state, (plan) => {
    const id = `kept-${kept.size}`;
    kept.set(id, plan);
    return id;
  });
  const outcome = machine(before, event, env);
  if ("refused" in outcome) return refuse(outcome.refused as Refusal);
  const planOf = ({ id }: MachinePlan): Plan => kept.get(id) ?? readyPlan(state as Extract<State, { phase: "ready" }>);

  const effects = outcome.effects.flatMap((effect): Effect[] => {
    switch (effect.type) {
      case "storeText":
        return [{ type: "storePlan" }];
      case "putAside":
        return [{ ...effect, plan: planOf(effect.plan), displaced: effect.displaced && planOf(effect.displaced) }];
      case "leavePlanModel":
        return isPlanning(state) ? [{ ...effect, round: state.round }] : [];
      case "requestRevision":
        return [{ ...effect, comments: downgradeComments(effect.comments) }];
      case "openReview":
      case "usePlanModel":
      case "requestPlan":
      case "noPlanCame":
        return [effect];
      default:
        return [];
    }
  });
  const after = outcome.state;
  const saved = after.saved && planOf(after.saved);
  if (after.phase === "implementing") return become(state, ...effects);
  if (after.phase === "off") return become({ phase: "off", after: after.after, saved }, ...effects);
  if (after.phase === "ready") return become({ ...downgradeReady(after), saved }, ...effects);
  return become({ phase: "planning", round: downgradeRound(after), saved }, ...effects);
}
