import { currentPlan, isPlanning } from "@pi-plan/core/internal";
import { fail, notify } from "../pi/output.ts";
import type { Dispatcher } from "../session/ports.ts";
import { REFUSALS } from "../session/refusals.ts";

/** Leaves planning, or clears a saved or running plan. */
export async function leave(rt: Dispatcher): Promise<void> {
  const { state } = rt;
  if (state.phase === "off" && !state.saved) return notify(rt.ctx, REFUSALS.nothingToLeave);
  const file = state.phase === "planning" ? undefined : currentPlan(state)?.file;
  const ended = isPlanning(state) ? "Plan mode is off." : "The plan is cleared.";
  if (!(await rt.act({ type: "left" }))) return;
  if (rt.state.phase === "implementing")
    notify(rt.ctx, `${ended} The approved plan stands as it was: /plan continue goes on with it.`);
  else notify(rt.ctx, file ? `${ended} The plan's file stays: ${file}` : ended);
}

/** Puts the ready plan aside, and leaves planning. */
export async function save(rt: Dispatcher): Promise<void> {
  const { state, ctx } = rt;
  if (state.phase === "off" && state.saved) notify(ctx, "The plan is already put aside. /plan brings it back.");
  else if (state.phase === "implementing")
    fail(ctx, "The plan is already approved. Its file keeps its progress, and /plan list reopens it.");
  else await rt.act({ type: "saved" });
}
