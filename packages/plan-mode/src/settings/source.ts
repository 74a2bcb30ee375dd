// The settings on disk. Pi's start loads this, so it imports no validator.
import { hash } from "node:crypto";
import { readFileSync, statSync } from "node:fs";
import { writeFile } from "node:fs/promises";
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

export const readSources = (agentDir: string, env = process.env) => ({
  main: readSource(join(agentDir, "pi-plan-mode.json")),
  /** Other plan modes wrote this one. */
  legacy: readSource(join(agentDir, "plan-mode.json")),
  envModel: env.PI_PLAN_MODE_MODEL?.trim() || undefined,
});

export type Sources = ReturnType<typeof readSources>;

/** Validating adds a tenth to Pi's start, so a digest of the last settings with no mistake is kept for each build. */
export async function hasMistakes(agentDir: string): Promise<boolean> {
  const sources = readSources(agentDir);
  if (!sources.envModel && ![sources.main, sources.legacy].some(({ text, fault }) => text ?? fault)) return false;
  const note = join(agentDir, ".pi-plan-mode.checked");
  const digest = hash("sha256", JSON.stringify([import.meta.url, sources]));
  if (readSource(note).text === digest) return false;
  if ((await import("./parse.ts")).parseSettings(sources).warnings.length > 0) return true;
  await writeFile(note, digest).catch(() => {});
  return false;
}

function shortcutIn({ text }: Source): unknown {
  try {
    return text ? JSON.parse(text).toggleShortcut : undefined;
  } catch {
    return undefined;
  }
}

/** The one setting that Pi needs at its start. Mistakes are reported with the rest. */
export function readShortcut(agentDir: string): string | false {
  const { main, legacy } = readSources(agentDir);
  const value = [main, legacy].map(shortcutIn).find((value) => value !== undefined);
  const keys = typeof value === "string" ? value.trim().toLowerCase() : "";
  return value === false ? false : SHORTCUT.test(keys) ? keys : DEFAULTS.shortcut;
}
