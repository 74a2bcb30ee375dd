import { judgeTool, type Verdict } from "@pi-plan/core";
import { grantsOf } from "./ask.ts";
import type { Call, Input, Settled } from "./call.ts";
import { factsOf } from "./facts.ts";
import { guardArguments } from "./rewrites.ts";

/** A tool that has no judge of its own. */
export async function admitOtherTool(call: Call, verdict: Verdict): Promise<Settled> {
  const { rt, round, event, input, tool } = call;
  const name = event.toolName;
  const settled = await call.settle(verdict, { title: `Use ${name} while planning?`, shown: readable(input) });
  if (settled.kind === "refuse") return settled;

  /** The grant that a call would need, had the user given none. */
  const needed = (given: Input) => {
    const ungranted = judgeTool(factsOf(name, tool, given), round.tools, []);
    return ungranted.kind === "ask" ? ungranted.offers[0]?.value : undefined;
  };
  const allowed = needed(input);
  // If only one action of the tool was allowed, a later handler must not swap it for another.
  const whole = judgeTool(factsOf(name, tool), round.tools, grantsOf(rt, round));
  if (whole.kind === "run" || allowed === name) return settled;
  guardArguments(call, (changed) =>
    [allowed, undefined].includes(needed(changed)) ? undefined : "It now asks for another action.",
  );
  return settled;
}

/** One argument after another, with text as it is: a script in JSON would be one line full of escapes. */
function readable(input: Input): string {
  const lines = Object.entries(input).map(([key, value]) => {
    const text = typeof value === "string" ? value : JSON.stringify(value, null, 2);
    return `${key}: ${text?.replaceAll("\n", "\n  ")}`;
  });
  return lines.join("\n") || "(no arguments)";
}
