import { lstatSync, readFileSync, readlinkSync } from "node:fs";

export const MAX_COMPARED_BYTES = 4 * 2 ** 20;

/** What a path holds: a line with its mode as git writes that, then its bytes. Equal versions are equal buffers. */
export type Version = Buffer;

export const ABSENT: Version = Buffer.from("absent\n");

/** Changes with any ordinary write, and survives a copy that keeps times. */
export function stampOf(path: string | undefined): string | undefined {
  const stats = path ? lstatSync(path, { throwIfNoEntry: false }) : undefined;
  return stats && `${stats.size}:${Math.floor(stats.mtimeMs)}:${stats.mode & 0o100}`;
}

/** A file that is large or cannot be read is known by its stamp, under the mode `unread`. */
export function versionOf(path: string | undefined): Version {
  const stats = path ? lstatSync(path, { throwIfNoEntry: false }) : undefined;
  if (!path || !stats) return ABSENT;
  const withMode = (mode: string, bytes: Buffer) => Buffer.concat([Buffer.from(`${mode}\n`), bytes]);
  try {
    if (stats.isSymbolicLink()) return withMode("120000", readlinkSync(path, "buffer"));
    if (stats.isFile() && stats.size <= MAX_COMPARED_BYTES)
      return withMode(stats.mode & 0o100 ? "100755" : "100644", readFileSync(path));
  } catch {
    // Its stamp has to do.
  }
  return Buffer.from(`unread\n${stampOf(path)}`);
}

export function partsOf(version: Version): { mode: string; bytes: Buffer } {
  const end = version.indexOf("\n");
  return { mode: version.toString("utf8", 0, end), bytes: version.subarray(end + 1) };
}
