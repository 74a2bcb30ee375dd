import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { createWorkflowMutex, type Lease } from "./index.ts";

const NAME = "workflow-lock";
const ACTIONS = ["hold", "release"];

export default function workflowLock(pi: ExtensionAPI): void {
  const mutex = createWorkflowMutex(pi.events);
  let lease: Lease | undefined;

  function hold(ctx: ExtensionContext): void {
    if (!lease?.held) lease = mutex.acquire();
    if (lease) {
      ctx.ui.setStatus(NAME, "workflows locked");
      ctx.ui.notify(`Workflow lock held. No plan or goal can start until /${NAME} release.`);
    } else {
      refuse(ctx, `Another workflow is running in this session. End it, then run /${NAME} again.`);
    }
  }

  function release(ctx: ExtensionContext): void {
    ctx.ui.setStatus(NAME, undefined);
    ctx.ui.notify(lease?.held ? "Workflow lock released." : `/${NAME} holds no lock, so nothing was released.`);
    lease?.release();
  }

  pi.on("session_start", (_event, ctx) => mutex.bind(ctx.sessionManager));
  pi.on("session_shutdown", (_event, ctx) => {
    if (lease?.held) ctx.ui.setStatus(NAME, undefined);
    mutex.unbind();
  });

  pi.registerCommand(NAME, {
    description: "Keep other workflows, such as plan mode, from starting; again to release",
    getArgumentCompletions: (prefix) =>
      ACTIONS.filter((action) => action.startsWith(prefix)).map((value) => ({ value, label: value })),
    async handler(args, ctx) {
      const action = args.trim().toLowerCase() || (lease?.held ? "release" : "hold");
      if (action === "hold") hold(ctx);
      else if (action === "release") release(ctx);
      else refuse(ctx, `Unknown argument. Use /${NAME}, /${NAME} hold or /${NAME} release.`);
    },
  });
}

/** Without a UI Pi drops notifications, but prints what a command throws. */
function refuse(ctx: ExtensionContext, message: string): void {
  if (!ctx.hasUI) throw new Error(message);
  ctx.ui.notify(message, "warning");
}
