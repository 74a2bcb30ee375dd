import type { ExtensionCommandContext, InputEventResult } from "@earendil-works/pi-coding-agent";
import type { App } from "../app.ts";
import { messageOf } from "../base/values.ts";
import type { StrayCommand } from "../pi/host.ts";
import { fail } from "../pi/output.ts";
import { startPlanning } from "../planning/start.ts";
import { holdBackPrompts } from "../session/turn.ts";
import { readAllFiles } from "../store/sync.ts";
import { openMenu } from "./menu.ts";
import { parseCommand } from "./parse.ts";

const NO_UI = "needs a terminal or an RPC client. See /plan help for what works in a script.";

export async function runCommand(app: App, args: string, ctx: ExtensionCommandContext): Promise<void> {
  const parsed = parseCommand(args);
  // An approval reads them itself, as it must know what it found. A run may be halfway through its own edit.
  if (ctx.isIdle() && !(parsed.kind === "subcommand" && parsed.name === "implement")) readAllFiles(app.rt);
  const refuse = (message: string) => {
    fail(ctx, message);
    holdBackPrompts(app.rt);
  };
  switch (parsed.kind) {
    case "mistake":
      refuse(parsed.message);
      break;
    case "task":
      await startPlanning(app, parsed);
      break;
    case "menu":
      if (ctx.hasUI) await openMenu(app, ctx, (text) => runCommand(app, text, ctx));
      else refuse(`The /plan menu ${NO_UI}`);
      break;
    case "subcommand":
      if (parsed.argument && parsed.subcommand.argument?.isMeant?.(app.rt, parsed.argument) === false)
        await startPlanning(app, { task: args.trim() });
      else if (ctx.hasUI || !parsed.subcommand.needsUI) await parsed.subcommand.run(app, ctx, parsed.argument);
      else refuse(`/plan ${parsed.name} ${NO_UI}`);
      break;
    default:
      parsed satisfies never;
  }
}

const NOT_A_COMMAND =
  'Not run: Pi takes a subcommand only after exactly "/plan ", with no piped text or @file before it.';

/** Plans the task of a `/plan` that came as a prompt. Never rejects, since Pi would then send the prompt as it is. */
export async function planStray(app: App, { args, attached }: StrayCommand): Promise<InputEventResult> {
  const { rt } = app;
  const parsed = parseCommand(args);
  let result: InputEventResult = { action: "handled" };
  // Pi goes on with this very prompt, so its images are kept.
  const send = async (text: string) => {
    result = { action: "transform", text };
  };
  try {
    if (parsed.kind === "task") await startPlanning(app, { ...parsed, attached, send });
    else if (parsed.kind === "menu" && attached) await startPlanning(app, { task: attached, send });
    else fail(rt.ctx, parsed.kind === "mistake" ? parsed.message : NOT_A_COMMAND);
  } catch (error) {
    fail(rt.ctx, messageOf(error));
  }
  holdBackPrompts(rt);
  return result;
}
