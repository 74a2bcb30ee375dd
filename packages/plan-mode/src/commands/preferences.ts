import { quote } from "@pi-plan/core";
import { isPlanning } from "@pi-plan/core/internal";
import { lookUp, modelNamed, pickModel, selectableModels } from "../agents/candidates.ts";
import type { App } from "../app.ts";
import { isOwnTool } from "../pi/names.ts";
import { fail, notify, output } from "../pi/output.ts";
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
