import type { InputEventResult } from "@earendil-works/pi-coding-agent";
import { messageOf } from "../../base/values.ts";
import type { StrayCommand } from "../../pi/host.ts";
import { fail } from "../../pi/output.ts";
import { startPlanning } from "../../planning/start.ts";
import { holdBackPrompts } from "../../session/turn.ts";
import type { App } from "../app.ts";
import { parseCommand } from "./parse.ts";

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
