// Gives each change its author. What changes while a tool call runs is the agent's, less what git brought; what changes
// while one of our checks runs is the check's; all else is the user's.

import { readFileSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, posix, resolve } from "node:path";
import { type Checkpoint, isOpen, isPending, type Plan } from "@pi-plan/core/internal";
import { attempt, statIfAny } from "../base/disk.ts";
import { entriesOf, realPath, relativePath } from "../base/files.ts";
import { fileChanges, unnamedBy, workOf } from "./history.ts";
import { incomingChanges } from "./incoming.ts";
import { contentAt, type GitPath, isFolder, isOutside, parentOf, stampOf, statAt, toGitPath, toText } from "./paths.ts";
import { isRunning } from "./pending.ts";
import { branchOf, type GitState, stateReader } from "./repository.ts";
import { Disk, type Looking, type Snapshot, WorkTree } from "./snapshot.ts";
import { idOf, type Place, Store } from "./store.ts";
import { type Change, changesBetween, type Edit, editTree, entryAt, LEFT_OUT, leftOutEntry, modeOf } from "./trees.ts";

/** Time enough for the user to save a file meanwhile. */
const LONG_MS = 1_000;
const HEARTBEAT_MS = 50;
/** Of the unrecorded files that one command names, we keep this many in memory while it runs. */
const MOST_HELD = 500;

/** A call that can change files. Paths are absolute. */
export type Call =
  | { file: string }
  /** `targets` are what the command is known to write. A tool that we cannot see into is a command, too. */
  | { command: string; targets?: readonly string[] };

/** The calls that are running. It is kept in a file too, whose time says how long a killed Pi lived. */
interface Activity {
  author: "agent" | "check";
  /** The user's chat began the run, so it may be about something else than the plan. */
  isChat: boolean;
  /** What the calls are known to write. Without a `command`, no other file is theirs. */
  named: GitPath[];
  command?: string;
  git?: GitState;
  since: number;
  until?: number;
  /** It was not recorded when it ended, so the user may have changed files since. */
  isLate?: boolean;
}

/** An ignored, large or outside file that a command names, as it was before. Without `content` it was not there. */
interface Held {
  stamp: string;
  mode?: string;
  content?: Buffer;
  /** Only its folder is named. */
  isBelow: boolean;
}

type Part = Omit<Checkpoint, "tree"> & { edits: readonly Edit[] };

export interface PlanAccess {
  plan(): Plan;
  /** `branch` is where the agent worked, if it did. */
  record(checkpoints: readonly Checkpoint[], branch?: string): void;
}

/** Takes one plan's checkpoints. Its methods must not overlap. */
export class Recorder {
  readonly #place: Place;
  readonly #access: PlanAccess;
  #open: { store: Store; files: WorkTree; gitState?: () => Promise<GitState> } | undefined;
  #activity: Activity | undefined;
  #heartbeat: NodeJS.Timeout | undefined;
  readonly #held = new Map<GitPath, Held>();
  /** As of the last command. */
  #stashes: readonly string[] = [];
  /** Of the last checkpoint. */
  leftOut: GitPath[] = [];

  constructor(place: Place, access: PlanAccess) {
    this.#place = place;
    this.#access = access;
  }

  async store(): Promise<Store> {
    return (this.#open ?? (await this.#opened())).store;
  }

  /** The files as they are, with no word of it in the plan's record. */
  async look(looking?: Looking): Promise<Snapshot> {
    const { files } = await this.#opened();
    try {
      const snapshot = await files.take(looking);
      this.leftOut = snapshot.leftOut;
      return snapshot;
    } catch (error) {
      this.#open = undefined;
      throw error;
    }
  }

  /** Records whatever has changed, and gives the tree. `first` are files that a call is about to change. */
  async take({
    first = [],
    isPartial = false,
  }: {
    first?: readonly GitPath[];
    isPartial?: boolean;
  } = {}): Promise<string> {
    const { store, gitState } = await this.#opened();
    const plan = this.#access.plan();
    const last = plan.checkpoints.at(-1)?.tree;
    const activity = this.#activity;
    const isCommand = activity?.command !== undefined;
    const include = [...first, ...(activity && !isCommand ? activity.named : [])];
    let now = await this.look({ include, isPartial: isPartial && !isCommand, withLarge: activity?.author === "agent" });
    const hasLast = last !== undefined && store.has(last);
    let parts: Part[] = [{ author: "user", edits: [] }];
    if (hasLast) {
      const found: Edit[] = first
        .filter(
          (path) => (entryAt(store, last, path)?.mode ?? LEFT_OUT) === LEFT_OUT && !activity?.named.includes(path),
        )
        .map((path) => ({ path, after: entryAt(store, now.tree, path) }));
      if (isCommand && activity.author === "agent") {
        const held = this.#heldAndChanged(store, changesBetween(store, last, now.tree));
        found.push(...held, ...uncovered(store, last, now, held, activity.since));
        if (held.length > 0) now = await this.look({ include: held.map(({ path }) => path), isPartial: true });
      }
      const from = edited(store, last, found, now.tree);
      // A folder comes and goes with its files.
      const changes = changesBetween(store, from, now.tree).filter(
        ({ path, before, after }) => !isFolder(path) || (before && after),
      );
      const git = activity?.git || this.#stashes.length > 0 ? await gitState?.() : undefined;
      parts = [{ author: "found", edits: found }, ...(await this.#attribute(store, plan, changes, git))];
      if (git) this.#stashes = git.stashes;
      if (activity?.git) activity.git = git;
    }

    let tree = last ?? "";
    const checkpoints = parts.flatMap(({ edits, ...part }): Checkpoint[] => {
      const from = tree;
      tree = hasLast ? edited(store, tree, edits, now.tree) : now.tree;
      return tree === from && !part.staged ? [] : [{ ...part, tree }];
    });
    if (tree !== now.tree) checkpoints.push({ author: "found", tree: now.tree });
    const { repository } = store.project;
    const isWork = repository && checkpoints.some(({ author }) => author === "agent");
    if (checkpoints.length > 0) this.#access.record(checkpoints, isWork ? await this.#branch(store) : undefined);
    if (activity?.until) this.#forget(store);
    else if (activity) this.#note(store);
    return now.tree;
  }

  /** Calls that overlap count as one, until `end`. */
  async begin(call: Call, { author = "agent", isChat = false }: Partial<Pick<Activity, "author" | "isChat">> = {}) {
    if (this.#activity?.author === "check" && author === "agent") await this.end();
    const { store, gitState } = await this.#opened();
    const disk = new Disk(store.project.root);
    const toPath = (file: string) => disk.spellingOf(toGitPath(relativePath(store.project.root, followLinks(file))));
    const temporary = `${toPath(tmpdir())}/`;
    const isKept = (path: GitPath) => !isOutside(path) || !path.startsWith(temporary);
    const named = "file" in call ? [toPath(call.file)] : (call.targets ?? []).map(toPath).filter(isKept);
    if ("file" in call) await this.take({ first: named, isPartial: !this.#activity?.until });
    else if (this.#activity?.command === undefined || this.#activity.until) await this.take();

    const activity = this.#activity ?? { author, isChat, named: [], since: Date.now() };
    this.#activity = activity;
    activity.named.push(...named);
    if ("command" in call) {
      activity.command = `${activity.command ?? ""}\n${call.command}`;
      if (author === "agent") {
        activity.git ??= await gitState?.();
        const words = pathsIn(call.command, store.project.cwd).map(toPath);
        this.#hold(store, disk, [...named, ...words.filter((path) => !isOutside(path))], named);
      }
    }
    this.#note(store);
    const beat = () => statIfAny(noteFile(store)) && utimesSync(noteFile(store), new Date(), new Date());
    this.#heartbeat ??= setInterval(beat, HEARTBEAT_MS).unref();
  }

  /** If it fails, the next checkpoint makes up for it. */
  async end(): Promise<void> {
    this.stop();
    const activity = this.#activity;
    if (!activity) return;
    activity.until ??= Date.now();
    await this.take({ isPartial: true }).finally(() => Object.assign(activity, { isLate: true }));
  }

  stop(): void {
    clearInterval(this.#heartbeat);
    this.#heartbeat = undefined;
  }

  async #opened() {
    if (this.#open && !this.#open.files.isStale) return this.#open;
    const { id, checkpoints } = this.#access.plan();
    const last = checkpoints.at(-1)?.tree;
    const store = await Store.open(this.#place, id);
    const { repository } = store.project;
    this.#open = { store, files: new WorkTree(store, last), gitState: repository && stateReader(repository) };
    this.#activity ??= killedActivity(store, last);
    return this.#open;
  }

  async #branch({ project: { repository } }: Store): Promise<string | undefined> {
    return this.#activity?.git ? this.#activity.git.branch : repository && branchOf(repository);
  }

  #note(store: Store): void {
    const note = {
      version: 1,
      pid: process.pid,
      tree: this.#access.plan().checkpoints.at(-1)?.tree,
      activity: this.#activity,
    };
    attempt(`write ${noteFile(store)}`, () => writeFileSync(noteFile(store), JSON.stringify(note), { mode: 0o600 }));
  }

  #forget(store: Store): void {
    this.#activity = undefined;
    this.#held.clear();
    rmSync(noteFile(store), { force: true });
  }

  async #attribute(store: Store, plan: Plan, changes: Change[], git: GitState | undefined): Promise<Part[]> {
    const activity = this.#activity;
    const { root, repository } = store.project;
    const stash = git && this.#stashes.find((id) => !git.stashes.includes(id));
    if (!activity) return [{ author: "user", edits: changes, stash }];
    const { command, since, until = Date.now(), isLate = false } = activity;
    const named = new Set(activity.named);
    const isUnsure = command !== undefined && (isLate || until - since > LONG_MS);
    const isAfterwards = (path: GitPath) =>
      isLate && ((statAt(root, path) ?? statAt(root, parentOf(path)))?.ctimeMs ?? 0) > until;
    const [own, users] = split(
      changes,
      ({ path }) => named.has(path) || (command !== undefined && !isAfterwards(path)),
    );
    const parts: Part[] = [{ author: "user", edits: users }];

    if (activity.author === "check") {
      // A check that runs for long seldom edits the work, but the user who waits for it may.
      const work = new Set(
        isUnsure ? workOf(store, plan, "all").flatMap(({ path, unsure }) => (unsure ? [] : path)) : [],
      );
      const [edited, left] = split(own, ({ path }) => work.has(path));
      return [...parts, { author: "user", edits: edited }, { author: "check", edits: left }];
    }

    const states = activity.git && git && { before: activity.git, after: git, command: command ?? "" };
    const mayBeGits = own.filter(({ path }) => !isFolder(path));
    const incoming =
      repository && states && own.length > 0 ? await incomingChanges(store, repository, mayBeGits, states) : [];
    // Until its stash is applied, a push is the agent's: an undo gives the user their lines back.
    parts.push(
      ...incoming.map(({ edits, stash, isPush }): Part => ({ author: isPush ? "agent" : "git", edits, stash })),
    );

    const aside = new Set(activity.isChat ? unrelated(store, plan, own) : []);
    const isNamed = (path: GitPath) => named.has(path) || activity.named.some((name) => path.startsWith(`${name}/`));
    const flagsOf = ({ path }: Change) => ({
      unsure: (isUnsure && !isNamed(path)) || undefined,
      aside: aside.has(path) || undefined,
    });
    for (const edits of Map.groupBy(own, (change) => JSON.stringify(flagsOf(change))).values())
      parts.push({ author: "agent", ...(edits[0] && flagsOf(edits[0])), edits });
    const staged = states ? stagedBetween(states.before, states.after) : [];
    if (staged.length > 0)
      parts.push({ author: "agent", edits: [], staged: store.write(Buffer.from(JSON.stringify(staged))) });
    return parts;
  }

  /** A command's words need not be files that it changes, so nothing is stored unless it does. */
  #hold(store: Store, disk: Disk, named: readonly GitPath[], targets: readonly GitPath[]): void {
    const { root } = store.project;
    const last = this.#access.plan().checkpoints.at(-1)?.tree;
    let room = store.limits.changedFileBytes;
    const queue = named.map((path) => ({ path, isBelow: false }));
    for (const { path, isBelow } of queue) {
      if (!path || this.#held.has(path) || !last || !store.has(last) || /(?:^|\/)\.git(?:\/|$)/.test(path)) continue;
      if ((isBelow || targets.includes(path)) && disk.folderAt(`${path}/`)) {
        const names = entriesOf(resolve(root, toText(path))).slice(
          0,
          Math.max(0, named.length + MOST_HELD - queue.length),
        );
        queue.push(...names.map(({ name }) => ({ path: `${path}/${toGitPath(name)}`, isBelow: true })));
      } else if ((entryAt(store, last, path)?.mode ?? LEFT_OUT) === LEFT_OUT) {
        const stats = disk.fileAt(path);
        const content = stats && stats.size <= room ? contentAt(root, path, stats) : undefined;
        room -= content?.length ?? 0;
        if (content || !stats)
          this.#held.set(path, { stamp: stampOf(stats), mode: stats && modeOf(stats), content, isBelow });
      }
    }
  }

  /** The held files that the command changed, as they were. One in a folder, or a new one, counts only if it was moved. */
  #heldAndChanged(store: Store, changes: readonly Change[]): Edit[] {
    const disk = new Disk(store.project.root);
    const [came, went] = [
      new Set(changes.map(({ after }) => after?.id)),
      new Set(changes.map(({ before }) => before?.id)),
    ];
    return [...this.#held].flatMap(([path, held]): Edit[] => {
      const { stamp, mode, content, isBelow } = held;
      const stats = disk.fileAt(path);
      if (stampOf(stats) === stamp) return [];
      held.stamp = stampOf(stats);
      if (content && mode) {
        const isMoved = !stats && came.has(idOf(content));
        if (isBelow && !isMoved) return [];
        this.#held.delete(path);
        went.add(idOf(content));
        return [{ path, after: { mode, id: store.write(content) } }];
      }
      const present =
        stats && stats.size <= store.limits.changedFileBytes && contentAt(store.project.root, path, stats);
      return present && present.length > 0 && went.has(idOf(present)) ? [{ path, after: undefined }] : [];
    });
  }
}

function split<T>(items: readonly T[], test: (item: T) => boolean): [T[], T[]] {
  const sides = Map.groupBy(items, test);
  return [sides.get(true) ?? [], sides.get(false) ?? []];
}

const edited = (store: Store, tree: string, edits: readonly Edit[], like: string): string =>
  edits.length === 0 ? tree : editTree(store, tree, edits, (folder) => entryAt(store, like, folder)?.mode);

/** The real path, also of a file that is not there yet. */
function followLinks(file: string): string {
  const parent = resolve(file, "..");
  try {
    return statIfAny(file) || parent === file ? realPath(file) : join(followLinks(parent), relativePath(parent, file));
  } catch {
    return file;
  }
}

/** The words of a command, as the files that they would name. */
function pathsIn(command: string, cwd: string): string[] {
  const quoted = command.match(/(?<=")[^"\n]+(?=")|(?<=')[^'\n]+(?=')/g) ?? [];
  const words = [...new Set([...(command.match(/[^\s\0;&|<>()`'"=,]+/g) ?? []), ...quoted])].slice(0, MOST_HELD);
  return words.flatMap((word) => {
    const { dir, base } = posix.parse(word);
    if (!/^[^*]*\*[^*]*$/.test(base)) return resolve(cwd, word);
    const matches = entriesOf(resolve(cwd, dir)).filter(({ name }) => posix.matchesGlob(name, base));
    return matches.slice(0, MOST_HELD).map(({ name }) => resolve(cwd, dir, name));
  });
}

/**
 * Files that seem new but are older than the command: they were ignored until now, or came from a place that we do not
 * record. Their earlier state is unknown, so undo and commit leave them alone.
 */
function uncovered(store: Store, last: string, { tree, born }: Snapshot, held: readonly Edit[], since: number): Edit[] {
  // A file's times lag the clock by up to a tick of the kernel, and some disks keep only whole seconds.
  const older = [...born].filter(([, time]) => time < since - (time % 1000 ? 20 : 2_000)).map(([path]) => path);
  if (older.length === 0) return [];
  const gone = changesBetween(store, last, tree).map(({ before }) => before?.id);
  const moved = new Set([...gone, ...held.map(({ after }) => after?.id)]);
  return older
    .filter((path) => !moved.has(entryAt(store, tree, path)?.id) && !held.some((edit) => edit.path === path))
    .map((path) => ({ path, after: leftOutEntry({ size: 0, mtimeMs: 0 }) }));
}

/** The files that neither the step under way names, nor its work so far has touched. */
function unrelated(store: Store, plan: Plan, changes: readonly Change[]): GitPath[] {
  const next = plan.steps.find(isOpen);
  if (!next) return [];
  const begun = new Set(fileChanges(store, plan, (each) => isPending(each) && !each.aside).map(({ path }) => path));
  const paths = changes.map(({ path }) => path).filter((path) => !begun.has(path));
  return unnamedBy(store, plan, [next.id], paths);
}

/** How the index changed. An entry is `{}` for a staged deletion, and absent where the index is as HEAD is. */
export type StagedChange = { path: GitPath; before?: Partial<Edit["after"]>; after?: Partial<Edit["after"]> };

export const stagedEntries = (staged: readonly Change[]) =>
  new Map(staged.map(({ path, after }) => [path, after ?? {}]));

function stagedBetween(before: GitState, after: GitState): StagedChange[] {
  const [was, is] = [stagedEntries(before.staged), stagedEntries(after.staged)];
  // What a commit took out of the index is not to be put back.
  const paths = new Set([...(before.head === after.head ? was.keys() : []), ...is.keys()]);
  const changes = Array.from(paths, (path) => ({ path, before: was.get(path), after: is.get(path) }));
  return changes.filter(({ before, after }) => JSON.stringify(before) !== JSON.stringify(after));
}

const noteFile = ({ folder }: Store) => join(folder, "running.json");

/** The calls that were running when a Pi was killed, if no checkpoint has followed. */
function killedActivity(store: Store, last: string | undefined): Activity | undefined {
  try {
    const { version, pid, tree, activity } = JSON.parse(readFileSync(noteFile(store), "utf8"));
    const time = statIfAny(noteFile(store))?.mtimeMs ?? 0;
    if (version !== 1 || tree !== last || isRunning(pid, time)) return undefined;
    return { ...activity, until: time + 2 * HEARTBEAT_MS, isLate: true };
  } catch {
    return undefined;
  }
}
