// `pi --plan`

import { parseArgs, type SessionStartEvent } from "@earendil-works/pi-coding-agent";
import { isPlanning } from "@pi-plan/core/internal";
import type { App } from "../app.ts";
import { messageOf } from "../base/values.ts";
import { historyOf, isEntry } from "../pi/entries.ts";
import { hasAttachments } from "../pi/host.ts";
import { ENTRY } from "../pi/names.ts";
import { fail, notify } from "../pi/output.ts";
import { startPlanning } from "../planning/start.ts";
import { entering, missingToolsNotice } from "../session/round.ts";
import type { Runtime } from "../session/runtime.ts";
import { holdBackPrompts, NOT_SENT } from "../session/turn.ts";

/** Called after any stored state is restored, which the flag never overrides. */
export async function startByFlag(app: App, reason: SessionStartEvent["reason"]): Promise<void> {
  const { rt } = app;
  const restored = historyOf(rt.ctx).some((entry) => isEntry(entry, ENTRY.state));
  if (!restored) await enter(rt);
  if (reason !== "startup") return;

  const task = swallowedTask();
  if (!isPlanning(rt.state)) explainOpenGate(rt, restored, task);
  else if (task) recover(app, task);
}

function explainOpenGate(rt: Runtime, restored: boolean, task: SwallowedTask | undefined): void {
  const { ctx } = rt;
  const cause = restored ? "--plan does not override the state of a resumed session" : "--plan had no effect";
  notify(ctx, `${cause}, so plan mode is off. Use /plan <task>.`, "warning");
  if (task && ctx.hasUI) ctx.ui.setEditorText(`/plan ${task.text}`);
  else if (task) fail(ctx, NOT_SENT);
  holdBackPrompts(rt);
}

/** The user asked for a closed gate, so it closes even if the model's tools are missing. */
async function enter(rt: Runtime): Promise<void> {
  const missing = missingToolsNotice(rt);
  if (missing) notify(rt.ctx, missing, "warning");
  await rt.act(entering(rt, "session"));
}

interface SwallowedTask {
  text: string;
  followsAttachments: boolean;
  hasOtherPrompts: boolean;
}

/** Pi takes the word after a flag for its value, so `pi --plan "task"` would lose the task. */
function swallowedTask(): SwallowedTask | undefined {
  const args = process.argv.slice(2);
  const line = parseArgs(args);
  const value = line.unknownFlags.get("plan");
  if (typeof value !== "string" || !args.includes("--plan")) return undefined;
  return {
    text: value.replace(/^\/plan\s+/, ""),
    followsAttachments: hasAttachments(line),
    hasOtherPrompts: line.messages.length > 0,
  };
}

function recover(app: App, { text, followsAttachments, hasOtherPrompts }: SwallowedTask): void {
  const { pi, ctx } = app.rt;
  if (followsAttachments && hasOtherPrompts) {
    fail(ctx, 'Pi took the task for the value of --plan and left it out. Put the flag last: pi "task" --plan');
  } else if (followsAttachments && ctx.mode !== "rpc") {
    const stop = pi.on("input", (event) => {
      stop();
      return { action: "transform", text: `${event.text}\n\n${text}` };
    });
  } else {
    // The last event of start-up: every extension has begun its session by then.
    const stop = pi.on("resources_discover", async () => {
      stop();
      await startPlanning(app, { task: text }).catch((error) => fail(ctx, messageOf(error)));
    });
  }
}
