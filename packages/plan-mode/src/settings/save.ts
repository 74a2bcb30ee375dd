import { mkdir, readlink, realpath, stat } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { replaceFile } from "../base/disk.ts";
import { applyChange, type SettingsChange } from "./change.ts";
import { parseDocument } from "./document.ts";
import { parseSettings, type Sources } from "./parse.ts";
import { MAX_BYTES } from "./source.ts";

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
