import type { ExtensionCommandContext } from "@earendil-works/pi-coding-agent";
import type { App } from "../app.ts";
import { askAndExport } from "../flows/export.ts";
import { review } from "../flows/review.ts";
import { startPlanning } from "../flows/start.ts";
import { sendPrompt } from "../flows/turn.ts";
import { fail } from "../report.ts";
import { menuFor } from "./menu.ts";
import { parseCommand } from "./parse.ts";

const NO_UI = "needs a terminal or an RPC client. See /plan help for what works in a script.";

export async function runCommand(app: App, args: string, ctx: ExtensionCommandContext): Promise<unknown> {
  const parsed = parseCommand(args);
  switch (parsed.kind) {
    case "mistake":
      return fail(ctx, parsed.message);
    case "task":
      return startPlanning(app, parsed);
    case "menu":
      return ctx.hasUI ? openMenu(app, ctx) : fail(ctx, `The /plan menu ${NO_UI}`);
    case "subcommand":
      if (parsed.subcommand.needsUI && !ctx.hasUI) return fail(ctx, `/plan ${parsed.name} ${NO_UI}`);
      return parsed.subcommand.run(app, ctx, parsed.argument);
  }
}

function openMenu(app: App, ctx: ExtensionCommandContext): Promise<unknown> {
  const { rt } = app;
  // The review has every action for a ready plan.
  if (rt.state.phase === "ready") return review(app, ctx);
  return rt.show(menuFor(rt), (shown) => {
    if (typeof shown !== "object" || shown.id === "close") return undefined;
    if (shown.id === "export") return askAndExport(rt);
    if (shown.id === "continue") return sendPrompt(rt, "Go on implementing the plan.");
    return runCommand(app, shown.id, ctx);
  });
}
