import { unwatchFile, watchFile } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { type SettingsChange, saveChange } from "./change.ts";
import { type Loaded, parseSettings } from "./parse.ts";
import { readSources } from "./source.ts";

export type SettingsStore = ReturnType<typeof openSettings>;

const POLL_MS = 300;
/** Lets an editor finish a save that takes several steps. */
const SETTLE_MS = 50;

export function openSettings(agentDir: string, env = process.env) {
  const read = () => readSources(agentDir, env);
  let loaded = parseSettings(read());
  let lastSaved: Loaded | undefined;
  const [file, legacyFile] = [loaded.sources.main.file, loaded.sources.legacy.file];

  function reload(): void {
    const sources = read();
    if (!isDeepStrictEqual(sources, loaded.sources)) loaded = parseSettings(sources, loaded);
  }

  /** Reloads a changed file and calls back; after our own save, only if the warnings changed. Returns its stop. */
  function watch(onChange: () => void): () => void {
    let seen = loaded;
    const check = () => {
      reload();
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
    reload,
    /** Rejects with a message fit for the user. */
    async save(change: SettingsChange) {
      saveChange(read(), change);
      reload();
      lastSaved = loaded;
    },
  };
}
