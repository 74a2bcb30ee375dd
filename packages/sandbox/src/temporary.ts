// New files in /tmp last as long as the scratch folder. The store lists them, each with its identity on disk, so that
// a file which someone else has since put under the same name is neither changed nor removed.

import * as fs from "node:fs";
import { userInfo } from "node:os";
import { basename, join, relative, sep } from "node:path";
import { stampOf, unmentioned } from "./changes.ts";
import { ifPossible, isBelow, isWithin, list, realDirectory, removeTreeSync, textOf } from "./files.ts";
import { ensureOwnFolder } from "./scratch.ts";

const RECORDS = "tmp-v1";

/** Our own folders, and names such as `.git` and `.npmrc`, which would configure programs in all of /tmp. */
const RESERVED = /^(pi-plan-(scratch|here)-|\.|HEAD$)/i;

/** Tools look for these in parent folders, so they would affect a project that lies in /tmp. */
const INHERITED = /^(node_modules|package\.json|pnpm-workspace\.yaml|Cargo\.toml|go\.work|(AGENTS|CLAUDE)\.md)$/i;

export const temporaryDirectory = (): string | undefined =>
  process.platform === "win32" ? undefined : realDirectory("/tmp");

function identityOf(path: string): string | undefined {
  const stats = fs.lstatSync(path, { throwIfNoEntry: false, bigint: true });
  return stats && `${stats.uid}:${stats.ino}:${stats.birthtimeNs}`;
}

function isRecorded(store: string, entry: string): boolean {
  const recorded = textOf(join(store, RECORDS, basename(entry)));
  return recorded !== undefined && recorded === identityOf(entry);
}

export function removeTemporaryFiles(store: string): void {
  const tmp = temporaryDirectory();
  if (!tmp) return;
  for (const { name } of list(join(store, RECORDS))) {
    if (isRecorded(store, join(tmp, name))) removeTreeSync(join(tmp, name));
  }
}

/** Programs outside the sandbox look for these by name and would move in: `.X11-unix`, `tmux-1000`, `hsperfdata_me`. */
function isSocketFolder(entry: fs.Dirent): boolean {
  if (!entry.isDirectory()) return false;
  // After a digit it is a version, as in `lib-1.0`, and not root's id.
  const isOwner = (user: string) => entry.name.endsWith(user) && /\D[-_.]$/.test(entry.name.slice(0, -user.length));
  return /^(\.|hsperfdata_)/.test(entry.name) || namesOfUser().some(isOwner);
}

/** A container's user may have no entry in /etc/passwd. */
const namesOfUser = () => [`${process.getuid?.()}`, ...(ifPossible(() => [userInfo().username]) ?? [])];

/** The files that one round has made in /tmp. All paths are real ones. */
export class TemporaryFiles {
  readonly #store: string;
  readonly #project: string;

  constructor(store: string, project: string) {
    this.#store = store;
    this.#project = project;
  }

  /** The entry directly in /tmp that holds `path`, if its name is free or the round made it. */
  entryOf(path: string): string | undefined {
    const tmp = temporaryDirectory();
    if (!tmp || !isBelow(path, tmp)) return undefined;
    const [name = ""] = relative(tmp, path).split(sep);
    const entry = join(tmp, name);
    if (RESERVED.test(name) || isWithin(entry, this.#project) || isWithin(this.#project, entry)) return undefined;
    if (isBelow(this.#project, tmp) && INHERITED.test(name)) return undefined;
    return ifPossible(() => (!identityOf(entry) || isRecorded(this.#store, entry) ? entry : undefined));
  }

  /** For entries from `entryOf`, once they have been written. */
  record(entries: readonly string[]): void {
    for (const entry of entries) {
      const identity = identityOf(entry);
      if (!identity?.startsWith(`${process.getuid?.()}:`)) continue;
      ensureOwnFolder(this.#store);
      fs.mkdirSync(join(this.#store, RECORDS), { recursive: true });
      fs.writeFileSync(join(this.#store, RECORDS, basename(entry)), identity);
    }
  }

  /** The entries of /tmp that the round has made. */
  entries(): { path: string; isFolder: boolean }[] {
    const tmp = temporaryDirectory() ?? "";
    return list(join(this.#store, RECORDS))
      .map(({ name }) => join(tmp, name))
      .filter((path) => isRecorded(this.#store, path))
      .map((path) => ({ path, isFolder: fs.lstatSync(path).isDirectory() }));
  }

  /**
   * Copies the round's files into a folder that stands in for /tmp, where that can take no overlay. The function that
   * it returns must be called before `keep`: it applies the command's removals, and drops the copies left unchanged.
   */
  copyInto(standIn: string): () => void {
    const copies = this.entries().flatMap(({ path, isFolder }) => {
      if (isFolder) return [];
      const copy = join(standIn, basename(path));
      fs.copyFileSync(path, copy, fs.constants.COPYFILE_FICLONE);
      // Backdated, so that even an immediate write changes its stamp.
      const { atime, mtimeMs } = fs.lstatSync(path);
      fs.utimesSync(copy, atime, new Date(mtimeMs - 1000));
      return [{ path, copy, stamp: stampOf(copy) }];
    });
    return () => {
      for (const { path, copy, stamp } of copies) {
        const now = stampOf(copy);
        if (!now && this.entryOf(path)) removeTreeSync(path);
        // An unchanged copy must not undo what another command has written meanwhile.
        if (now === stamp) removeTreeSync(copy);
      }
    };
  }

  /**
   * Makes real what an ended command wrote to the layer `upper` over `directory`, which is /tmp or a folder of the
   * round's in it. `hidden` is from `findHidden`. Gives the paths where that is not allowed.
   */
  keep(upper: string, directory: string, hidden: readonly string[]): string[] {
    const isTop = directory === temporaryDirectory();
    const upperOf = ({ name }: fs.Dirent) => join(upper, name);
    const realOf = ({ name }: fs.Dirent) => join(directory, name);
    const written = list(upper).filter(
      (entry) => !isTop || !isSocketFolder(entry) || isRecorded(this.#store, realOf(entry)),
    );
    // A link directly in /tmp would lead whoever next uses that name somewhere else.
    const mayKeep = (entry: fs.Dirent) => !(isTop && entry.isSymbolicLink()) && this.entryOf(realOf(entry));
    const gone = new Set(hidden);
    const kept = written.filter(mayKeep);
    const owned = new Set(kept.flatMap((entry) => this.entryOf(realOf(entry)) ?? []));
    try {
      for (const entry of kept) merge(upperOf(entry), realOf(entry), gone);
    } finally {
      this.record([...owned]);
    }
    return written.filter((entry) => !kept.includes(entry) && holdsChange(upperOf(entry))).map(realOf);
  }
}

const areFolders = (...paths: string[]) =>
  paths.every((path) => fs.lstatSync(path, { throwIfNoEntry: false })?.isDirectory());

function isStorable(path: string): boolean {
  const stats = fs.lstatSync(path);
  return !stats.isSocket() && !stats.isFIFO();
}

/** Applies a layer's entry to the real one. Synchronous, so no link can appear on the way down. */
function merge(upper: string, real: string, gone: ReadonlySet<string>): void {
  if (!isStorable(upper)) return;
  if (!areFolders(upper, real)) {
    removeTreeSync(real);
    // A character device is how an overlay marks a removal.
    if (!fs.lstatSync(upper).isCharacterDevice()) move(upper, real);
    return;
  }
  // Other users never gain access, since the layer's folder may be a mere mount point.
  const mode = fs.lstatSync(upper).mode & (fs.lstatSync(real).mode | 0o700);
  fs.chmodSync(real, mode | 0o700);
  for (const path of unmentioned(upper, real)) if (gone.has(path)) removeTreeSync(path);
  for (const { name } of list(upper)) merge(join(upper, name), join(real, name), gone);
  fs.chmodSync(real, mode);
}

/** Folders alone are no change: the kernel copies them for a file that came and went, or for a mount. */
const holdsChange = (upper: string): boolean =>
  areFolders(upper) ? list(upper).some(({ name }) => holdsChange(join(upper, name))) : isStorable(upper);

function move(from: string, to: string): void {
  try {
    fs.renameSync(from, to);
  } catch (error) {
    // Another file system, or a folder that is not writable.
    if (!["EXDEV", "EACCES"].includes((error as NodeJS.ErrnoException).code ?? "")) throw error;
    fs.cpSync(from, to, { recursive: true, verbatimSymlinks: true, preserveTimestamps: true, filter: isStorable });
  }
}
