// The one way that a check is run: tried before approval, at a tick, on the final files, and without its code.

import type { ChildProcess } from "node:child_process";
import { subscribe, unsubscribe } from "node:diagnostics_channel";
import { join, relative } from "node:path";
import type { AgentToolResult } from "@earendil-works/pi-agent-core";
import { createBashTool, createPowerShellTool, type ExtensionToolContext } from "@earendil-works/pi-coding-agent";
import type { Check, CheckResult, Plan } from "@pi-plan/core/internal";
import { quote } from "@pi-plan/core/internal";
import type { Run as Started } from "@pi-plan/sandbox/internal";
import { realPath } from "../base/files.ts";
import { projectRoot } from "../base/git.ts";
import { shorten } from "../base/labels.ts";
import { field, messageOf, shellQuote } from "../base/values.ts";
import { outputOf } from "../pi/entries.ts";
import type { Runtime } from "../session/runtime.ts";
import { hidesExitCode, withoutDisplay } from "./faults.ts";
import { countTests } from "./runners.ts";

const TAIL = { lines: 30, characters: 2_000 };

export type ShellResult = Pick<AgentToolResult<unknown>, "content" | "structuredContent"> & { isError?: boolean };

/** A shell in some state of the project's files, whose working directory stands for the session's. */
export interface Place {
  shell: "bash" | "powershell";
  /** The session's own tool runs the command, so other extensions may refuse it. */
  isGuarded?: boolean;
  run(command: string, signal: AbortSignal, onUpdate: (partial: ShellResult) => void): Promise<ShellResult>;
}

export interface Run extends CheckResult {
  /** The end of what it printed. */
  output: string;
  seconds: number;
}

export interface Running {
  signal: AbortSignal;
  /** `doing` is a few words, such as "checking `npm test`". */
  onProgress?(doing: string, output: string): void;
}

/** The folder in which a plan's checks run, if it is not the working directory. */
export function checksFolder({ directory }: Plan, cwd: string): string | undefined {
  const folder = directory === undefined ? undefined : join(projectRoot(cwd), directory);
  return folder === realPath(cwd) ? undefined : folder;
}

/** The user's folder. Only a tool's context reaches the session's shell; without one, Pi's local shell stands in. */
export function projectPlace(rt: Runtime, tool: ExtensionToolContext | undefined): Place {
  const shell = shellOf(rt);
  const isGuarded = !!tool && rt.pi.getActiveTools().includes(shell);
  const run: Place["run"] = async (command, signal, onUpdate) => {
    if (!isGuarded)
      return localShell(rt, shell, rt.pi.getSettings().shellCommandPrefix).execute("", { command }, signal, onUpdate);
    const { result, isError } = await tool.executeTool(shell, { command }, { signal, onUpdate });
    return { ...result, isError };
  };
  return { shell, isGuarded, run: (command, ...rest) => endingItsJobs(command, () => run(command, ...rest)) };
}

/** Pi's set-up for PowerShell leaves the session without `bash`. */
export function shellOf({ pi }: Runtime): Place["shell"] {
  const active = pi.getActiveTools();
  return !active.includes("bash") && active.includes("powershell") ? "powershell" : "bash";
}

const localShell = ({ pi, ctx }: Runtime, shell: Place["shell"], commandPrefix?: string) =>
  shell === "bash"
    ? createBashTool(ctx.cwd, { shellPath: pi.getSettings().shellPath, commandPrefix })
    : createPowerShellTool(ctx.cwd);

/** The sandbox's view of the project, or a copy of it. */
export const throwAwayPlace = (
  rt: Runtime,
  start: (command: string) => Started | Promise<Started>,
  shell: Place["shell"] = "bash",
): Place => ({
  shell,
  async run(command, signal, onUpdate) {
    const run = await start(command);
    const result = await endingItsJobs(run.text, () =>
      localShell(rt, shell).execute("", { command: run.text }, signal, onUpdate),
    ).finally(() => run.finish({ inspect: false }));
    if ((await run.finish()).stoppedAt !== undefined) throw new Error("it writes more than the sandbox holds");
    const refusal = result.isError && /^(?:sandbox: not run, because|bwrap:) (.*)/.exec(outputOf(result))?.[1];
    if (refusal) throw new Error(refusal);
    const output = field(result.structuredContent, "output") ?? outputOf(result);
    return { ...result, structuredContent: { ...Object(result.structuredContent), output: run.show(`${output}`) } };
  },
});

/** Runs a check in the plan's folder for at most `timeout` seconds. It rejects only when the signal aborts. */
export async function runCheck(
  { command }: Check,
  place: Place,
  { plan, cwd, timeout, signal, onProgress }: Running & { plan: Plan; cwd: string; timeout: number },
): Promise<Run> {
  const isBash = place.shell === "bash";
  // `npm test | tail` would exit with 0 however the tests went.
  const bare = isBash ? await withoutDisplay(command) : command;
  const folder = checksFolder(plan, cwd);
  // Relative, because the place may be a copy.
  const line = folder ? `${changeFolder(`./${relative(realPath(cwd), folder)}`, place)}\n${bare}` : bare;
  const limit = AbortSignal.timeout(timeout * 1000);
  const startedAt = performance.now();
  const doing = `checking ${quote(command)}`;
  onProgress?.(doing, "");
  const result = await place
    .run(line, AbortSignal.any([signal, limit]), (partial) => onProgress?.(doing, tailOf(outputOf(partial))))
    .catch((error): ShellResult => ({ content: [{ type: "text", text: messageOf(error) }], isError: true }));
  signal.throwIfAborted();

  const run = await runOf(bare, result, (performance.now() - startedAt) / 1000, isBash);
  if (run.exitCode !== undefined) return run;
  if (limit.aborted) return { ...run, problem: `did not end within ${timeout} s (checkTimeout)` };
  const problem = `could not run: ${shorten(run.output.split("\n").at(-1) ?? "", 200)}`;
  return { ...run, problem, ...(place.isGuarded && { isRefused: true }) };
}

/** What a shell tool's result says of a check. */
export async function runOf(command: string, result: ShellResult, seconds: number, isBash = true): Promise<Run> {
  const [status, whole] = ["exit_code", "output"].map((key) => field(result.structuredContent, key));
  // The text of a result is cut short, and a test runner's summaries may lie anywhere in it.
  const output = typeof whole === "string" ? whole : outputOf(result);
  const exitCode = typeof status === "number" ? status : result.isError ? undefined : 0;
  const isHidden = isBash && (await hidesExitCode(command));
  return {
    exitCode,
    tests: countTests(output),
    output: tailOf(output),
    seconds,
    ...(isHidden && { hidesExitCode: true }),
  };
}

const tailOf = (output: string) =>
  output.trim().split("\n").slice(-TAIL.lines).join("\n").slice(-TAIL.characters).toWellFormed();

const changeFolder = (folder: string, { shell }: Place): string =>
  shell === "bash"
    ? `cd ${shellQuote(folder)} || exit 127`
    : `Set-Location -ErrorAction Stop -LiteralPath '${folder.replace(/['‘’‚‛]/g, "$&$&")}'`;

/**
 * Pi gives each command a process group, and leaves it alone when the shell exits. A server that a check left behind
 * would answer the next one. The command itself stays as it is, since other extensions judge it by its text.
 */
async function endingItsJobs<T>(command: string, work: () => Promise<T>): Promise<T> {
  const watch = (message: unknown) => {
    const child = field(message, "process") as ChildProcess;
    child.once("exit", () => {
      try {
        if (child.pid && child.spawnargs.at(-1)?.includes(command)) process.kill(-child.pid, "SIGKILL");
      } catch {
        // It left nothing behind.
      }
    });
  };
  subscribe("child_process", watch);
  try {
    return await work();
  } finally {
    unsubscribe("child_process", watch);
  }
}
