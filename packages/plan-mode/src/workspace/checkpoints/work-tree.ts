// The only code that writes to the project's files.
import { createHash } from "node:crypto";
import * as fs from "node:fs";
import { attempt } from "../../base/disk.ts";
import { foldersOf, type GitPath, onDisk, statAt, toGitPath, toText } from "./paths.ts";
import type { Project } from "./repository.ts";
import { type Change, type Entry, EXECUTABLE, SYMLINK } from "./trees.ts";

/** A file is written under this name, in its own folder, and then renamed. */
const DRAFT = ".pi-plan-restoring";

const draftOf = (path: GitPath): GitPath => path.slice(0, path.lastIndexOf("/") + 1) + DRAFT;

/** The first thing on the way to a path that is not a real folder. */
const firstNonFolder = (root: string, path: GitPath) =>
  foldersOf(path).find((folder) => !statAt(root, folder)?.isDirectory());

/** Whether the disk has this content at the path; for no entry, whether it has no file there. */
export function isOnDisk(root: string, path: GitPath, entry: Entry | undefined): boolean {
  const stats = firstNonFolder(root, path) ? undefined : statAt(root, path);
  if (!stats || stats.isDirectory()) return !entry;
  if (!entry || !(stats.isFile() || stats.isSymbolicLink())) return false;
  const file = onDisk(root, path);
  const content = stats.isFile() ? fs.readFileSync(file) : fs.readlinkSync(file, "buffer");
  return createHash("sha1").update(`blob ${content.length}\0`).update(content).digest("hex") === entry.id;
}

function filesBelow(root: string, path: GitPath): GitPath[] {
  const stats = statAt(root, path);
  if (!stats?.isDirectory()) return stats ? [path] : [];
  return fs.readdirSync(onDisk(root, path), "latin1").flatMap((name) => filesBelow(root, `${path}/${name}`));
}

/** The paths that cannot be changed without destroying something that the changes do not know of. */
export function obstacles(root: string, changes: readonly Change[]): GitPath[] {
  const removed = new Set(changes.filter(({ after }) => !after).map(({ path }) => path));
  const written = new Set(changes.filter(({ after }) => after).map(({ path }) => path));
  const isBlocked = ({ path, before }: Change) => {
    if (before) return !isOnDisk(root, path, before);
    if (foldersOf(path).some((folder) => written.has(folder))) return true;
    const gap = firstNonFolder(root, path);
    return filesBelow(root, gap ?? path).some((file) => !removed.has(file));
  };
  return changes.filter(isBlocked).map(({ path }) => path);
}

/** Makes changes that have no `obstacles`. Each file is replaced whole. */
export function writeChanges(project: Project, changes: readonly Change[], blobs: ReadonlyMap<string, Buffer>): void {
  const { root } = project;
  for (const { path } of changes.filter(({ after }) => !after)) {
    attempt(`remove ${toText(path)}`, () => fs.unlinkSync(onDisk(root, path)));
    removeEmptyFolders(project, path);
  }
  for (const { path, before, after } of changes) {
    if (!after) continue;
    attempt(`write ${toText(path)}`, () => {
      const content = blobs.get(after.id);
      if (!content) throw new Error("its recorded content is gone.");
      const [file, draft] = [onDisk(root, path), onDisk(root, draftOf(path))];
      const present = statAt(root, path);
      if (present?.isDirectory() && filesBelow(root, path).length === 0) fs.rmSync(file, { recursive: true });
      fs.mkdirSync(onDisk(root, foldersOf(path).at(-1) ?? "."), { recursive: true });
      if (after.mode === SYMLINK && project.config.get("core.symlinks") !== "false") fs.symlinkSync(content, draft);
      else {
        const isExecutable = after.mode === EXECUTABLE;
        // Git records only whether a file is executable, so the other permissions are those that it has now.
        const kept = present?.isFile() ? present.mode & 0o777 : undefined;
        fs.writeFileSync(draft, content, { flag: "wx", mode: kept ?? (isExecutable ? 0o777 : 0o666), flush: true });
        if (kept !== undefined && before?.mode === after.mode) fs.chmodSync(draft, kept);
        else if (kept !== undefined) fs.chmodSync(draft, isExecutable ? kept | ((kept & 0o444) >> 2) : kept & 0o666);
      }
      fs.renameSync(draft, file);
    });
  }
}

/** Clears away what an interrupted `writeChanges` left half done. */
export function removeDrafts(project: Project, changes: readonly Change[]): void {
  for (const { path, after } of changes) {
    if (!after || firstNonFolder(project.root, path)) continue;
    if (statAt(project.root, draftOf(path))) fs.unlinkSync(onDisk(project.root, draftOf(path)));
    removeEmptyFolders(project, path);
  }
}

/** As git does, apart from the folder that Pi runs in. */
function removeEmptyFolders({ root, cwd }: Project, path: GitPath): void {
  for (const folder of foldersOf(path).toReversed()) {
    if (onDisk(root, folder).toString("latin1") === toGitPath(cwd)) return;
    try {
      fs.rmdirSync(onDisk(root, folder));
    } catch {
      return;
    }
  }
}
