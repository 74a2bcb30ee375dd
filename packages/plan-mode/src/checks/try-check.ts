// One check, run contained, and what that shows.

import { createBashTool } from "@earendil-works/pi-coding-agent";
import type { Start } from "@pi-plan/sandbox/internal";
import { shorten } from "../base/labels.ts";
import { field, messageOf } from "../base/values.ts";
import { outputOf } from "../pi/entries.ts";
import { isReadOnlyFailure, needsNetwork } from "../workspace/notes.ts";

export type Tried = { outcome: "passes" } | { outcome: "fails" | "cannot run"; why?: string };

export interface Trying {
  start: Start;
  cwd: string;
  shellPath: string | undefined;
  /** In seconds. */
  timeout: number;
  signal: AbortSignal;
}

const cannotRun = (why: string): Tried => ({ outcome: "cannot run", why: shorten(why, 120) });

/** Never rejects. What it gives after `signal` has aborted means nothing. */
export async function tryCheck(command: string, { start, cwd, shellPath, timeout, signal }: Trying): Promise<Tried> {
  try {
    const run = start(command);
    const result = await createBashTool(cwd, { shellPath })
      .execute("", { command: run.text, timeout }, signal)
      .finally(() => run.finish({ inspect: false }));
    if ((await run.finish()).stoppedAt !== undefined) return cannotRun("it writes more than the sandbox holds");
    return triedOf(Number(field(result.structuredContent, "exit_code")), outputOf(result));
  } catch (error) {
    const lastLine = messageOf(error).trim().split("\n").at(-1) ?? "";
    return cannotRun(lastLine.startsWith("Command timed out") ? `timed out after ${timeout} s` : lastLine);
  }
}

export function triedOf(status: number, output: string): Tried {
  if (status === 0) return { outcome: "passes" };
  const refusal = /^(?:sandbox: not run, because|bwrap:) (.*)/.exec(output)?.[1];
  if (refusal) return cannotRun(refusal);
  // By these the shell says that it started nothing.
  if (status === 127) return cannotRun("no such program");
  if (status === 126) return cannotRun("not executable");
  if (/^\S*sh: (?:-c: line \d+: |\d+: )(?:syntax error|unexpected EOF)/im.test(output)) return cannotRun("bad syntax");
  if (isReadOnlyFailure(output)) return cannotRun("it writes where the sandbox is read-only");
  return { outcome: "fails", ...(needsNetwork(output) && { why: "it seems to need the network" }) };
}
