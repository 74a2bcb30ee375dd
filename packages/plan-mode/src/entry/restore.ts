import type { SessionStartEvent } from "@earendil-works/pi-coding-agent";
import { currentPlan, isPlanning, type State, transition } from "@pi-plan/core";
import { ensureScratch, scratchPath } from "@pi-plan/sandbox";
import { announce } from "../implement/announce.ts";
import { applyHandoffModel } from "../implement/handoff.ts";
import { notify } from "../pi/output.ts";
import { dropLostReservation, followBranch, forked, rewriteFiles } from "../plans/branching.ts";
import { syncPlanFile } from "../plans/working-copy.ts";
import { readState } from "../session/journal/read.ts";
import { missingToolsNotice, newRound } from "../session/round.ts";
import type { Runtime } from "../session/runtime.ts";
import type { App } from "./app.ts";

export type RestoreReason = SessionStartEvent["reason"] | "tree";

/** Rebuilds the state from the session's branch. It opens no dialog and starts no turn. */
export async function restore(app: App, reason: RestoreReason): Promise<void> {
  const { rt } = app;
  const branch = rt.ctx.sessionManager.getBranch();
  rt.journal.follow(branch);
  const stored = readState(branch, rt.journal, () => newRound(rt, "session"));
  if (!stored) {
    rt.adopt({ phase: "off" });
    return;
  }
  if ("damage" in stored) return salvage(rt, stored.damage);

  const isOwn = stored.writer === rt.ctx.sessionManager.getSessionId();
  const isFork = !isOwn && stored.writer !== undefined;
  const state = isFork ? forked(rt, stored.state) : stored.state;
  if (!adoptOrStepAside(rt, state)) {
    if (reason === "tree") rewriteFiles(rt, state, rt.state.saved);
    return;
  }
  if (!isOwn) rt.journal.snapshot(rt.state);

  renewUnusableScratch(rt);
  dropLostReservation(rt);
  if (reason === "tree") followBranch(rt);
  syncPlanFile(rt);

  const missing = isPlanning(rt.state) && missingToolsNotice(rt);
  if (missing) notify(rt.ctx, `${missing} Writes stay refused until /plan exit.`, "warning");
  if (rt.state.phase !== "implementing") return;
  if (reason === "new") await applyHandoffModel(app.models, branch);
  announce(rt);
}

/** The protocol forbids planning beside another workflow. The session is left as it is, so `/reload` tries again. */
function adoptOrStepAside(rt: Runtime, state: State): boolean {
  if (rt.adopt(state)) return true;
  const saved = currentPlan(state);
  rt.adopt({ phase: "off", saved });
  const advice = `End it and /reload to go on planning.${saved ? " The plan is kept; /plan show prints it." : ""}`;
  notify(rt.ctx, `Another workflow is active, so plan mode is off. ${advice}`, "warning");
  return false;
}

/** Nobody can tell whether the user had approved, so the gate closes, and the newest plan text needs a review. */
function salvage(rt: Runtime, damage: string): void {
  const text = rt.journal.texts.at(-1);
  const planning: State = { phase: "planning", round: newRound(rt, "session") };
  const found =
    text && transition(planning, { type: "fileChanged", text, by: "user" }, { idle: true, confirmReproposal: false });
  const cause = `The stored plan state cannot be read: ${damage}.`;
  if (!adoptOrStepAside(rt, found && "state" in found ? found.state : planning)) {
    notify(rt.ctx, cause, "warning");
    return;
  }
  const next = text ? "/plan review shows the last plan that can be read, /plan list" : "/plan list shows";
  notify(rt.ctx, `${cause} Plan mode is on, to be safe. ${next} the stored ones, and /plan exit leaves.`, "warning");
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
