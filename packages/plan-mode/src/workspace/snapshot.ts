// Records the project's files as a tree. Git finds the files that may have changed, against a copy of the user's
// index. Those are watched from then on, and are looked at here: git sees neither permissions nor fractions of a second.

import { randomUUID } from "node:crypto";
import { existsSync, rmSync, type Stats, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { renameFile } from "@pi-plan/sandbox/internal";
import { statIfAny } from "../base/disk.ts";
import { MAX_WALKED_ENTRIES, NOT_SOURCE, realPath, relativePath, walk } from "../base/files.ts";
import { git, splitNul } from "../base/git.ts";
import { digest } from "../base/values.ts";
import {
  contentAt,
  Disk,
  type GitPath,
  isFolder,
  isOutside,
  parentOf,
  stampOf,
  statAt,
  toGitPath,
  toText,
} from "./paths.ts";
import { copyIndex, findRepository, GITLINK, type Repository, rawDiff } from "./repository.ts";
import { inMiB, type Store } from "./store.ts";
import type { Edit, Entry } from "./trees.ts";
import {
  blobsOf,
  changesBetween,
  EMPTY_TREE,
  editTree,
  entryAt,
  idOf,
  LEFT_OUT,
  leftOutEntry,
  modeOf,
  sameEntry,
} from "./trees.ts";

/** A file that changed so lately can change again without a new time, on the coarsest disks. */
const RECENT_MS = 2_100;

interface Known extends Entry {
  ino?: number;
  size?: number;
  /** While the file has it, it need not be read. */
  stamp?: string;
}

/** One repository's part of the project. */
interface Index {
  repository: Repository;
  copy: string;
  /** Of what would make the copy useless. */
  stamp: string;
  submodules: GitPath[];
  /** Some tracked file is not watched. */
  needsDiff: boolean;
}

export interface Looking {
  /** Recorded even if they are ignored, large or outside the project. */
  include?: readonly GitPath[];
  /** No other file is looked at. */
  isPartial?: boolean;
  /** Large files that have changed are recorded too. */
  withLarge?: boolean;
}

export interface Snapshot {
  tree: string;
  /** Too large, or unreadable. */
  leftOut: GitPath[];
  /** When each new file was made, unless it is a recorded one that has moved. */
  born: Map<GitPath, number>;
}

const indexStamp = ({ gitDir, root }: Repository, copy: string) =>
  `${stampOf(statIfAny(copy))} ${stampOf(statIfAny(join(gitDir, "info/sparse-checkout")))} ${existsSync(`${root}/.git`)}`;

/** After an error it is of no more use. */
export class WorkTree {
  readonly #store: Store;
  readonly #root: string;
  readonly #files = new Map<GitPath, Known>();
  /** Each with its stamp, outermost first. */
  readonly #folders = new Map<GitPath, string>();
  readonly #watched = new Set<GitPath>();
  /** By the repository's folder. */
  readonly #indexes = new Map<GitPath, Index>();
  /** Plans and the agent directory, which are never recorded. */
  readonly #ours: GitPath[];
  #tree: string;
  #isNew = true;

  /** The files of `last` go on being recorded, whatever is ignored now. */
  constructor(store: Store, last: string | undefined) {
    const { root, repository } = store.project;
    if (!repository && !store.exists && !walk(root).complete) {
      const size = `over ${MAX_WALKED_ENTRIES.toLocaleString("en")} files`;
      throw new Error(`${root} is not a git repository and has ${size}. Run git init, or work in a subfolder.`);
    }
    store.create();
    if (!repository) writeFileSync(join(store.folder, "began-outside-git"), "");
    this.#store = store;
    this.#root = root;
    const agentDir = toGitPath(relativePath(root, realPath(store.agentDir)));
    const parts = agentDir && !isOutside(agentDir) ? [""] : ["checkpoints/", "plans/", "sessions/", "auth.json"];
    this.#ours = parts.map((part) => `${agentDir}/${part}`.replace(/^\//, ""));
    this.#tree = last && store.has(last) ? last : EMPTY_TREE;
    for (const { path, after } of changesBetween(store, undefined, this.#tree))
      if (after && !isFolder(path)) this.#files.set(path, after);
  }

  /** Whether the store or a repository has changed under it. */
  get isStale(): boolean {
    const { repository } = this.#store.project;
    if (!this.#store.exists || existsSync(join(this.#root, ".git")) !== !!repository) return true;
    return [...this.#indexes.values()].some(({ repository, copy, stamp }) => stamp !== indexStamp(repository, copy));
  }

  async take({ include = [], isPartial = false, withLarge = false }: Looking = {}): Promise<Snapshot> {
    const store = this.#store;
    const isWhole = !isPartial || this.#isNew;
    const tracked = new Map<GitPath, string>();
    if (isWhole) await this.#findSuspects("", store.project.repository, tracked);
    if (this.#isNew) for (const path of this.#files.keys()) if (!tracked.has(path)) this.#watched.add(path);
    for (const path of include) this.#watched.add(path);

    const disk = new Disk(this.#root);
    if (isWhole) this.#lookAtFolders(disk);
    const paths = new Set(isWhole ? [...this.#watched, ...tracked.keys()] : include);
    const forced = new Set(include);
    const toRead: [GitPath, Stats][] = [];
    const found = new Map<GitPath, Known | undefined>();
    for (const path of paths) {
      if (/(?:^|\/)\.pi\/plans\//.test(path) || this.#ours.some((start) => path.startsWith(start))) continue;
      const spelled = disk.spellingOf(path);
      if (spelled !== path) for (const set of [paths, this.#watched]) set.add(spelled);
      const stats = spelled === path ? disk.fileAt(path) : undefined;
      const id = this.#watched.has(path) ? undefined : tracked.get(path);
      if (!stats) found.set(path, undefined);
      else if (id) found.set(path, { mode: modeOf(stats), id, ino: stats.ino, size: stats.size });
      else if (forced.has(path) || this.#files.get(path)?.stamp !== stampOf(stats)) toRead.push([path, stats]);
    }

    const { fileBytes, changedFileBytes, planBytes } = store.limits;
    const born = new Map<GitPath, number>();
    for (const [at, [path, stats]] of toRead.entries()) {
      if (at % 200 === 199) await setImmediate();
      const known = this.#files.get(path);
      const absent = leftOutEntry(stats);
      const isWanted = forced.has(path) || (withLarge && known?.id !== absent.id);
      const limit = isWanted && store.bytes + stats.size < planBytes / 2 ? changedFileBytes : fileBytes;
      // A large file that was recorded may only have a new time.
      const readable = tracked.has(path) || (known && known.mode !== LEFT_OUT) ? changedFileBytes : limit;
      const content = stats.size <= readable ? contentAt(this.#root, path, stats) : undefined;
      const id = content && idOf(content);
      const isNews = id !== known?.id && id !== tracked.get(path);
      if (content && stats.size <= limit && (isNews || forced.has(path))) {
        if (store.bytes + stats.size > planBytes) {
          const remedy = "Add build output and data to .gitignore.";
          throw new Error(`the new and changed files pass the limit of ${inMiB(planBytes)} for one plan. ${remedy}`);
        }
        store.write(content);
      }
      const entry = id && (stats.size <= limit || !isNews) ? { mode: modeOf(stats), id } : absent;
      found.set(path, { ...entry, ino: stats.ino, size: stats.size, stamp: settledStamp(stats) });
      if (!known) born.set(path, stats.birthtimeMs || stats.mtimeMs);
    }

    const edits: Edit[] = [];
    const replaced: Known[] = [];
    for (const [path, entry] of found) {
      const known = this.#files.get(path);
      if (entry) this.#files.set(path, entry);
      else this.#files.delete(path);
      if (sameEntry(known, entry)) continue;
      edits.push({ path, after: entry && { mode: entry.mode, id: entry.id } });
      if (known) replaced.push(known);
    }
    const inodes = new Set(replaced.map(({ ino }) => ino));
    for (const path of born.keys()) if (inodes.has(this.#files.get(path)?.ino)) born.delete(path);
    await store.fetch(blobsOf(replaced.filter(({ size = 0 }) => size <= changedFileBytes)));

    for (const [folder, stats] of disk.folders) {
      if (!stats || isOutside(folder)) continue;
      if (isWhole || !this.#folders.has(folder)) this.#folders.set(folder, settledStamp(stats));
      const recorded = entryAt(store, this.#tree, folder);
      if (recorded && recorded.mode !== modeOf(stats))
        edits.push({ path: folder, after: { ...recorded, mode: modeOf(stats) } });
    }
    const folderMode = (folder: GitPath) => (isOutside(folder) ? undefined : disk.folderAt(folder)?.mode.toString(8));
    if (edits.length > 0 || this.#isNew) this.#tree = editTree(store, this.#tree, edits, folderMode);
    if (this.#isNew) utimesSync(store.folder, new Date(), new Date());
    this.#isNew = false;
    const leftOut = [...this.#watched].filter((path) => this.#files.get(path)?.mode === LEFT_OUT);
    return { tree: this.#tree, born, leftOut };
  }

  /** Has the disk look at every folder. Git does not notice a name whose case has changed, but its folder's time does. */
  #lookAtFolders(disk: Disk): void {
    const changed = new Set<GitPath>();
    for (const [folder, stamp] of this.#folders) {
      const isTouched = stampOf(disk.folderAt(folder)) !== stamp;
      if (disk.ignoresCase && (isTouched || (changed.has(parentOf(folder)) && disk.spellingOf(folder) !== folder)))
        changed.add(folder);
    }
    if (changed.size === 0) return;
    for (const path of this.#files.keys())
      if (changed.has(parentOf(path)) && disk.spellingOf(path) !== path) this.#watched.add(path);
  }

  /** Watches what git finds changed or new. `tracked` gets the files of a repository that is seen for the first time. */
  async #findSuspects(folder: GitPath, repository: Repository | undefined, tracked: Map<GitPath, string>) {
    const store = this.#store;
    const index = this.#indexes.get(folder) ?? (repository && (await this.#openIndex(folder, repository, tracked)));
    const patterns = folder ? [] : this.#ours.map((path) => `/${toText(path).replace(/[*?[\\]/g, "\\$&")}`);
    // Also after a step has run `git init`, or what was in these folders would seem to be new.
    if (existsSync(join(store.folder, "began-outside-git")))
      patterns.push(...[...NOT_SOURCE].map((name) => `${name}/`));
    const args = ["ls-files", "-z", "--others", "--exclude-standard", ...patterns.map((text) => `--exclude=${text}`)];
    const [others, modified] = await Promise.all([
      index
        ? git(args, { cwd: index.repository.root, index: index.copy })
        : store.git(args, { cwd: this.#root, env: { GIT_WORK_TREE: this.#root }, index: join(store.folder, "none") }),
      index?.needsDiff ? rawDiff(index.repository.root, ["diff-files"], index.copy) : [],
    ]);
    const paths = [...splitNul(others.toString("latin1")), ...modified.map(({ path }) => path)];
    for (const path of paths) if (!isFolder(path)) this.#watched.add(folder + path);
    // Git lists a repository inside the project as one folder.
    for (const inner of [...paths.filter(isFolder), ...(index?.submodules ?? [])].map((path) => folder + path)) {
      const root = join(this.#root, toText(inner.slice(0, -1)));
      if (!statIfAny(root)?.isDirectory() || !existsSync(join(root, ".git"))) continue;
      const nested = this.#indexes.get(inner)?.repository ?? (await findRepository(root));
      if (nested?.root === root) await this.#findSuspects(inner, nested, tracked);
    }
  }

  async #openIndex(folder: GitPath, repository: Repository, tracked: Map<GitPath, string>): Promise<Index> {
    const { root, isSha1, objects } = repository;
    const copy = join(this.#store.folder, `index-${digest(root)}`);
    // Another's git may be reading the copy, and would take a missing one for an empty index.
    const draft = join(this.#store.folder, `draft-${randomUUID()}`);
    copyIndex(repository, draft);
    const writtenAt = statIfAny(draft)?.mtimeMs ?? 0;
    if (writtenAt) {
      // Git would run the user's filters on files that are as new as the index. They are watched instead.
      utimesSync(draft, new Date(), new Date(Date.now() + RECENT_MS));
      renameFile(draft, copy);
    } else rmSync(copy, { force: true });
    if (isSha1) this.#store.alternates.add(objects);
    const listing = (await git(["ls-files", "-z", "--stage", "-v"], { cwd: root, index: copy })).toString("latin1");
    const submodules: GitPath[] = [];
    const clean = new Map<GitPath, { id: string; size: number }>();
    for (const [, tag, mode, id = "", path = ""] of listing.matchAll(/(.) (\d+) (\w+) \d\t([^\0]+)\0/g)) {
      const stats = mode === GITLINK ? undefined : statAt(root, path);
      if (mode === GITLINK) submodules.push(`${path}/`);
      else if (isSha1) tracked.set(folder + path, id);
      // Any other tag is a conflict, or a file that git was told not to look at.
      if (stats && isSha1 && tag === "H" && stats.mtimeMs < writtenAt && settledStamp(stats))
        clean.set(path, { id, size: stats.size });
      else if (stats || tag !== "S") this.#watched.add(folder + path);
    }
    if (clean.size > 0) for (const path of await convertedAmong(root, clean)) this.#watched.add(folder + path);
    const index = { repository, copy, stamp: indexStamp(repository, copy), submodules, needsDiff: clean.size > 0 };
    this.#indexes.set(folder, index);
    return index;
  }
}

/** Empty for a file that changed too lately to be known by its stamp. */
const settledStamp = (stats: Stats) =>
  Math.max(stats.mtimeMs, stats.ctimeMs) > Date.now() - RECENT_MS ? "" : stampOf(stats);

/** The files whose bytes may not be those that git has. A change of line endings shows in the size; a filter need not. */
async function convertedAmong(cwd: string, files: ReadonlyMap<GitPath, { id: string; size: number }>) {
  const input = Array.from(files.values(), ({ id }) => `${id}\n`).join("");
  const [listed, filtered] = await Promise.all([
    git(["cat-file", "--batch-check=%(objectsize)", "--buffer"], { cwd, input }),
    git(["ls-files", "-z", "--", ":(exclude,attr:!filter !working-tree-encoding)"], { cwd }),
  ]);
  const sizes = String(listed).split("\n");
  const resized = [...files].filter(([, { size }], at) => String(size) !== sizes[at]).map(([path]) => path);
  return [...resized, ...splitNul(filtered.toString("latin1"))];
}
