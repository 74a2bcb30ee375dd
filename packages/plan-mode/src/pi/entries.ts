import type { AgentMessage } from "@earendil-works/pi-agent-core";
import type { AssistantMessage } from "@earendil-works/pi-ai";
import type { AgentToolResult, ExtensionContext, SessionEntry, ToolInfo } from "@earendil-works/pi-coding-agent";
import { ENTRY, isOwnTool } from "./names.ts";

export const isEntry = (entry: SessionEntry, type: string): entry is Extract<SessionEntry, { type: "custom" }> =>
  entry.type === "custom" && entry.customType === type;

/** A card, or the result of one of our tools. A session that never planned has these after `/plan help`, for one. */
export const isOursToDraw = (entry: SessionEntry): boolean =>
  isEntry(entry, ENTRY.card) ||
  (entry.type === "message" && entry.message.role === "toolResult" && isOwnTool(entry.message.toolName));

/** Whether the branch stops at an entry whose parent is missing, as after a write that a full disk cut short. */
const isCutOff = (branch: readonly SessionEntry[]): boolean => !!branch[0]?.parentId;

/** The branch, and before each break in it what the session file held last. Pi's own branch ends at a break. */
export function historyOf({ sessionManager }: ExtensionContext): SessionEntry[] {
  let history = sessionManager.getBranch();
  const entries = isCutOff(history) ? sessionManager.getEntries() : [];
  while (isCutOff(history)) {
    const before = entries[entries.findIndex(({ id }) => id === history[0]?.id) - 1];
    if (!before || history.includes(before)) break;
    history = [...sessionManager.getBranch(before.id), ...history];
  }
  return history;
}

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

/** The names of the arguments that a tool declares. */
export const parametersOf = (tool: ToolInfo | undefined): string[] =>
  Object.keys(Object(tool?.parameters).properties ?? {});
