import { readdirSync, readFileSync, readlinkSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";
import { gitDirectories, ifPossible, isBelow, isWithin, list, projectRoot, realDirectory, textOf } from "./files.ts";
import { searchPath } from "./programs.ts";

export type Mount =
  | { kind: "overlay"; path: string; area: Area }
  /** With an area, its writes may go to disk. */
  | { kind: "empty"; path: string; area?: Area }
  /** `sealed` is a read-only overlay, and `masked` a socket that is covered up. */
  | { kind: "read-only" | "sealed" | "masked"; path: string }
  | { kind: "symlink"; path: string; target: string };

/** Mount point to file system type. */
type MountTable = ReadonlyMap<string, string>;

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
const MAX_REBUILT_ENTRIES = 200;

/** The format is in proc_pid_mounts(5). */
export function readMountTable(): MountTable {
  const decode = (text: string) => text.replace(/\\([0-7]{3})/g, (_, code) => String.fromCharCode(parseInt(code, 8)));
  const rows = readFileSync("/proc/self/mounts", "utf8").trimEnd().split("\n");
  return new Map(rows.map((row) => row.split(" ")).map(([, path = "", type = ""]) => [decode(path), type]));
}

export const hasMountBelow = (directory: string, table: MountTable): boolean =>
  [...table.keys()].some((point) => isBelow(point, directory));

/** Parents first. Of two mounts on one path, the later stays on top. */
const inOrder = (mounts: readonly Mount[]): Mount[] => mounts.toSorted((a, b) => a.path.length - b.path.length);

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

// A Unix socket is reached by its file, even on a read-only mount, but not through an overlay. So a command may have
// sockets of its own once it sees the host's directories only through overlays, and has a network of its own.

/** Other file systems may refuse an overlay, or hang when they are touched. */
const LOCAL = /^(ext[234]|xfs|btrfs|zfs|f2fs|bcachefs|tmpfs|overlay)$/;

/** The sandbox has its own of the first three. The rest hold programs and settings, which an overlay would slow. */
const NOT_SEALED = ["/dev", "/proc", "/run", "/sys", "/boot", "/etc", "/usr", "/nix/store", "/lost+found"];

/** Removable disks are mounted here. */
const MEDIA = "/run/media";

/**
 * `planned` with the mounts that put the host's sockets out of reach: an empty /run, a read-only overlay on every
 * directory that can take one, and a mask on each socket that is left. Undefined if that cannot be assured.
 */
export function hideHostSockets(planned: readonly Mount[], table: MountTable, scratch: string): Mount[] | undefined {
  const mounts = [...emptyRun(), ...planned];
  const isLocal = (point: string) => LOCAL.test(table.get(point) ?? "");
  const sockets = new Set([...table.keys()].filter(isLocal));

  function seal(path: string, local: boolean): boolean {
    if (!hasMountBelow(path, table)) {
      // An overlay costs more than an empty folder does.
      if (local && canEnter(path)) mounts.push({ kind: isEmpty(path) ? "empty" : "sealed", path });
      return true;
    }
    if (!local && path !== "/") return true;
    const entries = list(path);
    for (const entry of entries) if (entry.isSocket()) sockets.add(join(path, entry.name));
    const children = entries
      .filter((entry) => entry.isDirectory())
      .map(({ name }) => join(path, name))
      .filter((child) => !NOT_SEALED.includes(child) && !planned.some((mount) => mount.path === child));
    return (
      children.length <= MAX_REBUILT_ENTRIES &&
      children.every((child) => seal(child, table.has(child) ? isLocal(child) : local))
    );
  }

  const holderOf = (path: string) =>
    [...table.keys()]
      .filter((point) => isWithin(path, point))
      .sort()
      .at(-1) ?? "/";
  const bound = mounts.filter(({ kind, path }) => kind === "read-only" && realDirectory(path)).map(({ path }) => path);
  const listed = listedSockets();
  if (!listed || !["/", ...bound].every((path) => seal(path, isLocal(holderOf(path))))) return undefined;

  const ordered = inOrder(mounts);
  const isExposed = (path: string) =>
    isBelow(path, scratch) ||
    (!isBelow(path, "/dev") &&
      (ordered.findLast((mount) => isWithin(path, mount.path))?.kind ?? "read-only") === "read-only");
  const left = new Set([...sockets, ...listed].flatMap((path) => realSocket(path) ?? []).filter(isExposed));
  return [...ordered, ...[...left].map((path): Mount => ({ kind: "masked", path }))];
}

/** Daemons keep their sockets in /run, but NixOS and version managers keep programs there too. */
function emptyRun(): Mount[] {
  if (realDirectory("/run") !== "/run") return [];
  const links = list("/run")
    .filter((entry) => entry.isSymbolicLink())
    .map(({ name }) => ({ path: join("/run", name), target: readlinkSync(join("/run", name)) }));
  const kept = [...new Set([MEDIA, ...searchPath().map((path) => join(path, "."))])]
    .filter((path) => isBelow(path, "/run") && !links.some((link) => isWithin(path, link.path)))
    .flatMap((path): Mount[] => {
      const target = realDirectory(path);
      if (!target) return [];
      if (target === path) return [{ kind: "read-only", path }];
      const link: Mount = { kind: "symlink", path, target };
      return isBelow(target, "/run") ? [link, { kind: "read-only", path: target }] : [link];
    });
  // A command that has the network needs this, which systemd keeps there.
  const resolver = ifPossible(() => realpathSync.native("/etc/resolv.conf")) ?? "";
  if (isBelow(resolver, "/run")) kept.push({ kind: "read-only", path: resolver });
  return [{ kind: "empty", path: "/run" }, ...links.map((link): Mount => ({ kind: "symlink", ...link })), ...kept];
}

/** The files of the sockets that are open on this network, from the last column of proc_net(5)'s `unix` table. */
function listedSockets(): string[] | undefined {
  const table = textOf("/proc/net/unix");
  return table === undefined ? undefined : (table.match(/(?<=^\w+:(?: +\w+){6} )\/.*/gm) ?? []);
}

const realSocket = (path: string) =>
  ifPossible(() => (statSync(path).isSocket() ? realpathSync.native(path) : undefined));

const isEmpty = (directory: string) => ifPossible(() => readdirSync(directory))?.length === 0;

const canEnter = (directory: string) => !!ifPossible(() => statSync(`${directory}/.`));
