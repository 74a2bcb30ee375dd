// Loaded at every start of Pi, and most sessions never plan: this registers names, and the rest loads on first use.

import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import {
  type ExtensionAPI,
  type ExtensionContext,
  getAgentDir,
  type SessionStartEvent,
} from "@earendil-works/pi-coding-agent";
import type { KeyId } from "@earendil-works/pi-tui";
import { createWorkflowMutex } from "@pi-plan/mutex";
import type { PlanMode } from "./app.ts";
import { PLAN_START } from "./index.ts";
import type { Card } from "./pi/card.ts";
import { historyOf, isEntry, isOursToDraw } from "./pi/entries.ts";
import { catchStrayCommands, checkHostVersion, registerPlanFlag, rivalNotice } from "./pi/host.ts";
import { COMMAND_DESCRIPTION, ENTRY } from "./pi/names.ts";
import { notify } from "./pi/output.ts";
import { agentDirOf } from "./pi/program.ts";
import { openSettings } from "./settings/store.ts";
import { registerTools } from "./tools/definitions.ts";

const mayNeedRecovery = async (agentDir: string, cwd: string) =>
  (await import("./workspace/checkpoints/unfinished.ts")).mayNeedRecovery(agentDir, cwd);

export default async function planMode(pi: ExtensionAPI): Promise<void> {
  checkHostVersion();
  const mutex = createWorkflowMutex(pi.events);
  let settings = await openSettings(getAgentDir());
  let session: ExtensionContext | undefined;
  let starting: Promise<void> | undefined;
  let loading: Promise<PlanMode> | undefined;
  let loaded: PlanMode | undefined;
  let stopWatching: (() => void) | undefined;
  /** From extensions whose session starts before ours. */
  const earlyStarts: unknown[] = [];

  function load(ctx: ExtensionContext, first?: () => Promise<void>): Promise<PlanMode> {
    loading ??= (async () => {
      await first?.();
      const { createPlanMode } = await import("./app.ts");
      const store = await settings.whole();
      // A shortcut's context is a snapshot, so the session's live one is preferred.
      loaded = createPlanMode({ pi, ctx: session ?? ctx, settings: store, mutex });
      return loaded;
    })();
    return loading;
  }

  /** Does `work` for the user's `/plan <args>`. If that is to load plan mode and begin planning, they see so at once. */
  async function run(args: string, ctx: ExtensionContext, work: (mode: PlanMode) => Promise<void>): Promise<void> {
    let retract: (() => void) | undefined;
    const first = async () => {
      if (ctx.hasUI) retract = await (await import("./commands/announce.ts")).announce({ pi, ctx, mutex }, args);
    };
    try {
      await work(await load(ctx, first));
    } finally {
      if (session) retract?.();
    }
  }

  async function complete(prefix: string) {
    const { completions } = await import("./commands/words.ts");
    return completions(prefix, async (name, typed) =>
      session ? (await load(session)).argumentItems(name, typed) : [],
    );
  }

  const hasPlanned = (ctx: ExtensionContext) => historyOf(ctx).some((entry) => isEntry(entry, ENTRY.state));

  registerPlanFlag(pi);
  pi.registerEntryRenderer<Card>(ENTRY.card, (...entry) => loaded?.renderCard(...entry));
  pi.registerCommand("plan", {
    description: COMMAND_DESCRIPTION,
    getArgumentCompletions: complete,
    handler: async (args, ctx) => {
      await started(ctx);
      return run(args, ctx, (mode) => mode.command(args, ctx));
    },
  });
  pi.registerCommand("plan-profile", {
    description: "Show or choose the profile of planning and build models",
    handler: async (args, ctx) => (await load(ctx)).profile(args, ctx),
  });
  if (settings.shortcut)
    pi.registerShortcut(settings.shortcut as KeyId, {
      description: "Toggle plan mode",
      handler: (ctx) => run("start", ctx, (mode) => mode.toggle()),
    });

  pi.events.on(PLAN_START, async (request) => {
    if (session) await (await load(session)).startRequested(request);
    else earlyStarts.push(request);
  });

  async function start(reason: SessionStartEvent["reason"], ctx: ExtensionContext): Promise<void> {
    session = ctx;
    const agentDir = agentDirOf(pi, ctx);
    if (!loading && agentDir !== dirname(settings.file)) settings = await openSettings(agentDir);
    mutex.bind(ctx.sessionManager);
    // Registered at load, a tool that a rival plan mode also has would stop Pi.
    registerTools(pi, load, () => loaded);
    catchStrayCommands(pi, reason === "startup", async (command, ctx) => (await load(ctx)).stray(command));

    const warn = (warnings: readonly string[]) => warnings.length && notify(ctx, warnings.join("\n"), "warning");
    warn([...settings.warnings, ...rivalNotice(pi)]);
    stopWatching?.();
    stopWatching = settings.watch(() => warn(settings.warnings));

    if (hasPlanned(ctx)) await (await load(ctx)).restore(reason);
    else if (ctx.sessionManager.getEntries().some(isOursToDraw)) await load(ctx);
    if (existsSync(join(agentDir, "checkpoints", "pending")) && (await mayNeedRecovery(agentDir, ctx.cwd)))
      await (await load(ctx)).recover();
    if (pi.getFlag("plan") && (reason === "startup" || reason === "new")) await (await load(ctx)).startByFlag(reason);
    for (const request of earlyStarts.splice(0)) await (await load(ctx)).startRequested(request);
  }

  /** An SDK host that never calls `bindExtensions` fires no `session_start`, and its session may be planning. */
  function started(ctx: ExtensionContext): Promise<void> | undefined {
    if (starting) return undefined;
    starting = start("resume", ctx);
    return starting;
  }

  pi.on("session_start", ({ reason }, ctx) => {
    starting = start(reason, ctx);
    return starting;
  });
  pi.on("input", (_event, ctx) => started(ctx));
  pi.on("before_agent_start", (_event, ctx) => started(ctx));
  pi.on("user_bash", (_event, ctx) => started(ctx));

  pi.on("session_tree", async (_event, ctx) => {
    await started(ctx);
    if (loading || hasPlanned(ctx)) await (await load(ctx)).restore("tree");
  });

  // A call waits for a load in progress, so `/plan` closes the gate at once; if the load failed, the call fails too.
  pi.on("tool_call", async (event, ctx) => {
    await started(ctx);
    return (await loading)?.judge(event);
  });

  pi.on("session_shutdown", async ({ reason }) => {
    session = undefined;
    stopWatching?.();
    try {
      (await loading)?.shutdown(reason);
    } finally {
      mutex.unbind();
    }
  });
}
