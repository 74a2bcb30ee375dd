// The life of one of the agent's runs: what is done as it starts, between its turns, and when it ends.

import type { AgentBeforeSettleEvent, BeforeAgentStartEvent, TurnEndEvent } from "@earendil-works/pi-coding-agent";
import { type In, isOpen, isPlanning } from "@pi-plan/core/internal";
import type { App } from "../app.ts";
import { field } from "../base/values.ts";
import { lastPrompt, lastReply } from "../pi/entries.ts";
import { MESSAGE, TOOL } from "../pi/names.ts";
import { AFTER_FALLBACK, FINALIZE_AGAIN } from "../planning/requests.ts";
import { keepTrialPatch } from "../planning/trial.ts";
import type { Runtime } from "../session/runtime.ts";
import { ensurePlanFile, noteNamedFiles, readFiles } from "../store/sync.ts";
import { freshContext, reminder } from "./requests.ts";
import { PAUSED } from "./tick.ts";
import { noticeTodoList, todoList } from "./todo-list.ts";
import { checkAfterRun, proveAtRest } from "./verify.ts";

export async function beforeRun({ rt, models, briefings }: App, event: BeforeAgentStartEvent): Promise<void> {
  await models.settled;
  const prompt = event.messageType === "user" ? event.prompt : "";
  rt.dispatch({ type: "followed" });
  if (isPlanning(rt.state)) beginRound(rt, prompt);
  readFiles(rt);
  noticeTodoList(rt);
  briefings.beforePrompt(prompt);
}

/** A model can send a tick and the next step's first edit in one message. */
export const blockAtPause = ({ state }: Runtime) =>
  state.phase === "implementing" && state.work.run.kind === "paused"
    ? { block: true, reason: PAUSED, terminate: true }
    : undefined;

export async function afterTurn(app: App, { toolResults, entries }: TurnEndEvent) {
  const { rt, briefings } = app;
  if (toolResults.length === 0 && !rt.ctx.hasPendingMessages()) return undefined;
  await keepTrialPatch(rt, app.containment);
  const { state } = rt;
  if (isPlanning(state) && !state.plan.file) beginRound(rt, lastPrompt(rt.ctx));
  briefings.betweenTurns();
  const isFresh = rt.settings.current.stepContext === "fresh";
  if (state.phase !== "implementing" || !isFresh || !startsNextStep(state, toolResults)) return undefined;
  const summary = await freshContext(app, state);
  return { entries: [...entries, { type: "compaction", summary, firstKeptEntryId: null } as const] };
}

export async function beforeRunEnds(app: App, event: AgentBeforeSettleEvent) {
  const content = await reasonToGoOn(app, event);
  if (!content) return undefined;
  const note = { type: "custom_message", customType: MESSAGE.note, content, display: false } as const;
  return { entries: [...event.entries, note], continue: true };
}

export async function afterRun(app: App, aborted: boolean): Promise<void> {
  const { rt } = app;
  const todos = todoList(rt);
  const ended = !aborted && lastReply(rt.ctx)?.stopReason !== "error";
  await app.checkpoints.runEnded();
  const completed = ended && (await checkAfterRun(app, todos));
  const run = rt.state.phase === "implementing" && completed ? rt.state.work.run.kind : undefined;
  // The menu of a pause need not wait for proof, but a report does.
  const isAwaited = run !== "paused" || !rt.ctx.hasUI;
  if (run && isAwaited) await proveAtRest(app);
  noteNamedFiles(rt);
  const result = rt.dispatch({ type: "settled", completed, todos });
  if ("finished" in result) await result.finished;
  if (!isAwaited) void proveAtRest(app);
}

/** The round's first prompt is its task, and names the plan's file. */
function beginRound(rt: Runtime, prompt: string): void {
  if (prompt && rt.state.phase === "planning") rt.dispatch({ type: "taskGiven", task: prompt });
  ensurePlanFile(rt, prompt);
}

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
