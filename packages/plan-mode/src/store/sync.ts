// The session holds every revision; a plan's file is the copy that the model and the user edit. This reads and writes
// the files, and the machine decides what their content means.

import type { Plan, Slot } from "@pi-plan/core/internal";
import {
  currentPlan,
  type FileContent,
  isPlanning,
  needsConfirmation,
  ownedBy,
  type PlanRecord,
  planIn,
  progressOf,
  SLOTS,
} from "@pi-plan/core/internal";
import { titleOf } from "../base/labels.ts";
import { digest, messageOf } from "../base/values.ts";
import { notify } from "../pi/output.ts";
import type { Runtime } from "../session/runtime.ts";
import { despiteFailure } from "../session/runtime.ts";
import { namedFileDigests } from "./grounding.ts";
import { readPlanFile, reservePlanFile, writePlanFile } from "./plan-file.ts";
import { readRecord, writeRecord } from "./record-file.ts";

export const KEEP_HAND_EDIT =
  "The user has just edited the plan file. Read it, and make your change with `edit`, so that theirs is kept.";

export const reserveFile = (rt: Runtime, topic: string): string =>
  reservePlanFile(rt.place, rt.settings.current.planLocation, topic);

/** Gives a plan that has no file one, named after its title or else after `prompt`. */
export function ensurePlanFile(rt: Runtime, prompt = "", slot: Slot = "plan"): string | undefined {
  const plan = planIn(rt.state, slot);
  if (!plan || plan.file) return plan?.file;
  const file = despiteFailure(rt, () => reserveFile(rt, plan.text ? titleOf(plan.text) : prompt));
  if (file) rt.dispatch({ type: "fileNamed", slot, file });
  return file;
}

/** What a plan's file holds. One that cannot be used is named in a warning. */
function contentOf(rt: Runtime, { file }: Plan): FileContent {
  try {
    const text = file && readPlanFile(file);
    return text ? { text, digest: digest(text) } : "nothing";
  } catch (error) {
    notify(rt.ctx, `${messageOf(error)} It is left alone, and the plan moves to a new file.`, "warning");
    return "unreadable";
  }
}

/** Tells the machine what a plan's files hold. Says whether that made a revision, or moved the plan to another file. */
export function readFiles(rt: Runtime, slot: Slot = "plan"): "same" | "edited" | "replaced" {
  catchUp(rt, slot);
  const plan = planIn(rt.state, slot);
  if (!plan || (slot === "finished" && !plan.file)) return "same";
  if (rt.unsaved.has(plan.id) && ownedBy(plan, rt.env.session) === plan) storeRecord(rt, slot);
  const holds = contentOf(rt, plan);
  rt.dispatch({ type: "fileRead", slot, holds });
  if (holds === "unreadable") return "replaced";
  return planIn(rt.state, slot)?.text === plan.text ? "same" : "edited";
}

export function readAllFiles(rt: Runtime): void {
  for (const slot of SLOTS) readFiles(rt, slot);
}

/** As the user is about to review or approve: a draft that the model would be allowed to propose becomes a revision. */
export function readFilesForReview(rt: Runtime): ReturnType<typeof readFiles> {
  const found = readFiles(rt);
  const { state } = rt;
  if (!isPlanning(state) || !state.round.draft || needsConfirmation(state, rt.env.confirmReproposal)) return found;
  const holds = contentOf(rt, state.plan);
  if (typeof holds === "string") return found;
  rt.dispatch({ type: "edited", text: holds.text, by: "model" });
  return "edited";
}

/** Takes the stored record in place of the session's, if it is newer. */
export function catchUp(rt: Runtime, slot: Slot, { isOpening = false } = {}): void {
  const { state } = rt;
  const plan = planIn(state, slot);
  if (!plan?.file || !plan.text) return;
  // A finished plan that has been opened again is read as the plan in hand.
  if (slot === "finished" && plan.id === currentPlan(state)?.id) return;
  const { file, text } = plan;
  const record = despiteFailure(rt, () => readRecord(rt.place, file, text));
  const isUnderWay = slot === "plan" && (state.phase === "implementing" || (isPlanning(state) && !!state.amending));
  if (record && isNewer(record, plan, { session: rt.env.session, isUnderWay, isOpening }))
    rt.dispatch({ type: "recordRead", slot, record });
}

function isNewer(
  record: Partial<PlanRecord>,
  plan: Plan,
  { session, isUnderWay, isOpening }: { session: string; isUnderWay: boolean; isOpening: boolean },
): boolean {
  const { owner } = record;
  // A checkout can bring back a record from before this session took the plan.
  if (owner && owner.session !== session) return owner.turn >= (plan.owner?.turn ?? 0);
  const knowsMore = progressOf({ steps: record.steps ?? [] }).done > progressOf(plan).done;
  // To open a plan is to ask for the work of all this session's branches.
  if (owner) return isOpening && knowsMore;
  // It came with the repository, or from version 1. A pull must not change approved work, or what its implementer is told.
  return !isUnderWay && (knowsMore || (record.id !== undefined && !plan.owner));
}

/** Writes a plan's text to its file. A revision under review also notes the state of the files that it names. */
export function storeText(rt: Runtime, slot: Slot, lost = false): void {
  const text = planIn(rt.state, slot)?.text;
  const file = ensurePlanFile(rt, "", slot);
  if (!text || !file) return;
  const isUnderReview = slot === "plan" && rt.state.phase === "ready";
  despiteFailure(rt, () => {
    if (readPlanFile(file) !== text) writePlanFile(file, text);
    rt.dispatch({ type: "fileWritten", slot, digest: digest(text), by: "us" });
    if (lost) notify(rt.ctx, `${file} was deleted or emptied, so it is written again.`, "warning");
    storeRecord(rt, slot, isUnderReview ? namedFileDigests(text, rt.ctx.cwd) : undefined);
  });
}

export function storeRecord(rt: Runtime, slot: Slot, files?: Record<string, string>): void {
  const plan = planIn(rt.state, slot);
  if (!plan) return;
  rt.unsaved.add(plan.id);
  despiteFailure(rt, () => {
    writeRecord(rt.place, ownedBy(plan, rt.env.session), files);
    rt.unsaved.delete(plan.id);
  });
}

/** After a run of an approved plan, so that its own work is never listed as changed since it was written. */
export function noteNamedFiles(rt: Runtime): void {
  if (rt.closed || rt.state.phase !== "implementing") return;
  const files = namedFileDigests(rt.state.plan.text, rt.ctx.cwd);
  catchUp(rt, "plan");
  if (rt.state.phase === "implementing") storeRecord(rt, "plan", files);
}

/**
 * Notes what the model's `write` or `edit` left in the file, so that it is not taken for a hand edit. Those tools
 * write in place, so one that `failed` on a full disk leaves part of a text, which is no draft either.
 */
export function noteModelsWrite(rt: Runtime, failed: boolean): void {
  const { state } = rt;
  const text = isPlanning(state) && state.plan.file && readPlanFile(state.plan.file);
  if (!text || (failed && digest(text) === state.plan.written)) return;
  const isDraft = !failed && text !== state.plan.text;
  rt.dispatch({ type: "fileWritten", slot: "plan", digest: digest(text), by: isDraft ? "model" : "us" });
  if (failed) readFiles(rt);
}

/** Puts a text that could not be proposed in the round's file. Not under an amendment, where it may be another plan. */
export function keepAsDraft(rt: Runtime, text: string): boolean {
  const file = isPlanning(rt.state) && !rt.state.amending && ensurePlanFile(rt, titleOf(text));
  if (!file) return false;
  const isKept = despiteFailure(rt, () => {
    writePlanFile(file, text);
    noteModelsWrite(rt, false);
    return true;
  });
  return isKept ?? false;
}
