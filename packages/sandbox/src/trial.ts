import { createHash } from "node:crypto";
import { existsSync, lstatSync, mkdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { copyProject } from "./copy.ts";
import { removeTree } from "./disk.ts";
import { type Difference, makePatch } from "./patch.ts";
import { isWithin, list } from "./paths.ts";
import { findProgram, output } from "./programs.ts";
import { gitDirectories } from "./project.ts";
import { storeOf } from "./store.ts";
import { type Touched, TouchedFiles, type View } from "./touched.ts";
import { stampOf, type Version, versionOf } from "./versions.ts";
import type { Look } from "./view.ts";

/** No more files than this are compared after a command, or go into a patch. */
export const MAX_FILES = 2000;

export interface TrialState {
  /** Where the trial is, if it is a copy. */
  copy: string | undefined;
  /** The files that the trial has changed, from the project's root. */
  differing: string[];
  /** Whether there are too many to compare all. */
  more: boolean;
  /** The files that have changed in the project, where the trial hides that. */
  stale: string[];
  /** Whether the project is at another commit than the one that the trial's git data came from. */
  isBehind: boolean;
}

interface Place {
  root: string;
  scratch: string;
  store: string;
  isCopy: boolean;
  copyLimit: number;
}

const hashOf = (text: string) => createHash("sha256").update(text).digest("hex").slice(0, 32);

function writeWhole(path: string, content: string | Buffer): void {
  writeFileSync(`${path}.new`, content);
  renameSync(`${path}.new`, path);
}

const FOLDER = "trial-v1";

/** Whether a command has asked for the trial of this scratch folder. */
export const hasTrial = (scratch: string): boolean => existsSync(join(storeOf(scratch), FOLDER));

/**
 * A private version of the project that outlasts its commands: overlay layers, or else a copy in scratch. Beside it
 * lies the text that each changed file started from, so that the user's later edits are never taken for the trial's.
 */
export class Trial {
  readonly folder: string;
  readonly copy: string | undefined;
  readonly #place: Place;
  readonly #view: View;
  #touched: TouchedFiles;
  /** The stamps of a copy's files when it was made. */
  #stamps: Map<string, string | undefined> | undefined;
  #head: { seenAt: number; commit: string } | undefined;

  constructor(place: Place, look: Look) {
    const { root, scratch, store, isCopy } = place;
    this.#place = place;
    this.folder = join(store, FOLDER);
    this.copy = isCopy ? join(scratch, "trial") : undefined;
    this.#view = { root, files: this.copy ?? this.upperOf(root), isCopy, look };
    this.#touched = new TouchedFiles(this.#view);
  }

  /** The lasting layer for an overlay on `path`. */
  upperOf(path: string): string {
    return join(this.folder, hashOf(path));
  }

  get exists(): boolean {
    const isThere = !!lstatSync(this.#view.files, { throwIfNoEntry: false })?.isDirectory();
    return isThere && (!this.copy || existsSync(this.#file("stamps.json")));
  }

  /** Makes it ready for a command. No other may be running in it. */
  async open(fresh: boolean): Promise<void> {
    if (this.exists && !fresh) return;
    await removeTree(this.folder);
    mkdirSync(this.#file("bases"), { recursive: true });
    this.#touched = new TouchedFiles(this.#view);
    if (!this.copy) return;
    const { root, scratch, copyLimit } = this.#place;
    await copyProject(root, scratch, this.copy, copyLimit);
    const files = await this.#touched.find(Infinity);
    this.#stamps = new Map(files.flatMap(({ name, written }) => (written ? [[name, stampOf(written)]] : [])));
    // The first call records the commit that the copy was made from.
    await this.#isBehind();
    // Last, because it marks the copy as whole.
    writeWhole(this.#file("stamps.json"), JSON.stringify([...this.#stamps]));
  }

  async state(): Promise<TrialState> {
    const files = await this.#find(this.#touched);
    const [differing, stale]: [string[], string[]] = [[], []];
    for (const { name, before, after, real } of this.#compare(files)) {
      if (!after.equals(before)) differing.push(name);
      if (!real.equals(before)) stale.push(name);
    }
    return { copy: this.copy, differing, more: files.length > MAX_FILES, stale, isBehind: await this.#isBehind() };
  }

  /** Empty if nothing differs. */
  async patch(): Promise<Buffer> {
    // Git is asked afresh, since an ignore rule may have changed.
    const files = await this.#find(new TouchedFiles(this.#view));
    const compared = this.#compare(files);
    function* differences(): Generator<Difference> {
      for (const file of compared) if (!file.after.equals(file.before)) yield file;
    }
    const cut = files.length > MAX_FILES ? `Left out: all files after the first ${MAX_FILES}\n` : "";
    return Buffer.concat([Buffer.from(cut), await makePatch(differences(), this.folder)]);
  }

  #file(name: string): string {
    return join(this.folder, name);
  }

  #find(touched: TouchedFiles): Promise<Touched[]> {
    if (!this.copy) return touched.find(MAX_FILES);
    const hasMoved = ({ name, real, written }: Touched) =>
      !this.#isAsCopied(name, real) || !this.#isAsCopied(name, written);
    return touched.find(MAX_FILES, hasMoved);
  }

  #isAsCopied(name: string, path: string | undefined): boolean {
    this.#stamps ??= new Map(JSON.parse(readFileSync(this.#file("stamps.json"), "utf8")));
    return stampOf(path) === this.#stamps.get(name);
  }

  /** Gives each file as the trial found it (`before`), as it left it, and as it now is in the project (`real`). */
  *#compare(files: readonly Touched[]): Generator<Difference & { real: Version }> {
    const unused = new Set(list(this.#file("bases")).map(({ name }) => name));
    for (const file of files.slice(0, MAX_FILES)) {
      const { name } = file;
      const [real, after] = [versionOf(file.real), versionOf(file.written)];
      const base = join(this.#file("bases"), hashOf(name));
      const known = unused.delete(hashOf(name)) ? readFileSync(base) : undefined;
      // With no base on record, the side that has not changed shows where both started.
      const onlyUserChanged = this.copy && this.#isAsCopied(name, file.written);
      const before = real.equals(after) ? real : (known ?? (onlyUserChanged ? after : real));
      if (!known?.equals(before)) writeWhole(base, before);
      yield { name, before, after, real };
    }
    if (files.length <= MAX_FILES) for (const name of unused) rmSync(join(this.#file("bases"), name));
  }

  /**
   * Whether the project's HEAD has moved since the trial got git data of its own. A copy has that from the start, and
   * an overlay once git writes in it, as even `git status` does.
   */
  async #isBehind(): Promise<boolean> {
    const { root } = this.#place;
    const directories = gitDirectories(root);
    const inLayer = (directory: string) => {
      const covered = [root, ...directories].find((path) => isWithin(directory, path)) ?? directory;
      return join(this.upperOf(covered), relative(covered, directory));
    };
    const hides = (directory: string) =>
      ["index", "HEAD", "refs"].some((name) => existsSync(join(inLayer(directory), name)));
    const [own, git] = [directories.at(-1), findProgram("git")];
    if (!own || !git || !(this.copy || directories.some(hides))) return false;

    // Whatever moves HEAD makes a lock file in this folder.
    const seenAt = statSync(own).mtimeMs;
    if (this.#head?.seenAt !== seenAt) {
      const commit = await output(git, ["rev-parse", "HEAD"], { cwd: root }).then(String, () => "none");
      this.#head = { seenAt, commit };
    }
    if (!existsSync(this.#file("commit"))) writeWhole(this.#file("commit"), this.#head.commit);
    return readFileSync(this.#file("commit"), "utf8") !== this.#head.commit;
  }
}
