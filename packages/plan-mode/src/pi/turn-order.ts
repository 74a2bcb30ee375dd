// Our briefings reach the model as user messages, and a proposal ends its turn on a tool result. So a user message can
// follow another, or a tool result, which some models' servers refuse.

import type { AgentMessage } from "@earendil-works/pi-agent-core";
import type { Api, AssistantMessage, Message, Model, UserMessage } from "@earendil-works/pi-ai";
import { convertToLlm } from "@earendil-works/pi-coding-agent";

const STRICT_APIS = ["mistral-conversations", "bedrock-converse-stream"];
/** Their chat templates demand that roles alternate, whoever serves them. */
const STRICT_FAMILIES = /(?:mis|mix|minis|devs|codes|magis|pix|vox)tral|gemma/i;

function needsAlternation({ api, id, compat = {} }: Model<Api>): boolean {
  const declared = "requiresAssistantAfterToolResult" in compat && compat.requiresAssistantAfterToolResult === true;
  return STRICT_APIS.includes(api) || (api === "openai-completions" && (declared || STRICT_FAMILIES.test(id)));
}

const blocksOf = ({ content }: UserMessage) =>
  typeof content === "string" ? [{ type: "text" as const, text: content }] : content;

function joined(first: UserMessage, second: UserMessage): UserMessage {
  // Templates put nothing between blocks, and Bedrock refuses a blank one.
  const rest = blocksOf(second).map((block, at) =>
    at === 0 && block.type === "text" ? { ...block, text: `\n\n${block.text}` } : block,
  );
  return { ...first, content: [...blocksOf(first), ...rest] };
}

/** Pi leaves these out of a request, which brings their neighbours together. */
const isUnsent = ({ stopReason, content }: AssistantMessage) =>
  stopReason === "error" ||
  stopReason === "aborted" ||
  content.every((block) => block.type === "text" && block.text.trim() === "");

/** Joins neighbouring user messages, and ends the model's turn between a tool result and the user's next one. */
function alternating(messages: readonly Message[]): Message[] {
  const sent: Message[] = [];
  for (const message of messages) {
    if (message.role === "assistant" && isUnsent(message)) continue;
    const at = sent.findLastIndex(({ role }) => role !== "system");
    const previous = sent[at];
    if (message.role === "user" && previous?.role === "user") {
      sent[at] = joined(previous, message);
      continue;
    }
    if (message.role === "user" && previous?.role === "toolResult") {
      const caller = sent.findLast((earlier) => earlier.role === "assistant");
      if (caller)
        sent.splice(at + 1, 0, { ...caller, content: [{ type: "text", text: "Noted." }], stopReason: "stop" });
    }
    sent.push(message);
  }
  return sent;
}

/** Changes only the request, and the same way each time, so the session and the prompt cache are kept. */
export const keepTurnOrder = (messages: AgentMessage[], model: Model<Api> | undefined) =>
  model && needsAlternation(model) ? { messages: alternating(convertToLlm(messages)) } : undefined;
