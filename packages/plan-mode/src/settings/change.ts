import { lstatSync, mkdirSync, readlinkSync, realpathSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { replaceFile } from "../base/disk.ts";
import { type Document, inheritedKeys, type Loaded, parseDocument, parseSettings } from "./parse.ts";
import { type FileKey, FORMAT_VERSION, validate } from "./schema.ts";
import { type AllowList, type ModelChoice, modelName, type Settings } from "./settings.ts";
import { MAX_BYTES, type Sources } from "./source.ts";

export type SettingsChange =
  | { alwaysAllow: { list: AllowList; value: string } }
  | { revoke: readonly { list: AllowList; value: string }[] }
  /** `undefined` goes back to the session's model. */
  | { planModel: ModelChoice | undefined }
  | { buildModel: ModelChoice | undefined }
  /** `false` selects none. */
  | { profile: string | false }
  /** One key of the file; `undefined` removes it. */
  | { key: FileKey; value: unknown };

type Edits = Partial<Record<FileKey, unknown>>;

/** Applies `change` to the files as they are on disk, so that edits made elsewhere are kept. */
export function saveChange(sources: Sources, change: SettingsChange): void {
  const { file, text: before } = sources.main;
  const loaded = parseSettings(sources);
  const parsed = parseDocument(sources.main);
  if (loaded.readOnly || "fault" in parsed) throw new Error(`Not saved: ${loaded.readOnly}`);

  const indent = /^[ \t]+(?=")/m.exec(before ?? "")?.[0] ?? 2;
  const json = `${JSON.stringify(applyChange(loaded, parsed.document, change), null, indent)}\n`;
  const text = before?.includes("\r\n") ? json.replaceAll("\n", "\r\n") : json;
  if (Buffer.byteLength(text) > MAX_BYTES) throw new Error(`Not saved: ${file} would be larger than 1 MiB.`);
  try {
    const target = linkTarget(file);
    mkdirSync(dirname(target), { recursive: true });
    replaceFile(target, text, before === undefined ? 0o600 : statSync(target).mode & 0o777);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw new Error(`Not saved: ${file} cannot be written (${code}).`, { cause: error });
  }
}

/** Unlike `realpath`, this follows a link whose target does not exist yet. A loop of links fails earlier, on reading. */
function linkTarget(file: string): string {
  const isLink = lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink();
  return isLink ? linkTarget(resolve(realpathSync(dirname(file)), readlinkSync(file))) : file;
}

/** The main file after `change`. Throws, with a message for the user, if it would have no effect or lose something. */
function applyChange(loaded: Loaded, onDisk: Document, change: SettingsChange): Document {
  const edits = Object.entries(editsFor(loaded, change)) as [FileKey, unknown][];
  const next: Record<string, unknown> = { ...onDisk, version: FORMAT_VERSION };
  for (const [key, value] of edits) {
    const [before, after] = [validate(key, onDisk[key]), validate(key, value)];
    if ("fault" in before) throw new Error(`${before.fault}. Fix or remove it in ${loaded.sources.main.file} first.`);
    if ("fault" in after) throw new Error(`${after.fault}.`);
    if (value === undefined) delete next[key];
    else next[key] = value;
  }
  const inherited = inheritedKeys(next, loaded.documents.legacy);
  const [stuck] = edits.find(([key]) => inherited.includes(key)) ?? [];
  if (stuck)
    throw new Error(`${stuck} is set in ${loaded.sources.legacy.file}, which is never written. Remove it there.`);
  return next;
}

function editsFor(loaded: Loaded, change: SettingsChange): Edits {
  const { alwaysAllow, profiles } = loaded.settings;
  if ("key" in change) return { [change.key]: change.value };
  if ("planModel" in change) return planModelEdits(loaded, change.planModel);
  if ("buildModel" in change) return buildModelEdits(loaded, change.buildModel);
  if ("profile" in change) {
    const known = profiles.map(({ name }) => name);
    if (change.profile === false || known.includes(change.profile)) return { selectedProfile: change.profile };
    const hint = known.length > 0 ? `Choose from ${known.join(", ")}` : `Add profiles to ${loaded.sources.main.file}`;
    throw new Error(`There is no profile ${JSON.stringify(change.profile.slice(0, 100))}. ${hint}.`);
  }
  const lists = { ...alwaysAllow };
  if ("revoke" in change) {
    for (const { list, value } of change.revoke) lists[list] = lists[list].filter((entry) => entry !== value);
  } else {
    const { list, value } = change.alwaysAllow;
    lists[list] = [...new Set([...lists[list], value])];
  }
  return { alwaysAllow: Object.fromEntries(Object.entries(lists).filter(([, entries]) => entries.length > 0)) };
}

function planModelEdits(loaded: Loaded, choice: ModelChoice | undefined): Edits {
  const { values, sources } = loaded;
  refuseUnderProfile(loaded.settings, "planning");
  if (!choice) {
    if (sources.envModel) throw new Error("PI_PLAN_MODE_MODEL sets the planning model. Start Pi without it.");
    return { provider: undefined, model: undefined, ...(values.autoSwitchModel ? { planModel: undefined } : {}) };
  }
  if (values.autoSwitchModel) return { planModel: leading(choice, values.planModel) };
  // Turning autoSwitchModel on would also wake a normalModel that the user has switched off.
  const thinking = choice.thinkingLevel ? { thinkingLevel: choice.thinkingLevel } : {};
  return { provider: choice.provider, model: choice.modelId, ...thinking };
}

function buildModelEdits(loaded: Loaded, choice: ModelChoice | undefined): Edits {
  const { values } = loaded;
  refuseUnderProfile(loaded.settings, "build");
  if (!choice) return values.autoSwitchModel ? { normalModel: undefined } : {};
  if (!values.autoSwitchModel && values.planModel) {
    throw new Error("A build model needs autoSwitchModel, which would also turn on your planModel. Turn it on first.");
  }
  return { autoSwitchModel: true, normalModel: leading(choice, values.normalModel) };
}

export function refuseUnderProfile(settings: Settings, role: "planning" | "build"): void {
  if (settings.selectedProfile === undefined) return;
  throw new Error(
    `The profile "${settings.selectedProfile}" sets the ${role} model. Choose another profile, or none, in /plan settings.`,
  );
}

/** A chain is written by hand, so it stays on behind the new choice. */
function leading(choice: ModelChoice, chain: ModelChoice | ModelChoice[] | undefined): ModelChoice | ModelChoice[] {
  const isChoice = (candidate: ModelChoice) => modelName(candidate) === modelName(choice);
  const first = { ...[chain ?? []].flat().find(isChoice), ...choice };
  return Array.isArray(chain) ? [first, ...chain.filter((candidate) => !isChoice(candidate))] : first;
}
