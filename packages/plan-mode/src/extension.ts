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
import { registerDrawing } from "./pi/drawing.ts";
import { historyOf, isEntry, isOursToDraw } from "./pi/entries.ts";
import { catchStrayCommands, checkHostVersion, registerPlanFlag, rivalNotice } from "./pi/host.ts";
import { COMMAND_DESCRIPTION, ENTRY } from "./pi/names.ts";
import { notify } from "./pi/output.ts";
import { agentDirOf } from "./pi/program.ts";
import { hasMistakes, readShortcut } from "./settings/source.ts";
import { registerTools } from "./tools/definitions.ts";
import { mayNeedRecovery } from "./workspace/pending.ts";
import { branchAt, branchesAround } from "./workspace/plan-branches.ts";

export default function planMode(pi: ExtensionAPI): void {
  checkHostVersion();
  const mutex = createWorkflowMutex(pi.events);
  const shortcut = readShortcut(getAgentDir());
  let session: ExtensionContext | undefined;
  let starting: Promise<void> | undefined;
  let loading: Promise<PlanMode> | undefined;
  let loaded: PlanMode | undefined;
  /** From extensions whose session starts before ours. */
  const earlyStarts: unknown[] = [];

  function load(ctx: ExtensionContext): Promise<PlanMode> {
    loading ??= import("./app.ts").then(
      // A shortcut's context is a snapshot, so the session's live one is preferred.
      ({ createPlanMode }) => {
        loaded = createPlanMode({ pi, ctx: session ?? ctx, mutex });
        return loaded;
      },
      (cause) => {
        throw new Error(`pi-plan could not load the rest of its code. After an update, run /reload. (${cause})`);
      },
    );
    return loading;
  }

  const hasPlanned = (ctx: ExtensionContext) => historyOf(ctx).some((entry) => isEntry(entry, ENTRY.state));

  const flagNotice = registerPlanFlag(pi);
  registerDrawing(pi, () => loaded);
  pi.registerCommand("plan", {
    description: COMMAND_DESCRIPTION,
    getArgumentCompletions: async (prefix) => (session ? (await load(session)).completions(prefix) : null),
    handler: async (args, ctx) => {
      await started(ctx);
      return (await load(ctx)).command(args, ctx);
    },
  });
  pi.registerCommand("plan-profile", {
    description: "Show or choose the profile of planning and build models",
    handler: async (args, ctx) => (await load(ctx)).profile(args, ctx),
  });
  if (shortcut)
    pi.registerShortcut(shortcut as KeyId, {
      description: "Toggle plan mode",
      handler: async (ctx) => (await load(ctx)).toggle(),
    });

  pi.events.on(PLAN_START, async (request) => {
    if (session) await (await load(session)).startRequested(request);
    else earlyStarts.push(request);
  });

  async function start(reason: SessionStartEvent["reason"], ctx: ExtensionContext): Promise<void> {
    session = ctx;
    mutex.bind(ctx.sessionManager);
    // Registered at load, a tool that a rival plan mode also has would stop Pi.
    registerTools(pi, load);
    catchStrayCommands(pi, reason === "startup", async (command, ctx) => (await load(ctx)).stray(command));

    for (const notice of [...flagNotice, ...rivalNotice(pi)]) notify(ctx, notice, "warning");

    const agentDir = agentDirOf(pi, ctx);
    // Plan mode names the mistakes in its settings when it loads.
    if (hasPlanned(ctx)) await (await load(ctx)).restore(reason);
    else if (ctx.sessionManager.getEntries().some(isOursToDraw) || (await hasMistakes(agentDir))) await load(ctx);
    if (mayNeedRecovery(agentDir, ctx.cwd)) await (await load(ctx)).recover();
    if (branchesAround(agentDir, ctx.cwd).length > 0) await (await load(ctx)).noticeBranches();
    if (pi.getFlag("plan") && (reason === "startup" || reason === "new")) await (await load(ctx)).startByFlag(reason);
    for (const request of earlyStarts.splice(0)) await (await load(ctx)).startRequested(request);
  }

  /** An SDK host that never calls `bindExtensions` fires no `session_start`, and its session may be planning. */
  function started(ctx: ExtensionContext): Promise<void> | undefined {
    if (starting) return undefined;
    starting = start("resume", ctx);
    return starting;
  }

  // A plan's work tree is a copy of a project that the user has already decided on.
  pi.on("project_trust", ({ cwd }) => {
    const branch = branchAt(getAgentDir(), cwd);
    return { trusted: branch ? (branch.isTrusted ? "yes" : "no") : "undecided" };
  });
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
    try {
      (await loading)?.shutdown(reason);
    } finally {
      mutex.unbind();
    }
  });
}
