import { unwatchFile, watchFile } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { type SettingsChange, saveChange } from "./change.ts";
import { type Loaded, parseSettings } from "./parse.ts";
import type { FileValues } from "./schema.ts";
import type { Settings } from "./settings.ts";
import { readSources } from "./source.ts";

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
  reload(): void;
  /** Rejects with a message fit for the user. */
  save(change: SettingsChange): Promise<void>;
}

const POLL_MS = 300;
/** Lets an editor finish a save that takes several steps. */
const SETTLE_MS = 50;

export function openSettings(agentDir: string, env: NodeJS.ProcessEnv = process.env): SettingsStore {
  const envModel = env.PI_PLAN_MODE_MODEL?.trim() || undefined;
  const read = () => ({ ...readSources(agentDir), envModel });
  let loaded = parseSettings(read());
  let lastSaved: Loaded | undefined;
  const [file, legacyFile] = [loaded.sources.main.file, loaded.sources.legacy.file];

  function load(): void {
    const sources = read();
    if (!isDeepStrictEqual(sources, loaded.sources)) loaded = parseSettings(sources, loaded);
  }

  function watch(onChange: () => void): () => void {
    let seen = loaded;
    const check = () => {
      load();
      if (loaded === seen) return;
      const isNews = loaded !== lastSaved || !isDeepStrictEqual(loaded.warnings, seen.warnings);
      seen = loaded;
      if (isNews) onChange();
    };
    // Starts at once, to catch a change made since the last load.
    const timer = setTimeout(check, SETTLE_MS).unref();
    const changed = () => timer.refresh();
    // Polling follows symlinks, renames and folders that appear later; fs.watch loses track of all three.
    for (const path of [file, legacyFile]) watchFile(path, { interval: POLL_MS, persistent: false }, changed);
    return () => {
      clearTimeout(timer);
      for (const path of [file, legacyFile]) unwatchFile(path, changed);
    };
  }

  return {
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
    reload: load,
    async save(change) {
      saveChange(read(), change);
      load();
      lastSaved = loaded;
    },
  };
}
