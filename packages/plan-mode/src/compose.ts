import type {
  ExtensionCommandContext,
  SessionShutdownEvent,
  SessionStartEvent,
  ToolCallEvent,
} from "@earendil-works/pi-coding-agent";
import { isPlanning } from "@pi-plan/core/internal";
import { Models } from "./agents/models.ts";
import { field, messageOf } from "./base/values.ts";
import type { App } from "./entry/app.ts";
import { argumentItems } from "./entry/commands/completions.ts";
import { chooseProfile } from "./entry/commands/preferences.ts";
import { runCommand } from "./entry/commands/run.ts";
import { planStray } from "./entry/commands/stray.ts";
import { perform } from "./entry/effects.ts";
import { startByFlag } from "./entry/flag.ts";
import { watchConversation } from "./entry/hooks/conversation.ts";
import { watchRuns } from "./entry/hooks/runs.ts";
import { type RestoreReason, restore } from "./entry/restore.ts";
import { completePlan } from "./entry/tools/complete.ts";
import { enterPlanMode } from "./entry/tools/enter.ts";
import { askQuestions } from "./entry/tools/question.ts";
import { toolRows } from "./entry/tools/rows.ts";
import { stepDone } from "./entry/tools/step-done.ts";
import { Gate } from "./gate/gate.ts";
import { implementFresh, implementHere } from "./implement/approve.ts";
import { recoverWork } from "./implement/changes/at-rest.ts";
import { Checkpointer } from "./implement/checkpointer.ts";
import { Checks } from "./implement/checks.ts";
import { renderCard } from "./pi/card.ts";
import { fail } from "./pi/output.ts";
import { keepTurnOrder } from "./pi/turn-order.ts";
import { leave } from "./planning/leave.ts";
import { reopenIfUnseen, reopenSaved } from "./planning/library.ts";
import { Planner } from "./planning/planner.ts";
import { startPlanning, toggle } from "./planning/start.ts";
import { releasePlanFile } from "./plans/plan-file.ts";
import { Critic } from "./review/critique/critic.ts";
import { sendToReview } from "./review/review.ts";
import { TriedChecks } from "./review/tried-checks.ts";
import { publish, withdraw } from "./session/publish.ts";
import { type Host, Runtime } from "./session/runtime.ts";
import { runToEnd } from "./session/turn.ts";
import { Containment } from "./workspace/containment.ts";

export type PlanMode = ReturnType<typeof createPlanMode>;

/** Wires the parts together, and gives the entry file its handlers. */
export function createPlanMode(host: Host) {
  const rt: Runtime = new Runtime(host, {
    perform: (effect) => perform(app, effect),
    changed(before, after, cause) {
      if (isPlanning(before) && !(isPlanning(after) && after.round.id === before.round.id)) {
        gate.endRound();
        // `/tree` can come back to this round, which then needs its scratch folder and its file's name.
        if (cause === "event") containment.removeScratch(before.round);
        if (cause === "event" && before.plan.file) releasePlanFile(before.plan.file);
      }
      publish(rt, before, cause);
    },
  });
  const models = new Models(rt);
  const containment = new Containment(rt);
  const checkpoints = new Checkpointer(rt);
  const app: App = {
    checkpoints,
    checks: new Checks(rt, checkpoints),
    rt,
    models,
    tried: new TriedChecks(rt, containment, async ({ id }) => (await checkpoints.store.take(id)).tree),
    containment,
    critic: new Critic(rt, (notice) => sendToReview(app, notice)),
    planner: new Planner(rt, models),
    approve: (ctx, { where, ...choice }) =>
      where === "here" ? implementHere(app, choice) : implementFresh(app, ctx, choice),
    reopenSaved: () => reopenSaved(rt),
    reopenIfUnseen: () => reopenIfUnseen(rt),
    leave: () => leave(rt),
  };
  const gate = new Gate(rt, containment);
  watchConversation(app);
  watchRuns(app);
  keepTurnOrder(host.pi);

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
    argumentItems: argumentItems.bind(undefined, rt),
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
    recover: () => forUser(() => recoverWork(app)),
    judge: (event: ToolCallEvent) => gate.judge(event),
    toolRows: toolRows((id) => rt.journal.textOf(id)),
    renderCard: renderCard((id) => rt.journal.textOf(id)),
    tools: {
      question: askQuestions.bind(undefined, rt),
      complete: completePlan.bind(undefined, rt),
      enter: enterPlanMode.bind(undefined, rt),
      stepDone: stepDone.bind(undefined, app),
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
