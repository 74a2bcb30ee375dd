// Keeping a plan and its files in step. The caller says what the files hold; whose text that is gets decided here.
import { become, type Effect, type Env, type EventOf, type Outcome, refuse } from "./events.ts";
import { type Plan, sameRecord } from "./record.ts";
import { edit } from "./review.ts";
import { revised, withRecord } from "./revise.ts";
import { isPlanning, needsConfirmation, planIn } from "./selectors.ts";
import type { Slot, State } from "./state.ts";

type FileRead = EventOf<"fileRead">;

export const withPlan = (state: State, slot: Slot, plan: Plan): State => ({ ...state, [slot]: plan });

const withDraft = (state: State, slot: Slot, draft: boolean): State =>
  slot === "plan" && isPlanning(state) && !!state.round.draft !== draft
    ? { ...state, round: { ...state.round, draft } }
    : state;

export function nameFile(state: State, slot: Slot, file: string | undefined): Outcome {
  const plan = planIn(state, slot);
  if (!plan) return refuse("noPlan");
  return become(withDraft(withPlan(state, slot, { ...plan, file, written: undefined }), slot, false));
}

export function readFiles(state: State, event: FileRead, env: Env): Outcome {
  const { slot, record } = event;
  const plan = planIn(state, slot);
  if (!plan) return refuse("noPlan");
  const recorded = record && plan.text ? withRecord(plan, record.content) : plan;
  // We store every change at once, so what another session wrote came later. Work under way goes by its own session.
  const isUnderWay = slot === "plan" && (state.phase === "implementing" || (isPlanning(state) && !!state.amending));
  const adopts = record?.by === "another" && !isUnderWay;
  const outcome = readText(state, adopts ? recorded : plan, event, env);
  const isBehind = record?.by === "thisSession" && !sameRecord(recorded, plan);
  return isBehind && "state" in outcome
    ? become(outcome.state, ...outcome.effects, { type: "storeRecord", slot })
    : outcome;
}

function readText(before: State, plan: Plan, { slot, holds, writer, takeDraft }: FileRead, env: Env): Outcome {
  const state = withPlan(before, slot, plan);
  const noted = (change: Partial<Plan>, draft = false) =>
    withDraft(withPlan(state, slot, { ...plan, ...change }), slot, draft);
  const store = (lost?: boolean): Effect[] => (plan.text ? [{ type: "storeText", slot, lost }] : []);

  if (holds === "unreadable") return become(noted({ file: undefined, written: undefined }), ...store());
  if (holds === "nothing") return become(withDraft(state, slot, false), ...store(plan.written !== undefined));
  const { text, digest } = holds;
  if (text === plan.text) return become(noted({ written: digest }));
  if (writer === "model") return become(noted({ written: digest }, true));
  if (writer === "us") return become(noted({ written: digest }), ...store());

  const inRound = slot === "plan" && isPlanning(state);
  if (digest === plan.written) {
    // With no draft, this is an earlier revision: the newer one could not be written.
    if (!inRound || !state.round.draft) return become(state, ...store());
    // A draft that the model may not propose does not get in by this door either.
    const takes = takeDraft && !needsConfirmation(state, env.confirmReproposal);
    return takes ? edit(state, { text, by: "model" }) : become(state);
  }
  if (inRound) return edit(noted({ written: digest }), { text, by: "user" });
  if (slot !== "saved") return become(state, { type: "editedAfterApproval", plan });
  return become(noted({ ...revised(plan, text), written: digest, unseen: true }), ...store());
}
