import type {
  ExtensionCommandContext,
  SessionShutdownEvent,
  SessionStartEvent,
  ToolCallEvent,
} from "@earendil-works/pi-coding-agent";
import { isPlanning } from "@pi-plan/core";
import type { App } from "./app.ts";
import { completions } from "./commands/completions.ts";
import { chooseProfile } from "./commands/preferences.ts";
import { runCommand } from "./commands/run.ts";
import { planStray } from "./commands/stray.ts";
import { perform } from "./effects.ts";
import { startByFlag } from "./flows/flag.ts";
import { startPlanning, toggle } from "./flows/start.ts";
import { runToEnd } from "./flows/turn.ts";
import { Containment } from "./gate/containment.ts";
import { Gate } from "./gate/gate.ts";
import { watchConversation } from "./hooks/conversation.ts";
import { watchRuns } from "./hooks/runs.ts";
import { field } from "./journal/journal.ts";
import { Models } from "./models/models.ts";
import { Planner } from "./planner/planner.ts";
import { publish, withdraw } from "./publish.ts";
import { fail, messageOf } from "./report.ts";
import { type RestoreReason, restore } from "./restore.ts";
import { type Host, Runtime } from "./runtime.ts";
import { releasePlanFile } from "./store/plan-file.ts";
import { completePlan } from "./tools/complete.ts";
import { enterPlanMode } from "./tools/enter.ts";
import { askQuestions } from "./tools/question.ts";
import { stepDone } from "./tools/step-done.ts";

export type PlanMode = ReturnType<typeof createPlanMode>;

/** Wires the parts together, and gives the entry file its handlers. */
export function createPlanMode(host: Host) {
  const rt: Runtime = new Runtime(host, {
    perform: (effect) => perform(app, effect),
    changed(before, after, cause) {
      if (isPlanning(before) && !(isPlanning(after) && after.round.id === before.round.id)) {
        gate.endRound();
        containment.removeScratch(before.round);
        // `/tree` can come back to this round, which then needs its file's name.
        if (cause === "event" && before.round.file) releasePlanFile(before.round.file);
      }
      publish(rt, before, cause);
    },
  });
  const models = new Models(rt);
  const containment = new Containment(rt);
  const app: App = { rt, models, containment, planner: new Planner(rt, models) };
  const gate = new Gate(rt, containment);
  watchConversation(app);
  watchRuns(app);

  /** Pi would show a thrown error as our crash, and exit with 0. */
  async function forUser(work: () => Promise<unknown>): Promise<void> {
    try {
      await work();
    } catch (error) {
      if (rt.closed) throw error;
      fail(rt.ctx, messageOf(error));
    }
  }

  return {
    command: (args: string, ctx: ExtensionCommandContext) =>
      forUser(() => runToEnd(rt, ctx, () => runCommand(app, args, ctx))),
    stray: planStray.bind(undefined, app),
    complete: (prefix: string) => completions(rt, prefix),
    profile: (name: string, ctx: ExtensionCommandContext) =>
      forUser(() => runToEnd(rt, ctx, () => chooseProfile(app, name.trim()))),
    toggle: () => forUser(() => toggle(app)),
    startByFlag: (reason: SessionStartEvent["reason"]) => forUser(() => startByFlag(app, reason)),
    startRequested(request: unknown) {
      const prompt = field(request, "prompt");
      const task = typeof prompt === "string" ? prompt.trim() : "";
      return forUser(async () => (task || !isPlanning(rt.state)) && startPlanning(app, { task }));
    },
    restore: (reason: RestoreReason) => forUser(() => restore(app, reason)),
    judge: (event: ToolCallEvent) => gate.judge(event),
    textOf: (id: string) => rt.journal.textOf(id),
    tools: {
      question: askQuestions.bind(undefined, rt),
      complete: completePlan.bind(undefined, rt),
      enter: enterPlanMode.bind(undefined, rt),
      stepDone: stepDone.bind(undefined, rt),
    },
    shutdown(reason: SessionShutdownEvent["reason"]) {
      if (reason === "quit" && !rt.ctx.hasUI && rt.state.phase === "planning")
        fail(rt.ctx, 'No plan was proposed. To ask for one: pi -p "/plan <task>" "/plan finalize"');
      gate.endRound();
      withdraw(rt);
      rt.close();
    },
  };
}
