import { statSync } from "node:fs";
import { readFile } from "node:fs/promises";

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
