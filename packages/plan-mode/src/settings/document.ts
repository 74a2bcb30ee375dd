import { mkdir, readlink, realpath, stat } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { replaceFile } from "../base/disk.ts";
import { applyChange, type SettingsChange } from "./change.ts";
import { parseSettings, type Sources } from "./parse.ts";
import { FILE_KEYS } from "./schema.ts";
import { MAX_BYTES, type Source } from "./source.ts";

/** A file's JSON object, not yet validated. */
export type Document = Readonly<Record<string, unknown>>;

/** Stands for a value that a broken file seems to set. */
export const UNREADABLE = Symbol("unreadable");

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
export function documentInForce(source: Source, last: Document | undefined): { document: Document; warning?: string } {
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

/** Applies `change` to the files as they are on disk, so that edits made elsewhere are kept. */
export async function saveChange(sources: Sources, change: SettingsChange): Promise<void> {
  const { file, text: before } = sources.main;
  const loaded = parseSettings(sources);
  const parsed = parseDocument(sources.main);
  if (loaded.readOnly || "fault" in parsed) throw new Error(`Not saved: ${loaded.readOnly}`);

  const indent = /^[ \t]+(?=")/m.exec(before ?? "")?.[0] ?? 2;
  const json = `${JSON.stringify(applyChange(loaded, parsed.document, change), null, indent)}\n`;
  const text = before?.includes("\r\n") ? json.replaceAll("\n", "\r\n") : json;
  if (Buffer.byteLength(text) > MAX_BYTES) throw new Error(`Not saved: ${file} would be larger than 1 MiB.`);
  try {
    const target = await linkTarget(file);
    await mkdir(dirname(target), { recursive: true });
    replaceFile(target, text, before === undefined ? 0o600 : (await stat(target)).mode & 0o777);
  } catch (error) {
    throw new Error(`Not saved: ${file} cannot be written (${(error as NodeJS.ErrnoException).code}).`, {
      cause: error,
    });
  }
}

/** Unlike `realpath`, this follows a link whose target does not exist yet. A loop of links fails earlier, on reading. */
async function linkTarget(file: string): Promise<string> {
  const target = await readlink(file).catch(() => undefined);
  return target === undefined ? file : linkTarget(resolve(await realpath(dirname(file)), target));
}
