// Keeping a plan and its files in step. The caller says what the files hold; whose text that is gets decided here.

import { become, type Effect, type Env, type EventOf, type Outcome, refuse } from "./events.ts";
import { withTheirChanges } from "./merge.ts";
import { type Plan, recordOf, sameRecord } from "./record.ts";
import { edit, unseen } from "./review.ts";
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
  if (!record || !plan.text) return readText(state, event, env);

  const isUnderWay = slot === "plan" && (state.phase === "implementing" || (isPlanning(state) && !!state.amending));
  // A checkout or a pull must not change approved work, or what its implementer is told.
  if (record.by === "repository" && isUnderWay) return readText(state, event, env);

  const next = record.by === "thisSession" ? state : adopt(state, slot, plan, record);
  const [ours = plan, recorded] = [planIn(next, slot), withRecord(plan, record.content)];
  const outcome = readText(next, event, env);
  // After `/tree` the file may know of work on another branch, which a plan that is only looked at must not erase.
  const isBehind =
    !sameRecord(recorded, ours) && (isUnderWay || recorded.checkpoints.length <= ours.checkpoints.length);
  return isBehind && "state" in outcome
    ? become(outcome.state, ...outcome.effects, { type: "storeRecord", slot })
    : outcome;
}

/** What the implementer is told beside the text. */
const instructions = ({ notes, decisions, steps, directory }: Plan): string =>
  JSON.stringify([
    notes.map(({ text }) => text),
    decisions.map(({ question, answer, note }) => [question, answer, note]),
    steps.map(({ status }) => status.state === "skipped"),
    directory,
  ]);

const keepingFile = (state: State): State =>
  isPlanning(state) && state.amending ? { ...state, round: { ...state.round, keepsFile: true } } : state;

/** A record that brings other instructions has to be seen before the plan can be approved. */
function adopt(
  state: State,
  slot: Slot,
  plan: Plan,
  { content, before = recordOf(plan) }: NonNullable<FileRead["record"]>,
): State {
  const merged = withTheirChanges(plan, before, content);
  if (sameRecord(merged, plan)) return state;
  const isNews = instructions(merged) !== instructions(plan);
  if (slot !== "plan" || !isPlanning(state))
    return withPlan(state, slot, slot === "saved" && isNews ? { ...merged, unseen: true } : merged);

  const amending = state.amending && {
    ...state.amending,
    plan: withTheirChanges(state.amending.plan, before, content),
  };
  const next = { ...state, plan: merged, amending };
  // The other session may have approved the text in the file, as after a fresh handoff.
  return keepingFile(next.phase === "ready" && isNews ? { ...next, review: unseen(next.review) } : next);
}

function readText(state: State, { slot, holds, writer, takeDraft }: FileRead, env: Env): Outcome {
  const plan = planIn(state, slot);
  if (!plan) return refuse("noPlan");
  const noted = (change: Partial<Plan>, draft = false) =>
    withDraft(withPlan(state, slot, { ...plan, ...change }), slot, draft);
  const store = (lost?: boolean): Effect[] =>
    plan.text && slot !== "finished" ? [{ type: "storeText", slot, lost }] : [];

  if (!holds) return become(state);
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
  if (inRound) return edit(keepingFile(noted({ written: digest })), { text, by: "user" });
  if (slot === "finished") return become(state);
  if (slot === "plan") return become(state, { type: "editedAfterApproval", plan });
  return become(noted({ ...revised(plan, text), written: digest, unseen: true }), ...store());
}
