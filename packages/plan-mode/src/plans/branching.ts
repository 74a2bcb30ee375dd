// A session's branches and forks each have a plan of their own, and the disk has only files.

import { currentPlan, type In, isPlanning, type Plan, type Round, type State } from "@pi-plan/core";
import { scratchPath } from "@pi-plan/sandbox";
import { statIfAny } from "../base/disk.ts";
import { titleOf } from "../base/labels.ts";
import { digest } from "../base/values.ts";
import { filesOfSession, recordsOf } from "../session/journal/history.ts";
import type { Runtime } from "../session/runtime.ts";
import { progressOf } from "./hints.ts";
import { planTextIfAny, progressFileOf, readPlanFile, writePlanFile } from "./plan-file.ts";
import { recordedFingerprints, recordProgress } from "./progress-file.ts";
import { despiteFailure, forgetPlanFile, reserveFile } from "./working-copy.ts";

/** The parent's state with files and a scratch folder of its own, so that a fork never writes to its parent's. */
export function forked(rt: Runtime, state: State): State {
  const saved = state.saved && withOwnFile(rt, state.saved);
  if (state.phase === "implementing") return { ...state, saved, plan: withOwnFile(rt, state.plan, state.plan.done) };
  if (!isPlanning(state)) return { ...state, saved };
  return { ...state, saved, round: { ...state.round, scratch: scratchPath(), ...ownRoundFile(rt, state) } };
}

function withOwnFile(rt: Runtime, plan: Plan, done = progressOf(rt, plan)): Plan {
  // `/tree` in a fork comes to its parent's states again and again.
  const { sessionManager } = rt.ctx;
  const copies = filesOfSession(sessionManager.getSessionId(), sessionManager.getEntries());
  const earlier = copies.find((file) => planTextIfAny(file) === plan.text);
  if (earlier) return { ...plan, done, file: earlier };

  const { file: original } = plan;
  const fingerprints = original ? despiteFailure(rt, () => recordedFingerprints(original)) : undefined;
  const file = despiteFailure(rt, () => {
    const copy = reserveFile(rt, titleOf(plan.text));
    writePlanFile(copy, plan.text);
    recordProgress(copy, plan.text, done, fingerprints);
    return copy;
  });
  return { ...plan, done, file };
}

function ownRoundFile(rt: Runtime, state: In<"planning" | "ready">): Pick<Round, "file" | "written" | "draft"> {
  const plan = state.phase === "ready" ? currentPlan(state) : undefined;
  const draft = draftOf(rt, state.round);
  const text = draft ?? plan?.text;
  const copied =
    text &&
    despiteFailure(rt, () => {
      const file = (plan && withOwnFile(rt, plan).file) ?? reserveFile(rt, titleOf(text));
      if (draft) writePlanFile(file, draft);
      return { file, written: digest(text), draft: draft !== undefined };
    });
  return copied || { file: undefined, written: undefined, draft: false };
}

/** The model's draft, unless the file has moved on since the point of the fork. */
function draftOf(rt: Runtime, { file, written, draft }: Round): string | undefined {
  const text = file && draft ? despiteFailure(rt, () => readPlanFile(file)) : undefined;
  return text && digest(text) === written ? text : undefined;
}

/** A round that ends with its file empty gives up the name, and another plan may have it when `/tree` comes back. */
export function dropLostReservation(rt: Runtime): void {
  const { state } = rt;
  if (state.phase !== "planning" || !state.round.file || state.round.written) return;
  const { id, file } = state.round;
  const records = recordsOf(file, rt.ctx.sessionManager.getEntries());
  if (records.some(({ roundId, written }) => roundId === id && written)) return;
  if (!statIfAny(file) || statIfAny(progressFileOf(file))) forgetPlanFile(rt);
}

/** After `/tree` a file may hold what another branch wrote, which is no hand edit. */
export function followBranch(rt: Runtime): void {
  const { state } = rt;
  rewriteFiles(rt, state, state.phase === "implementing" ? state.plan : undefined);
  if (!isPlanning(state) || !state.round.file) return;
  const found = textFromThisSession(rt, state.round.file);
  if (found && digest(found) !== state.round.written)
    rt.dispatch({ type: "roundUpdated", change: { written: digest(found), draft: false } });
}

/** Puts this branch's text in the files of its saved plan and of `held`, where another branch's stands. */
export function rewriteFiles(rt: Runtime, state: State, held: Plan | undefined): void {
  for (const plan of [state.saved, held]) {
    const file = plan?.file;
    const found = file && textFromThisSession(rt, file);
    if (!found || found === plan.text) continue;
    despiteFailure(rt, () => {
      // Pi resumes at the newest entry. Without one here that is the other branch, which would see a hand edit.
      rt.journal.snapshot(state);
      writePlanFile(file, plan.text);
      // The other branch's revision has dropped the steps that it reworded.
      if (plan.done.length > 0) recordProgress(file, plan.text, plan.done);
    });
  }
}

/** The file's text, if some branch of this session holds it. */
function textFromThisSession(rt: Runtime, file: string): string | undefined {
  const text = despiteFailure(rt, () => readPlanFile(file));
  if (!text) return undefined;
  const id = digest(text);
  return recordsOf(file, rt.ctx.sessionManager.getEntries()).some(({ written }) => written === id) ? text : undefined;
}
