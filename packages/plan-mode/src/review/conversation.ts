// What the user and the model say in the chat while a plan is open.

import type { AgentMessage } from "@earendil-works/pi-agent-core";
import type { InputEvent, InputEventResult } from "@earendil-works/pi-coding-agent";
import { proposedPlanBlock } from "@pi-plan/core";
import { type In, isApprovalPhrase, isPlanning, mayRepropose } from "@pi-plan/core/internal";
import type { App } from "../app.ts";
import { messageOf } from "../base/values.ts";
import { implementHere } from "../implement/approve.ts";
import { lastReply, textOf } from "../pi/entries.ts";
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

const GO_AHEAD =
  /\b(?:go(?: ahead| for it)?|proceed|start|begin|(?:do|ship|build|run|make) (?:it|this|that)(?: so)?|implement|execute|approved?|accept(?:ed)?|lgtm|sgtm)\b|开始|执行|实施|同意|批准/g;
const AGREEMENT =
  /\b(?:y|yes|yeah|yep|yup|ok|okay|sure|alright|agreed?|(?:looks?|sounds?|seems?|all) (?:good|great|fine|right)|good|great|fine|perfect|nice)\b|好|可以|没问题|行|👍|\+1/gu;
const FILLER =
  /\b(?:please|thanks|thank you|now|then|and|with|let'?s|to me|the|plan|it|this|that|i|you can|implementing|implementation|work|ahead|so|just|very)\b|[的吧了]|[\s.,!;:…。、—–-]/g;

/** Whether a message says nothing but "go ahead". It only opens the review, so a wrong guess costs an Escape. */
function soundsLikeApproval({ ctx }: Runtime, { review }: In<"ready">, message: string): boolean {
  // After a request for changes, it means those.
  if (mayRepropose(review)) return false;
  const text = message.normalize("NFKC").toLowerCase().replaceAll("’", "'");
  const agreement = text.replace(GO_AHEAD, "");
  const filler = agreement.replace(AGREEMENT, "");
  if (filler === text || filler.replace(FILLER, "") !== "") return false;
  // A plain yes may answer what the model has just asked.
  const reply = lastReply(ctx);
  return !(reply?.stopReason === "stop" && /[?？]\W*$/.test(textOf(reply))) || agreement !== text;
}

export async function onInput(app: App, { text, images, source }: InputEvent): Promise<InputEventResult | undefined> {
  const { rt } = app;
  if (source !== "extension") rt.dispatch({ type: "userSteered" });
  if (rt.state.phase !== "ready" || source === "extension") return undefined;
  if (images?.length || !isApprovalPhrase(text)) {
    if (!images?.length && rt.ctx.hasUI && rt.ctx.isIdle() && soundsLikeApproval(rt, rt.state, text)) {
      sendToReview(app, "Not approved yet. To approve, choose Implement here");
      return { action: "handled" };
    }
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
