// The settings on disk: the user's files, and our note of whether they have been found faultless.
import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { Loaded, Sources } from "./parse.ts";
import type { Settings } from "./settings.ts";

export const MAX_BYTES = 1024 * 1024;

/** A settings file as found on disk. With neither `text` nor `fault` it does not exist. */
export interface Source {
  file: string;
  text?: string;
  fault?: string;
}

export async function readSource(file: string): Promise<Source> {
  try {
    // Most starts find no file, and this is the cheapest way to learn that.
    const found = statSync(file, { throwIfNoEntry: false });
    if (!found) return { file };
    // Reading a pipe would hang Pi's start.
    if (!found.isFile()) return { file, fault: "is not a regular file" };
    if (found.size > MAX_BYTES) return { file, fault: "is larger than 1 MiB" };
    return { file, text: new TextDecoder("utf-8", { fatal: true }).decode(await readFile(file)) };
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === "ENOENT") return { file };
    return { file, fault: code === "ERR_ENCODING_INVALID_ENCODED_DATA" ? "is not UTF-8" : `cannot be read (${code})` };
  }
}

const verdictFile = (agentDir: string) => join(agentDir, "cache", "pi-plan-settings.json");
const digestOf = (sources: Sources) => createHash("sha256").update(JSON.stringify(sources)).digest("hex");

/** The note only saves time at Pi's start. No setting but the shortcut is taken from it. */
export function recallFaultless(agentDir: string, sources: Sources): Pick<Settings, "shortcut"> | undefined {
  try {
    const { version, faultless, shortcut } = JSON.parse(readFileSync(verdictFile(agentDir), "utf8"));
    const isShortcut = shortcut === false || typeof shortcut === "string";
    return version === 1 && faultless === digestOf(sources) && isShortcut ? { shortcut } : undefined;
  } catch {
    return undefined;
  }
}

export function recordVerdict(agentDir: string, { sources, warnings, settings: { shortcut } }: Loaded): void {
  const file = verdictFile(agentDir);
  try {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, JSON.stringify({ version: 1, faultless: !warnings.length && digestOf(sources), shortcut }));
  } catch {
    // Without the note, the next start validates again.
  }
}
