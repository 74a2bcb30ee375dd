import type { RoundTools } from "@pi-plan/core";
import { isPlanning } from "@pi-plan/core/internal";
import { fail, notify } from "../pi/output.ts";
import { ensurePlanFile } from "../plans/sync.ts";
import type { PlanFiles, WithPi } from "../session/ports.ts";
import { entering, missingToolsNotice } from "../session/round.ts";
import { holdBackPrompts, sendPrompt } from "../session/turn.ts";
import type { Planner } from "./planner.ts";
import { spelledOut, templateOf } from "./templated-task.ts";

export interface Planning {
  rt: PlanFiles & WithPi;
  planner: Planner;
}

interface Start {
  task?: string;
  /** Text that goes before the task, and has no part in the plan file's name. */
  attached?: string;
  isolated?: boolean;
  tools?: RoundTools;
  /** False puts a plan that is being implemented aside, instead of amending it. */
  amend?: boolean;
  /** Gets the prompt to the session's agent, in place of a new message. */
  send?: (prompt: string) => Promise<void>;
}

/** Enters planning and sends the task. While planning, a task is a follow-up. */
export async function startPlanning(
  app: Planning,
  { task, attached, isolated, tools, amend, send }: Start = {},
): Promise<void> {
  const { rt, planner } = app;
  if (!task) {
    const entered = await enter(app, { tools, amend });
    // With a plan put aside, the notice that says so must stay: Pi replaces one notice with the next.
    const amends = isPlanning(rt.state) && rt.state.amending;
    if (entered && rt.ctx.hasUI && amends)
      notify(rt.ctx, "Plan mode is on. Describe what should change, or go back to the approved plan with /plan exit.");
    else if (entered && rt.ctx.hasUI && !rt.state.saved) notify(rt.ctx, "Plan mode is on. Describe what to plan.");
    return;
  }
  const { state } = rt;
  const inChild = isolated ?? (isPlanning(state) ? planner.ownsPlan : rt.settings.current.planner === "isolated");
  if (!isPlanning(state) && !(await enter(app, { task, isolated: inChild, tools }))) return;
  ensurePlanFile(rt, task);
  const template = templateOf(rt.pi, task);
  // Pi expands a template only at the start of its own agent's prompt.
  const full = template && (inChild || attached) ? spelledOut(task, template) : task;
  const prompt = attached ? `${attached}\n\n${full}` : full;
  if (inChild) return planner.plan(prompt, { anew: isolated === true });
  rt.dispatch({ type: "taskGiven", task: prompt });
  rt.dispatch({ type: "declined" });
  return send ? send(prompt) : sendPrompt(rt, prompt, { expand: template !== undefined });
}

async function enter({ rt }: Planning, { task, isolated, tools, amend }: Start): Promise<boolean> {
  const missing = isolated ? undefined : missingToolsNotice(rt);
  const entered = missing
    ? fail(rt.ctx, missing)
    : rt.act(entering(rt, isolated ? "isolated" : "session", { tools, amend }));
  holdBackPrompts(rt);
  // Before the wait, so that a turn in progress does not name the file after its own prompt.
  if (task && isPlanning(rt.state)) ensurePlanFile(rt, task);
  return entered;
}

/** The shortcut. A stray key press must not cost a plan, so a ready one is put aside. */
export async function toggle(app: Planning): Promise<void> {
  const { rt } = app;
  if (!isPlanning(rt.state)) return startPlanning(app);
  await rt.act({ type: rt.state.phase === "ready" ? "saved" : "left" });
}
