import { lstatSync, readdirSync, realpathSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { quote } from "@pi-plan/core/internal";
import { ifPossible } from "@pi-plan/sandbox/internal";
import { nativePath, resolveToolPath, statIfAny } from "../base/disk.ts";
import { refusal } from "../workspace/notes.ts";
import type { Call } from "./call.ts";

/** Where a path argument of `write` or `edit` points. Undefined for a file URL that names no local path. */
export const toolPath = (path: string, cwd: string): string | undefined => ifPossible(() => resolveToolPath(path, cwd));

/** A path as bash is to get it. With `/`, a Windows path suits Git Bash and native programs alike. */
export const forShell = (path: string): string => path.replaceAll(sep, "/");

/** The path that bash means. Git Bash has the drives under `/`, and the user's temporary folder as `/tmp`. */
export const fromShell = (path: string): string =>
  process.platform === "win32" ? nativePath(path.replace(/^\/tmp(?=\/|$)/, () => tmpdir())) : path;

/** Follows symlinks in the part of a path that exists. It throws for one that leads nowhere. */
function realPath(path: string): string {
  if (lstatSync(path, { throwIfNoEntry: false })) return realpathSync.native(path);
  return dirname(path) === path ? path : join(realPath(dirname(path)), basename(path));
}

/** Where a path really leads, or undefined if that cannot be told. */
export const destination = (path: string): string | undefined => ifPossible(() => realPath(path));

function isBelow(path: string | undefined, folder: string | undefined): boolean {
  if (!path || !folder) return false;
  const below = relative(folder, path);
  return below.split(sep)[0] !== ".." && !isAbsolute(below);
}

/** Whether the path really leads into the folder. */
export const isWithin = (path: string, folder: string): boolean => isBelow(destination(path), destination(folder));

/** Whether the path begins with the folder's given or real name, wherever it leads from there. */
export const isNamedWithin = (path: string, folder: string): boolean =>
  isBelow(path, folder) || isBelow(path, destination(folder));

/** Writing to a link would change another file too. */
export function isPlainFileOrAbsent(path: string): boolean {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  return !stats || (stats.isFile() && stats.nlink === 1);
}

/** Whether a folder has an entry that is another name for a file: `cp a folder` would write through `folder/a`. */
export function holdsLink(folder: string): boolean {
  try {
    return readdirSync(folder, { withFileTypes: true }).some(
      (entry) => !entry.isDirectory() && !isPlainFileOrAbsent(join(folder, entry.name)),
    );
  } catch (error) {
    return !["ENOENT", "ENOTDIR"].includes((error as NodeJS.ErrnoException).code ?? "");
  }
}

/** The entry of /tmp that an absolute path lies in, if the round may write there. */
export function temporaryEntry({ containment, round }: Call, path: string): string | undefined {
  // A link from elsewhere may lead the writer to another place than it leads us.
  const real = isNamedWithin(resolve(path), "/tmp") ? destination(path) : undefined;
  const entry = real && containment.temporaryFiles(round).entryOf(real);
  if (!real || !entry) return undefined;
  const stats = lstatSync(real, { throwIfNoEntry: false });
  return !stats || stats.isDirectory() || (stats.isFile() && stats.nlink === 1) ? entry : undefined;
}

/** The entries that these paths lie in. It throws if one has been taken since it was judged, as during a dialog. */
export const temporaryEntries = (call: Call, paths: readonly string[]): string[] =>
  paths.map((path) => {
    const entry = temporaryEntry(call, path);
    if (!entry) throw new Error(refusal(`Someone else has just made ${quote(path)}. Choose another name.`));
    return entry;
  });

/** Makes the round the owner of what this call writes to these paths from outside the sandbox. */
export function recordWhenWritten(call: Call, paths: readonly string[]): void {
  const entries = temporaryEntries(call, paths);
  call.onResult(() => void call.containment.temporaryFiles(call.round).record(entries));
}

/** Whether a path is in one of the round's folders in /tmp, where a contained command could swap it for a link. */
export const needsTurn = (call: Call, paths: readonly string[]): boolean =>
  paths.some((path) => temporaryEntry(call, dirname(path)) !== undefined || statIfAny(path)?.isDirectory());
