// The only code that writes to the project's files. It makes all the changes or none, also if Pi is killed.

import * as fs from "node:fs";
import { dirname, join, resolve } from "node:path";
import * as z from "zod";
import { attempt, replaceFile, statIfAny } from "../base/disk.ts";
import { digest, messageOf } from "../base/values.ts";
import { carryOver } from "./merge.ts";
import type { GitPath } from "./paths.ts";
import {
  contentAt,
  Disk,
  foldersOf,
  isFile,
  isFolder,
  isOutside,
  onDisk,
  parentOf,
  pathsOf,
  statAt,
  toText,
} from "./paths.ts";
import { isRunning, pendingFolder, pendingNotes } from "./pending.ts";
import { commitNamed } from "./repository.ts";
import type { Store } from "./store.ts";
import {
  blobsIn,
  type Change,
  type Edit,
  idOf,
  modeOf,
  permissionsOf,
  SYMLINK,
  sameEntry,
  type Version,
} from "./trees.ts";

/** A file is written under this name, in its own folder, and then renamed. */
const DRAFT = ".pi-plan-restoring";

const entry = z.object({ mode: z.string(), id: z.string() }).optional();
const common = { version: z.literal(1), planId: z.string(), root: z.string(), pid: z.int() };

const noteSchema = z.discriminatedUnion("kind", [
  z.object({
    ...common,
    kind: z.literal("restore"),
    cause: z.enum(["undo", "redo", "commit", "merge"]),
    /** The move of HEAD that goes with the changes. Once it is made, they stand. */
    head: z.object({ from: z.string(), to: z.string() }).optional(),
    changes: z.array(z.object({ path: z.string(), before: entry, after: entry })),
  }),
  z.object({
    ...common,
    kind: z.literal("commit"),
    /** Absent for a repository's first commit. */
    parent: z.string().optional(),
    /** `restage` is false unless the agent staged the file. */
    files: z.array(z.object({ path: z.string(), restage: z.boolean() })),
  }),
]);
type Note = z.infer<typeof noteSchema>;
type Noted<Kind> = Omit<Extract<Note, { kind: Kind }>, keyof typeof common>;

/** Keeps a note for as long as `work` runs, so that the next Pi can clear up after this one. */
export async function withNote<T>(store: Store, what: Noted<"restore"> | Noted<"commit">, work: () => Promise<T>) {
  const { agentDir, planId, project } = store;
  const file = join(pendingFolder(agentDir), `${digest(planId)}-${what.kind}.json`);
  if (notesOf(agentDir, project.cwd).some((other) => other.file === file && other.isRunning))
    throw new Error("Another Pi is changing this plan's files. Try again when it has finished.");
  attempt(`write ${file}`, () => {
    fs.mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    replaceFile(file, JSON.stringify({ ...what, version: 1, planId, root: project.root, pid: process.pid }), 0o600);
  });
  return work().finally(() => fs.rmSync(file, { force: true }));
}

export const notesOf = (agentDir: string, cwd: string) =>
  pendingNotes(agentDir, cwd).flatMap(({ file, note: stored }) => {
    const note = noteSchema.safeParse(stored).data;
    return note ? { file, note, isRunning: isRunning(note.pid, statIfAny(file)?.mtimeMs ?? 0) } : [];
  });

/** The file as it is on disk now. Its content is stored. */
export function versionAt(store: Store, path: GitPath, disk = new Disk(store.project.root)): Version {
  const stats = disk.spellingOf(path) === path ? disk.fileAt(path) : undefined;
  const content = stats && contentAt(store.project.root, path, stats);
  return content && { mode: modeOf(stats), id: store.write(content) };
}

function filesBelow(root: string, path: GitPath): GitPath[] {
  const stats = statAt(root, path);
  if (!stats?.isDirectory()) return stats ? [path] : [];
  return fs.readdirSync(onDisk(root, path), "latin1").flatMap((name) => filesBelow(root, `${path}/${name}`));
}

/** The paths that cannot be changed without destroying something that the changes do not know of. */
export function obstacles(root: string, all: readonly Change[]): GitPath[] {
  const disk = new Disk(root);
  const changes = all.filter(isFile);
  const removed = new Set(changes.filter(({ after }) => !after).map(({ path }) => path));
  const written = new Set(changes.filter(({ after }) => after).map(({ path }) => `${path}/`));
  const isBlocked = ({ path, before }: Change) => {
    const stats = disk.fileAt(path);
    const content = before && stats && contentAt(root, path, stats);
    if (before) return !content || idOf(content) !== before.id;
    if (foldersOf(path).some((folder) => written.has(folder))) return true;
    const gap = foldersOf(path)
      .find((folder) => !disk.folderAt(folder))
      ?.slice(0, -1);
    return filesBelow(root, disk.spellingOf(gap ?? path)).some((file) => !removed.has(file));
  };
  return changes.filter(isBlocked).map(({ path }) => path);
}

/** Makes changes that have no `obstacles`. Each file is replaced whole. */
function writeChanges(store: Store, changes: readonly Change[]): void {
  const { root } = store.project;
  const files = changes.filter(isFile);
  const folders = new Map(
    changes.flatMap(({ path, after }) => (isFolder(path) && after ? [[path, permissionsOf(after)]] : [])),
  );
  const setMode = (file: Buffer, mode: number) =>
    (fs.statSync(file).mode & 0o7777) !== mode && fs.chmodSync(file, mode);
  const removed = pathsOf(files.filter(({ after }) => !after));
  for (const path of removed) attempt(`remove ${toText(path)}`, () => fs.unlinkSync(onDisk(root, path)));
  // On a disk that ignores case, a folder whose files come back under another spelling is the same folder.
  const [disk, left] = [new Disk(root), new Set(removed.flatMap(foldersOf))];
  for (const folder of new Set(pathsOf(files.filter(({ after }) => after)).flatMap(foldersOf))) {
    const present = disk.spellingOf(folder);
    if (present !== folder && left.has(present))
      attempt(`rename ${toText(present)}`, () => fs.renameSync(onDisk(root, present), onDisk(root, folder)));
  }
  for (const { path, after } of files) {
    if (!after) continue;
    attempt(`write ${toText(path)}`, () => {
      const [file, draft] = [onDisk(root, path), onDisk(root, parentOf(path) + DRAFT)];
      if (statAt(root, path)?.isDirectory() && filesBelow(root, path).length === 0)
        fs.rmSync(file, { recursive: true });
      // A private folder stays shut to others while it is filled.
      for (const folder of foldersOf(path))
        if (!statAt(root, folder)) fs.mkdirSync(onDisk(root, folder), { mode: (folders.get(folder) || 0o777) | 0o700 });
      if (after.mode === SYMLINK) fs.symlinkSync(store.read(after.id), draft);
      else {
        fs.writeFileSync(draft, store.read(after.id), { flag: "wx", mode: permissionsOf(after), flush: true });
        setMode(draft, permissionsOf(after));
      }
      fs.renameSync(draft, file);
    });
  }
  for (const path of removed) removeEmptyFolders(store, path);
  for (const [folder, mode] of folders)
    if (mode && statAt(root, folder)?.isDirectory())
      attempt(`change ${toText(folder)}`, () => setMode(onDisk(root, folder), mode));
}

/** As git does, apart from the folder that Pi runs in. */
function removeEmptyFolders({ project: { root, cwd } }: Store, path: GitPath): void {
  for (const folder of isOutside(path) ? [] : foldersOf(path).toReversed()) {
    if (resolve(root, toText(folder)) === cwd) return;
    try {
      fs.rmdirSync(onDisk(root, folder));
    } catch {
      return;
    }
  }
}

/** Makes the changes, then runs `next`. If either throws they are taken back, unless `next` has moved HEAD to `head.to`. */
export async function restore<T>(
  store: Store,
  cause: Noted<"restore">["cause"],
  changes: readonly Change[],
  next: () => Promise<T>,
  head?: Noted<"restore">["head"],
) {
  await store.fetch(blobsIn(changes));
  const [moved] = obstacles(store.project.root, changes);
  if (moved) throw new Error(`${toText(moved)} has just changed, so nothing was done. Try again.`);
  return withNote(store, { kind: "restore", cause, head, changes: [...changes] }, async () => {
    try {
      writeChanges(store, changes);
      return await next();
    } catch (error) {
      if (await hasArrived(store, head)) throw error;
      await putBack(store, changes);
      throw new Error(`${messageOf(error)} No file was changed.`, { cause: error });
    }
  });
}

export const hasArrived = async ({ project: { repository } }: Store, head: Noted<"restore">["head"]) =>
  !!head && !!repository && (await commitNamed(repository, "HEAD")) === head.to;

/**
 * Reverses those of the changes that were made, and keeps what has been edited since. Where both cannot be had, the
 * file stays as it is, unless `isForced`. It gives those files.
 */
export async function putBack(store: Store, changes: readonly Change[], isForced = false): Promise<Change[]> {
  const { root } = store.project;
  for (const { path } of changes.filter(isFile)) {
    if (statAt(root, parentOf(path) + DRAFT)) fs.unlinkSync(onDisk(root, parentOf(path) + DRAFT));
    if (!statAt(root, path)) removeEmptyFolders(store, path);
  }
  const disk = new Disk(root);
  const [reversed, conflicts]: [Change[], Change[]] = [[], []];
  for (const change of changes) {
    const { path, before, after } = change;
    const present = isFolder(path) ? after : versionAt(store, path, disk);
    const merged = await carryOver(store, after, before, present);
    if (merged === "conflict") conflicts.push(change);
    const wanted = merged !== "conflict" ? merged : isForced ? before : present;
    if (!sameEntry(present, wanted)) reversed.push({ path, before: present, after: wanted });
  }
  const blocked = new Set(obstacles(root, reversed));
  const possible = reversed.filter(({ path }) => !blocked.has(path));
  writeChanges(store, possible);
  return conflicts;
}

export const copiesFolder = (store: Store, name: string): string => join(store.folder, "copies", name);

/** Writes plain copies into the store, where the user can get at them without us. Gives their folder. */
export function keepCopies(store: Store, name: string, files: readonly Edit[]): string {
  const folder = copiesFolder(store, name);
  attempt(`write to ${folder}`, () => {
    fs.rmSync(folder, { recursive: true, force: true });
    for (const { path, after } of files) {
      if (!after || isFolder(path)) continue;
      const inside = path.replaceAll("../", "outside/").replace(":", "");
      fs.mkdirSync(onDisk(folder, parentOf(inside)), { recursive: true, mode: 0o700 });
      fs.writeFileSync(onDisk(folder, inside), store.read(after.id), { mode: 0o600 });
    }
  });
  return folder;
}
