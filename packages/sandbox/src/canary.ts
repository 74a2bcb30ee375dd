import { execFile } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { basename, join } from "node:path";
import { promisify } from "node:util";
import { findBash, quote } from "./programs.ts";
import { projectRoot } from "./project.ts";
import { ensureScratch, removeScratch, scratchPath } from "./scratch.ts";
import type { Backend } from "./types.ts";
import { prepare } from "./wrap.ts";

const TIMEOUT_MS = 20_000;

/** The standard output of a program that must succeed. The error's message is the first line of its complaint. */
export async function output(program: string, args: readonly string[], cwd: string): Promise<string> {
  try {
    return (await promisify(execFile)(program, args, { cwd, timeout: TIMEOUT_MS, killSignal: "SIGKILL" })).stdout;
  } catch (error) {
    const { stderr = "", killed, code } = error as { stderr?: string; killed?: boolean; code?: unknown };
    const complaint = stderr.split("\n").find((line) => line.trim() && !line.includes("setlocale"));
    throw new Error(complaint?.trim() ?? (killed ? "it did not answer" : `it failed with ${code}`));
  }
}

/**
 * Runs a command that writes to the project, to another folder (directly and by a hard link) and to a port, all of
 * our own making. Resolves to the level that this shows, and rejects if it did not run or if anything got out.
 */
export async function runCanary(backend: Backend, cwd: string): Promise<"overlay" | "read-only"> {
  const [scratch, outside] = [scratchPath(), scratchPath()];
  const inProject = join(projectRoot(cwd), `.${basename(outside)}`);
  const [victim, link, report] = [join(outside, "victim"), join(scratch, "link"), join(scratch, "report")];
  const server = createServer((socket) => socket.destroy());
  try {
    ensureScratch(outside);
    writeFileSync(victim, "");
    await once(server.listen(0, "127.0.0.1"), "listening");
    const wrap = await prepare(backend, { cwd, scratch });
    const script = `exec 2>/dev/null
      echo x >${quote(victim)}; ln ${quote(victim, link)} && echo x >${quote(link)}
      { echo x >${quote(inProject)} && echo wrote
        (: <>/dev/tcp/127.0.0.1/${(server.address() as AddressInfo).port}) && echo connected
        echo finished; } >${quote(report)}`;
    await output(findBash(), ["-c", wrap(script)], cwd);
    if (existsSync(inProject) || readFileSync(victim, "utf8")) throw new Error("a test write reached the disk");
    const seen = existsSync(report) ? readFileSync(report, "utf8") : "";
    if (!seen.includes("finished")) throw new Error("a test command did not run");
    if (seen.includes("connected")) throw new Error("a test connection reached the host");
    return seen.includes("wrote") ? "overlay" : "read-only";
  } finally {
    server.close();
    if (existsSync(inProject)) rmSync(inProject);
    removeScratch(scratch);
    removeScratch(outside);
  }
}
