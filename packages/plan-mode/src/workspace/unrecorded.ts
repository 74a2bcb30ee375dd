// What a command does to files that checkpoints leave out: the ignored, the large, and those outside the project.
// Its words need not be files that it changes, so they are held in memory, and stored only if it does.

import { posix, resolve } from "node:path";
import { entriesOf, NOT_SOURCE } from "../base/files.ts";
import { contentAt, Disk, type GitPath, isOutside, parentOf, stampOf, toGitPath, toText } from "./paths.ts";
import type { Store } from "./store.ts";
import { type Change, type Edit, entryAt, idOf, isRecorded, leftOutEntry, modeOf } from "./trees.ts";

/** Of the words of one command, and again of the files in the folders that it writes. */
const MOST_HELD = 500;

export interface Held {
  stamp: string;
  /** Undefined if it was not there. */
  file?: { mode: string; content: Buffer };
  /** Only its folder is named. */
  isBelow: boolean;
}

/** The words of a command, as the files that they would name. */
export function pathsIn(command: string, cwd: string): string[] {
  const quoted = command.match(/(?<=")[^"\n]+(?=")|(?<=')[^'\n]+(?=')/g) ?? [];
  const words = [...new Set([...(command.match(/[^\s\0;&|<>()`'"=,]+/g) ?? []), ...quoted])];
  const folders = ["", ...(command.match(/(?<=\bcd +["']?)[^\s\0;&|)"']+/g) ?? []).slice(0, 3)];
  const paths = words.flatMap((word) => folders.map((folder) => resolve(cwd, folder, word))).slice(0, MOST_HELD);
  return paths.flatMap((path) => {
    const [folder, name] = [resolve(path, ".."), path.split(/[/\\]/).at(-1) ?? ""];
    if (name.split("*").length !== 2) return path;
    const matches = entriesOf(folder).filter((entry) => posix.matchesGlob(entry.name, name));
    return matches.slice(0, MOST_HELD).map((entry) => resolve(folder, entry.name));
  });
}

/** Adds to `held` those of the files that `tree` lacks. `targets` are known to be written, and may be folders. */
export function hold(store: Store, held: Map<GitPath, Held>, tree: string, targets: GitPath[], words: GitPath[]): void {
  const { root } = store.project;
  const disk = new Disk(root);
  const queue = [...targets, ...words.filter((path) => !isOutside(path))];
  const named = new Set(queue);
  const isTooMany = () => queue.length > named.size + MOST_HELD;
  let room = store.limits.changedFileBytes;
  for (const path of queue) {
    if (!path || held.has(path) || /(?:^|\/)\.git(?:\/|$)/.test(path)) continue;
    if (!named.has(path) && isTooMany()) break;
    if ((!named.has(path) || targets.includes(path)) && disk.folderAt(`${path}/`)) {
      if (NOT_SOURCE.has(posix.basename(path))) continue;
      for (const { name } of entriesOf(resolve(root, toText(path)))) queue.push(`${path}/${toGitPath(name)}`);
    } else if (!isRecorded(entryAt(store, tree, path))) {
      const stats = disk.fileAt(path);
      const content = stats && stats.size <= room ? contentAt(root, path, stats) : undefined;
      room -= content?.length ?? 0;
      const file = stats && content && { mode: modeOf(stats), content };
      if (file || !stats) held.set(path, { stamp: stampOf(stats), file, isBelow: !named.has(path) });
    }
  }
  // Half a folder is of no use.
  if (isTooMany()) for (const path of queue) if (!named.has(path)) held.delete(path);
}

/**
 * The held files that the command changed, as they were. A new one counts only if it was moved there, and one in a
 * named folder only if that is gone, since a build that is made anew is no work to undo.
 */
export function changedAmong(store: Store, held: Map<GitPath, Held>, changes: readonly Change[]): Edit[] {
  const { root } = store.project;
  const disk = new Disk(root);
  const went = new Set(changes.map(({ before }) => before?.id));
  return [...held].flatMap(([path, { stamp, file, isBelow }]): Edit[] => {
    const stats = disk.fileAt(path);
    if (stampOf(stats) === stamp) return [];
    held.delete(path);
    if (file) {
      if (isBelow && disk.folderAt(parentOf(path))) return [];
      went.add(idOf(file.content));
      return [{ path, after: { mode: file.mode, id: store.write(file.content) } }];
    }
    const present = stats && stats.size <= store.limits.changedFileBytes && contentAt(root, path, stats);
    return present && present.length > 0 && went.has(idOf(present)) ? [{ path, after: undefined }] : [];
  });
}

/**
 * Files that seem new but were `born` before the command began: they were ignored until now, or came from a place that
 * we do not record. Their earlier state is unknown, so undo and commit leave them alone.
 */
export function uncovered(born: Map<GitPath, number>, changes: Change[], held: Edit[], since: number): Edit[] {
  const moved = new Set([...changes.map(({ before }) => before?.id), ...held.map(({ after }) => after?.id)]);
  // A file's times lag the clock by up to a tick of the kernel, and some disks keep only whole seconds.
  const isOlder = (time = since) => time < since - (time % 1000 ? 20 : 2_000);
  return changes
    .filter(({ path, after }) => isOlder(born.get(path)) && !moved.has(after?.id))
    .filter(({ path }) => !held.some((edit) => edit.path === path))
    .map(({ path }) => ({ path, after: leftOutEntry({ size: 0, mtimeMs: 0 }) }));
}
