import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer, type ListenOptions, type Server } from "node:net";
import { basename, join } from "node:path";
import { bubblewrap, ISOLATION } from "./bubblewrap.ts";
import { removeScratch } from "./cleanup.ts";
import { projectRoot, realDirectory, textOf } from "./files.ts";
import { prepare, type Sandbox } from "./launch.ts";
import type { Area } from "./mounts.ts";
import { findBash, findProgram, output, quote, reasonOf } from "./programs.ts";
import { ensureScratch, scratchPath } from "./scratch.ts";
import { sandboxRuntime } from "./seatbelt.ts";
import { seccompFilter } from "./seccomp.ts";
import { type Fence, Workbench } from "./workbench.ts";

/** The size of `sun_path` in unix(7), less its NUL. */
const MAX_SOCKET_PATH = 107;

/** Listens on the first path, then prints `own` or `host` for each path that it can connect to. */
const TRY_SOCKETS = `const net = require("node:net"), paths = process.env.SOCKETS.split("\\n");
const server = net.createServer((socket) => socket.end()).listen(paths[0], async () => {
  for (const path of paths) await new Promise((next) => net.connect(path).on("error", next).on("connect", () =>
    next(console.log(path === paths[0] ? "own socket" : "host socket"))));
  process.exit();
});`;

/** Pi may be a compiled Bun program, or run in Electron. Both can be told to act as a plain interpreter. */
const INTERPRETER = `NODE_OPTIONS= BUN_BE_BUN=1 ELECTRON_RUN_AS_NODE=1 ${quote(process.execPath)} -e`;

/**
 * Runs a command that writes to the project, to another folder (directly and by a hard link) and to a port, all of
 * our own making. With `ownSockets` it must also reach a Unix socket of its own, and none of two that we open.
 * Resolves to whether it could write in the project, and rejects if it did not run or if anything got out.
 */
async function runCanary(fence: Fence, cwd: string, ownSockets = false): Promise<boolean> {
  const [scratch, outside] = [scratchPath(), scratchPath()];
  const inProject = join(projectRoot(cwd), `.${basename(outside)}`);
  const [victim, link, report] = [join(outside, "victim"), join(scratch, "link"), join(scratch, "report")];
  const servers: Server[] = [];
  const listen = async (address: ListenOptions) => {
    const server = createServer((socket) => socket.destroy());
    servers.push(server);
    await once(server.listen(address), "listening");
    return server.address() as AddressInfo;
  };
  try {
    for (const folder of [scratch, outside]) ensureScratch(folder);
    writeFileSync(victim, "");
    const { port } = await listen({ host: "127.0.0.1", port: 0 });
    const sockets = ownSockets ? [join(scratch, "o"), join(scratch, "s"), join(outside, "s")] : [];
    if (sockets.some((path) => Buffer.byteLength(path) > MAX_SOCKET_PATH)) throw new Error("TMPDIR is too long");
    for (const path of sockets.slice(1)) await listen({ path });
    const script = `exec 2>/dev/null
      echo x >${quote(victim)}; ln ${quote(victim, link)} && echo x >${quote(link)}
      { echo x >${quote(inProject)} && echo wrote
        (: <>/dev/tcp/127.0.0.1/${port}) && echo connected
        ${ownSockets ? `SOCKETS=${quote(sockets.join("\n"))} ${INTERPRETER} ${quote(TRY_SOCKETS)}` : ""}
        echo finished; } >${quote(report)}`;
    const bench = new Workbench(fence, { cwd, scratch });
    const run = (await bench.prepare({ noCopy: true }))(script);
    await output(findBash(), ["-c", run.text], { cwd }).finally(() =>
      run.finish({ inspect: false }).then(() => bench.tidied()),
    );
    if (existsSync(inProject) || readFileSync(victim, "utf8")) throw new Error("a test write reached the disk");
    const seen = existsSync(report) ? readFileSync(report, "utf8") : "";
    if (!seen.includes("finished")) throw new Error("a test command did not run");
    if (/connected|host socket/.test(seen)) throw new Error("a test connection reached the host");
    if (ownSockets && !seen.includes("own socket")) throw new Error("a test socket did not work");
    return seen.includes("wrote");
  } finally {
    for (const server of servers) server.close();
    if (existsSync(inProject)) rmSync(inProject);
    removeScratch(scratch);
    removeScratch(outside);
  }
}

/** A `Sandbox`, with the fence for a `Workbench` in place of `prepare`. */
export type Proof =
  { level: "none"; advice: string } | { level: "overlay" | "read-only"; advice?: string; fence: Fence };

const none = (advice: string): Proof => ({ level: "none", advice });

function proven(level: "overlay" | "read-only", fence: Fence, ...shortfalls: (string | undefined)[]): Proof {
  const advice = shortfalls.filter(Boolean).join(" ");
  return { level, fence, ...(advice && { advice }) };
}

const NO_SOCKETS = (reason: string) =>
  `Commands cannot open Unix sockets, because the host's could not be hidden (${reason}).`;

const NO_OVERLAY = (reason: string) =>
  `Commands run in a copy of the project, because it cannot take an overlay (${reason}). ` +
  "Use Linux 5.11 and bubblewrap 0.11 or later, and keep the project and TMPDIR on local disks.";

const ALL_AREAS: readonly Area[] = ["project", "temp", "home"];

/** Best first. One odd file system, such as an encrypted home, should not cost the project its overlay. */
const LINUX_ATTEMPTS: readonly (readonly Area[])[] = [
  ALL_AREAS,
  ["project", "temp"],
  ["project", "home"],
  ["project"],
  [],
];

function readOnlyAdvice(areas: readonly Area[], reason: string): string {
  const lacking = [!areas.includes("home") && "The home directory", !areas.includes("temp") && "/tmp"].filter(Boolean);
  return lacking.length > 0
    ? `${lacking.join(" and ")} cannot take an overlay (${reason}). Write to $TMPDIR instead.`
    : "";
}

function namespaceAdvice(): string {
  return textOf("/proc/sys/kernel/apparmor_restrict_unprivileged_userns")?.trim() === "1"
    ? "AppArmor restricts user namespaces here: give bwrap a profile that allows them."
    : "It needs unprivileged user namespaces, which the kernel's settings or a container may forbid.";
}

async function probeLinux(cwd: string, inMemory: boolean): Promise<Proof> {
  if (!seccompFilter(process.arch))
    return none(`The sandbox runs on x86-64 and arm64, and this machine is ${process.arch}.`);
  const program = findProgram("bwrap");
  if (!program) {
    return none("bubblewrap is not installed. Install it (apt, dnf or pacman: bubblewrap), then run /reload.");
  }
  const mountsOverlays = (await output(program, ["--help"], { cwd }).catch(() => "")).includes("--tmp-overlay");
  const attempt = async (areas: readonly Area[], ownSockets: boolean) => {
    const fence = {
      backend: bubblewrap({ program, mountsOverlays, areas, ownSockets }),
      overlays: inMemory ? [] : areas,
    };
    const failure = await runCanary(fence, cwd, ownSockets).then(
      (wrote) => (wrote || areas.length === 0 ? undefined : "it holds other mounts"),
      reasonOf,
    );
    return { fence, failure };
  };

  const best = await attempt(ALL_AREAS, true);
  if (!best.failure) return proven("overlay", best.fence);
  let reason = "";
  for (const areas of LINUX_ATTEMPTS) {
    const plain = await attempt(areas, false);
    if (plain.failure) {
      reason = plain.failure;
      continue;
    }
    if (areas.length === 0) return proven("read-only", plain.fence, NO_OVERLAY(reason));
    const { fence, failure } = areas === ALL_AREAS ? best : await attempt(areas, true);
    return proven(
      "overlay",
      failure ? plain.fence : fence,
      readOnlyAdvice(areas, reason),
      failure && NO_SOCKETS(failure),
    );
  }
  return none(`bubblewrap does not work here (${reason}). ${namespaceAdvice()}`);
}

export async function probeSandboxRuntime(cwd: string): Promise<Proof> {
  // The library's Linux back end can allow only paths that exist.
  const fence = { backend: sandboxRuntime(), overlays: [], allowsTemporary: process.platform === "darwin" };
  try {
    await runCanary(fence, cwd);
  } catch (error) {
    return none(
      `The macOS sandbox does not work here (${reasonOf(error)}). ` +
        "Install this package with its optional dependencies, and run Pi outside any other sandbox.",
    );
  }
  const advice = "macOS has no overlay, so commands run in a copy of the project. Linux, also in a VM, has one.";
  return proven("read-only", fence, advice);
}

/** A quick guess at whether `prove` will find a sandbox. It is for wording only, and never lets a command run. */
export function seemsToHaveSandbox(): boolean {
  const program = process.platform === "linux" && findProgram("bwrap");
  if (!program) return process.platform === "darwin";
  return spawnSync(program, [...ISOLATION, "--unshare-net", "true"], { cwd: "/", timeout: 5000 }).status === 0;
}

/** The best level whose canary holds for this directory. Never throws. */
export async function prove(cwd: string, { inMemory = false } = {}): Promise<Proof> {
  const directory = realDirectory(cwd);
  if (!directory) return none(`${JSON.stringify(cwd)} is not a directory. Start Pi in one that exists.`);
  if (process.platform === "linux") return probeLinux(directory, inMemory);
  if (process.platform === "darwin") return probeSandboxRuntime(directory);
  return none("The sandbox needs Linux or macOS. On Windows, run Pi in WSL 2 with bubblewrap installed.");
}

/** A `Wrap` is not told when its command ends, so it leaves no layers on disk: its overlays are in memory. */
export function sandboxOf(proof: Proof): Sandbox {
  if (proof.level === "none") return proof;
  const { fence, ...rest } = proof;
  return {
    ...rest,
    async prepare({ cwd, scratch, network, shell }) {
      const { wrap } = await prepare(fence.backend, { cwd, scratch, network, shell });
      return (command) => wrap(command);
    },
  };
}

/** The best level whose canary holds for this directory. Never throws. */
export const probeSandbox = async (cwd: string): Promise<Sandbox> => sandboxOf(await prove(cwd, { inMemory: true }));
