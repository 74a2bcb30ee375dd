import { lstatSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { quote } from "@pi-plan/core";
import { statIfAny } from "../base/disk.ts";
import { refusal } from "../workspace/notes.ts";
import type { Call } from "./call.ts";
import { destination, isNamedWithin } from "./paths.ts";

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
