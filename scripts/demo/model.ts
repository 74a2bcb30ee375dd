import {
  type FauxResponseFactory,
  fauxAssistantMessage,
  fauxProvider,
  fauxText,
  fauxToolCall,
} from "@earendil-works/pi-ai";
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { textOf } from "../../test/support/script.ts";
import { CHANGES, implementing, planning, type Scene, TASK } from "./story.ts";

const NOTICE = "Scripted demo in a throwaway project: the model is a script, Pi and plan mode are real. Ctrl+D leaves.";
const OFF_SCRIPT = `I am only a script and have no line for that. /plan review shows a ready plan; /plan exit and then "${TASK}" starts again.`;

/** A Pi extension that provides `demo/scripted`, a model that follows the story whichever way the user approves. */
export default function scriptedModel(pi: ExtensionAPI): void {
  const faux = fauxProvider({ provider: "demo", models: [{ id: "scripted" }], tokensPerSecond: 150 });
  let scene: Scene | undefined;
  let wasPlanning = false;
  let approvedPlan: string | undefined;

  const reply: FauxResponseFactory = ({ messages }) => {
    faux.appendResponses([reply]);
    const lastResult = textOf(messages.findLast(({ role }) => role === "toolResult")?.content);
    const parts = scene?.next(lastResult).value ?? [OFF_SCRIPT];
    const content = parts.map((part) =>
      typeof part === "string" ? fauxText(part) : fauxToolCall(part.name, part.args),
    );
    const stopReason = content.some(({ type }) => type === "toolCall") ? "toolUse" : "stop";
    return fauxAssistantMessage(content, { stopReason });
  };
  faux.setResponses([reply]);
  pi.registerProvider(faux.provider);

  pi.on("session_start", (_event, ctx) => ctx.ui.setWidget("demo", [NOTICE]));
  pi.events.on("pi-plan-mode:plan-approved", (approval) => {
    approvedPlan = (approval as { plan: string }).plan;
  });
  pi.on("agent_end", ({ messages }, ctx) => {
    const last = messages.at(-1);
    // Typed for the user but not sent, since that screen would cover the closing card.
    if (last?.role === "assistant" && textOf(last.content).includes(CHANGES) && !ctx.ui.getEditorText())
      ctx.ui.setEditorText(CHANGES);
  });
  pi.on("turn_start", (_event, ctx) => {
    const planningNow = isPlanning(ctx);
    if (approvedPlan !== undefined) scene = implementing(approvedPlan);
    else if (planningNow !== wasPlanning) scene = planningNow ? planning() : undefined;
    approvedPlan = undefined;
    wasPlanning = planningNow;
  });
}

function isPlanning(ctx: ExtensionContext): boolean {
  const entries = ctx.sessionManager.getBranch().filter((entry) => entry.type === "custom");
  const state = entries.findLast(({ customType }) => customType === "plan-mode-state")?.data;
  return (state as { enabled?: boolean } | undefined)?.enabled === true;
}
