import { homedir } from "node:os";
import { resolve } from "node:path";
import { isGuarded, READERS } from "@pi-plan/core/internal/tool-names";
import { FILE_KEYS, type FileKey, type FileValues, FORMAT_VERSION, validate } from "./schema.ts";
import {
  DEFAULTS,
  type ModelChoice,
  modelName,
  PLAIN_DEFAULTS,
  type Profile,
  parseModelName,
  type Settings,
} from "./settings.ts";
import type { Source, Sources } from "./source.ts";

export interface Loaded {
  sources: Sources;
  documents: { main: Document; legacy: Document };
  /** The values in force, by their keys in the file. */
  values: FileValues;
  settings: Settings;
  /** Each is one line, safe to print. */
  warnings: readonly string[];
  /** Why nothing can be saved. */
  readOnly?: string;
}

export function parseSettings(sources: Sources, previous?: Loaded): Loaded {
  const main = documentInForce(sources.main, previous?.documents.main);
  const legacy = documentInForce(sources.legacy, previous?.documents.legacy);
  const inherited = inheritedKeys(main.document, legacy.document);
  const fileOf = (key: FileKey) => (inherited.includes(key) ? sources.legacy : sources.main).file;
  const warnings = [main.warning, legacy.warning].filter((warning) => warning !== undefined);
  warnings.push(...misspelt(sources.main.file, main.document), ...misspelt(sources.legacy.file, legacy.document));

  const values: FileValues = {};
  const invalid = new Set<FileKey>();
  for (const key of FILE_KEYS) {
    const raw = (inherited.includes(key) ? legacy : main).document[key];
    if (raw === undefined) continue;
    const result = validate(key, raw);
    const value = "value" in result ? result.value : strictValue(key, raw, previous?.settings);
    if (value !== undefined) Object.assign(values, { [key]: value });
    if ("value" in result || (raw === UNREADABLE && value === undefined)) continue;
    invalid.add(key);
    const fault = raw === UNREADABLE ? `${key} cannot be read` : result.fault;
    const outcome = value === undefined ? "It is ignored" : `${JSON.stringify(value)} applies`;
    warnings.push(`${fileOf(key)}: ${fault}. ${outcome} until you fix it.`);
  }

  const fromEnv = parseModelName(sources.envModel ?? "");
  const settings = toSettings(values, fromEnv);
  for (const [key, problem] of conflicts(values, settings)) warnings.push(`${fileOf(key)}: ${key} ${problem}`);
  if (sources.envModel && !fromEnv)
    warnings.push('PI_PLAN_MODE_MODEL is ignored: it must have the form "provider/model".');

  return {
    sources,
    documents: { main: main.document, legacy: legacy.document },
    values,
    settings: invalid.has("defaultPlanTools") ? { ...settings, planToolsInvalid: true } : settings,
    warnings: warnings.map(printable),
    readOnly: whyReadOnly(sources.main),
  };
}

/** The keys that the legacy file supplies. Keys that only make sense together come from the same file. */
export function inheritedKeys(main: Document, legacy: Document): FileKey[] {
  const rivals = (key: FileKey): readonly FileKey[] => {
    if (key === "provider" || key === "model") return ["provider", "model"];
    return ["profiles", "selectedProfile", "plan", "build"].includes(key) ? [key, "profiles", "plan", "build"] : [key];
  };
  return FILE_KEYS.filter((key) => key !== "version" && key in legacy && !rivals(key).some((rival) => rival in main));
}

/** For the keys that can restrict, the default may be wider than what the user meant to write. */
function strictValue(key: FileKey, raw: unknown, previous: Settings | undefined): unknown {
  if (key === "userShell") return "block";
  if (key === "sandbox") return previous?.sandbox === "off" ? "off" : "always";
  if (key !== "defaultPlanTools") return undefined;
  const limits = [raw, previous?.defaultPlanTools].filter((limit) => Array.isArray(limit));
  return READERS.filter((name) => limits.every((limit) => limit.includes(name)));
}

/** Unknown keys may belong to another extension, so only those that look like ours are mentioned. */
function misspelt(file: string, document: Document): string[] {
  const loose = (key: string) => key.toLowerCase().replace(/[\s_-]|s$/g, "");
  return Object.keys(document).flatMap((written) => {
    const meant = FILE_KEYS.find((key) => loose(key) === loose(written));
    return meant && meant !== written ? [`${file}: ${JSON.stringify(written)} is ignored. Did you mean ${meant}?`] : [];
  });
}

function whyReadOnly(main: Source): string | undefined {
  const parsed = parseDocument(main);
  if ("fault" in parsed) return printable(`${main.file} ${parsed.fault}. Fix it, or remove it.`);
  const { version = FORMAT_VERSION } = parsed.document;
  if (version === FORMAT_VERSION) return undefined;
  return `${main.file} is not in format version ${FORMAT_VERSION}. Update pi-plan, or correct "version".`;
}

/** Warnings quote the file, and end up in a terminal. */
function printable(message: string): string {
  const line = message.replace(/[\p{Cc}\p{Cf}\s]+/gu, " ");
  return line.length > 600 ? `${line.slice(0, 400)}…${line.slice(-199)}` : line;
}

/** A file's JSON object, not yet validated. */
export type Document = Readonly<Record<string, unknown>>;

/** Stands for a value that a broken file seems to set. */
const UNREADABLE = Symbol("unreadable");

export function parseDocument({ text, fault }: Source): { document: Document } | { fault: string } {
  if (fault) return { fault };
  if (!text?.trim()) return { document: {} };
  try {
    const json: unknown = JSON.parse(text);
    const isObject = typeof json === "object" && json !== null && !Array.isArray(json);
    return isObject ? { document: json as Document } : { fault: "does not hold a JSON object" };
  } catch (error) {
    return { fault: `is not valid JSON (${(error as Error).message})` };
  }
}

/** `JSON.parse` drops the earlier of two equal keys without a word. `json` must be valid. */
function repeatedKey(json: string): string | undefined {
  const objects: Set<string>[] = [];
  for (const [token, key, colon] of json.matchAll(/("[^"\\]*(?:\\.[^"\\]*)*")\s*(:)?|[{}]/g)) {
    if (token === "{") objects.push(new Set());
    else if (token === "}") objects.pop();
    else if (key && colon) {
      if (objects.at(-1)?.has(key)) return key;
      objects.at(-1)?.add(key);
    }
  }
  return undefined;
}

/**
 * What to go by for one file. A file that breaks while Pi runs keeps its `last` content, as does one caught empty in
 * the middle of a save. With no such content, each key that it mentions counts as set to something unknown, so a
 * stray comma lifts no restriction.
 */
function documentInForce(source: Source, last: Document | undefined): { document: Document; warning?: string } {
  const hadKeys = last !== undefined && Object.keys(last).length > 0;
  const parsed = hadKeys && source.text?.trim() === "" ? { fault: "is empty" } : parseDocument(source);
  if ("document" in parsed) {
    const key = repeatedKey(source.text ?? "");
    return { ...parsed, warning: key && `${source.file}: ${key} is written twice. The last one applies.` };
  }
  const broken = `${source.file} ${parsed.fault}.`;
  if (hadKeys) return { document: last, warning: `${broken} Its earlier settings stay in force until you fix it.` };
  const mentioned = FILE_KEYS.filter((key) => source.text?.includes(key) ?? true);
  return {
    document: Object.fromEntries(mentioned.map((key) => [key, UNREADABLE])),
    warning: `${broken} None of its settings apply until you fix it.`,
  };
}

const PAIRS = { provider: "model", model: "provider", plan: "build", build: "plan" } as const;

/** Values that are valid, and yet do not do what they say. */
function* conflicts(values: FileValues, { selectedProfile, allowedTools }: Settings): Generator<[FileKey, string]> {
  const guarded = allowedTools.filter(isGuarded).join(", ");
  const judged = "no list unlocks writing, the shell or delegation while planning. Each call is still judged.";
  if (guarded) yield ["allowedTools", `names ${guarded}, but ${judged}`];
  for (const [key, partner] of Object.entries(PAIRS))
    if (key in values && !(partner in values))
      yield [key as FileKey, `is ignored without a valid ${partner} beside it.`];
  if (values.selectedProfile && values.selectedProfile !== selectedProfile) {
    const outcome = selectedProfile ? `"${selectedProfile}" applies.` : "It is ignored.";
    yield ["selectedProfile", `"${values.selectedProfile}" names no valid profile. ${outcome}`];
  }
}

function toSettings(values: FileValues, fromEnv: ModelChoice | undefined): Settings {
  const profiles = profilesOf(values);
  const wanted = values.selectedProfile;
  const profile = wanted === false ? undefined : (profiles.find(({ name }) => name === wanted) ?? profiles[0]);
  const chains = values.autoSwitchModel ? values : {};
  const single = values.provider && values.model ? { provider: values.provider, modelId: values.model } : undefined;
  return {
    ...DEFAULTS,
    ...Object.fromEntries(Object.entries(values).filter(([key]) => key in PLAIN_DEFAULTS)),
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
  };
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
