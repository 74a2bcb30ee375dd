import { parseArgs, type SessionStartEvent } from "@earendil-works/pi-coding-agent";
import { isPlanning, type RoundTools } from "@pi-plan/core";
import type { App } from "../app.ts";
import { fail, notify } from "../report.ts";
import { ensurePlanFile } from "../working-copy.ts";
import { missingToolsNotice, newRound } from "./round.ts";
import { sendPrompt } from "./turn.ts";

interface Start {
  task?: string;
  isolated?: boolean;
  tools?: RoundTools;
}

/** Enters planning and sends the task. While planning, a task is a follow-up. */
export async function startPlanning({ rt, planner }: App, { task, isolated, tools }: Start = {}): Promise<unknown> {
  const { state } = rt;
  const byDefault = isPlanning(state) ? state.round.origin === "isolated" : rt.settings.current.planner === "isolated";
  const inChild = !!task && (isolated ?? byDefault);

  if (!task || !isPlanning(state)) {
    const missing = !inChild && missingToolsNotice(rt);
    if (missing) return fail(rt.ctx, missing);
    const entering = rt.act({ type: "entered", round: newRound(rt, inChild ? "isolated" : "session", tools) });
    // Before the wait, so that a turn in progress does not name the file after its own prompt.
    if (task) ensurePlanFile(rt, task);
    if (!(await entering)) return false;
  }
  if (!task) return rt.ctx.hasUI && !rt.state.saved && notify(rt.ctx, "Plan mode is on. Describe what to plan.");
  ensurePlanFile(rt, task);
  if (inChild) return planner.plan(task);
  rt.dispatch({ type: "declined" });
  return sendPrompt(rt, task);
}

/** The shortcut. A stray key press must not cost a plan, so a ready one is put aside. */
export function toggle(app: App): Promise<unknown> {
  const { rt } = app;
  if (!isPlanning(rt.state)) return startPlanning(app);
  return rt.act({ type: rt.state.phase === "ready" ? "saved" : "left" });
}

/** The user asked for a closed gate, so it closes even if the model's tools are missing. */
export async function startByFlag(app: App, reason: SessionStartEvent["reason"]): Promise<void> {
  const { rt } = app;
  const missing = missingToolsNotice(rt);
  if (missing) notify(rt.ctx, missing, "warning");
  const entered = await rt.act({ type: "entered", round: newRound(rt, "session") });
  if (entered && reason === "startup") recoverSwallowedTask(app);
}

/** Pi takes the word after a flag for its value, so `pi --plan "task"` would lose the task. */
function recoverSwallowedTask(app: App): void {
  const { pi, ctx } = app.rt;
  const args = process.argv.slice(2);
  const { unknownFlags, messages, fileArgs } = parseArgs(args);
  const task = unknownFlags.get("plan");
  if (typeof task !== "string" || !args.includes("--plan")) return;
  if (ctx.hasUI) {
    ctx.ui.setEditorText(task);
    notify(ctx, "Plan mode is on. Press Enter to plan this task.");
    return;
  }
  if (messages.length > 0 || fileArgs.length > 0 || process.stdin.bytesRead > 0)
    return void fail(ctx, 'Pi took the task for the value of --plan and left it out. Use: pi -p "task" --plan');
  // The last event of start-up: every extension has begun its session by then.
  const stop = pi.on("resources_discover", async () => {
    stop();
    await startPlanning(app, { task });
  });
}
