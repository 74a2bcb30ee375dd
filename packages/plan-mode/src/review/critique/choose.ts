import { pickModel } from "../../agents/pick.ts";
import { modelNamed } from "../../agents/typed-name.ts";
import { fail } from "../../pi/output.ts";
import type { Reviewing } from "../reviewing.ts";

/** Starts a second opinion on the model that was typed, or that the user picks. False if none was started. */
export async function secondOpinion({ rt, critic }: Reviewing, typed = ""): Promise<boolean> {
  if (!typed && !rt.ctx.hasUI) return fail(rt.ctx, "Name the model: /plan critique provider/id");
  const choice = typed
    ? modelNamed(rt.ctx, typed, "/plan critique")
    : await pickModel(rt, "Second opinion from", undefined, { othersFirst: true });
  if (typeof choice === "string") return fail(rt.ctx, choice);
  if (choice) await critic.ask(choice);
  return choice !== undefined;
}
