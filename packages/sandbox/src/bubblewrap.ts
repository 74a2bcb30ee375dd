import { isWithin } from "./files.ts";
import type { Backend, Layer } from "./launch.ts";
import { type Area, hideHostSockets, type Mount, planMounts, readMountTable } from "./mounts.ts";
import { findBash, quote, requireProgram } from "./programs.ts";
import { seccompFilter } from "./seccomp.ts";

export interface Bubblewrap {
  program: string;
  /** Whether it has `--overlay`, which came with 0.11. */
  mountsOverlays: boolean;
  areas: readonly Area[];
  /** Hides the host's Unix sockets where it can, instead of forbidding all. */
  ownSockets: boolean;
}

export const ISOLATION = [
  ...["--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc"],
  ...["--unshare-pid", "--unshare-ipc", "--unshare-uts", "--new-session", "--die-with-parent"],
  // With its capabilities, root could make the disk writable again.
  ...["--cap-drop", "ALL"],
];

const [INFO_FD, FILTER_FD] = ["8", "9"];

/** Where overlays wait for an older bubblewrap. It always exists, and the sandbox gets its own, so nothing is hidden. */
const STAGE = "/dev/pts";

/** Mounts the overlays in a private namespace, then runs the words that follow. */
function mountFirst(overlays: readonly Mount[], layers: ReadonlyMap<Mount, Layer>): string[] {
  const mount = `${quote(requireProgram("mount"))} --no-mtab --no-canonicalize`;
  const folders: string[] = [];
  const redirects: string[] = [];
  // Each directory is passed as a descriptor, because commas and colons in its name would be read as syntax.
  const opened = (directory: string) =>
    `/proc/self/fd/${9 + redirects.push(`${10 + redirects.length}<${quote(directory)}`)}`;
  const rows = overlays.map((overlay, n) => {
    const [point, layer] = [`${STAGE}/${n}`, layers.get(overlay)];
    const lower = [...(layer?.below ? [layer.below] : []), overlay.path].map(opened).join(":");
    const [upper, work] = layer ? [layer.upper, layer.work].map(opened) : [point, `${point}.work`];
    folders.push(point, `${point}.work`);
    // Without `volatile`, the command would not end until the whole file system had been flushed.
    return `overlay ${point} overlay lowerdir=${lower},upperdir=${upper},workdir=${work},userxattr,volatile`;
  });
  const steps = [
    `${mount} -t tmpfs tmpfs ${STAGE}`,
    quote(requireProgram("mkdir"), ...folders),
    `printf '%s\\n' ${quote(...rows)} >${STAGE}/fstab`,
    `${mount} --all --fstab ${STAGE}/fstab ${redirects.join(" ")}`,
    'exec "$@"',
  ];
  return [requireProgram("unshare"), "--map-root-user", "--mount", findBash(), "-pc", steps.join(" && "), "sandbox"];
}

function mountOptions(mount: Mount, layer: Layer | undefined, staged: readonly Mount[], empty?: string): string[] {
  const { path } = mount;
  if (staged.includes(mount))
    return [mount.kind === "sealed" ? "--ro-bind" : "--bind", `${STAGE}/${staged.indexOf(mount)}`, path];
  switch (mount.kind) {
    case "overlay":
      return [
        ...["--overlay-src", path, ...(layer?.below ? ["--overlay-src", layer.below] : [])],
        ...(layer ? ["--overlay", layer.upper, layer.work, path] : ["--tmp-overlay", path]),
      ];
    case "sealed":
      // An overlay that takes no writes is quicker to mount, but needs two layers, neither of them within the other.
      return empty && !isWithin(empty, path)
        ? ["--overlay-src", empty, "--overlay-src", path, "--ro-overlay", path]
        : ["--overlay-src", path, "--tmp-overlay", path, "--remount-ro", path];
    case "masked":
      return ["--ro-bind", "/dev/null", path];
    case "empty":
      return layer ? ["--bind", layer.upper, path] : ["--tmpfs", path];
    case "read-only":
      return ["--ro-bind", path, path];
    case "symlink":
      return ["--symlink", mount.target, path];
  }
}

function filterOf(unixSockets: boolean): Buffer {
  const filter = seccompFilter(process.arch, unixSockets);
  if (!filter) throw new Error(`There is no system call filter for ${process.arch}.`);
  return filter;
}

const octal = (bytes: Buffer) => [...bytes].map((byte) => `\\${byte.toString(8)}`).join("");

export function bubblewrap({ program, mountsOverlays, areas, ownSockets }: Bubblewrap): Backend {
  const [strict, lenient] = [filterOf(false), filterOf(true)];
  return async ({ cwd, scratch, network, launcher, disk, isApproved }) => {
    const table = readMountTable();
    const planned = planMounts(cwd, areas, table, disk?.kept ?? []);
    // The host's abstract sockets have no file to hide, and come with its network.
    const hidden = ownSockets && (!network || isApproved) ? hideHostSockets(planned, table, scratch) : undefined;
    const mounts = hidden ?? planned;
    const layers = new Map<Mount, Layer>();
    for (const mount of mounts) {
      const layer = "area" in mount && mount.area && disk?.layerOf(mount.path, mount.area);
      if (layer) layers.set(mount, { ...layer, isBare: mount.kind === "empty" });
    }
    const staged = mountsOverlays ? [] : mounts.filter(({ kind }) => kind === "overlay" || kind === "sealed");
    const optionsOf = (masks: boolean) =>
      mounts
        .filter(({ kind }) => (kind === "masked") === masks)
        .flatMap((mount) => mountOptions(mount, layers.get(mount), staged, disk?.emptyFolder));
    // Mounting first makes us root of a namespace; the command must be its own user again.
    const ownUser = ["--unshare-user", "--uid", `${process.getuid?.()}`, "--gid", `${process.getgid?.()}`];
    const words = [
      ...(staged.length > 0 ? [...mountFirst(staged, layers), program, ...ownUser] : [program, "--unshare-user-try"]),
      ...ISOLATION,
      ...(network ? [] : ["--unshare-net"]),
      ...optionsOf(false),
      // An overlay answers a look at its own layers with ELOOP, which would fail `find /tmp`.
      ...(disk ? ["--tmpfs", disk.store] : []),
      ...(disk?.copy ? ["--bind", disk.copy, disk.copy] : []),
      ...["--bind", scratch, scratch, ...optionsOf(true)],
      ...(disk ? ["--info-fd", INFO_FD] : []),
      ...["--chdir", cwd, "--seccomp", FILTER_FD, "--", ...launcher],
    ];
    const filter = hidden ? lenient : strict;
    // No command can reach the store. Without one the filter travels in the text, which takes a process more.
    const redirects = disk
      ? `${INFO_FD}>${quote(disk.infoFile)} ${FILTER_FD}<${quote(disk.filterFile)}`
      : `${FILTER_FD}< <(printf ${quote(octal(filter))})`;
    const line = `exec ${quote(...words)} ${redirects}`;
    return { line, filter, layers: [...layers.values()], ownSockets: hidden !== undefined };
  };
}
