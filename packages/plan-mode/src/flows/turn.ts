import type { Runtime } from "../runtime.ts";

const START_PATIENCE_MS = 30_000;

/** Sends a prompt on the user's behalf. Without a UI Pi would exit as soon as this returns, so there it waits. */
export async function sendPrompt({ pi, ctx }: Runtime, prompt: string): Promise<void> {
  const send = () => pi.sendUserMessage(prompt, { deliverAs: "followUp" });
  if (ctx.hasUI || !ctx.isIdle()) return send();
  if (!ctx.model || !ctx.modelRegistry.hasConfiguredAuth(ctx.model))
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
}
