// Whether the model's context holds a plan.

import type { AgentMessage } from "@earendil-works/pi-agent-core";
import { checkPlanText, proposedPlanBlock } from "@pi-plan/core";
import { digest, field } from "../base/values.ts";
import { textOf } from "../pi/messages.ts";
import { TOOL } from "../pi/names.ts";
import type { SessionView } from "../session/ports.ts";
import { tagged } from "./dossier.ts";

const PLAN_TAG = "<plan>\n";

/** Whether a message presents exactly `text` as the plan; undefined if it presents none. */
function presents(message: AgentMessage, text: string): boolean | undefined {
  const said = message.role === "compactionSummary" ? message.summary : textOf(message);
  if (message.role !== "assistant") return said.includes(PLAN_TAG) ? said.includes(tagged(text)) : undefined;
  const call = message.content.findLast((part) => part.type === "toolCall" && part.name === TOOL.complete);
  const proposal =
    call?.type === "toolCall" ? checkPlanText(String(call.arguments.plan ?? "")) : proposedPlanBlock(said);
  return proposal && field(proposal, "text") === text;
}

/** Whether "the plan" means `text` to the model: it is the last plan in its context, word for word. */
export function contextHolds(rt: SessionView, text: string): boolean {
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
export function proposedLast(rt: SessionView, text: string): boolean {
  for (const entry of rt.ctx.sessionManager.getBranch().toReversed()) {
    if (entry.type === "compaction") return false;
    if (entry.type === "custom_message" && String(entry.content).includes(PLAN_TAG)) return false;
    const result = entry.type === "message" && entry.message.role === "toolResult" ? entry.message : undefined;
    if (result?.toolName === TOOL.complete && !result.isError) return field(result.details, "textId") === digest(text);
  }
  return false;
}
