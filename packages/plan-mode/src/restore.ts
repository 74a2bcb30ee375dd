import type { SessionEntry, SessionStartEvent } from "@earendil-works/pi-coding-agent";
import type { State } from "@pi-plan/core/internal";
import { blankPlan, currentPlan, hasSeen, isPlanning, transition } from "@pi-plan/core/internal";
import { ensureScratch, scratchPath } from "@pi-plan/sandbox";
import type { App } from "./app.ts";
import { announce, applyHandoffModel } from "./implement/approve.ts";
import { historyOf, isEntry } from "./pi/entries.ts";
import { ENTRY } from "./pi/names.ts";
import { notify } from "./pi/output.ts";
import { STATE_VERSION } from "./session/journal.ts";
import { entering, missingToolsNotice, newRound } from "./session/round.ts";
import type { Runtime } from "./session/runtime.ts";
import { despiteFailure } from "./session/runtime.ts";
import { dropLostReservation, followBranch, followBranchAside, forked } from "./store/branching.ts";
import { lastPlanFile } from "./store/history.ts";
import { withBaselineV1 } from "./store/migrations/baseline-v1.ts";
import { readState } from "./store/migrations/read.ts";
import { planTextIfAny } from "./store/plan-file.ts";
import { readRecord } from "./store/record-file.ts";
import { readFiles, storeRecord } from "./store/sync.ts";

export type RestoreReason = SessionStartEvent["reason"] | "tree";

/** Rebuilds the state from the session's branch. It opens no dialog and starts no turn. */
export async function restore(app: App, reason: RestoreReason): Promise<void> {
  const { rt } = app;
  const { sessionManager } = rt.ctx;
  const [branch, history] = [sessionManager.getBranch(), historyOf(rt.ctx)];
  rt.journal.follow(history, branch);
  const stored = readState(history, rt.journal, () => newRound(rt, "session"));
  if (!stored) {
    rt.adopt({ phase: "off" });
    return;
  }
  if ("damage" in stored) return salvage(rt, stored.damage, history);

  const isOwn = stored.writer === sessionManager.getSessionId();
  const upgraded = stored.version === 1 ? await withBaselineV1(app, stored.state, history) : stored.state;
  if (stored.notice) notify(rt.ctx, stored.notice, "warning");
  const own = isOwn || stored.writer === undefined ? upgraded : forked(rt, upgraded);
  const isBehindBreak = !branch.some((entry) => isEntry(entry, ENTRY.state));
  // The session of a work tree is handed over as a file, so Pi resumes it.
  const isHandoff = reason === "new" || branch.findLast(isHandoffOrMessage)?.type === "custom";
  const state = isBehindBreak ? withGateClosed(rt, own) : isHandoff ? own : withoutRun(own);
  if (!adoptOrStepAside(rt, state)) {
    if (reason === "tree") followBranchAside(rt, state);
    return;
  }
  if (isBehindBreak) notify(rt.ctx, breakNotice(state), "warning");
  if (!isOwn || stored.version !== STATE_VERSION || isBehindBreak)
    despiteFailure(rt, () => rt.journal.snapshot(rt.state));

  renewUnusableScratch(rt);
  dropLostReservation(rt);
  if (reason === "tree") followBranch(rt);
  // A handoff's approval happened in no session's runtime, so nothing has stored it yet.
  if (isHandoff) storeRecord(rt, "plan");
  readFiles(rt);

  const missing = isPlanning(rt.state) && missingToolsNotice(rt);
  if (missing) notify(rt.ctx, `${missing} Writes stay refused until /plan exit.`, "warning");
  if (rt.state.phase !== "implementing") return;
  if (isHandoff) await applyHandoffModel(app.models, branch);
  announce(rt);
}

const isHandoffOrMessage = (entry: SessionEntry) => entry.type === "message" || isEntry(entry, ENTRY.handoff);

/** A run does not outlive its process, so neither a retry nor a reminder is owed to it. */
function withoutRun(state: State): State {
  if (isPlanning(state)) return { ...state, round: { ...state.round, finalizing: undefined } };
  return state.phase === "implementing" ? { ...state, work: { ...state.work, run: { kind: "free" } } } : state;
}

/** The entry that was lost may have begun a round. A plan that was running waits behind it, as for an amendment. */
function withGateClosed(rt: Runtime, state: State): State {
  const outcome = transition(state, entering(rt, "session"), rt.env);
  return withoutRun("state" in outcome ? outcome.state : state);
}

function breakNotice(state: State): string {
  const offer =
    state.phase === "ready"
      ? "/plan review shows the plan, and /plan exit leaves"
      : "/plan exit leaves it, and keeps any plan that you had";
  return `Part of this session's file is missing, as after a full disk. Plan mode is on, to be safe. ${offer}.`;
}

/** Nobody can tell whether the user had approved, so the gate closes, and the newest plan text needs a review. */
function salvage(rt: Runtime, damage: string, history: readonly SessionEntry[]): void {
  const text = rt.journal.lastPlanText;
  const round = newRound(rt, "session");
  const file = lastPlanFile(history);
  const record =
    text && file && planTextIfAny(file) === text
      ? despiteFailure(rt, () => readRecord(rt.place, file, text))
      : undefined;
  const planning: State = { phase: "planning", round, plan: { ...blankPlan(round.id), ...record } };
  const found = text && transition(planning, { type: "edited", text, by: "user" }, rt.env);
  const cause = `The stored plan state cannot be read: ${damage}.`;
  if (!adoptOrStepAside(rt, found && "state" in found ? found.state : planning)) {
    notify(rt.ctx, cause, "warning");
    return;
  }
  const next = text ? "/plan review shows the last plan that can be read, /plan list" : "/plan list shows";
  notify(rt.ctx, `${cause} Plan mode is on, to be safe. ${next} the stored ones, and /plan exit leaves.`, "warning");
}

/** The protocol forbids planning beside another workflow. The session is left as it is, so `/reload` tries again. */
function adoptOrStepAside(rt: Runtime, state: State): boolean {
  if (rt.adopt(state)) return true;
  const plan = currentPlan(state);
  const saved = plan && state.phase === "ready" ? { ...plan, unseen: !hasSeen(state.review) } : plan;
  rt.adopt({ phase: "off", saved });
  const advice = `End it and /reload to go on planning.${saved ? " The plan is kept; /plan show prints it." : ""}`;
  notify(rt.ctx, `Another workflow is active, so plan mode is off. ${advice}`, "warning");
  return false;
}

/** A session may be resumed with another temporary directory, or on another machine. */
function renewUnusableScratch(rt: Runtime): void {
  if (!isPlanning(rt.state)) return;
  try {
    ensureScratch(rt.state.round.scratch);
  } catch {
    rt.dispatch({ type: "roundUpdated", change: { scratch: scratchPath() } });
  }
}
