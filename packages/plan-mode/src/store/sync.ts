// The session holds every revision; a plan's file is the copy that the model and the user edit. This reads and writes
// the files, and the machine decides what their content means.

import type { EventOf, Plan, Slot } from "@pi-plan/core/internal";
import {
  blankPlan,
  currentPlan,
  isPlanning,
  planIn,
  progressOf,
  recordOf,
  SLOTS,
  sameData,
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

type Reading = Partial<Pick<EventOf<"fileRead">, "slot" | "writer" | "takeDraft">> & { isOpening?: boolean };

/** Tells the machine what a plan's files hold. Says whether that made a revision, or moved the plan to another file. */
export function readFiles(
  rt: Runtime,
  { slot = "plan", isOpening = false, ...reading }: Reading = {},
): "same" | "edited" | "replaced" {
  const plan = planIn(rt.state, slot);
  if (!plan) return "same";
  let text: string | undefined;
  try {
    text = plan.file && readPlanFile(plan.file);
  } catch (error) {
    notify(rt.ctx, `${messageOf(error)} It is left alone, and the plan moves to a new file.`, "warning");
    rt.dispatch({ type: "fileRead", slot, holds: "unreadable" });
    return "replaced";
  }
  const holds = text ? { text, digest: digest(text) } : "nothing";
  rt.dispatch({
    type: "fileRead",
    slot,
    holds,
    ...reading,
    record: despiteFailure(rt, () => recordBeside(rt, plan, text ?? plan.text, isOpening)),
  });
  return planIn(rt.state, slot)?.text === plan.text ? "same" : "edited";
}

export function readAllFiles(rt: Runtime): void {
  const { finished } = rt.state;
  // A finished plan that has been opened again is read as the plan in hand.
  const slots = SLOTS.filter(
    (slot) => slot !== "finished" || (finished?.file && finished.id !== currentPlan(rt.state)?.id),
  );
  for (const slot of slots) readFiles(rt, { slot });
}

function recordBeside(rt: Runtime, plan: Plan, text: string, isOpening: boolean): EventOf<"fileRead">["record"] {
  if (!plan.file || !plan.text) return undefined;
  const found = readRecord(rt.place, plan.file, text);
  if (!found) return { content: recordOf(blankPlan(plan.id)), by: "thisSession" };
  const { content, session } = found;
  const before = rt.recordsSeen.get(plan.file);
  rt.recordsSeen.set(plan.file, content);
  const knowsMore = progressOf({ steps: content.steps ?? [] }).done > progressOf(plan).done;
  // Version 1 has only steps, and does not say who wrote it.
  if (content.id === undefined) return { content, by: knowsMore ? "repository" : "thisSession" };
  if (session !== rt.ctx.sessionManager.getSessionId())
    return { content, before, by: session ? "anotherSession" : "repository" };
  // To open a plan is to ask for the work of all this session's branches.
  return { content, by: isOpening && knowsMore ? "anotherSession" : "thisSession" };
}

/** Writes a plan's text to its file. A revision under review also notes the state of the files that it names. */
export function storeText(rt: Runtime, slot: Slot, lost = false): void {
  const text = planIn(rt.state, slot)?.text;
  const file = ensurePlanFile(rt, "", slot);
  if (!text || !file) return;
  const isUnderReview = slot === "plan" && rt.state.phase === "ready";
  despiteFailure(rt, () => {
    if (readPlanFile(file) !== text) writePlanFile(file, text);
    rt.dispatch({ type: "fileRead", slot, holds: { text, digest: digest(text) } });
    if (lost) notify(rt.ctx, `${file} was deleted or emptied, so it is written again.`, "warning");
    storeRecord(rt, slot, isUnderReview ? namedFileDigests(text, rt.ctx.cwd) : undefined);
  });
}

/** It first takes in whatever another session has recorded since we last looked. */
export function storeRecord(rt: Runtime, slot: Slot, files?: Record<string, string>): void {
  despiteFailure(rt, () => {
    const known = planIn(rt.state, slot);
    if (!known?.file) return;
    const record = rt.recordsSeen.has(known.file) ? recordBeside(rt, known, known.text, false) : undefined;
    if (record?.by === "anotherSession" && !sameData(record.before, record.content))
      rt.dispatch({ type: "fileRead", slot, record });
    const plan = planIn(rt.state, slot) ?? known;
    writeRecord(rt.place, rt.ctx.sessionManager.getSessionId(), plan, files);
    rt.recordsSeen.set(known.file, recordOf(plan));
  });
}

/**
 * Notes what the model's `write` or `edit` left in the file, so that it is not taken for a hand edit. Those tools
 * write in place, so one that `failed` on a full disk leaves part of a text, which is no draft either.
 */
export function noteModelsWrite(rt: Runtime, failed: boolean): void {
  const { state } = rt;
  const text = isPlanning(state) && state.plan.file && readPlanFile(state.plan.file);
  if (!text || (failed && digest(text) === state.plan.written)) return;
  rt.dispatch({
    type: "fileRead",
    slot: "plan",
    holds: { text, digest: digest(text) },
    writer: failed ? "us" : "model",
  });
}
