// The life of an agent run: brief the model before each request, and act when the run ends.

import type { AgentBeforeSettleEvent } from "@earendil-works/pi-coding-agent";
import { isPlanning } from "@pi-plan/core";
import { Briefings } from "../../briefing/delivery.ts";
import { noticeTodoList, todoList } from "../../implement/todo-list.ts";
import { lastPrompt, lastReply } from "../../pi/messages.ts";
import { MESSAGE } from "../../pi/names.ts";
import { AFTER_FALLBACK, FINALIZE_AGAIN } from "../../planning/requests.ts";
import { ensurePlanFile, syncPlanFile } from "../../plans/working-copy.ts";
import type { App } from "../app.ts";

export function watchRuns(app: App): void {
  const { rt, models } = app;
  const { pi } = rt;
  const briefings = new Briefings(rt);

  pi.on("before_agent_start", async (event) => {
    await models.settled;
    const prompt = event.messageType === "user" ? event.prompt : "";
    rt.dispatch({ type: "followed" });
    ensurePlanFile(rt, prompt);
    syncPlanFile(rt);
    noticeTodoList(rt);
    briefings.beforePrompt(prompt);
  });

  pi.on("turn_end", ({ toolResults }, ctx) => {
    if (toolResults.length === 0 && !ctx.hasPendingMessages()) return;
    if (isPlanning(rt.state) && !rt.state.round.file) ensurePlanFile(rt, lastPrompt(rt.ctx));
    briefings.betweenTurns();
  });

  pi.on("agent_before_settle", async (event) => {
    const content = await reasonToGoOn(app, event);
    if (!content) return undefined;
    const note = { type: "custom_message", customType: MESSAGE.note, content, display: false } as const;
    return { entries: [...event.entries, note], continue: true };
  });

  pi.on("agent_settled", async ({ aborted }) => {
    const completed = !aborted && lastReply(rt.ctx)?.stopReason !== "error";
    const result = rt.dispatch({ type: "settled", completed, todos: todoList(rt) });
    if ("finished" in result) await result.finished;
  });
}

async function reasonToGoOn({ rt, models }: App, { outcome }: AgentBeforeSettleEvent): Promise<string | undefined> {
  if (!isPlanning(rt.state)) return undefined;
  if (outcome === "error") return (await models.fallBack(lastReply(rt.ctx))) ? AFTER_FALLBACK : undefined;
  if (outcome !== "completed" || rt.state.round.finalizing !== "asked") return undefined;
  rt.dispatch({ type: "finalizeRetried" });
  return FINALIZE_AGAIN;
}
