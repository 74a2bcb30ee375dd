import { type Area, type Mount, planMounts } from "./layout.ts";
import { findBash, quote, requireProgram } from "./programs.ts";
import type { Backend } from "./types.ts";

interface Bubblewrap {
  program: string;
  filter: Buffer;
  /** Whether it has `--tmp-overlay`, which came with 0.11. */
  mountsOverlays: boolean;
}

const ISOLATION = [
  ...["--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc"],
  ...["--unshare-pid", "--unshare-ipc", "--unshare-uts", "--new-session", "--die-with-parent"],
  // With its capabilities, root could make the disk writable again.
  ...["--cap-drop", "ALL"],
];

const FILTER_FD = "9";

/** Where overlays wait for an older bubblewrap. It always exists, and the sandbox gets its own, so nothing is hidden. */
const STAGE = "/dev/pts";

/** Mounts the overlays in a private namespace, then runs the words that follow. */
function mountFirst(directories: readonly string[]): string[] {
  const mount = `${quote(requireProgram("mount"))} --no-mtab --no-canonicalize`;
  // Each directory is passed as a descriptor, because commas and colons in its name would be read as syntax.
  const overlays = directories.map((directory, n) => {
    const [fd, upper, work] = [10 + n, `${STAGE}/${n}`, `${STAGE}/${n}.work`];
    const row = `overlay ${upper} overlay lowerdir=/proc/self/fd/${fd},upperdir=${upper},workdir=${work},userxattr`;
    return { folders: [upper, work], row, redirect: `${fd}<${quote(directory)}` };
  });
  const steps = [
    `${mount} -t tmpfs tmpfs ${STAGE}`,
    quote(requireProgram("mkdir"), ...overlays.flatMap(({ folders }) => folders)),
    `printf '%s\\n' ${quote(...overlays.map(({ row }) => row))} >${STAGE}/fstab`,
    `${mount} --all --fstab ${STAGE}/fstab ${overlays.map(({ redirect }) => redirect).join(" ")}`,
    'exec "$@"',
  ];
  return [requireProgram("unshare"), "--map-root-user", "--mount", findBash(), "-pc", steps.join(" && "), "sandbox"];
}

function mountOptions(mount: Mount, staged: readonly string[]): string[] {
  const { path } = mount;
  switch (mount.kind) {
    case "overlay":
      return staged.includes(path)
        ? ["--bind", `${STAGE}/${staged.indexOf(path)}`, path]
        : ["--overlay-src", path, "--tmp-overlay", path];
    case "empty":
      return ["--tmpfs", path];
    case "read-only":
      return ["--ro-bind", path, path];
    case "symlink":
      return ["--symlink", mount.target, path];
  }
}

export function bubblewrap({ program, filter, mountsOverlays }: Bubblewrap, areas: readonly Area[]): Backend {
  const octalFilter = [...filter].map((byte) => `\\${byte.toString(8)}`).join("");
  return async ({ cwd, scratch, network, launcher }) => {
    const mounts = planMounts(cwd, areas);
    const staged = mountsOverlays ? [] : mounts.filter(({ kind }) => kind === "overlay").map(({ path }) => path);
    // Mounting first makes us root of a namespace; the command must be its own user again.
    const ownUser = ["--unshare-user", "--uid", `${process.getuid?.()}`, "--gid", `${process.getgid?.()}`];
    const words = [
      ...(staged.length > 0 ? [...mountFirst(staged), program, ...ownUser] : [program, "--unshare-user-try"]),
      ...ISOLATION,
      ...(network ? [] : ["--unshare-net"]),
      ...mounts.flatMap((mount) => mountOptions(mount, staged)),
      ...["--bind", scratch, scratch, "--chdir", cwd, "--seccomp", FILTER_FD, "--", ...launcher],
    ];
    // The filter travels in the text, so there is no file for an earlier command to have changed.
    return `exec ${quote(...words)} ${FILTER_FD}< <(printf ${quote(octalFilter)})`;
  };
}
