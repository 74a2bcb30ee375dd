import { isPlanning } from "@pi-plan/core/internal";
import { shorten } from "../../base/labels.ts";
import { notify } from "../../pi/output.ts";
import { entering, missingToolsNotice } from "../../session/round.ts";
import type { Runtime } from "../../session/runtime.ts";
import type { EnterInput } from "./definitions.ts";
import { toolResult } from "./rows.ts";

export async function enterPlanMode(rt: Runtime, input: EnterInput) {
  if (isPlanning(rt.state)) throw new Error("Plan mode is already on.");
  if (!rt.ctx.hasUI)
    throw new Error("There is nobody to review a plan here. Go on without plan mode, and say what you could not do.");
  if (!rt.settings.current.agentCanStart)
    throw new Error("Only the user starts plan mode here. Suggest /plan to them.");
  const missing = missingToolsNotice(rt);
  if (missing) throw new Error(missing);

  const notice =
    rt.state.phase === "implementing"
      ? "The agent stopped to amend the plan (/plan exit goes back to it)"
      : "The agent entered plan mode (/plan exit leaves it)";
  const result = rt.dispatch(entering(rt, "session"));
  if ("refused" in result) throw new Error("Another workflow is active in this session. Go on without plan mode.");
  const reason = shorten(input.reason.trim(), 300);
  notify(rt.ctx, `${notice}${reason && `: ${reason}`}`);
  await result.finished;
  return toolResult("Plan mode is on.", { summary: reason || "on" });
}
