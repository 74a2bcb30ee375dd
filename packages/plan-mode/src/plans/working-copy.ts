// The session holds every revision; the round's file is the copy that the model and the user edit.

import { isPlanning } from "@pi-plan/core";
import { titleOf } from "../base/labels.ts";
import { digest, messageOf } from "../base/values.ts";
import { notify } from "../pi/output.ts";
import type { Runtime } from "../session/runtime.ts";
import { readPlanFile, reservePlanFile, writePlanFile } from "./plan-file.ts";
import { recordPlan } from "./progress-file.ts";

/** Trouble with a file never stops the work, because the session has the plan. */
export function despiteFailure<T>(rt: Runtime, work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    rt.warnOnce(`${messageOf(error)} The plan is kept in this session.`);
    return undefined;
  }
}

export const reportRewritten = (rt: Runtime, file: string): void =>
  notify(rt.ctx, `${file} was deleted or emptied, so it is written again.`, "warning");

export const reserveFile = (rt: Runtime, topic: string): string =>
  reservePlanFile(rt.place, rt.settings.current.planLocation, topic);

/** The round's file. A round that has none yet gets one, named after its plan or else after `prompt`. */
export function ensurePlanFile(rt: Runtime, prompt = ""): string | undefined {
  const { state } = rt;
  if (!isPlanning(state)) return undefined;
  if (state.round.file) return state.round.file;
  const topic = state.phase === "ready" ? titleOf(state.revision.text) : prompt;
  const file = despiteFailure(rt, () => reserveFile(rt, topic));
  if (file) rt.dispatch({ type: "roundUpdated", change: { file } });
  return file;
}

/** Leaves the round's file as it is. The round gets another when it next needs one. */
export function forgetPlanFile(rt: Runtime): void {
  rt.dispatch({ type: "roundUpdated", change: { file: undefined, written: undefined, draft: false } });
}

/** Writes the ready revision to the round's file. True if that worked. */
export function storePlan(rt: Runtime): boolean {
  if (rt.state.phase !== "ready") return false;
  const { text } = rt.state.revision;
  const file = ensurePlanFile(rt);
  if (!file) return false;
  const stored = despiteFailure(rt, () => {
    if (readPlanFile(file) !== text) writePlanFile(file, text);
    rt.dispatch({ type: "roundUpdated", change: { written: digest(text), draft: false } });
    return true;
  });
  if (stored) despiteFailure(rt, () => recordPlan(file, text, rt.ctx.cwd));
  return stored === true;
}

/**
 * Reconciles the round with its file. A hand edit becomes a revision, and so does the model's draft with
 * `takeDraft`; a missing or outdated file is written again; one that cannot be read is left for a new one.
 */
export function syncPlanFile(rt: Runtime, { takeDraft = false } = {}): "same" | "edited" | "replaced" {
  const { state } = rt;
  if (!isPlanning(state)) return "same";
  const { file, written, draft } = state.round;

  let text: string | undefined;
  try {
    text = file && readPlanFile(file);
  } catch (error) {
    notify(rt.ctx, `${messageOf(error)} It is left alone, and the plan moves to a new file.`, "warning");
    forgetPlanFile(rt);
    storePlan(rt);
    return "replaced";
  }

  if (text === undefined) {
    if (storePlan(rt) && file && written) reportRewritten(rt, file);
    return "same";
  }
  if (state.phase === "ready" && text === state.revision.text) {
    // The user undid a draft, or a crash came between the write and its record.
    if (draft || written !== digest(text))
      rt.dispatch({ type: "roundUpdated", change: { written: digest(text), draft: false } });
    return "same";
  }
  const byHand = digest(text) !== written;
  if (byHand || (draft && takeDraft)) {
    rt.dispatch({ type: "fileChanged", text, by: byHand ? "user" : "model" });
    return "edited";
  }
  if (!draft) storePlan(rt);
  return "same";
}

/**
 * Notes what the model's `write` or `edit` left in the file, so that it is not taken for a hand edit. Those tools
 * write in place, so one that `failed` on a full disk leaves part of a text, which is no draft either.
 */
export function recordDraft(rt: Runtime, failed: boolean): void {
  const { state } = rt;
  if (!isPlanning(state) || !state.round.file) return;
  const text = readPlanFile(state.round.file);
  const written = text && digest(text);
  if (failed && written === state.round.written) return;
  const draft = !failed && text !== undefined && (state.phase !== "ready" || text !== state.revision.text);
  rt.dispatch({ type: "roundUpdated", change: { written, draft } });
}

export const KEEP_HAND_EDIT =
  "The user has just edited the plan file. Read it, and make your change with `edit`, so that theirs is kept.";
