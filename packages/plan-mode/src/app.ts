import type {
  ExtensionCommandContext,
  SessionShutdownEvent,
  SessionStartEvent,
  ToolCallEvent,
} from "@earendil-works/pi-coding-agent";
import { isPlanning, SLOTS } from "@pi-plan/core/internal";
import { Models } from "./agents/models.ts";
import { field, messageOf } from "./base/values.ts";
import { Briefings } from "./briefing/briefing.ts";
import { Checks } from "./checks/checks.ts";
import { TriedChecks } from "./checks/tried-checks.ts";
import { startByFlag } from "./commands/flag.ts";
import { chooseProfile } from "./commands/preferences.ts";
import { planStray, runCommand } from "./commands/run.ts";
import { completions } from "./commands/subcommands.ts";
import { perform } from "./effects.ts";
import { Gate } from "./gate/gate.ts";
import { registerHooks } from "./hooks.ts";
import { noticeBranches } from "./implement/branch.ts";
import { renderCard } from "./pi/card.ts";
import { fail, notify } from "./pi/output.ts";
import { agentDirOf } from "./pi/program.ts";
import { Planner } from "./planning/planner.ts";
import { startPlanning, toggle } from "./planning/start.ts";
import { type RestoreReason, restore } from "./restore.ts";
import { Critic } from "./review/critic.ts";
import { publish, withdraw } from "./session/publish.ts";
import { type Host, Runtime } from "./session/runtime.ts";
import { runToEnd } from "./session/turn.ts";
import { openSettings } from "./settings/store.ts";
import { releasePlanFile } from "./store/plan-file.ts";
import { catchUp } from "./store/sync.ts";
import { completePlan, enterPlanMode, stepDone } from "./tools/handlers.ts";
import { askQuestions } from "./tools/question.ts";
import { toolRows } from "./tools/rows.ts";
import { Checkpointer } from "./workspace/checkpointer.ts";
import { Containment } from "./workspace/containment.ts";

/** The parts that live as long as a session. */
export interface App {
  rt: Runtime;
  models: Models;
  briefings: Briefings;
  gate: Gate;
  containment: Containment;
  planner: Planner;
  critic: Critic;
  checkpoints: Checkpointer;
  checks: Checks;
  tried: TriedChecks;
  /** Stops the checks that run while the agent is at rest. */
  checking?: AbortController;
  /** Closes the review that was opened last. */
  openReview?: AbortController;
  /** What the review that is about to open says of its cause. */
  reviewNotice?: string;
}

function createApp(host: Host): App {
  const rt: Runtime = new Runtime(host, {
    perform: (effect) => perform(app, effect),
    catchUp() {
      for (const slot of SLOTS) catchUp(rt, slot);
    },
    changed(before, after, cause) {
      if (isPlanning(before) && !(isPlanning(after) && after.round.id === before.round.id)) {
        app.gate.endRound();
        // `/tree` can come back to this round, which then needs its scratch folder and its file's name.
        if (cause === "event") containment.removeScratch(before.round);
        if (cause === "event" && before.plan.file) releasePlanFile(before.plan.file);
      }
      if (before.phase === "implementing" && after.phase === "off") void containment.removePlaces(before.plan.id);
      publish(rt, before, cause);
    },
  });
  const models = new Models(rt);
  const containment = new Containment(rt);
  const checkpoints = new Checkpointer(rt);
  const app: App = {
    rt,
    models,
    briefings: new Briefings(rt),
    gate: new Gate(rt, containment),
    containment,
    planner: new Planner(rt, models),
    critic: new Critic(rt),
    checkpoints,
    checks: new Checks(rt, checkpoints),
    tried: new TriedChecks(
      rt,
      containment,
      async (plan) => (await checkpoints.inTurn(plan, (files) => files.look())).tree,
    ),
  };
  return app;
}

export type PlanMode = ReturnType<typeof createPlanMode>;

/** Builds the app, and gives the entry file its handlers. */
export function createPlanMode(host: Omit<Host, "settings">) {
  const settings = openSettings(agentDirOf(host.pi, host.ctx));
  const app = createApp({ ...host, settings });
  const { rt, gate } = app;
  registerHooks(app);
  const warn = () => settings.warnings.length > 0 && notify(rt.ctx, settings.warnings.join("\n"), "warning");
  const stopWatching = settings.watch(warn);
  warn();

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
    completions: completions.bind(undefined, rt),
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
    recover: () => forUser(() => app.checkpoints.recover()),
    noticeBranches: () => forUser(() => noticeBranches(app)),
    judge: (event: ToolCallEvent) => gate.judge(event),
    toolRows: toolRows((id) => rt.journal.textOf(id)),
    renderCard: renderCard((id) => rt.journal.textOf(id)),
    tools: {
      question: askQuestions.bind(undefined, rt),
      complete: completePlan.bind(undefined, app),
      enter: enterPlanMode.bind(undefined, rt),
      stepDone: stepDone.bind(undefined, app),
    },
    shutdown(reason: SessionShutdownEvent["reason"]) {
      stopWatching();
      if (reason === "quit" && !rt.ctx.hasUI && rt.state.phase === "planning")
        fail(rt.ctx, 'No plan was proposed. To ask for one: pi -p "/plan <task>" "/plan finalize"');
      gate.endRound();
      withdraw(rt);
      rt.close();
    },
  };
}
