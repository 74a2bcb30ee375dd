import { isGuarded, READERS } from "@pi-plan/core/internal/tool-names";
import { type Document, documentInForce, parseDocument, UNREADABLE } from "./document.ts";
import { toSettings } from "./resolve.ts";
import { FILE_KEYS, type FileKey, type FileValues, FORMAT_VERSION, validate } from "./schema.ts";
import type { Settings } from "./settings.ts";
import type { Source } from "./source.ts";

export interface Sources {
  main: Source;
  /** plan-mode.json, which other extensions wrote. */
  legacy: Source;
  /** PI_PLAN_MODE_MODEL. */
  envModel: string | undefined;
}

export interface Loaded {
  sources: Sources;
  documents: { main: Document; legacy: Document };
  values: FileValues;
  settings: Settings;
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

  const guarded = values.allowedTools?.filter(isGuarded) ?? [];
  if (guarded.length > 0) {
    warnings.push(
      `${fileOf("allowedTools")}: allowedTools names ${guarded.join(", ")}, but no list unlocks writing, the shell or delegation while planning. Each call is still judged.`,
    );
  }
  const { settings, faults } = toSettings(values, sources.envModel);
  warnings.push(...faults.map(({ key, message }) => (key ? `${fileOf(key)}: ${message}` : message)));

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
