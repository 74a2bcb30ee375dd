// Questions about what the model has seen and said.
import type { AgentMessage } from "@earendil-works/pi-agent-core";
import type { AssistantMessage } from "@earendil-works/pi-ai";
import { checkPlanText, proposedPlanBlock } from "@pi-plan/core";
import { digest, field } from "./journal/journal.ts";
import { TOOL } from "./names.ts";
import { tagged } from "./prompts/requests.ts";
import type { Runtime } from "./runtime.ts";

const PLAN_TAG = "<plan>\n";

export function textOf(message: AgentMessage): string {
  if (message.role !== "user" && message.role !== "assistant" && message.role !== "custom") return "";
  if (typeof message.content === "string") return message.content;
  return message.content.map((part) => (part.type === "text" ? part.text : "")).join("\n");
}

function lastMessage(rt: Runtime, role: AgentMessage["role"]): AgentMessage | undefined {
  const entry = rt.ctx.sessionManager
    .getBranch()
    .findLast((entry) => entry.type === "message" && entry.message.role === role);
  return entry?.type === "message" ? entry.message : undefined;
}

export function lastReply(rt: Runtime): AssistantMessage | undefined {
  const message = lastMessage(rt, "assistant");
  return message?.role === "assistant" ? message : undefined;
}

export function lastPrompt(rt: Runtime): string {
  const message = lastMessage(rt, "user");
  return message ? textOf(message) : "";
}

/** Whether a message presents exactly `text` as the plan; undefined if it presents none. */
function presents(message: AgentMessage, text: string): boolean | undefined {
  const said = textOf(message);
  if (message.role !== "assistant") return said.includes(PLAN_TAG) ? said.includes(tagged(text)) : undefined;
  const call = message.content.findLast((part) => part.type === "toolCall" && part.name === TOOL.complete);
  const proposal =
    call?.type === "toolCall" ? checkPlanText(String(call.arguments.plan ?? "")) : proposedPlanBlock(said);
  return proposal && field(proposal, "text") === text;
}

/** Whether "the plan" means `text` to the model: it is the last plan in its context, word for word. */
export function contextHolds(rt: Runtime, text: string): boolean {
  for (const message of rt.ctx.sessionManager.buildSessionProjection().messages.toReversed()) {
    const presented = presents(message, text);
    if (presented !== undefined) return presented;
  }
  return false;
}

/**
 * Whether the model itself proposed `text`, and has neither been compacted nor been given another plan since. It knows
 * a revision that it made by editing, although no message holds all of it.
 */
export function proposedLast(rt: Runtime, text: string): boolean {
  for (const entry of rt.ctx.sessionManager.getBranch().toReversed()) {
    if (entry.type === "compaction") return false;
    if (entry.type === "custom_message" && String(entry.content).includes(PLAN_TAG)) return false;
    const result = entry.type === "message" && entry.message.role === "toolResult" ? entry.message : undefined;
    if (result?.toolName === TOOL.complete && !result.isError) return field(result.details, "textId") === digest(text);
  }
  return false;
}
