import { randomUUID } from "node:crypto";
import type { RoundTools } from "@pi-plan/core";
import type { PlanEvent, Round } from "@pi-plan/core/internal";
import { blankPlan } from "@pi-plan/core/internal";
import { scratchPath } from "@pi-plan/sandbox";
import { realPath, relativePath } from "../base/files.ts";
import { projectRoot } from "../base/git.ts";
import { TOOL } from "../pi/names.ts";
import type { Runtime } from "./runtime.ts";

export function configuredTools(rt: Runtime): RoundTools {
  const { defaultPlanTools, planToolsInvalid, allowedTools } = rt.settings.current;
  const isPis = (name: string) =>
    rt.pi.getAllTools().some((tool) => tool.name === name && tool.sourceInfo.source === "builtin");
  return {
    // The readers that replace an invalid list must not unlock an extension's tool of the same name.
    chosen: [...(defaultPlanTools ?? []).filter((name) => !planToolsInvalid || isPis(name)), ...allowedTools],
    deselected: [],
    onlyChosenBuiltIns: defaultPlanTools !== undefined,
  };
}

export const newRound = (rt: Runtime, origin: Round["origin"], tools = configuredTools(rt)): Round => ({
  id: randomUUID(),
  scratch: scratchPath(),
  origin,
  tools,
  grants: [],
  declines: 0,
});

/** Why the model could not finish a plan in this session, if that is so. */
export function missingToolsNotice(rt: Runtime): string | undefined {
  const active = rt.pi.getActiveTools();
  const missing = [TOOL.question, TOOL.complete].filter((name) => !active.includes(name));
  if (missing.length === 0) return undefined;
  return `Plan mode needs ${missing.join(" and ")}, which this session's tool list leaves out. Restart Pi with them in --tools, or without a tool list.`;
}

/** The event that starts a round. Unless told otherwise, a plan that is being implemented is the one that it amends. */
export function entering(
  rt: Runtime,
  origin: Round["origin"],
  { tools, amend = true }: { tools?: RoundTools; amend?: boolean } = {},
): PlanEvent {
  const round = newRound(rt, origin, tools);
  const directory = relativePath(projectRoot(rt.ctx.cwd), realPath(rt.ctx.cwd));
  return { type: "entered", round, plan: { ...blankPlan(round.id), directory }, amend };
}
