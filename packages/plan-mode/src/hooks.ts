// Every lasting hook of a session that has planned, in the order in which Pi fires them. Pi calls the handlers of one
// event from first to last. The gate's `tool_call` comes before them all: `extension.ts` registers it at start-up.

import type { App } from "./app.ts";
import { afterRun, afterTurn, beforeRun, beforeRunEnds, blockAtPause } from "./implement/run.ts";
import { keepTurnOrder } from "./pi/turn-order.ts";
import { onInput, onReply } from "./review/conversation.ts";

export function registerHooks(app: App): void {
  const { rt, models, briefings, gate, containment, checkpoints, checks, tried } = app;
  const { pi } = rt;

  // The user types.
  pi.on("input", (event) => onInput(app, event));
  pi.on("user_bash", () => gate.judgeUserShell());

  // A run starts.
  pi.on("before_agent_start", (event) => beforeRun(app, event));
  pi.on("agent_start", () => checks.forget());
  pi.on("agent_start", () => tried.stop());
  pi.on("agent_start", () => briefings.runStarted());

  // A request is made, and answered.
  pi.on("message_start", ({ message }) => {
    if (message.role === "user") rt.dispatch({ type: "followed" });
  });
  pi.on("context", ({ messages }) => briefings.forRequest(messages));
  pi.on("context_with_system", ({ messages }, { model }) => keepTurnOrder(messages, model));
  pi.on("message_end", ({ message }) => onReply(rt, message));

  // A tool runs.
  pi.on("tool_call", (event) => checks.beforeCall(event));
  pi.on("tool_call", () => blockAtPause(rt));
  pi.on("tool_call", (event) => checkpoints.beforeCall(event));
  pi.on("tool_result", (event) => checks.afterCall(event));
  pi.on("tool_result", (event) => gate.calls.addNotes(event));
  pi.on("tool_execution_end", ({ toolCallId }) => gate.calls.end(toolCallId));
  pi.on("tool_execution_end", ({ toolCallId }) => checkpoints.afterCall(toolCallId));

  // The turn ends, and then the run.
  pi.on("turn_end", (event) => afterTurn(app, event));
  pi.on("agent_end", () => briefings.runEnded());
  pi.on("agent_before_settle", (event) => beforeRunEnds(app, event));
  pi.on("agent_settled", ({ aborted }) => afterRun(app, aborted));

  // The session changes.
  pi.on("session_compact", () => briefings.compacted());
  pi.on("session_before_tree", () => models.beforeTree());
  pi.on("session_tree", () => models.afterTree());
  pi.on("session_shutdown", () => containment.close());
  pi.on("session_shutdown", () => tried.stop());
  pi.on("session_shutdown", () => checkpoints.close());
}
