import { appendFileSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, statSync } from "node:fs";
import { delimiter, join } from "node:path";
import { ABSENT, filesAmong, type Look, MAX_COMPARED_BYTES, MAX_FILES, type Version, versionOf } from "./changes.ts";
import { gitDirectories, list, removeTree, sizeText, textOf, writeWhole } from "./files.ts";
import { hashOf, type Place, versionIn } from "./place.ts";
import { findProgram, output, requireProgram, searchPath } from "./programs.ts";
import { storeOf } from "./scratch.ts";

export interface TrialState {
  /** The files that the trial has changed, from the project's root. */
  differing: string[];
  /** Whether there are too many to compare all. */
  more: boolean;
  /** The files that have changed in the project, where the trial hides that. */
  stale: string[];
  /** Whether the project is at another commit than the one that the trial's git data came from. */
  isBehind: boolean;
}

/** A file as the trial found it, as it left it, and as it now is in the project. */
type Compared = { name: string } & Record<"before" | "after" | "real", Version>;

/** The review shows them above the changes, so only the latest are kept. */
const MAX_DOUBTS = 5;

const MAX_PATCHED_BYTES = 32 * 2 ** 20;

export const trialFolder = (store: string): string => join(store, "trial-v1");

/** Whether a command has run in the trial of this scratch folder. One with `stamps.json` is a copy that we no longer use. */
export function hasTrial(scratch: string): boolean {
  const folder = trialFolder(storeOf(scratch));
  return existsSync(folder) && !existsSync(join(folder, "stamps.json"));
}

/**
 * The place of a round's experiments. Beside it lies the text that each changed file started from, so that the user's
 * later edits are never taken for the trial's.
 */
export function trialIn(root: string, store: string, place: Place, look: Look) {
  const folder = trialFolder(store);
  let head: { seenAt: number; commit: string } | undefined;

  async function open(fresh: boolean, signal: AbortSignal, doubt?: string): Promise<void> {
    const isNew = fresh || !place.exists;
    if (isNew) await removeTree(folder);
    await place.open(isNew, signal);
    mkdirSync(join(folder, "bases"), { recursive: true });
    if (doubt) appendFileSync(join(folder, "doubts"), `# trial: ${doubt.replace(/\p{C}/gu, " ").slice(0, 300)}\n`);
  }

  async function state(): Promise<TrialState> {
    const names = await writtenFiles();
    const [differing, stale]: [string[], string[]] = [[], []];
    for (const { name, before, after, real } of compare(names)) {
      if (!after.equals(before)) differing.push(name);
      if (!real.equals(before)) stale.push(name);
    }
    return { differing, more: names.length > MAX_FILES, stale, isBehind: await isBehind() };
  }

  /** For `git apply`, and empty if nothing differs. Lines above it say what it was for, and what it leaves out. */
  async function patch(): Promise<Buffer> {
    const names = place.exists ? await writtenFiles() : [];
    const kept: Compared[] = [];
    let [notes, size] = [names.length > MAX_FILES ? `Left out: all files after the first ${MAX_FILES}\n` : "", 0];
    for (const file of compare(names)) {
      const { name, before, after } = file;
      if (after.equals(before)) continue;
      const isUnread = [before, after].some((version) => partsOf(version).mode === "unread");
      const why = isUnread ? `unreadable or over ${sizeText(MAX_COMPARED_BYTES)}` : "the patch is full";
      if (isUnread || size > MAX_PATCHED_BYTES) notes += `Left out (${why}): ${JSON.stringify(name)}\n`;
      else kept.push(file);
      size += before.length + after.length;
    }
    if (kept.length === 0) return Buffer.from(notes);
    const doubts = [...new Set(textOf(join(folder, "doubts"))?.split(/^/m))].slice(-MAX_DOUBTS).join("");
    return Buffer.concat([Buffer.from(doubts + notes), await diff(kept, folder)]);
  }

  async function writtenFiles(): Promise<string[]> {
    return filesAmong(await place.written(), [root, place.pathOf(root)], look);
  }

  function* compare(names: readonly string[]): Generator<Compared> {
    const bases = join(folder, "bases");
    const unused = new Set(list(bases).map(({ name }) => name));
    for (const name of names.slice(0, MAX_FILES)) {
      const real = versionOf(join(root, name));
      const after = versionIn(place, root, name);
      const known = unused.delete(hashOf(name)) ? readFileSync(join(bases, hashOf(name))) : undefined;
      const before = real.equals(after) ? real : (known ?? real);
      if (!known?.equals(before)) writeWhole(join(bases, hashOf(name)), before);
      yield { name, before, after, real };
    }
    if (names.length <= MAX_FILES) for (const name of unused) rmSync(join(bases, name));
  }

  /** Whether the project's HEAD has moved since git first wrote in the trial, as even `git status` does. */
  async function isBehind(): Promise<boolean> {
    const directories = gitDirectories(root);
    const hides = (directory: string) => ["index", "HEAD", "refs"].some((name) => place.hides(join(directory, name)));
    const [own, git] = [directories.at(-1), findProgram("git")];
    if (!own || !git || !directories.some(hides)) return false;

    // Whatever moves HEAD makes a lock file in this folder.
    const seenAt = statSync(own).mtimeMs;
    if (head?.seenAt !== seenAt) {
      const commit = await output(git, ["rev-parse", "HEAD"], { cwd: root }).then(String, () => "none");
      head = { seenAt, commit };
    }
    const file = join(folder, "commit");
    if (!existsSync(file)) writeWhole(file, head.commit);
    return textOf(file) !== head.commit;
  }

  return { open, state, patch };
}

function partsOf(version: Version): { mode: string; bytes: Buffer } {
  const end = version.indexOf("\n");
  return { mode: version.toString("utf8", 0, end), bytes: version.subarray(end + 1) };
}

/** A commit of one side of the files, for git-fast-import(1). */
function commitOf(files: readonly Compared[], side: "before" | "after"): Buffer[] {
  const blobs = files.flatMap((file) => {
    if (file[side].equals(ABSENT)) return [];
    const { mode, bytes } = partsOf(file[side]);
    const path = `"${file.name.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"`;
    return [Buffer.from(`M ${mode} inline ${path}\ndata ${bytes.length}\n`), bytes, Buffer.from("\n")];
  });
  return [Buffer.from(`commit refs/heads/${side}\ncommitter trial <> 0 +0000\ndata 0\n`), ...blobs];
}

/** Made in a repository of its own below `folder`, with none of the user's settings, which can change a diff's form. */
async function diff(files: readonly Compared[], folder: string): Promise<Buffer> {
  const repository = mkdtempSync(join(folder, "patch-"));
  const env = { PATH: searchPath().join(delimiter), GIT_DIR: repository, GIT_CONFIG_NOSYSTEM: "1" };
  const git = (args: string[], input?: Buffer) => output(requireProgram("git"), args, { cwd: repository, env, input });
  try {
    await git(["init", "--quiet", "--bare", "--template="]);
    await git(["fast-import", "--quiet"], Buffer.concat([...commitOf(files, "before"), ...commitOf(files, "after")]));
    return await git(["-c", "core.quotePath=false", "diff-tree", "-p", "-M", "--binary", "before", "after"]);
  } finally {
    await removeTree(repository);
  }
}
