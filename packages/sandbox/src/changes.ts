// Which of the project's files a command changed, in an overlay's layer or in a copy.

import { readFileSync, readlinkSync } from "node:fs";
import { join, sep } from "node:path";
import { hasRealParent, ifPossible, list, statOf, walk } from "./files.ts";

/** No more files than this are compared after a command, or go into a patch. */
export const MAX_FILES = 2000;

export const MAX_COMPARED_BYTES = 4 * 2 ** 20;

/**
 * Runs a bash script contained, on the files as a command left them, and gives the NUL-separated words that it prints.
 * `state` stands for what else the answer depends on.
 */
export type Look = (script: string, words: readonly string[], state?: unknown) => Promise<string[]>;

/** What a path holds: a line with its mode as git writes that, then its bytes. Equal versions are equal buffers. */
export type Version = Buffer;

export const ABSENT: Version = Buffer.from("absent\n");

/** Changes with any ordinary write, and survives a copy that keeps times. */
export function stampOf(path: string): string | undefined {
  const stats = statOf(path);
  return stats && `${stats.size}:${Math.floor(stats.mtimeMs)}:${stats.mode & 0o100}`;
}

/** A file that is large or cannot be read is known by its stamp, under the mode `unread`. */
export function versionOf(path: string): Version {
  const stats = hasRealParent(path) ? statOf(path) : undefined;
  if (!stats?.isFile() && !stats?.isSymbolicLink()) return ABSENT;
  const mode = stats.isSymbolicLink() ? "120000" : stats.mode & 0o100 ? "100755" : "100644";
  const read = () => (stats.isFile() ? readFileSync(path) : readlinkSync(path, "buffer"));
  const bytes = stats.size <= MAX_COMPARED_BYTES && ifPossible(read);
  return bytes ? Buffer.concat([Buffer.from(`${mode}\n`), bytes]) : Buffer.from(`unread\n${stampOf(path)}`);
}

const PRINT_GONE = `while IFS= read -r -d "" path; do [ -e "$path" ] || [ -L "$path" ] || printf '%s\\0' "$path"; done`;

/** Each question starts a sandbox, so this repeats the last answer to a script for as long as its words stay the same. */
export function remembering(look: Look): Look {
  const last = new Map<string, { question: string; answer: string[] }>();
  return async (script, words, state) => {
    const question = JSON.stringify([words, state]);
    if (last.get(script)?.question !== question) last.set(script, { question, answer: await look(script, words) });
    return last.get(script)?.answer ?? [];
  };
}

/** The entries of the real folder that its folder in the layer does not mention. */
export function unmentioned(upper: string, real: string): string[] {
  const written = new Set(list(upper).map(({ name }) => name));
  return list(real).flatMap(({ name }) => (written.has(name) ? [] : [join(real, name)]));
}

/**
 * The entries of `directory` that are gone because a folder of theirs was removed and made again. In the layer that
 * folder looks like one that was only added to, so the sandbox is asked whether it still sees one old entry of each.
 */
export async function findHidden(upper: string, directory: string, look: Look): Promise<string[]> {
  const [folders, births]: [string[][], number[]] = [[], []];
  await walk(upper, (tail, stats) => {
    if (!stats.isDirectory() || !statOf(directory + tail)?.isDirectory()) return false;
    births.push(stats.ino, stats.birthtimeMs);
    // The overlay's own root cannot be removed.
    return !tail || folders.push(unmentioned(upper + tail, directory + tail));
  });
  const samples = folders.flatMap((entries) => entries.slice(0, 1));
  const gone = new Set(samples.length > 0 ? await look(PRINT_GONE, samples, births) : []);
  return folders.filter(([sample = ""]) => gone.has(sample)).flat();
}

/** What was written or removed in the layer `upper` over `directory`, named from there. */
export async function writtenInLayer(upper: string, directory: string, look: Look): Promise<string[]> {
  const names = new Set<string>();
  const removed: string[] = [];
  await walk(upper, (tail, stats) => {
    names.add(tail.slice(1));
    if (!stats.isDirectory()) removed.push(directory + tail);
  });
  // A folder's files are gone with it.
  for (const path of [...removed.filter(hasRealParent), ...(await findHidden(upper, directory, look))])
    await walk(path, (tail) => names.add((path + tail).slice(directory.length + 1)));
  return [...names];
}

/**
 * Prints those that match an ignore rule, an empty word, and the tracked files that match one, to which it does not apply.
 * With the index, `check-ignore` would stop at the first path in a submodule. Outside a repository nothing is ignored.
 */
const PRINT_IGNORED = `exec 2>/dev/null; git check-ignore --no-index --stdin -z && printf '\\0' &&
  git -c core.fsmonitor=false ls-files -z --cached --ignored --exclude-standard; true`;

/** Of these names, the files of either folder, but for git's data and what git ignores. Nearest to the root first. */
export async function filesAmong(
  names: readonly string[],
  folders: [real: string, written: string],
  look: Look,
): Promise<string[]> {
  const isFile = (name: string) => folders.some((folder) => statOf(join(folder, name))?.isDirectory() === false);
  const files = names.filter((name) => !name.split(sep).includes(".git") && isFile(name));
  if (files.length === 0) return [];
  const rules = files.filter((name) => name.endsWith(".gitignore")).map((name) => stampOf(join(folders[1], name)));
  // Git would read a leading colon as the start of a pattern.
  const words = files.map((name) => `./${name}`);
  const answer = await look(PRINT_IGNORED, words, [...rules, stampOf(join(folders[0], ".gitignore"))]);
  const divider = answer.includes("") ? answer.indexOf("") : answer.length;
  const [ignored, tracked] = [new Set(answer.slice(0, divider)), new Set(answer.slice(divider))];
  const kept = files.filter((name) => tracked.has(name) || !ignored.has(`./${name}`));
  return kept.sort().sort((a, b) => a.split(sep).length - b.split(sep).length);
}
