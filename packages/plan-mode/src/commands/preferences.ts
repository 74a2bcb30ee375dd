import { basename, dirname } from "node:path";
import type { ToolInfo } from "@earendil-works/pi-coding-agent";
import { judgeTool, type RoundTools, type ToolFacts } from "@pi-plan/core";
import { isPlanning, quote } from "@pi-plan/core/internal";
import { lookUp, modelNamed, pickModel, selectableModels } from "../agents/candidates.ts";
import type { App } from "../app.ts";
import { grantsOf } from "../gate/ask.ts";
import { factsOf } from "../gate/call.ts";
import { isOwnTool } from "../pi/names.ts";
import { fail, notify, output } from "../pi/output.ts";
import { startPlanning } from "../planning/start.ts";
import { configuredTools } from "../session/round.ts";
import type { Runtime } from "../session/runtime.ts";
import { refuseUnderProfile, type SettingsChange } from "../settings/change.ts";
import { editSettings } from "../settings/screen.ts";
import { type ModelChoice, modelName, type Profile } from "../settings/settings.ts";

const withLevel = (choice: ModelChoice) =>
  choice.thinkingLevel ? `${modelName(choice)} (${choice.thinkingLevel})` : modelName(choice);

/** Saves a change to the planning model, which applies at once to a round in this session. */
async function saveAndUse({ rt, models }: App, change: SettingsChange, saved: string): Promise<void> {
  await rt.settings.save(change);
  if (rt.closed) return;
  notify(rt.ctx, saved);
  if (isPlanning(rt.state) && rt.state.round.origin !== "isolated") await models.enter();
}

export async function chooseModel(app: App, name: string): Promise<unknown> {
  const { rt, models } = app;
  if (!name && !rt.ctx.hasUI) return output(rt.ctx, models.expected("plan"));
  refuseUnderProfile(rt.settings.current, "planning");
  const [first] = rt.settings.current.planModels;
  const current = first && { thinkingLevel: rt.settings.current.planThinking, ...first };
  const choice = name ? modelNamed(rt.ctx, name) : await pickModel(rt, "Plan with", current);
  if (!choice) return undefined;
  if (typeof choice === "string") return fail(rt.ctx, choice);
  return saveAndUse(app, { planModel: choice }, `The planning model is now ${withLevel(choice)}.`);
}

const PROFILE_EXAMPLE = `"profiles": { "work": {
  "plan": { "id": "provider/model", "effort": "high" },
  "build": { "id": "provider/model" } } }`;

const modelsOf = ({ plan, build }: Profile) => `plans with ${withLevel(plan)}, builds with ${withLevel(build)}`;

export async function chooseProfile(app: App, name: string): Promise<unknown> {
  const { ctx, settings } = app.rt;
  const { profiles, selectedProfile } = settings.current;
  if (profiles.length === 0) {
    const none = `There are no profiles. Add one to ${settings.file}:\n${PROFILE_EXAMPLE}`;
    return name ? fail(ctx, none) : notify(ctx, none);
  }
  const line = (profile: Profile) =>
    `${profile.name}${profile.name === selectedProfile ? " (selected)" : ""}: ${modelsOf(profile)}`;
  if (!name) return output(ctx, profiles.map(line).join("\n"));
  const profile = profiles.find((known) => known.name === name);
  if (!profile)
    return fail(
      ctx,
      `There is no profile ${quote(name)}. Choose from ${profiles.map((known) => known.name).join(", ")}.`,
    );
  const unusable = [profile.plan, profile.build].flatMap((choice) => {
    const model = lookUp(ctx, choice);
    return typeof model === "string" ? [` Cannot use ${modelName(choice)} (${model}) for now.`] : [];
  });
  return saveAndUse(app, { profile: name }, `Profile ${name} ${modelsOf(profile)}.${unusable.join("")}`);
}

export const openSettingsScreen = (rt: Runtime): Promise<void> =>
  editSettings({
    store: rt.settings,
    show: async (screen) =>
      rt.closed ? undefined : rt.show(screen, (shown) => (shown === "unavailable" ? undefined : shown)),
    notify: (message, type) => notify(rt.ctx, message, type),
    models: selectableModels(rt.ctx),
    tools: rt.pi
      .getAllTools()
      .map(({ name }) => name)
      .filter((name) => !isOwnTool(name)),
  });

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
    fail(rt.ctx, "The tools are fixed while planning. Leave with /plan exit, then choose again.");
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
