import { readFile } from "node:fs/promises";
import { bubblewrap } from "./bubblewrap.ts";
import { output, runCanary } from "./canary.ts";
import type { Area } from "./layout.ts";
import { findProgram } from "./programs.ts";
import { realDirectory } from "./project.ts";
import { sandboxRuntime } from "./sandbox-runtime.ts";
import { seccompFilter } from "./seccomp.ts";
import type { Backend, Sandbox } from "./types.ts";
import { prepare } from "./wrap.ts";

const none = (advice: string): Sandbox => ({ level: "none", advice });

const proven = (level: "overlay" | "read-only", backend: Backend, advice?: string): Sandbox => ({
  level,
  ...(advice && { advice }),
  prepare: (options) => prepare(backend, options),
});

const reasonOf = (error: unknown) =>
  (error instanceof Error ? error.message : String(error)).replace(/\n.*/s, "").replace(/\.$/, "").slice(0, 200);

const NO_OVERLAY = (reason: string) =>
  `Commands that write to the project fail, because it cannot take an overlay (${reason}). ` +
  "Use Linux 5.11 and bubblewrap 0.11 or later, and keep the project on a local file system.";

/** Best first. One odd file system, such as an encrypted home, should not cost the project its overlay. */
const LINUX_ATTEMPTS: readonly { areas: readonly Area[]; shortfall?: (reason: string) => string }[] = [
  { areas: ["project", "temp", "home"] },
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

async function probeLinux(cwd: string): Promise<Sandbox> {
  const filter = seccompFilter(process.arch);
  if (!filter) return none(`The sandbox runs on x86-64 and arm64, and this machine is ${process.arch}.`);
  const program = findProgram("bwrap");
  if (!program) {
    return none("bubblewrap is not installed. Install it (apt, dnf or pacman: bubblewrap), then run /reload.");
  }
  const mountsOverlays = (await output(program, ["--help"], cwd).catch(() => "")).includes("--tmp-overlay");
  let reason = "";
  for (const { areas, shortfall } of LINUX_ATTEMPTS) {
    const backend = bubblewrap({ program, filter, mountsOverlays }, areas);
    try {
      const level = await runCanary(backend, cwd);
      if (level === "overlay" || areas.length === 0) return proven(level, backend, shortfall?.(reason));
      reason = "it holds other mounts";
    } catch (error) {
      reason = reasonOf(error);
    }
  }
  return none(`bubblewrap does not work here (${reason}). ${await namespaceAdvice()}`);
}

export async function probeSandboxRuntime(cwd: string): Promise<Sandbox> {
  try {
    await runCanary(sandboxRuntime, cwd);
  } catch (error) {
    return none(
      `The macOS sandbox does not work here (${reasonOf(error)}). ` +
        "Install this package with its optional dependencies, and run Pi outside any other sandbox.",
    );
  }
  const advice = "macOS has no overlay, so commands that write to the project fail. Linux, also in a VM, has one.";
  return proven("read-only", sandboxRuntime, advice);
}

/** The best level whose canary holds for this directory. Never throws. */
export async function probeSandbox(cwd: string): Promise<Sandbox> {
  const directory = realDirectory(cwd);
  if (!directory) return none(`${JSON.stringify(cwd)} is not a directory. Start Pi in one that exists.`);
  if (process.platform === "linux") return probeLinux(directory);
  if (process.platform === "darwin") return probeSandboxRuntime(directory);
  return none("The sandbox needs Linux or macOS. On Windows, run Pi in WSL 2 with bubblewrap installed.");
}
