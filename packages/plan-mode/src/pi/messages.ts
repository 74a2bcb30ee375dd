import type { AgentMessage } from "@earendil-works/pi-agent-core";
import type { AssistantMessage } from "@earendil-works/pi-ai";
import type { AgentToolResult, ExtensionContext } from "@earendil-works/pi-coding-agent";

export function textOf(message: AgentMessage): string {
  if (message.role !== "user" && message.role !== "assistant" && message.role !== "custom") return "";
  if (typeof message.content === "string") return message.content;
  return message.content.map((part) => (part.type === "text" ? part.text : "")).join("\n");
}

function lastMessage(ctx: ExtensionContext, role: AgentMessage["role"]): AgentMessage | undefined {
  const entry = ctx.sessionManager
    .getBranch()
    .findLast((entry) => entry.type === "message" && entry.message.role === role);
  return entry?.type === "message" ? entry.message : undefined;
}

export function lastReply(ctx: ExtensionContext): AssistantMessage | undefined {
  const message = lastMessage(ctx, "assistant");
  return message?.role === "assistant" ? message : undefined;
}

export function lastPrompt(ctx: ExtensionContext): string {
  const message = lastMessage(ctx, "user");
  return message ? textOf(message) : "";
}

/** The text of a tool's result. */
export const outputOf = ({ content }: Pick<AgentToolResult<unknown>, "content">): string =>
  content.map((part) => (part.type === "text" ? part.text : "")).join("\n");
