// What the user and the model say while a plan is open.

import type { InputEvent, InputEventResult } from "@earendil-works/pi-coding-agent";
import { isApprovalPhrase, proposedPlanBlock } from "@pi-plan/core";
import type { In } from "@pi-plan/core/internal";
import { isPlanning } from "@pi-plan/core/internal";
import { messageOf } from "../../base/values.ts";
import { implementHere } from "../../implement/approve.ts";
import { textOf } from "../../pi/messages.ts";
import { fail, notify } from "../../pi/output.ts";
import { readFiles } from "../../plans/sync.ts";
import { sendToReview } from "../../review/review.ts";
import { CHANGED_UNSEEN } from "../../session/refusals.ts";
import type { Runtime } from "../../session/runtime.ts";
import type { App } from "../app.ts";

export function watchConversation(app: App): void {
  const { rt } = app;

  rt.pi.on("input", (event) => onInput(app, event));

  rt.pi.on("message_start", ({ message }) => {
    if (message.role === "user") rt.dispatch({ type: "followed" });
  });

  rt.pi.on("message_end", ({ message }) => {
    if (message.role !== "assistant" || message.stopReason !== "stop" || !isPlanning(rt.state)) return;
    const problem = proposeFromReply(rt, textOf(message));
    if (problem) notify(rt.ctx, `${problem} /plan finalize asks for a new one.`, "warning");
  });

  rt.pi.on("user_bash", () => {
    if (!isPlanning(rt.state) || rt.settings.current.userShell !== "block") return undefined;
    const output =
      'Not run: userShell is "block" while planning. Leave with /plan exit, or change it in /plan settings.';
    return { result: { output, exitCode: 1, cancelled: false, truncated: false } };
  });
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

async function onInput(app: App, { text, images, source }: InputEvent): Promise<InputEventResult | undefined> {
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
  if (review.place === "followed" && rt.ctx.hasUI && rt.ctx.isIdle())
    sendToReview(app, "Not approved yet: other messages followed this plan");
  else if ((await implementHere(app)) === "unseen") sendToReview(app, CHANGED_UNSEEN);
}
