import { readFileSync } from "node:fs";
import { type ExtensionAPI, stripFrontmatter } from "@earendil-works/pi-coding-agent";
import type { RoundTools } from "@pi-plan/core";
import { currentPlan, isPlanning } from "@pi-plan/core/internal";
import type { App } from "../app.ts";
import { fail, notify } from "../pi/output.ts";
import { entering, missingToolsNotice } from "../session/round.ts";
import type { Runtime } from "../session/runtime.ts";
import { REFUSALS } from "../session/runtime.ts";
import { holdBackPrompts, sendPrompt } from "../session/turn.ts";
import { ensurePlanFile } from "../store/sync.ts";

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
  app: App,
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

async function enter({ rt }: App, { task, isolated, tools, amend }: Start): Promise<boolean> {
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
export async function toggle(app: App): Promise<void> {
  const { rt } = app;
  if (!isPlanning(rt.state)) return startPlanning(app);
  await rt.act({ type: rt.state.phase === "ready" ? "saved" : "left" });
}

// A task may be one of Pi's prompt templates or skills: `/plan /audit src`.

/** The file of the template or skill that `task` starts with. An extension's command of that name outranks it in Pi. */
export function templateOf(pi: Pick<ExtensionAPI, "getCommands">, task: string): string | undefined {
  const name = /^\/(\S+)/.exec(task)?.[1];
  const command = name === undefined ? undefined : pi.getCommands().find((command) => command.name === name);
  return command?.source === "extension" ? undefined : command?.sourceInfo.path;
}

/** Pi expands only what its own agent is sent, so a child gets the file's text and the arguments side by side. */
export function spelledOut(task: string, file: string): string {
  const instructions = stripFrontmatter(readFileSync(file, "utf8")).trim();
  const given = task.replace(/^\S+\s*/, "") || "(none)";
  return `<instructions from="${file}">\n${instructions}\n</instructions>\n\nTheir arguments, which $1, $2, $@ and $ARGUMENTS stand for: ${given}`;
}

/** Leaves planning, or clears a saved or running plan. */
export async function leave(rt: Runtime): Promise<void> {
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
export async function save(rt: Runtime): Promise<void> {
  const { state, ctx } = rt;
  if (state.phase === "off" && state.saved) notify(ctx, "The plan is already put aside. /plan brings it back.");
  else if (state.phase === "implementing")
    fail(ctx, "The plan is already approved. Its file keeps its progress, and /plan list reopens it.");
  else await rt.act({ type: "saved" });
}
