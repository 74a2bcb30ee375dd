// A session's branches and forks each have a plan of their own, and the disk has only files.

import type { In, Plan, State } from "@pi-plan/core/internal";
import { isPlanning, ownedBy, planIn } from "@pi-plan/core/internal";
import { scratchPath } from "@pi-plan/sandbox";
import { statIfAny } from "../base/disk.ts";
import { titleOf } from "../base/labels.ts";
import { digest } from "../base/values.ts";
import type { Runtime } from "../session/runtime.ts";
import { despiteFailure } from "../session/runtime.ts";
import { filesOfSession, notesOn } from "./history.ts";
import { planTextIfAny, progressFileOf, readPlanFile, writePlanFile } from "./plan-file.ts";
import { loadRecordFile, writeRecord } from "./record-file.ts";
import { readFiles, reserveFile } from "./sync.ts";
import { trialPatchOf, writeTrialPatch } from "./trial-patch.ts";

/** The parent's state with files and a scratch folder of its own, so that a fork never writes to its parent's. */
export function forked(rt: Runtime, state: State): State {
  const atHand = {
    saved: state.saved && withOwnFile(rt, state.saved),
    // Nobody edits a finished plan, so it gets a copy only if its work is taken up again.
    finished: state.finished && { ...state.finished, file: undefined, written: undefined },
  };
  if (state.phase === "off") return { ...state, ...atHand };
  if (!isPlanning(state)) return { ...state, ...atHand, plan: withOwnFile(rt, state.plan) };
  const draft = draftOf(rt, state);
  const plan = withOwnFile(rt, state.plan, draft);
  return {
    ...state,
    ...atHand,
    plan,
    round: { ...state.round, scratch: scratchPath(), draft: !!draft && !!plan.file },
  };
}

/** A copy of the plan's files. `draft` takes the place of its text there. */
function withOwnFile(rt: Runtime, plan: Plan, draft?: string): Plan {
  const text = draft ?? plan.text;
  const { sessionManager } = rt.ctx;
  const session = sessionManager.getSessionId();
  // `/tree` in a fork comes to its parent's states again and again.
  const earlier = filesOfSession(session, sessionManager.getEntries()).find((file) => planTextIfAny(file) === text);
  const copy = () => {
    const files = plan.file ? despiteFailure(rt, () => loadRecordFile(plan.file ?? "")?.files) : undefined;
    const file = reserveFile(rt, titleOf(text));
    writePlanFile(file, text);
    writeRecord(rt.place, { ...ownedBy(plan, session), file }, files);
    const tried = trialPatchOf(plan);
    if (tried) writeTrialPatch(file, tried.patch);
    return file;
  };
  const file = text ? (earlier ?? despiteFailure(rt, copy)) : undefined;
  return { ...ownedBy(plan, session), file, written: file && digest(text) };
}

/** The model's draft, unless the file has moved on since the point of the fork. */
function draftOf(rt: Runtime, { plan: { file, written }, round }: In<"planning" | "ready">): string | undefined {
  const text = file && round.draft ? despiteFailure(rt, () => readPlanFile(file)) : undefined;
  return text && digest(text) === written ? text : undefined;
}

/**
 * A round that ends before anything is written to its file deletes the empty file. If `/tree` then comes back to the
 * round, the name may be free or belong to another plan, so the round must not go on using it.
 */
export function dropLostReservation(rt: Runtime): void {
  const { state } = rt;
  if (state.phase !== "planning" || !state.plan.file || state.plan.written || state.amending) return;
  const { file } = state.plan;
  const notes = notesOn(file, rt.ctx.sessionManager.getEntries());
  if (notes.some(({ roundId, written }) => roundId === state.round.id && written)) return;
  if (!statIfAny(file) || statIfAny(progressFileOf(file)))
    rt.dispatch({ type: "fileNamed", slot: "plan", file: undefined });
}

/** After `/tree` a file may hold what another branch wrote, which is no hand edit. */
export function followBranch(rt: Runtime): void {
  for (const slot of ["plan", "saved"] as const)
    if (holdsAnotherBranch(rt, planIn(rt.state, slot))) {
      // Pi resumes at the newest entry. Without one here that is the other branch, which would see a hand edit.
      despiteFailure(rt, () => rt.journal.snapshot(rt.state));
      const written = digest(planTextIfAny(planIn(rt.state, slot)?.file ?? "") ?? "");
      rt.dispatch({ type: "fileWritten", slot, digest: written, by: "us" });
      readFiles(rt, slot);
    }
}

/** The same for a branch whose `stored` state could not be taken up, and which must keep its phase in the session. */
export function followBranchAside(rt: Runtime, stored: State): void {
  const { saved } = rt.state;
  const noted = withOtherBranchNoted(rt, stored);
  const overwritten = holdsAnotherBranch(rt, saved) ? saved : undefined;
  if (noted === stored && !overwritten) return;
  despiteFailure(rt, () => {
    rt.journal.snapshot(noted);
    if (overwritten?.file) writePlanFile(overwritten.file, overwritten.text);
  });
}

/** A round still being planned has no text to put back, so it notes that its file holds nothing of the user's. */
function withOtherBranchNoted(rt: Runtime, state: State): State {
  if (state.phase !== "planning" || !state.plan.file || !holdsAnotherBranch(rt, state.plan)) return state;
  const written = digest(planTextIfAny(state.plan.file) ?? "");
  return { ...state, plan: { ...state.plan, written }, round: { ...state.round, draft: false } };
}

function holdsAnotherBranch(rt: Runtime, plan: Plan | undefined): boolean {
  const text = plan?.file && planTextIfAny(plan.file);
  if (!plan?.file || !text || text === plan.text || digest(text) === plan.written) return false;
  return notesOn(plan.file, rt.ctx.sessionManager.getEntries()).some(({ written }) => written === digest(text));
}
