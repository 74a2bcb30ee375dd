// The life of an agent run: brief the model before each request, and act when the run ends.

import type { AgentBeforeSettleEvent, TurnEndEvent } from "@earendil-works/pi-coding-agent";
import type { In } from "@pi-plan/core/internal";
import { isOpen, isPlanning } from "@pi-plan/core/internal";
import { field } from "../../base/values.ts";
import { Briefings } from "../../briefing/delivery.ts";
import { changesNoFile } from "../../implement/checks.ts";
import { freshContext } from "../../implement/fresh-context.ts";
import { reminder } from "../../implement/requests.ts";
import { PAUSED } from "../../implement/tick.ts";
import { noticeTodoList, todoList } from "../../implement/todo-list.ts";
import { checkFinalFiles } from "../../implement/verify.ts";
import { lastPrompt, lastReply } from "../../pi/messages.ts";
import { MESSAGE, TOOL } from "../../pi/names.ts";
import { AFTER_FALLBACK, FINALIZE_AGAIN } from "../../planning/requests.ts";
import { ensurePlanFile, readFiles } from "../../plans/sync.ts";
import { keepTrialPatch } from "../../review/trial-changes.ts";
import type { Runtime } from "../../session/runtime.ts";
import type { App } from "../app.ts";

export function watchRuns(app: App): void {
  const { rt, models } = app;
  const { pi } = rt;
  const briefings = new Briefings(rt);

  /** `agent_start` also comes after a retry or a reminder, when the changes are the agent's. */
  let isNewRun = false;
  /** Plan mode may be entered before the run ends, and what it changed until then is still the agent's. */
  let beganImplementing = false;

  // Not before the run: Pi counts as idle until here, and would take another prompt while git works.
  pi.on("agent_start", async () => {
    beganImplementing ||= rt.state.phase === "implementing";
    if (isNewRun && rt.state.phase === "implementing") await app.checkpoints.close("user");
    isNewRun = false;
  });

  pi.on("before_agent_start", async (event) => {
    await models.settled;
    const prompt = event.messageType === "user" ? event.prompt : "";
    rt.dispatch({ type: "followed" });
    if (isPlanning(rt.state)) beginRound(rt, prompt);
    readFiles(rt);
    isNewRun = true;
    noticeTodoList(rt);
    briefings.beforePrompt(prompt);
  });

  pi.on("turn_end", async ({ toolResults, entries }, ctx) => {
    if (toolResults.length === 0 && !ctx.hasPendingMessages()) return undefined;
    await keepTrialPatch(rt, app.containment);
    const { state } = rt;
    if (isPlanning(state) && !state.plan.file) beginRound(rt, lastPrompt(rt.ctx));
    if (state.phase === "implementing" && leavesUntickedWork(toolResults)) await app.checkpoints.noteRun(state.plan);
    briefings.betweenTurns();
    if (
      state.phase !== "implementing" ||
      rt.settings.current.stepContext !== "fresh" ||
      !startsNextStep(state, toolResults)
    )
      return undefined;
    const summary = await freshContext(app, state);
    return { entries: [...entries, { type: "compaction", summary, firstKeptEntryId: null }] };
  });

  // A model can send a tick and the next step's first edit in one message.
  pi.on("tool_call", () => {
    const { state } = rt;
    return state.phase === "implementing" && state.work.run.kind === "paused"
      ? { block: true, reason: PAUSED, terminate: true }
      : undefined;
  });

  pi.on("agent_before_settle", async (event) => {
    const content = await reasonToGoOn(app, event);
    if (!content) return undefined;
    const note = { type: "custom_message", customType: MESSAGE.note, content, display: false } as const;
    return { entries: [...event.entries, note], continue: true };
  });

  pi.on("agent_settled", async ({ aborted }) => {
    const todos = todoList(rt);
    const ended = !aborted && lastReply(rt.ctx)?.stopReason !== "error";
    const completed = ended && (await checkFinalFiles(app, todos));
    if (rt.state.phase === "implementing" || beganImplementing) await app.checkpoints.close("agent");
    beganImplementing = false;
    const result = rt.dispatch({ type: "settled", completed, todos });
    if ("finished" in result) await result.finished;
  });
}

/** The round's first prompt is its task, and names the plan's file. */
function beginRound(rt: Runtime, prompt: string): void {
  if (prompt && rt.state.phase === "planning") rt.dispatch({ type: "taskGiven", task: prompt });
  ensurePlanFile(rt, prompt);
}

const leavesUntickedWork = (results: TurnEndEvent["toolResults"]): boolean =>
  results
    .slice(results.findLastIndex(({ toolName, isError }) => toolName === TOOL.stepDone && !isError) + 1)
    .some(({ toolName }) => !changesNoFile(toolName));

/** Whether this turn closed a step and left another to do. */
const startsNextStep = ({ plan }: In<"implementing">, results: TurnEndEvent["toolResults"]): boolean =>
  plan.steps.some(isOpen) &&
  results.some(({ toolName, details }) => toolName === TOOL.stepDone && field(details, "closed") === true);

async function reasonToGoOn({ rt, models }: App, { outcome }: AgentBeforeSettleEvent): Promise<string | undefined> {
  if (rt.state.phase === "implementing") {
    if (outcome !== "completed" || !rt.settings.current.keepGoing || rt.ctx.hasPendingMessages()) return undefined;
    return "refused" in rt.dispatch({ type: "reminded" }) ? undefined : reminder(rt.state);
  }
  if (!isPlanning(rt.state)) return undefined;
  if (outcome === "error") return (await models.fallBack(lastReply(rt.ctx))) ? AFTER_FALLBACK : undefined;
  if (outcome !== "completed" || rt.state.round.finalizing !== "asked") return undefined;
  rt.dispatch({ type: "finalizeRetried" });
  return FINALIZE_AGAIN;
}
