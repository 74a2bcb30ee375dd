// The two ways to Pi's shell, and what a check's outcome there comes to.

import type { AgentToolResult } from "@earendil-works/pi-agent-core";
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { createBashTool, type ExtensionToolContext } from "@earendil-works/pi-coding-agent";
import type { StepCheck } from "@pi-plan/core/internal";
import { shorten } from "../base/labels.ts";
import { messageOf } from "../base/values.ts";
import { outputOf } from "../pi/entries.ts";

type Result = Pick<AgentToolResult<unknown>, "content"> & { isError?: boolean };

/** Runs a command line for at most `timeout` seconds. It resolves however that goes. */
export type Shell = (
  input: { command: string; timeout: number },
  signal: AbortSignal,
  onUpdate: (partial: Result) => void,
) => Promise<Result>;

/** Whichever `bash` the session has, past every extension's guard. Pi offers that only to a tool. */
export const sessionShell =
  (ctx: ExtensionToolContext): Shell =>
  async (input, signal, onUpdate) => {
    const { result, isError } = await ctx.executeTool("bash", input, { signal, onUpdate });
    return { content: result.content, isError };
  };

/** Pi's own `bash` with the user's shell settings, as for their `!` commands. */
export function localShell(pi: ExtensionAPI, cwd: string): Shell {
  const { shellPath, shellCommandPrefix: commandPrefix } = pi.getSettings();
  const bash = createBashTool(cwd, { shellPath, commandPrefix });
  return (input, signal, onUpdate) =>
    bash
      .execute("", input, signal, onUpdate)
      .catch((error) => ({ content: [{ type: "text", text: messageOf(error) }], isError: true }));
}

export const NOT_RUN = "could not run: ";

/** Why a check did not go as the plan expects, in words that follow its command; undefined if it did. */
export function failureOf({ expect }: StepCheck, result: Result, timeout: number): string | undefined {
  if (!result.isError) return expect === "pass" ? undefined : "passed, but the plan expects it to fail";
  const output = outputOf(result);
  // Pi's `bash` ends its output with one of these.
  const [, status, timedOut] =
    /(?:^|\n)Command (?:exited with code (\d+)|(timed out) after)[^\n]*\s*$/.exec(output) ?? [];
  if (timedOut) return `did not end within ${timeout} s (checkTimeout)`;
  if (!status) return `${NOT_RUN}${shorten(output.trim().split("\n").at(-1) ?? "", 200)}`;
  // By these the shell says that it started nothing, which is not the failure that a plan can expect.
  if (status === "126" || status === "127")
    return `names a program that is missing or cannot be run (exit code ${status})`;
  return expect === "fail" ? undefined : `failed with exit code ${status}`;
}
