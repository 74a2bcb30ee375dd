import { readFileSync, readlinkSync } from "node:fs";
import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";
import { gitDirectories, isBelow, isWithin, list, projectRoot, realDirectory } from "./files.ts";

export type Mount =
  | { kind: "overlay"; path: string; area: Area }
  /** With an area, its writes may go to disk. */
  | { kind: "empty"; path: string; area?: Area }
  /** `sealed` is a read-only overlay, and `masked` a socket that is covered up. */
  | { kind: "read-only" | "sealed" | "masked"; path: string }
  | { kind: "symlink"; path: string; target: string };

/** Mount point to file system type. */
export type MountTable = ReadonlyMap<string, string>;

/** The places that take throw-away writes. The rest of the disk is read-only. */
export type Area = "project" | "temp" | "home";

/** These move a tool's cache out of the home directory, as the official Rust and Go images do. */
const CACHE_VARIABLES = [
  "XDG_CACHE_HOME",
  "XDG_DATA_HOME",
  "XDG_STATE_HOME",
  "npm_config_cache",
  "NPM_CONFIG_CACHE",
  "CARGO_HOME",
  "CARGO_TARGET_DIR",
  "GOPATH",
  "GOCACHE",
  "GRADLE_USER_HOME",
  "UV_CACHE_DIR",
];

/** Each entry costs a mount, so a larger directory is not rebuilt. */
export const MAX_REBUILT_ENTRIES = 200;

/** The format is in proc_pid_mounts(5). */
export function readMountTable(): MountTable {
  const decode = (text: string) => text.replace(/\\([0-7]{3})/g, (_, code) => String.fromCharCode(parseInt(code, 8)));
  const rows = readFileSync("/proc/self/mounts", "utf8").trimEnd().split("\n");
  return new Map(rows.map((row) => row.split(" ")).map(([, path = "", type = ""]) => [decode(path), type]));
}

export const hasMountBelow = (directory: string, table: MountTable): boolean =>
  [...table.keys()].some((point) => isBelow(point, directory));

/** Parents first. Of two mounts on one path, the later stays on top. */
export const inOrder = (mounts: readonly Mount[]): Mount[] => mounts.toSorted((a, b) => a.path.length - b.path.length);

/**
 * The mounts to make, parents first. In a user namespace the kernel refuses an overlay on a directory that has
 * another mount below it (a container's `node_modules` volume, say), so each area has a way around that.
 * `kept` are folders in /tmp that are to be seen even if the rest of it cannot be.
 */
export function planMounts(cwd: string, areas: readonly Area[], table: MountTable, kept: readonly string[]): Mount[] {
  const isWhole = (directory: string) => !hasMountBelow(directory, table);
  const mounts = new Map<string, Mount>();
  const add = (mount: Mount) => mounts.has(mount.path) || mounts.set(mount.path, mount);
  const isCovered = (path: string) => [...mounts.values()].some((m) => m.kind === "overlay" && isWithin(path, m.path));

  /** Failing an overlay, an empty directory is filled with the entries, so that new files can still be made in it. */
  function cover(path: string, area: Area): void {
    const entries = isWhole(path) ? undefined : list(path);
    if (!entries) return void add({ kind: "overlay", path, area });
    if (path === "/" || entries.length > MAX_REBUILT_ENTRIES) return void add({ kind: "read-only", path });
    add({ kind: "empty", path });
    for (const entry of entries) {
      const child = join(path, entry.name);
      if (entry.isSymbolicLink()) add({ kind: "symlink", path: child, target: readlinkSync(child) });
      else if (entry.isDirectory()) cover(child, area);
      else if (entry.isFile()) add({ kind: "read-only", path: child });
    }
  }

  /** Caches live in dot-directories. Remote and on-demand mounts are left alone, since touching one can hang. */
  function coverDotDirectories(home: string): void {
    add({ kind: "read-only", path: home });
    for (const entry of list(home)) {
      const child = join(home, entry.name);
      const isRemote = /^(fuse|autofs)/.test(table.get(child) ?? "");
      if (entry.name.startsWith(".") && entry.isDirectory() && !isRemote && isWhole(child)) cover(child, "home");
    }
  }

  const root = projectRoot(cwd);
  // The project has an overlay of its own even inside another: a parent owned by someone else cannot be copied up.
  if (areas.includes("project")) {
    for (const path of [root, ...gitDirectories(root)]) if (!isCovered(path)) cover(path, "project");
  } else {
    add({ kind: "read-only", path: root });
  }
  if (areas.includes("home")) {
    const home = realDirectory(homedir());
    if (home && !isCovered(home)) isWhole(home) ? cover(home, "home") : coverDotDirectories(home);
    const caches = [join(homedir(), ".cache"), ...CACHE_VARIABLES.map((name) => process.env[name] ?? "")];
    for (const path of caches.filter(isAbsolute).map(realDirectory)) {
      if (path && !isCovered(path) && isWhole(path)) cover(path, "home");
    }
  }
  if (areas.includes("temp")) {
    for (const path of ["/tmp", "/var/tmp"].map(realDirectory)) {
      if (path && !isCovered(path)) add({ kind: isWhole(path) ? "overlay" : "empty", path, area: "temp" });
    }
    for (const path of kept) if (!isCovered(path)) cover(path, "temp");
  }
  mounts.delete("/");
  return inOrder([...mounts.values()]);
}
