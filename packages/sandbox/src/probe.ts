import { readFile } from "node:fs/promises";
import { bubblewrap } from "./bubblewrap.ts";
import { runCanary } from "./canary.ts";
import type { Area } from "./layout.ts";
import { findProgram, output, reasonOf } from "./programs.ts";
import { realDirectory } from "./project.ts";
import { sandboxRuntime } from "./sandbox-runtime.ts";
import { seccompFilter } from "./seccomp.ts";
import type { Sandbox } from "./types.ts";
import type { Means } from "./workbench.ts";
import { prepare } from "./wrap.ts";

/** A `Sandbox`, with the means for a `Workbench` in place of `prepare`. */
export type Proof =
  { level: "none"; advice: string } | { level: "overlay" | "read-only"; advice?: string; means: Means };

const none = (advice: string): Proof => ({ level: "none", advice });

function proven(level: "overlay" | "read-only", means: Means, ...shortfalls: (string | undefined)[]): Proof {
  const advice = shortfalls.filter(Boolean).join(" ");
  return { level, means, ...(advice && { advice }) };
}

const IN_MEMORY = (reason: string) =>
  `Overlay writes are held in memory and the trial is a copy, because the temporary directory cannot take them (${reason}). ` +
  "Point TMPDIR at a local disk.";

const NO_SOCKETS = (reason: string) =>
  `Commands cannot open Unix sockets, because the host's could not be hidden (${reason}).`;

const NO_OVERLAY = (reason: string) =>
  `Commands that write to the project fail, because it cannot take an overlay (${reason}). ` +
  "Use Linux 5.11 and bubblewrap 0.11 or later, and keep the project on a local file system.";

const ALL_AREAS: readonly Area[] = ["project", "temp", "home"];

/** Best first. One odd file system, such as an encrypted home, should not cost the project its overlay. */
const LINUX_ATTEMPTS: readonly { areas: readonly Area[]; shortfall?: (reason: string) => string }[] = [
  { areas: ALL_AREAS },
  {
    areas: ["project", "temp"],
    shortfall: (reason) =>
      `The home directory cannot take an overlay (${reason}), so it is read-only. Point tools' caches at $TMPDIR.`,
  },
  {
    areas: ["project", "home"],
    shortfall: (reason) => `/tmp cannot take an overlay (${reason}), so it is read-only. Use $TMPDIR instead.`,
  },
  {
    areas: ["project"],
    shortfall: (reason) => `Only the project can take an overlay (${reason}). Point tools' caches at $TMPDIR.`,
  },
  { areas: [], shortfall: NO_OVERLAY },
];

async function namespaceAdvice(): Promise<string> {
  const restricted = await readFile("/proc/sys/kernel/apparmor_restrict_unprivileged_userns", "utf8").catch(() => "");
  return restricted.trim() === "1"
    ? "AppArmor restricts user namespaces here: give bwrap a profile that allows them."
    : "It needs unprivileged user namespaces, which the kernel's settings or a container may forbid.";
}

async function probeLinux(cwd: string): Promise<Proof> {
  if (!seccompFilter(process.arch))
    return none(`The sandbox runs on x86-64 and arm64, and this machine is ${process.arch}.`);
  const program = findProgram("bwrap");
  if (!program) {
    return none("bubblewrap is not installed. Install it (apt, dnf or pacman: bubblewrap), then run /reload.");
  }
  const mountsOverlays = (await output(program, ["--help"], { cwd }).catch(() => "")).includes("--tmp-overlay");
  const attempt = async (areas: readonly Area[], { onDisk = false, ownSockets = false }) => {
    const means = { backend: bubblewrap({ program, mountsOverlays, areas, ownSockets }), onDisk: onDisk ? areas : [] };
    try {
      const level = await runCanary(means, cwd, ownSockets);
      return { means, level, failure: level === "overlay" || areas.length === 0 ? undefined : "it holds other mounts" };
    } catch (error) {
      return { means, level: "read-only" as const, failure: reasonOf(error) };
    }
  };

  // Overlays in memory are in use beside those on disk, so both kinds are proven.
  const [best, inMemory] = await Promise.all([
    attempt(ALL_AREAS, { onDisk: true, ownSockets: true }),
    attempt(ALL_AREAS, {}),
  ]);
  if (!best.failure && !inMemory.failure) return proven(best.level, best.means);
  let reason = "";
  for (const { areas, shortfall } of LINUX_ATTEMPTS) {
    const plain = areas === ALL_AREAS ? inMemory : await attempt(areas, {});
    if (plain.failure) {
      reason = plain.failure;
      continue;
    }
    if (areas.length === 0) return proven(plain.level, plain.means, shortfall?.(reason));
    const disk = await attempt(areas, { onDisk: true });
    const sockets = await attempt(areas, { onDisk: !disk.failure, ownSockets: true });
    const { level, means } = [sockets, disk].find(({ failure }) => !failure) ?? plain;
    const lacks = [disk.failure && IN_MEMORY(disk.failure), sockets.failure && NO_SOCKETS(sockets.failure)];
    return proven(level, means, shortfall?.(reason), ...lacks);
  }
  return none(`bubblewrap does not work here (${reason}). ${await namespaceAdvice()}`);
}

export async function probeSandboxRuntime(cwd: string): Promise<Proof> {
  // The library's Linux back end can allow only paths that exist.
  const means = { backend: sandboxRuntime(), onDisk: [], allowsTemporary: process.platform === "darwin" };
  try {
    await runCanary(means, cwd);
  } catch (error) {
    return none(
      `The macOS sandbox does not work here (${reasonOf(error)}). ` +
        "Install this package with its optional dependencies, and run Pi outside any other sandbox.",
    );
  }
  const advice = "macOS has no overlay, so commands that write to the project fail. Linux, also in a VM, has one.";
  return proven("read-only", means, advice);
}

/** The best level whose canary holds for this directory. Never throws. */
export async function prove(cwd: string): Promise<Proof> {
  const directory = realDirectory(cwd);
  if (!directory) return none(`${JSON.stringify(cwd)} is not a directory. Start Pi in one that exists.`);
  if (process.platform === "linux") return probeLinux(directory);
  if (process.platform === "darwin") return probeSandboxRuntime(directory);
  return none("The sandbox needs Linux or macOS. On Windows, run Pi in WSL 2 with bubblewrap installed.");
}

/** A `Wrap` is not told when its command ends, so it leaves no layers on disk: its overlays are in memory. */
export function sandboxOf(proof: Proof): Sandbox {
  if (proof.level === "none") return proof;
  const { means, ...rest } = proof;
  return {
    ...rest,
    async prepare({ cwd, scratch, network, shell }) {
      const { wrap } = await prepare(means.backend, { cwd, scratch, network, shell });
      return (command) => wrap(command);
    },
  };
}

/** The best level whose canary holds for this directory. Never throws. */
export const probeSandbox = async (cwd: string): Promise<Sandbox> => sandboxOf(await prove(cwd));
