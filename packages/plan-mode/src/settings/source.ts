// The settings on disk. Pi's start loads this, so it imports no validator.
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { DEFAULTS, SHORTCUT } from "./settings.ts";

export const MAX_BYTES = 1024 * 1024;

/** A settings file as found on disk. With neither `text` nor `fault` it does not exist. */
export interface Source {
  file: string;
  text?: string;
  fault?: string;
}

function readSource(file: string): Source {
  try {
    // Most starts find no file, and this is the cheapest way to learn that.
    const found = statSync(file, { throwIfNoEntry: false });
    if (!found) return { file };
    // Reading a pipe would hang Pi's start.
    if (!found.isFile()) return { file, fault: "is not a regular file" };
    if (found.size > MAX_BYTES) return { file, fault: "is larger than 1 MiB" };
    return { file, text: new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(file)) };
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === "ENOENT") return { file };
    return { file, fault: code === "ERR_ENCODING_INVALID_ENCODED_DATA" ? "is not UTF-8" : `cannot be read (${code})` };
  }
}

export const readSources = (agentDir: string): { main: Source; legacy: Source } => ({
  main: readSource(join(agentDir, "pi-plan-mode.json")),
  legacy: readSource(join(agentDir, "plan-mode.json")),
});

export const hasSettingsFile = (agentDir: string): boolean =>
  Object.values(readSources(agentDir)).some(({ text, fault }) => text ?? fault);

function shortcutIn({ text }: Source): unknown {
  try {
    return text ? JSON.parse(text).toggleShortcut : undefined;
  } catch {
    return undefined;
  }
}

/** The one setting that Pi needs at its start. Mistakes are reported when the rest are read. */
export function readShortcut(agentDir: string): string | false {
  const { main, legacy } = readSources(agentDir);
  const value = [main, legacy].map(shortcutIn).find((value) => value !== undefined);
  const keys = typeof value === "string" ? value.trim().toLowerCase() : "";
  return value === false ? false : SHORTCUT.test(keys) ? keys : DEFAULTS.shortcut;
}
