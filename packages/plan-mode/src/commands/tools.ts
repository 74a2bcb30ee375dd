import { basename, dirname } from "node:path";
import type { ToolInfo } from "@earendil-works/pi-coding-agent";
import { judgeTool, type RoundTools, type ToolFacts } from "@pi-plan/core";
import { isPlanning } from "@pi-plan/core/internal";
import type { App } from "../app.ts";
import { grantsOf } from "../gate/ask.ts";
import { factsOf } from "../gate/call.ts";
import { isOwnTool } from "../pi/names.ts";
import { fail } from "../pi/output.ts";
import { startPlanning } from "../planning/start.ts";
import { configuredTools } from "../session/round.ts";
import type { Runtime } from "../session/runtime.ts";

interface Row {
  id: string;
  label: string;
  description: string;
  disabled?: boolean;
  ticked: boolean;
}

const LIMITS: Record<string, string> = {
  refuse: "never while planning",
  file: "plan and scratch files only",
  shell: "each command is judged",
  delegation: "each call is judged",
};

/** `/plan tools`: the ticked tools run without asking, and unticking one that would have run refuses it. */
export async function chooseTools(app: App): Promise<void> {
  const { rt } = app;
  if (isPlanning(rt.state)) {
    fail(rt.ctx, "A round's tools are fixed. Leave with /plan exit, then choose again.");
    return;
  }
  const configured = configuredTools(rt);
  const rows = rowsFor(rt, configured);
  const selected = rows.filter(({ ticked }) => ticked).map(({ id }) => id);

  await rt.show(
    { kind: "picker", title: "Tools for this round", rows, selected, confirmLabel: "Done — start with this policy" },
    async (shown) => {
      if (shown === "unavailable") fail(rt.ctx, "/plan tools needs a terminal or RPC. Set allowedTools instead.");
      if (typeof shown !== "object") return;
      const deselected = selected.filter((id) => !shown.ids.includes(id));
      await startPlanning(app, { tools: { ...configured, chosen: shown.ids, deselected } });
    },
  );
}

function rowsFor(rt: Runtime, configured: RoundTools): Row[] {
  const active = rt.pi.getActiveTools();
  const grants = grantsOf(rt, { grants: [] });
  const tools = rt.pi.getAllTools();
  const registered = tools.map((tool): Row => {
    const facts = factsOf(tool.name, tool);
    const unchosen = judgeTool(facts, configured, grants).kind;
    const ifChosen = judgeTool(facts, { ...configured, chosen: [tool.name] }, grants).kind;
    const disabled = ifChosen === "refuse" || ifChosen === "file" || tool.exposure === "hidden";
    const limit = unchosen === "ask" && !disabled ? "asks unless ticked" : LIMITS[ifChosen];
    return {
      id: tool.name,
      label: tool.name,
      description: [sourceName(tool, facts), availability(tool, active), limit].filter(Boolean).join(" · "),
      disabled,
      ticked: !disabled && unchosen !== "ask" && unchosen !== "refuse",
    };
  });
  const pending = [...new Set(configured.chosen)]
    .filter((name) => !tools.some((tool) => tool.name === name))
    .map((name) => ({ id: name, label: name, description: "from settings · not registered yet", ticked: true }));
  return [...registered, ...pending].filter(({ id }) => !isOwnTool(id));
}

function sourceName({ sourceInfo }: ToolInfo, { source }: ToolFacts): string {
  if (source !== "user") return source === "mcp" ? "MCP" : source;
  if (sourceInfo.origin === "package")
    return sourceInfo.source.startsWith("npm:") ? sourceInfo.source : basename(sourceInfo.source);
  const file = basename(sourceInfo.path);
  return file.startsWith("index.") ? basename(dirname(sourceInfo.path)) : file;
}

function availability({ name, exposure }: ToolInfo, active: readonly string[]): string {
  if (exposure === "hidden") return "hidden";
  if (active.includes(name)) return "active";
  return exposure === "codemode" || exposure === "deferred" ? "callable" : "inactive in Pi";
}
