import { unwatchFile, watchFile } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { createQueue } from "../base/values.ts";
import type { SettingsChange } from "./change.ts";
import type { Loaded, Sources } from "./parse.ts";
import type { FileValues } from "./schema.ts";
import { DEFAULTS, type Settings } from "./settings.ts";
import { readSource, recallFaultless, recordVerdict } from "./source.ts";

export interface SettingsStore {
  readonly file: string;
  readonly current: Settings;
  /** Of the last load; each is one line, safe to print. */
  readonly warnings: readonly string[];
  /** Why nothing can be saved, if that is so. */
  readonly readOnly: string | undefined;
  /** The values in force by their keys in the file, for the settings screen. */
  readonly values: FileValues;
  /** Reloads a changed file and calls back; after our own save, only if the warnings changed. Returns its stop. */
  watch(onChange: () => void): () => void;
  reload(): Promise<void>;
  /** Rejects with a message fit for the user. Saves are ordered, and `current` is updated before one resolves. */
  save(change: SettingsChange): Promise<void>;
}

/** What Pi's start needs. Most sessions need no more. */
export interface EarlySettings extends Pick<SettingsStore, "file" | "warnings" | "watch"> {
  readonly shortcut: Settings["shortcut"];
  whole(): Promise<SettingsStore>;
}

const POLL_MS = 300;
/** Lets an editor finish a save that takes several steps. */
const SETTLE_MS = 50;

/** Validating loads zod, which adds a fifth to Pi's start. Files that an earlier start found faultless wait for `whole`. */
export async function openSettings(agentDir: string, env: NodeJS.ProcessEnv = process.env): Promise<EarlySettings> {
  const file = join(agentDir, "pi-plan-mode.json");
  const legacyFile = join(agentDir, "plan-mode.json");
  const envModel = env.PI_PLAN_MODE_MODEL?.trim() || undefined;
  let loaded: Loaded = {
    sources: { main: { file }, legacy: { file: legacyFile }, envModel: undefined },
    documents: { main: {}, legacy: {} },
    values: {},
    settings: DEFAULTS,
    warnings: [],
  };
  /** Whether `loaded` has its sources, but not yet what they say. */
  let isDeferred = false;
  let lastSaved: Loaded | undefined;
  const inTurn = createQueue();

  async function read(): Promise<Sources> {
    const [main, legacy] = await Promise.all([readSource(file), readSource(legacyFile)]);
    return { main, legacy, envModel };
  }

  async function parse(sources: Sources): Promise<void> {
    const { parseSettings } = await import("./parse.ts");
    loaded = parseSettings(sources, isDeferred ? parseSettings(loaded.sources) : loaded);
    isDeferred = false;
  }

  async function load(): Promise<void> {
    const sources = await read();
    if (!isDeepStrictEqual(sources, loaded.sources)) await parse(sources);
  }

  async function start(): Promise<Settings["shortcut"]> {
    const sources = await read();
    if (isDeepStrictEqual(sources, loaded.sources)) return DEFAULTS.shortcut;
    const known = recallFaultless(agentDir, sources);
    if (known) {
      loaded = { ...loaded, sources };
      isDeferred = true;
      return known.shortcut;
    }
    await parse(sources);
    recordVerdict(agentDir, loaded);
    return loaded.settings.shortcut;
  }

  async function finish(): Promise<void> {
    if (!isDeferred) return;
    await parse(loaded.sources);
    // Another version of pi-plan may have given the verdict.
    if (loaded.warnings.length > 0) recordVerdict(agentDir, loaded);
  }

  function watch(onChange: () => void): () => void {
    let seen = loaded;
    let stopped = false;
    const check = async () => {
      await load();
      if (stopped || loaded === seen) return;
      const isNews = loaded !== lastSaved || !isDeepStrictEqual(loaded.warnings, seen.warnings);
      seen = loaded;
      if (isNews) onChange();
    };
    // Starts at once, to catch a change made since the last load.
    const timer = setTimeout(() => inTurn(check), SETTLE_MS).unref();
    const changed = () => timer.refresh();
    // Polling follows symlinks, renames and folders that appear later; fs.watch loses track of all three.
    for (const path of [file, legacyFile]) watchFile(path, { interval: POLL_MS, persistent: false }, changed);
    return () => {
      stopped = true;
      clearTimeout(timer);
      for (const path of [file, legacyFile]) unwatchFile(path, changed);
    };
  }

  const store: SettingsStore = {
    file,
    get current() {
      return loaded.settings;
    },
    get warnings() {
      return loaded.warnings;
    },
    get readOnly() {
      return loaded.readOnly;
    },
    get values() {
      return loaded.values;
    },
    watch,
    reload: () => inTurn(load),
    save: (change) =>
      inTurn(async () => {
        const { saveChange } = await import("./document.ts");
        await saveChange(await read(), change);
        await load();
        lastSaved = loaded;
      }),
  };
  return {
    file,
    shortcut: await start(),
    get warnings() {
      return loaded.warnings;
    },
    watch,
    whole: () => inTurn(finish).then(() => store),
  };
}
