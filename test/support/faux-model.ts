import { once } from "node:events";
import {
  type FauxResponseFactory,
  fauxAssistantMessage,
  fauxProvider,
  fauxText,
  fauxToolCall,
  getCurrentSystemPrompt,
  getCurrentTools,
  type Provider,
} from "@earendil-works/pi-ai";
import { MODELS, PROVIDER, type Script, textOf } from "./script.ts";

/** A provider for an in-process Pi that answers from `script`. */
export function fauxModel(script: Script): Provider {
  const faux = fauxProvider({ provider: PROVIDER, models: MODELS, tokenSize: { min: 4096, max: 4096 } });
  const respond: FauxResponseFactory = async ({ messages }, options, _state, model) => {
    const answering = script.answer({
      model: model.id,
      thinking: options?.reasoning ?? "off",
      system: getCurrentSystemPrompt(messages),
      tools: getCurrentTools(messages).map((tool) => tool.name),
      messages: messages
        .filter(({ role }) => role !== "system")
        .map(({ role, content }) => ({ role, text: textOf(content) })),
      raw: JSON.parse(JSON.stringify({ messages })),
    });
    const answer = await Promise.race([answering, aborted(options?.signal)]);
    if (!answer) return fauxAssistantMessage("", { stopReason: "aborted" });
    if ("error" in answer) return fauxAssistantMessage("", { stopReason: "error", errorMessage: answer.error });
    const calls = answer.calls.map(({ name, args }) => fauxToolCall(name, args));
    const content = answer.text ? [fauxText(answer.text), ...calls] : calls;
    return fauxAssistantMessage(content, { stopReason: calls.length > 0 ? "toolUse" : "stop" });
  };
  // The faux provider spends one step on each request, so each step puts one back.
  const step: FauxResponseFactory = (...request) => {
    faux.appendResponses([step]);
    return respond(...request);
  };
  faux.setResponses(Array(32).fill(step));
  return faux.provider;
}

async function aborted(signal = new AbortController().signal): Promise<undefined> {
  if (!signal.aborted) await once(signal, "abort");
}
