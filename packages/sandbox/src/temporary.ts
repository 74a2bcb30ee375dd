// New files in /tmp last as long as the scratch folder. The store lists them, each with its identity on disk, so that
// a file which someone else has since put under the same name is neither changed nor removed.

import {
  constants,
  copyFileSync,
  type Dirent,
  lstatSync,
  mkdirSync,
  readFileSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { userInfo } from "node:os";
import { basename, join, relative, sep } from "node:path";
import { removeTreeSync } from "./disk.ts";
import { holdsChange, merge, witnessesOf } from "./merge.ts";
import { isBelow, isWithin, list } from "./paths.ts";
import { realDirectory } from "./project.ts";
import { ensureOwnFolder } from "./scratch.ts";
import { stampOf } from "./versions.ts";

const RECORDS = "tmp-v1";

/** Our own folders, and names such as `.git` and `.npmrc`, which would configure programs in all of /tmp. */
const RESERVED = /^(pi-plan-(scratch|here)-|\.|HEAD$)/i;

/** Tools look for these in parent folders, so they would affect a project that lies in /tmp. */
const INHERITED = /^(node_modules|package\.json|pnpm-workspace\.yaml|Cargo\.toml|go\.work|(AGENTS|CLAUDE)\.md)$/i;

export const temporaryDirectory = (): string | undefined =>
  process.platform === "win32" ? undefined : realDirectory("/tmp");

function identityOf(path: string): string | undefined {
  const stats = lstatSync(path, { throwIfNoEntry: false, bigint: true });
  return stats && `${stats.uid}:${stats.ino}:${stats.birthtimeNs}`;
}

function isRecorded(store: string, entry: string): boolean {
  try {
    return readFileSync(join(store, RECORDS, basename(entry)), "utf8") === identityOf(entry);
  } catch {
    return false;
  }
}

export function removeTemporaryFiles(store: string): void {
  const tmp = temporaryDirectory();
  if (!tmp) return;
  for (const { name } of list(join(store, RECORDS))) {
    if (isRecorded(store, join(tmp, name))) removeTreeSync(join(tmp, name));
  }
}

/** Programs outside the sandbox look for these by name and would move in: `.X11-unix`, `tmux-1000`, `hsperfdata_me`. */
function isMeetingPlace(entry: Dirent): boolean {
  if (!entry.isDirectory()) return false;
  // After a digit it is a version, as in `lib-1.0`, and not root's id.
  const isOwner = (user: string) => entry.name.endsWith(user) && /\D[-_.]$/.test(entry.name.slice(0, -user.length));
  return /^(\.|hsperfdata_)/.test(entry.name) || namesOfUser().some(isOwner);
}

function namesOfUser(): string[] {
  try {
    return [`${process.getuid?.()}`, userInfo().username];
  } catch {
    // A container's user may have no entry in /etc/passwd.
    return [`${process.getuid?.()}`];
  }
}

/** Of these paths in /tmp, those that the command could not see when it ended. */
type FindGone = (paths: string[]) => Promise<Set<string>>;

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
    try {
      return !identityOf(entry) || isRecorded(this.#store, entry) ? entry : undefined;
    } catch {
      return undefined;
    }
  }

  /** For entries from `entryOf`, once they have been written. */
  record(entries: readonly string[]): void {
    for (const entry of entries) {
      const identity = identityOf(entry);
      if (!identity?.startsWith(`${process.getuid?.()}:`)) continue;
      ensureOwnFolder(this.#store);
      mkdirSync(join(this.#store, RECORDS), { recursive: true });
      writeFileSync(join(this.#store, RECORDS, basename(entry)), identity);
    }
  }

  /** The entries of /tmp that the round has made. */
  entries(): { path: string; isFolder: boolean }[] {
    const tmp = temporaryDirectory() ?? "";
    return list(join(this.#store, RECORDS))
      .map(({ name }) => join(tmp, name))
      .filter((path) => isRecorded(this.#store, path))
      .map((path) => ({ path, isFolder: lstatSync(path).isDirectory() }));
  }

  /**
   * Copies the round's files into a folder that stands in for /tmp, where that can take no overlay. The function that
   * it returns must be called before `keep`: it applies the command's removals, and drops the copies left unchanged.
   */
  lend(standIn: string): () => void {
    const lent = this.entries().flatMap(({ path, isFolder }) => {
      if (isFolder) return [];
      const copy = join(standIn, basename(path));
      copyFileSync(path, copy, constants.COPYFILE_FICLONE);
      // Backdated, so that even an immediate write changes its stamp.
      const { atime, mtimeMs } = lstatSync(path);
      utimesSync(copy, atime, new Date(mtimeMs - 1000));
      return [{ path, copy, stamp: stampOf(copy) }];
    });
    return () => {
      for (const { path, copy, stamp } of lent) {
        const now = stampOf(copy);
        if (!now && this.entryOf(path)) removeTreeSync(path);
        // An unchanged copy must not undo what another command has written meanwhile.
        if (now === stamp) removeTreeSync(copy);
      }
    };
  }

  /**
   * Makes real what an ended command wrote to the layer `upper` over `directory`, which is /tmp or a folder of the
   * round's in it. Gives the paths where that is not allowed.
   */
  async keep(upper: string, directory: string, findGone: FindGone): Promise<string[]> {
    const isTop = directory === temporaryDirectory();
    const upperOf = ({ name }: Dirent) => join(upper, name);
    const realOf = ({ name }: Dirent) => join(directory, name);
    const written = list(upper).filter(
      (entry) => !isTop || !isMeetingPlace(entry) || isRecorded(this.#store, realOf(entry)),
    );
    // A link directly in /tmp would lead whoever next uses that name somewhere else.
    const mayKeep = (entry: Dirent) => !(isTop && entry.isSymbolicLink()) && this.entryOf(realOf(entry));
    const witnesses = written.filter(mayKeep).flatMap((entry) => witnessesOf(upperOf(entry), realOf(entry)));
    const gone = witnesses.length > 0 ? await findGone(witnesses) : new Set<string>();

    // Decided only now, since other commands may have changed /tmp during that search.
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
