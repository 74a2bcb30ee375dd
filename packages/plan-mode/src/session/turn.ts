// Without a UI, Pi exits as soon as a command returns, and says little about how a turn went.

import type { Api, Model } from "@earendil-works/pi-ai";
import type { ExtensionCommandContext, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { isPlanning } from "@pi-plan/core/internal";
import { MESSAGE } from "../pi/names.ts";
import { fail } from "../pi/output.ts";
import type { Runtime } from "./runtime.ts";

const START_PATIENCE_MS = 30_000;

export const NOT_SENT = "The prompt was not sent: planning did not start, so the model could change files.";

/** For a script that asked to plan in vain: nobody is there to stop the model from doing the task instead. */
export function holdBackPrompts(rt: Runtime): void {
  if (rt.ctx.hasUI || isPlanning(rt.state)) return;
  const { phase } = rt.state;
  rt.pi.on("input", ({ source }) => {
    if (source === "extension" || rt.state.phase !== phase) return undefined;
    fail(rt.ctx, NOT_SENT);
    return { action: "handled" };
  });
}

/** Pi's quick answer lags behind a provider that an extension has just registered. */
const isLoggedIn = async ({ modelRegistry }: ExtensionContext, model: Model<Api>): Promise<boolean> =>
  modelRegistry.hasConfiguredAuth(model) ||
  (await modelRegistry.getAvailableOfType("chat", model.provider).catch(() => [])).length > 0;

/** Sends a prompt on the user's behalf. In a script it also waits for the turn. */
export async function sendPrompt({ pi, ctx }: Runtime, prompt: string, { expand = false } = {}): Promise<void> {
  const send = () => pi.sendUserMessage(prompt, { deliverAs: "followUp", expandPromptTemplates: expand });
  if (ctx.hasUI || !ctx.isIdle()) return send();
  if (!ctx.model || !(await isLoggedIn(ctx, ctx.model)))
    throw new Error("There is no model to send this to. Log in with /login, or pass --model and its API key.");

  const { promise: settled, resolve, reject } = Promise.withResolvers<void>();
  // Pi does not say so when another extension swallows the prompt.
  const timer = setTimeout(
    () => reject(new Error("Pi did not start the turn: another extension took the prompt.")),
    START_PATIENCE_MS,
  );
  const stops = [pi.on("agent_start", () => clearTimeout(timer)), pi.on("agent_settled", () => resolve())];
  try {
    send();
    await settled;
  } finally {
    clearTimeout(timer);
    for (const stop of stops) stop();
  }
  reportFailedTurn(ctx);
}

/** Pi's exit code ignores a failed turn in JSON mode, and any but the last one in print mode. */
export function reportFailedTurn(ctx: ExtensionContext): void {
  const reply = ctx.sessionManager.buildSessionProjection().messages.findLast(({ role }) => role === "assistant");
  if (reply?.role !== "assistant" || reply.stopReason === "stop" || reply.stopReason === "toolUse") return;
  fail(ctx, `The model's turn did not finish: ${reply.errorMessage ?? reply.stopReason}`);
}

/** Runs a `/plan` command so that a script's next prompt finds Pi at rest, and its output stands alone. */
export async function runToEnd(rt: Runtime, ctx: ExtensionCommandContext, command: () => Promise<unknown>) {
  if (ctx.hasUI) return command();
  // Pi drops a prompt that comes while other extensions still handle `agent_settled`. Only a wait begun during the run
  // outlasts them.
  let atRest: Promise<void> | undefined;
  const stop = rt.pi.on("agent_start", () => {
    atRest = ctx.waitForIdle();
  });
  try {
    await command();
    await atRest;
  } finally {
    stop();
    if (!rt.closed && ctx.mode === "print") hideEarlierReply(rt);
  }
  return undefined;
}

/** Pi ends by printing the session's last message if that is a reply, even one from an earlier run. */
function hideEarlierReply({ pi, ctx }: Runtime): void {
  const last = ctx.sessionManager.buildSessionProjection().messages.at(-1);
  if (last?.role !== "assistant" || last.timestamp >= performance.timeOrigin) return;
  pi.sendMessage({ customType: MESSAGE.note, content: "The user ran a /plan command.", display: false });
}
