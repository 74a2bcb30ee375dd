// What the user and the model say while a plan is open.
import type { InputEvent, InputEventResult } from "@earendil-works/pi-coding-agent";
import { isApprovalPhrase, isPlanning, proposedPlanBlock } from "@pi-plan/core";
import type { App } from "../app.ts";
import { implementHere } from "../flows/implement.ts";
import { requestReview } from "../flows/review.ts";
import { textOf } from "../model-context.ts";
import { fail, messageOf, notify } from "../report.ts";
import { syncPlanFile } from "../working-copy.ts";

export function watchConversation(app: App): void {
  const { rt } = app;

  rt.pi.on("input", (event) => onInput(app, event));

  rt.pi.on("message_start", ({ message }) => {
    if (message.role === "user") rt.dispatch({ type: "followed" });
  });

  rt.pi.on("message_end", ({ message }) => {
    if (message.role !== "assistant" || message.stopReason !== "stop" || !isPlanning(rt.state)) return;
    const block = proposedPlanBlock(textOf(message));
    if (!block) return;
    if ("error" in block) return notify(rt.ctx, `${block.error} Ask again with /plan finalize.`, "warning");
    syncPlanFile(rt);
    if ("refused" in rt.dispatch({ type: "proposed", text: block.text, alternatives: [] }))
      notify(
        rt.ctx,
        "The model proposed a new plan unasked, so it is ignored. /plan finalize asks for one.",
        "warning",
      );
  });

  rt.pi.on("user_bash", () => {
    if (!isPlanning(rt.state) || rt.settings.current.userShell !== "block") return undefined;
    const output =
      'Not run: userShell is "block" while planning. Leave with /plan exit, or change it in /plan settings.';
    return { result: { output, exitCode: 1, cancelled: false, truncated: false } };
  });
}

async function onInput(app: App, { text, images, source }: InputEvent): Promise<InputEventResult | undefined> {
  const { rt } = app;
  if (rt.state.phase !== "ready" || source === "extension") return undefined;
  if (images?.length || !isApprovalPhrase(text)) return void rt.dispatch({ type: "declined" });
  try {
    // After other messages "the plan" could mean what was discussed, so the user gets to see which one it is.
    const unclear = rt.state.review.followed && rt.ctx.hasUI;
    if (unclear || (await implementHere(app)) === "unseen") requestReview(rt);
  } catch (error) {
    fail(rt.ctx, messageOf(error));
  }
  return { action: "handled" };
}
