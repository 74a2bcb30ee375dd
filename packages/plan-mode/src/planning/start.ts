import { isPlanning, type RoundTools } from "@pi-plan/core";
import { fail, notify } from "../pi/output.ts";
import { ensurePlanFile } from "../plans/working-copy.ts";
import { missingToolsNotice, newRound } from "../session/round.ts";
import type { Runtime } from "../session/runtime.ts";
import { holdBackPrompts, sendPrompt } from "../session/turn.ts";
import type { Planner } from "./planner.ts";

export interface Planning {
  rt: Runtime;
  planner: Planner;
}

interface Start {
  task?: string;
  /** Text that goes before the task, and has no part in the plan file's name. */
  attached?: string;
  isolated?: boolean;
  tools?: RoundTools;
  /** Gets the prompt to the session's agent, in place of a new message. */
  send?: (prompt: string) => Promise<void>;
}

/** Enters planning and sends the task. While planning, a task is a follow-up. */
export async function startPlanning(
  app: Planning,
  { task, attached, isolated, tools, send }: Start = {},
): Promise<void> {
  const { rt, planner } = app;
  if (!task) {
    const entered = await enter(app, { tools });
    // With a plan put aside, the notice that says so must stay: Pi replaces one notice with the next.
    if (entered && rt.ctx.hasUI && !rt.state.saved) notify(rt.ctx, "Plan mode is on. Describe what to plan.");
    return;
  }
  const { state } = rt;
  const inChild = isolated ?? (isPlanning(state) ? planner.ownsPlan : rt.settings.current.planner === "isolated");
  if (!isPlanning(state) && !(await enter(app, { task, isolated: inChild, tools }))) return;
  ensurePlanFile(rt, task);
  const prompt = attached ? `${attached}\n\n${task}` : task;
  if (inChild) return planner.plan(prompt, { anew: isolated === true });
  rt.dispatch({ type: "declined" });
  return send ? send(prompt) : sendPrompt(rt, prompt);
}

async function enter({ rt }: Planning, { task, isolated, tools }: Start): Promise<boolean> {
  const missing = isolated ? undefined : missingToolsNotice(rt);
  const entering = missing
    ? fail(rt.ctx, missing)
    : rt.act({ type: "entered", round: newRound(rt, isolated ? "isolated" : "session", tools) });
  holdBackPrompts(rt);
  // Before the wait, so that a turn in progress does not name the file after its own prompt.
  if (task) ensurePlanFile(rt, task);
  return entering;
}

/** The shortcut. A stray key press must not cost a plan, so a ready one is put aside. */
export async function toggle(app: Planning): Promise<void> {
  const { rt } = app;
  if (!isPlanning(rt.state)) return startPlanning(app);
  await rt.act({ type: rt.state.phase === "ready" ? "saved" : "left" });
}
