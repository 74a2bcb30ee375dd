// A plan in the session, and its two files: the text that the user and the model edit, and the record beside it.

import {
  become,
  type Effect,
  type Env,
  type EventOf,
  type FileContent,
  type Outcome,
  type Refusal,
  refuse,
} from "./events.ts";
import { type Plan, sameRecord } from "./record.ts";
import { edit, revised, unseen, withRecord } from "./review.ts";
import { isPlanning, planIn } from "./selectors.ts";
import { SLOTS, type Slot, type State } from "./state.ts";

export const withPlan = (state: State, slot: Slot, plan: Plan): State => ({ ...state, [slot]: plan });

/** Changes one of the state's plans, wherever the state holds it. */
export function changePlan(state: State, plan: Plan | undefined, change: (plan: Plan) => Plan | Refusal): Outcome {
  const slot = SLOTS.find((slot) => planIn(state, slot) === plan);
  if (!plan || !slot) return refuse("noPlan");
  const changed = change(plan);
  return typeof changed === "string"
    ? refuse(changed)
    : become(changed === plan ? state : withPlan(state, slot, changed));
}

/** The state with a note of what its plan's file holds. */
function noted(state: State, slot: Slot, plan: Plan, draft = false): State {
  const next = withPlan(state, slot, plan);
  return slot === "plan" && isPlanning(next) && !!next.round.draft !== draft
    ? { ...next, round: { ...next.round, draft } }
    : next;
}

export function nameFile(state: State, slot: Slot, file: string | undefined): Outcome {
  const plan = planIn(state, slot);
  return plan ? become(noted(state, slot, { ...plan, file, written: undefined })) : refuse("noPlan");
}

export function noteWrite(state: State, { slot, digest, by }: EventOf<"fileWritten">): Outcome {
  const plan = planIn(state, slot);
  return plan ? become(noted(state, slot, { ...plan, written: digest }, by === "model")) : refuse("noPlan");
}

/**
 * How a plan's file differs from the session.
 * - `same`: it holds the plan's text.
 * - `missing`: it is gone or empty.
 * - `unreadable`: it is a link, a folder or no text.
 * - `outdated`: it holds what we or the model put there earlier, as after a write that failed.
 * - `draft`: the model has changed it, and has not proposed that.
 * - `edited`: somebody else has changed it.
 */
export function compareFile(state: State, slot: Slot, holds: FileContent) {
  if (typeof holds === "string") return holds === "nothing" ? "missing" : holds;
  const plan = planIn(state, slot);
  if (holds.text === plan?.text) return "same";
  if (holds.digest !== plan?.written) return "edited";
  return slot === "plan" && isPlanning(state) && state.round.draft ? "draft" : "outdated";
}

export function readFile(state: State, { slot, holds }: EventOf<"fileRead">, env: Env): Outcome {
  const plan = planIn(state, slot);
  if (!plan) return refuse("noPlan");
  const isOurs = (plan.owner?.session ?? env.session) === env.session;
  const store = (lost?: boolean): Effect[] =>
    plan.text && slot !== "finished" && isOurs ? [{ type: "storeText", slot, lost }] : [];
  const { text = "", digest: written } = typeof holds === "string" ? {} : holds;

  switch (compareFile(state, slot, holds)) {
    case "same":
      return become(noted(state, slot, { ...plan, written }));
    case "missing":
      return become(noted(state, slot, plan), ...store(plan.written !== undefined));
    case "unreadable":
      return become(noted(state, slot, { ...plan, file: undefined, written }), ...store());
    case "outdated":
      return become(state, ...store());
    case "draft":
      return become(state);
    case "edited": {
      if (slot === "finished") return become(state);
      if (slot === "saved")
        return become(withPlan(state, slot, { ...revised(plan, text), written, unseen: true }), ...store());
      if (!isPlanning(state)) return become(state, { type: "editedAfterApproval", plan });
      const outcome = edit(keepingFile(withPlan(state, slot, { ...plan, written })), { text, by: "user" });
      return "state" in outcome ? become(outcome.state, ...(isOurs ? outcome.effects : [])) : outcome;
    }
  }
}

/** Leaving an amendment gives the file the approved text back, but never over somebody else's. */
const keepingFile = (state: State): State =>
  isPlanning(state) && state.amending ? { ...state, round: { ...state.round, keepsFile: true } } : state;

/** What the implementer is told beside the text. */
const instructions = ({ notes, decisions, steps, directory, checksLeftOut }: Plan): string =>
  JSON.stringify([
    notes.map(({ text }) => text),
    decisions.map(({ question, answer, note }) => [question, answer, note]),
    steps.map(({ status }) => status.state === "skipped"),
    directory,
    checksLeftOut,
  ]);

/** Nothing is merged: a session reads the record before each change of its own, so the newer one has all. */
export function takeRecord(state: State, { slot, record }: EventOf<"recordRead">, env: Env): Outcome {
  const held = planIn(state, slot);
  if (!held) return refuse("noPlan");
  const plan = withRecord(held, record);
  if (sameRecord(plan, held)) return become(state);
  const isLost = held.owner?.session === env.session && plan.owner?.session !== env.session;
  const effects: Effect[] = isLost ? [{ type: "takenOver", plan }] : [];
  // A record that brings other instructions has to be seen before the plan can be approved.
  const isNews = instructions(plan) !== instructions(held);

  if (slot === "finished") return become({ ...state, finished: isLost ? undefined : plan }, ...effects);
  if (slot === "saved") return become({ ...state, saved: { ...plan, unseen: plan.unseen || isNews } }, ...effects);
  if (!isPlanning(state)) {
    // Two sessions must not build one plan.
    const aside: State = { phase: "off", after: "saved", saved: { ...plan, unseen: true }, finished: state.finished };
    return become(isLost ? aside : withPlan(state, slot, plan), ...effects);
  }
  const amending = state.amending && { ...state.amending, plan: withRecord(state.amending.plan, record) };
  const next = { ...state, plan, amending };
  return become(
    keepingFile(next.phase === "ready" && isNews ? { ...next, review: unseen(next.review) } : next),
    ...effects,
  );
}
