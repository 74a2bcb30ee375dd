// A Unix socket is reached by its file, even on a read-only mount, but not through an overlay. So a command may have
// sockets of its own once it sees the host's directories only through overlays, and has a network of its own.

import { readdirSync, readlinkSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import { ifPossible, isBelow, isWithin, list, realDirectory, textOf } from "./files.ts";
import { hasMountBelow, inOrder, MAX_REBUILT_ENTRIES, type Mount, type MountTable } from "./mounts.ts";
import { searchPath } from "./programs.ts";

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
