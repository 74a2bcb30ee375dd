// Gives each change its author. What changes while a tool call runs is the agent's, less what git brought; what changes
// while one of our checks runs is the check's; all else is the user's.

import { readFileSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type Checkpoint, isOpen, isPending, type Plan } from "@pi-plan/core/internal";
import { attempt, statIfAny } from "../base/disk.ts";
import { followLinks, relativePath } from "../base/files.ts";
import { fileChanges, unnamedBy, workOf } from "./history.ts";
import { doneThroughGit } from "./incoming.ts";
import { Disk, type GitPath, isFile, isOutside, parentOf, pathsOf, statAt, toGitPath } from "./paths.ts";
import { isRunning } from "./pending.ts";
import { branchOf, type GitState, stateReader } from "./repository.ts";
import { type Looking, type Snapshot, WorkTree } from "./snapshot.ts";
import { type Place, Store } from "./store.ts";
import { type Change, changesBetween, type Edit, editTree, entryAt, isRecorded } from "./trees.ts";
import { changedAmong, type Held, hold, pathsIn, uncovered } from "./unrecorded.ts";

/** Time enough for the user to save a file meanwhile. */
const LONG_MS = 1_000;
const HEARTBEAT_MS = 50;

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

export type Part = Omit<Checkpoint, "tree"> & { edits: readonly Edit[] };

interface PlanAccess {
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
    const snapshot = await (await this.#opened()).files.take(looking).catch((error) => {
      this.#open = undefined;
      throw error;
    });
    this.leftOut = snapshot.leftOut;
    return snapshot;
  }

  /** Records whatever has changed, and gives the tree. With `only`, it looks at just these files and the calls' own. */
  async take(only?: readonly GitPath[]): Promise<string> {
    const { store, gitState } = await this.#opened();
    const [activity, last] = [this.#activity, this.lastTree];
    const isCommand = activity?.command !== undefined;
    const isPartial = !!only && !(isCommand && activity.until);
    const include = [...(only ?? []), ...(activity && !isCommand ? activity.named : [])];
    let now = await this.look({ include, isPartial, withLarge: activity?.author === "agent" });
    const checkpoints: Checkpoint[] = [];
    if (last && store.has(last)) {
      const found: Edit[] = include
        .filter((path) => !isRecorded(entryAt(store, last, path)) && !activity?.named.includes(path))
        .map((path) => ({ path, after: entryAt(store, now.tree, path) }));
      if (isCommand && !isPartial && activity.author === "agent") {
        const changes = changesBetween(store, last, now.tree);
        const held = changedAmong(store, this.#held, changes);
        found.push(...held, ...uncovered(now.born, changes, held, activity.since));
        if (held.length > 0) now = await this.look({ include: pathsOf(held), isPartial: true });
      }
      const edited = (tree: string, edits: readonly Edit[]) =>
        edits.length === 0 ? tree : editTree(store, tree, edits, (folder) => entryAt(store, now.tree, folder)?.mode);
      // A folder comes and goes with its files.
      const changes = changesBetween(store, edited(last, found), now.tree).filter(
        (change) => isFile(change) || (change.before && change.after),
      );
      const git = !isPartial && (activity?.git || this.#stashes.length > 0) ? await gitState?.() : undefined;
      const parts: Part[] = [{ author: "found", edits: found }, ...(await this.#attribute(store, changes, git))];
      if (git) this.#stashes = git.stashes;
      if (git && activity?.git) activity.git = git;
      for (const { edits, ...part } of parts) {
        const from = checkpoints.at(-1)?.tree ?? last;
        const tree = edited(from, edits);
        if (tree !== from || part.staged) checkpoints.push({ ...part, tree });
      }
      if ((checkpoints.at(-1)?.tree ?? last) !== now.tree) checkpoints.push({ author: "found", tree: now.tree });
    } else if (last !== now.tree) checkpoints.push({ author: "user", tree: now.tree });

    const repository = checkpoints.some(({ author }) => author === "agent") ? store.project.repository : undefined;
    const branch = repository && (activity?.git ? activity.git.branch : await branchOf(repository));
    if (checkpoints.length > 0) this.#access.record(checkpoints, branch);
    if (activity?.until) {
      this.#activity = undefined;
      this.#held.clear();
      rmSync(noteFile(store), { force: true });
    } else if (activity) this.#note(store);
    return now.tree;
  }

  /** Calls that overlap count as one, until `end`. Gives what the call is known to write. */
  async begin(call: Call, { author = "agent", isChat = false }: Partial<Pick<Activity, "author" | "isChat">> = {}) {
    if (this.#activity?.author === "check" && author === "agent") await this.end();
    const { store, gitState } = await this.#opened();
    const disk = new Disk(store.project.root);
    const toPath = (file: string) => disk.spellingOf(toGitPath(relativePath(store.project.root, followLinks(file))));
    const isKept = (path: GitPath) => !isOutside(path) || !path.startsWith(`${toPath(tmpdir())}/`);
    const named = "file" in call ? [toPath(call.file)] : (call.targets ?? []).map(toPath).filter(isKept);
    if (this.#activity?.until || ("command" in call && this.#activity?.command === undefined)) await this.take();
    const files = "file" in call ? named : named.filter((path) => disk.fileAt(path));
    if (files.length > 0) await this.take(files);

    this.#activity ??= { author, isChat, named: [], since: Date.now() };
    const activity = this.#activity;
    activity.named.push(...named);
    if ("command" in call) activity.command = `${activity.command ?? ""}\n${call.command}`;
    if ("command" in call && author === "agent" && this.lastTree && store.has(this.lastTree)) {
      activity.git ??= await gitState?.();
      const words = pathsIn(call.command, store.project.cwd).map(toPath);
      hold(store, this.#held, this.lastTree, named, words);
    }
    this.#note(store);
    const beat = () => statIfAny(noteFile(store)) && utimesSync(noteFile(store), new Date(), new Date());
    this.#heartbeat ??= setInterval(beat, HEARTBEAT_MS).unref();
    return named;
  }

  /** One call has written its file while others go on. A later change to that file is no longer surely the agent's. */
  async wrote(path: GitPath): Promise<void> {
    await this.take([path]);
    const at = this.#activity?.named.indexOf(path) ?? -1;
    if (at !== -1) this.#activity?.named.splice(at, 1);
  }

  /** If it fails, the next checkpoint makes up for it. */
  async end(): Promise<void> {
    this.stop();
    const activity = this.#activity;
    if (!activity) return;
    activity.until ??= Date.now();
    await this.take([]).finally(() => Object.assign(activity, { isLate: true }));
  }

  stop(): void {
    clearInterval(this.#heartbeat);
    this.#heartbeat = undefined;
  }

  get lastTree(): string | undefined {
    return this.#access.plan().checkpoints.at(-1)?.tree;
  }

  async #opened() {
    if (this.#open && !this.#open.files.isStale) return this.#open;
    const store = await Store.open(this.#place, this.#access.plan().id);
    const { repository } = store.project;
    this.#open = { store, files: new WorkTree(store, this.lastTree), gitState: repository && stateReader(repository) };
    this.#activity ??= killedActivity(store, this.lastTree);
    return this.#open;
  }

  #note(store: Store): void {
    const note = JSON.stringify({ version: 1, pid: process.pid, tree: this.lastTree, activity: this.#activity });
    attempt(`write ${noteFile(store)}`, () => writeFileSync(noteFile(store), note, { mode: 0o600 }));
  }

  async #attribute(store: Store, changes: Change[], git: GitState | undefined): Promise<Part[]> {
    const [activity, plan, { root }] = [this.#activity, this.#access.plan(), store.project];
    const stash = git && this.#stashes.find((id) => !git.stashes.includes(id));
    if (!activity) return [{ author: "user", edits: changes, stash }];
    const { command, named, since, until = Date.now(), isLate = false } = activity;
    const isUnsure = command !== undefined && (isLate || until - since > LONG_MS);
    const isNamed = (path: GitPath) => named.some((name) => path === name || path.startsWith(`${name}/`));
    // A write can land a while after the last heartbeat of a busy Pi.
    const isAfterwards = (path: GitPath) =>
      ((statAt(root, path) ?? statAt(root, parentOf(path)))?.ctimeMs ?? 0) > until + (isNamed(path) ? LONG_MS : 0);
    // A check that runs for long seldom edits the work, but the user who waits for it may.
    const work = activity.author === "check" && isUnsure && changes.length > 0 ? workOf(store, plan, "all") : [];
    const edited = new Set(pathsOf(work.filter(({ unsure }) => !unsure)));
    const isUsers = ({ path }: Change) =>
      (command === undefined && !isNamed(path)) || (isLate && isAfterwards(path)) || edited.has(path);
    const own = changes.filter((change) => !isUsers(change));
    const parts: Part[] = [{ author: "user", edits: changes.filter(isUsers) }];
    if (activity.author === "check") return [...parts, { author: "check", edits: own }];

    if (activity.git && git && command)
      parts.push(...(await doneThroughGit(store, own, { before: activity.git, after: git, command, isUnsure })));
    const aside = new Set(activity.isChat ? unrelated(store, plan, own) : []);
    const flagsOf = ({ path }: Change) => ({
      unsure: (isUnsure && !isNamed(path)) || undefined,
      aside: aside.has(path) || undefined,
    });
    for (const edits of Map.groupBy(own, (change) => JSON.stringify(flagsOf(change))).values())
      parts.push({ author: "agent", ...flagsOf(edits[0] as Change), edits });
    return parts;
  }
}

/** The real path, also of a file that is not there yet. */
/** The files that neither the step under way names, nor its work so far has touched. */
function unrelated(store: Store, plan: Plan, changes: readonly Change[]): GitPath[] {
  const next = plan.steps.find(isOpen);
  if (!next) return [];
  const begun = new Set(pathsOf(fileChanges(store, plan, (each) => isPending(each) && !each.aside)));
  return unnamedBy(store, plan, [next.id], pathsOf(changes)).filter((path) => !begun.has(path));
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
