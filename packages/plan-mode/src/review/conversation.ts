// What the user and the model say in the chat while a plan is open.

import type { AgentMessage } from "@earendil-works/pi-agent-core";
import type { InputEvent, InputEventResult } from "@earendil-works/pi-coding-agent";
import { isApprovalPhrase, proposedPlanBlock } from "@pi-plan/core";
import { type In, isPlanning } from "@pi-plan/core/internal";
import type { App } from "../app.ts";
import { messageOf } from "../base/values.ts";
import { implementHere } from "../implement/approve.ts";
import { textOf } from "../pi/entries.ts";
import { fail, notify } from "../pi/output.ts";
import { CHANGED_UNSEEN, type Runtime } from "../session/runtime.ts";
import { readFiles } from "../store/sync.ts";
import { sendToReview } from "./review.ts";

export function onReply(rt: Runtime, message: AgentMessage): void {
  if (message.role !== "assistant" || message.stopReason !== "stop" || !isPlanning(rt.state)) return;
  const problem = proposeFromReply(rt, textOf(message));
  if (problem) notify(rt.ctx, `${problem} /plan finalize asks for a new one.`, "warning");
}

/** Takes a `<proposed_plan>` block as a proposal. Returns why not, if the reply has one that cannot be taken. */
function proposeFromReply(rt: Runtime, reply: string): string | undefined {
  const block = proposedPlanBlock(reply);
  if (!block) return undefined;
  if ("error" in block) return `The model's plan is ignored. ${block.error}`;
  if (readFiles(rt) === "edited") return "The model's plan is ignored, as it would overwrite your edit of the file.";
  const outcome = rt.dispatch({ type: "proposed", text: block.text });
  return "refused" in outcome ? "The model proposed a new plan unasked, so it is ignored." : undefined;
}

export async function onInput(app: App, { text, images, source }: InputEvent): Promise<InputEventResult | undefined> {
  const { rt } = app;
  if (source !== "extension") rt.dispatch({ type: "userSteered" });
  if (rt.state.phase !== "ready" || source === "extension") return undefined;
  if (images?.length || !isApprovalPhrase(text)) {
    rt.dispatch({ type: "declined" });
    return undefined;
  }
  try {
    await approveByPhrase(app, rt.state);
  } catch (error) {
    fail(rt.ctx, messageOf(error));
  }
  return { action: "handled" };
}

async function approveByPhrase(app: App, { review }: In<"ready">): Promise<void> {
  const { rt } = app;
  // After other messages "the plan" could mean what was discussed, so the user gets to see which one it is.
  if (review.position === "followed" && rt.ctx.hasUI && rt.ctx.isIdle())
    sendToReview(app, "Not approved yet: other messages followed this plan");
  else if ((await implementHere(app)) === "unseen") sendToReview(app, CHANGED_UNSEEN);
}
