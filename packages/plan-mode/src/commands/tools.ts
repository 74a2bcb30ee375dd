import type { ToolInfo } from "@earendil-works/pi-coding-agent";
import { isPlanning, judgeTool, type RoundTools } from "@pi-plan/core";
import type { App } from "../app.ts";
import { configuredTools } from "../flows/round.ts";
import { startPlanning } from "../flows/start.ts";
import { factsOf } from "../gate/facts.ts";
import { isOwnTool } from "../names.ts";
import { fail } from "../report.ts";

const WHEN_CHOSEN = {
  run: undefined,
  contain: undefined,
  ask: undefined,
  refuse: "never while planning",
  file: "plan file and scratch folder only",
  shell: "each command is judged",
  delegation: "each call is judged",
};

function availability({ name, exposure }: ToolInfo, active: readonly string[]): string {
  if (exposure === "hidden") return "hidden";
  if (active.includes(name)) return "active";
  return exposure === "codemode" || exposure === "deferred" ? "callable" : "inactive in Pi";
}

/** `/plan tools`: the ticked tools run without asking, and unticking one that would have run refuses it. */
export function chooseTools(app: App): unknown {
  const { rt } = app;
  if (isPlanning(rt.state)) return fail(rt.ctx, "A round's tools are fixed. Leave with /plan exit, then choose again.");
  const configured = configuredTools(rt);
  const active = rt.pi.getActiveTools();
  const tools = rt.pi.getAllTools().filter(({ name }) => !isOwnTool(name));

  const known = tools.map((tool) => {
    const facts = factsOf(tool.name, tool);
    const ifChosen = judgeTool(facts, { ...configured, chosen: [tool.name] }, []).kind;
    const source = facts.source === "user" ? tool.sourceInfo.source : facts.source;
    return {
      id: tool.name,
      label: tool.name,
      description: [source, availability(tool, active), WHEN_CHOSEN[ifChosen]].filter(Boolean).join(" · "),
      disabled: ifChosen === "refuse" || ifChosen === "file" || tool.exposure === "hidden",
      byDefault: judgeTool(facts, configured, []).kind,
    };
  });
  const pending = [...new Set(configured.chosen)]
    .filter((name) => !isOwnTool(name) && !tools.some((tool) => tool.name === name))
    .map((name) => ({ id: name, label: name, description: "from settings · not registered yet" }));
  const choosable = known.filter(({ disabled }) => !disabled);
  const ticked = choosable.filter(({ byDefault }) => byDefault !== "ask" && byDefault !== "refuse");

  return rt.show(
    {
      kind: "picker",
      title: "Tools for this round",
      rows: [...known, ...pending],
      selected: [...ticked, ...pending].map(({ id }) => id),
      confirmLabel: "Done — start with this policy",
    },
    (shown) => {
      if (typeof shown !== "object") return undefined;
      const deselected = [...ticked, ...pending].map(({ id }) => id).filter((id) => !shown.ids.includes(id));
      const chosen: RoundTools = { ...configured, chosen: shown.ids, deselected };
      return startPlanning(app, { tools: chosen });
    },
  );
}
