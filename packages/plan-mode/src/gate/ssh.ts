import { quote } from "@pi-plan/core";
import { shellQuote } from "../base/values.ts";
import { type Call, type Input, RUN, refuse, type Settled } from "./call.ts";
import { loadCommandJudge } from "./commands.ts";
import { guardArguments } from "./rewrites.ts";

const ARGUMENTS = ["host", "command", "cwd", "timeout"];

/** `ssh_exec`, judged as the `ssh` command line that it stands for. */
export async function admitSsh(call: Call): Promise<Settled> {
  const asked = commandLine(call.input);
  if ("why" in asked) return refuse(asked.why);
  const judge = await loadCommandJudge(call, false);
  const verdict = await call.settle(judge(asked.line), {
    title: "Run this over ssh while planning?",
    shown: asked.line,
  });
  if (verdict.kind === "refuse") return verdict;
  guardArguments(call, (input) => {
    const changed = commandLine(input);
    if ("why" in changed) return changed.why;
    if (changed.line === asked.line) return undefined;
    const again = judge(changed.line);
    return "why" in again ? again.why : undefined;
  });
  return RUN;
}

function commandLine(input: Input): { line: string } | { why: string } {
  const { host, command, cwd } = input;
  const other = Object.keys(input).find((key) => !ARGUMENTS.includes(key));
  if (other) return { why: `The argument ${quote(other)} cannot be judged. Pass only host, command and cwd.` };
  if (typeof host !== "string" || !/^\w[\w.@:-]*$/.test(host) || typeof command !== "string")
    return { why: "Pass a plain host name and a command." };
  if (cwd && !(typeof cwd === "string" && /^[\w~/.][\w/.@+-]*$/.test(cwd))) return { why: "Pass a plain path as cwd." };
  return { line: `ssh ${host} ${shellQuote(cwd ? `cd ${cwd} && ${command}` : command)}` };
}
