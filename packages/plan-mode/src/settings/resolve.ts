import { homedir } from "node:os";
import { resolve } from "node:path";
import type { FileKey, FileValues } from "./schema.ts";
import { DEFAULTS, type ModelChoice, modelName, type Profile, parseModelName, type Settings } from "./settings.ts";

/** Values that are valid alone but not together. */
interface Fault {
  key?: FileKey;
  message: string;
}

export function toSettings(values: FileValues, envModel: string | undefined): { settings: Settings; faults: Fault[] } {
  const profiles = profilesOf(values);
  const wanted = values.selectedProfile;
  const profile = wanted === false ? undefined : (profiles.find(({ name }) => name === wanted) ?? profiles[0]);
  const chains = values.autoSwitchModel ? values : {};
  const single = values.provider && values.model ? { provider: values.provider, modelId: values.model } : undefined;
  const fromEnv = parseModelName(envModel ?? "");

  const faults = [...unpaired(values, "provider", "model"), ...unpaired(values, "plan", "build")];
  if (wanted && wanted !== profile?.name) {
    const outcome = profile ? `"${profile.name}" applies.` : "It is ignored.";
    faults.push({ key: "selectedProfile", message: `selectedProfile "${wanted}" names no valid profile. ${outcome}` });
  }
  if (envModel && !fromEnv) {
    faults.push({ message: 'PI_PLAN_MODE_MODEL is ignored: it must have the form "provider/model".' });
  }

  const settings: Settings = {
    planModels: candidates(profile?.plan, chains.planModel, single, fromEnv),
    planThinking: values.thinkingLevel === "inherit" ? undefined : values.thinkingLevel,
    buildModels: candidates(profile?.build, chains.normalModel),
    freshModel: values.defaultImplementationModel,
    freshThinking: values.defaultImplementationThinkingLevel,
    profiles,
    selectedProfile: profile?.name,
    defaultPlanTools: values.defaultPlanTools,
    allowedTools: values.allowedTools ?? [],
    safePrefixes: prefixes(values.safeSubcommands ?? {}),
    trustedDirectories: (values.trustedDirectories ?? []).map((path) => resolve(path.replace(/^~/, () => homedir()))),
    alwaysAllow: { ...DEFAULTS.alwaysAllow, ...values.alwaysAllow },
    retention: values.implementationPlanRetention,
    exportPath: values.defaultPlanExportPath ?? DEFAULTS.exportPath,
    shortcut: values.toggleShortcut ?? DEFAULTS.shortcut,
    planLocation: values.planLocation ?? DEFAULTS.planLocation,
    planner: values.planner ?? DEFAULTS.planner,
    sandbox: values.sandbox ?? DEFAULTS.sandbox,
    confirmReproposal: values.confirmReproposal ?? DEFAULTS.confirmReproposal,
    agentCanStart: values.agentCanStart ?? DEFAULTS.agentCanStart,
    userShell: values.userShell ?? DEFAULTS.userShell,
    tryChecks: values.tryChecks ?? DEFAULTS.tryChecks,
    keepGoing: values.keepGoing ?? DEFAULTS.keepGoing,
    stepContext: values.stepContext ?? DEFAULTS.stepContext,
    checkTimeout: values.checkTimeout ?? DEFAULTS.checkTimeout,
  };
  return { settings, faults };
}

function profilesOf({ profiles, plan, build }: FileValues): Profile[] {
  if (profiles) return Object.entries(profiles).map(([name, models]) => ({ name, ...models }));
  return plan && build ? [{ name: "default", plan, build }] : [];
}

/** In order; a model that is named twice counts once. */
function candidates(...sources: (ModelChoice | ModelChoice[] | undefined)[]): ModelChoice[] {
  const all = sources.flatMap((source) => source ?? []);
  return [...Map.groupBy(all, modelName).values()].flatMap((same) => same.slice(0, 1));
}

function prefixes(safeSubcommands: Record<string, string[]>): string[][] {
  const lines = Object.entries(safeSubcommands).flatMap(([command, rests]) =>
    rests.map((rest) => `${command} ${rest}`),
  );
  return [...new Set(lines)].map((line) => line.split(/\s+/));
}

function unpaired(values: FileValues, first: FileKey, second: FileKey): Fault[] {
  if (first in values === second in values) return [];
  const [key, missing] = first in values ? [first, second] : [second, first];
  return [{ key, message: `${key} is ignored without a valid ${missing} beside it.` }];
}
