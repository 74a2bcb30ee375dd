import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { getShellConfig } from "@earendil-works/pi-coding-agent";
import type { Verdict } from "@pi-plan/core";
import { quote } from "@pi-plan/core/internal";
import { ensureScratch } from "@pi-plan/sandbox";
import type { Run, RunOptions, Start } from "@pi-plan/sandbox/internal";
import { shellQuote } from "../base/values.ts";
import { outputOf } from "../pi/entries.ts";
import { containedNote, refusal } from "../workspace/notes.ts";
import { type Call, type Input, RUN, refuse, type Settled } from "./call.ts";
import { isOwnBash, type Judge, loadCommandJudge } from "./commands.ts";
import { forShell, needsTurn, recordWhenWritten, temporaryEntries, temporaryEntry } from "./paths.ts";
import { firstInput, guardArguments, pin, rejectRewrite, runInstead } from "./rewrites.ts";

type Allowed = Extract<Verdict, { kind: "run" | "contain" }> & { isProven?: boolean };
type Started = Pick<Run, "text"> & Partial<Run>;

const TITLE = "Run this command while planning?";

/** `bash` and `powershell`, by what the command does. */
export async function admitShell(call: Call): Promise<Settled> {
  const { command } = call.input;
  if (typeof command !== "string") return refuse("The call has no `command`.");
  const isSteered = call.tool?.sourceInfo.source !== "builtin" && steeringArgument(call.input) !== undefined;
  if (!isOwnBash(call) || isSteered || !firstInput(call.event)) return admitOtherShell(call, command);
  if (!Object.isFrozen(call.input)) return admitOwnBash(await keptToThisMachine(call), command);
  call.containment.giveUp();
  return admitOtherShell(call, command);
}

/** Judges the command that a later handler put in place of the model's. Throws if it would be refused or ask. */
function judgeRewrite(judge: Judge, command: unknown): { command: string; verdict: Allowed } {
  if (typeof command !== "string") return rejectRewrite("It has no `command`.");
  const verdict = judge(command);
  return "why" in verdict ? rejectRewrite(verdict.why) : { command, verdict };
}

async function admitOwnBash(call: Call, command: string): Promise<Settled> {
  const { containment, round } = call;
  const bench = await containment.workbench(round);
  const isTemporary = (path: string) => bench?.keepsTemporary !== false && temporaryEntry(call, path) !== undefined;
  const dialect = bashFor(call) ? "bash" : "posix";
  const judge = await loadCommandJudge(call, { dialect, isContained: bench !== undefined, isTemporary });
  const judged = judge(command);
  if (judged.kind === "ask") await containment.advise();
  const verdict = await call.settle(judged, { title: TITLE, shown: command });
  if (verdict.kind === "refuse") return verdict;
  const busy = claimTurn(call, verdict);
  if (busy) return refuse(busy);
  const options = optionsFor(call, verdict);
  const isPlain = verdict.kind === "run" || !(options.network || options.trial || options.temporary?.length);
  const chosen = isPlain ? undefined : await containment.prepare(round, options);
  // Prepared for reads too: a later handler may turn one into a command to contain, and cannot wait.
  const plain = options.trial ? undefined : await containment.prepare(round);

  let allowed: { command: string; verdict: Allowed } = { command, verdict };
  let started: Started | undefined;
  const standIn = runInstead(call, () => {
    const { network, trial } = optionsFor(call, allowed.verdict);
    const isAsChosen = chosen && network === options.network && trial === options.trial;
    started ??= start(call, allowed, isAsChosen ? chosen : network || trial ? undefined : plain);
    return started.text;
  });
  pin(standIn, "command", command, (changed) => {
    const again = judgeRewrite(judge, changed);
    const why = claimTurn(call, again.verdict);
    allowed = why ? rejectRewrite(why) : again;
    return allowed.command;
  });
  call.onResult(async (result) => {
    // Later handlers of the result see the model's command too.
    Object.assign(result, { input: standIn });
    if (allowed.verdict.kind !== "contain" || !started?.finish) return undefined;
    // It may have run in a copy, whose paths mean nothing to the model.
    const { show = String } = started;
    for (const part of result.content) if (part.type === "text") part.text = show(part.text);
    const structured = Object(result.structuredContent);
    if (typeof structured.output === "string") structured.output = show(structured.output);
    const failed = result.isError && !call.rt.ctx.signal?.aborted;
    const failure = failed ? outputOf(result) : undefined;
    const { network, trial } = allowed.verdict;
    const report = await started.finish();
    return containedNote({ command: allowed.command, network, inTrial: !!trial, failure, report });
  });
  return RUN;
}

function optionsFor(call: Call, verdict: Allowed): RunOptions {
  if (verdict.kind === "run") return {};
  const { network, trial, temporary = [] } = verdict;
  const entries = temporary.flatMap((path) => temporaryEntry(call, path) ?? []);
  return { network, trial: trial && (trial.fresh ? "new" : "keep"), doubt: trial?.doubt, temporary: entries };
}

/** Gives the reason if an uncontained command cannot write its temporary files now. */
const claimTurn = (call: Call, { kind, temporary = [] }: Allowed): string | undefined =>
  kind === "run" && needsTurn(call, temporary) ? call.turns.claimWrite(call.onEnd) : undefined;

/** The text for Pi's shell, made as the tool starts. */
function start(
  call: Call,
  { command, verdict }: { command: string; verdict: Allowed },
  contain: Start | undefined,
): Started {
  const { round, turns, onEnd } = call;
  if (verdict.kind === "run") {
    if (verdict.temporary) recordWhenWritten(call, verdict.temporary);
    return { text: withScratch(inBash(call, command, verdict), round.scratch) };
  }
  if (!contain) throw new Error(refusal("The sandbox was not set up for what this command became. Send that instead."));
  temporaryEntries(call, verdict.temporary ?? []);
  const run = contain(command);
  onEnd(() => void run.finish({ inspect: false }));
  const wait = turns.beginCommand(round.scratch);
  onEnd(() => turns.endCommand());
  return { ...run, text: wait + run.text };
}

const SAME_BASH = '"$BASH"';

/** How Pi's shell can name a bash. Undefined if there is none, where Pi falls back to `sh`. */
function bashFor({ rt }: Call): string | undefined {
  const { shellPath } = rt.pi.getSettings();
  if (shellPath && /bash(\.exe)?$/i.test(shellPath)) return SAME_BASH;
  if (process.platform === "win32") return shellPath ? undefined : SAME_BASH;
  const { shell } = getShellConfig();
  return shell === "sh" ? undefined : shellPath ? shellQuote(shell) : SAME_BASH;
}

/**
 * A command was judged as plain bash reads it. Another shell may read it otherwise, and the user's prefix may give its
 * names or its syntax another meaning, so then it gets a bash of its own.
 */
function inBash(call: Call, command: string, { isProven }: Allowed): string {
  const bash = bashFor(call);
  const isAsJudged = bash === SAME_BASH && !(isProven && call.rt.pi.getSettings().shellCommandPrefix);
  return bash && !isAsJudged ? `exec ${bash} -c ${shellQuote(command)}` : command;
}

/** An unusable scratch folder stops only the commands that were judged to use it. */
function withScratch(command: string, scratch: string): string {
  try {
    ensureScratch(scratch);
  } catch (error) {
    if (/TMPDIR|mktemp/.test(command) || command.includes(forShell(scratch))) throw error;
    return command;
  }
  return `export TMPDIR=${shellQuote(forShell(scratch))}; ${command}`;
}

async function admitOtherShell(call: Call, command: string): Promise<Settled> {
  const { event, input, round } = call;
  const isSh = isOwnBash(call) && bashFor(call) !== SAME_BASH;
  const judge = await loadCommandJudge(call, { dialect: isSh ? "posix" : "bash" });
  let judged = judge(command);
  let shown = command;
  const other = steeringArgument(input);
  if (other && judged.kind !== "refuse") {
    judged = { kind: "ask", why: `The argument ${quote(other)} may change what the command does.`, offers: [] };
    shown = JSON.stringify(input, null, 2);
  }
  if (judged.kind === "ask" && event.toolName === "bash") await call.containment.advise();
  const verdict = await call.settle(judged, { title: TITLE, shown });
  if (verdict.kind === "refuse") return verdict;
  if (command.includes(basename(round.scratch))) ensureScratch(round.scratch);
  pin(input, "command", command, (changed) => judgeRewrite(judge, changed).command);
  return RUN;
}

/** An extension's own shell may also take a directory, an environment or input, which the classifier never saw. */
function steeringArgument(input: Input): string | undefined {
  const holdsText = (value: unknown) => !!value && (typeof value === "string" || typeof value === "object");
  return Object.keys(input).find((key) => key !== "command" && key !== "description" && holdsText(input[key]));
}

const NOT_RUN = refusal("This bash does not run on Pi's machine, so it cannot be contained. Send the command again.");

/**
 * The call, changed so that a command which was judged for this machine runs on no other. Pi does not tell whether an
 * extension's `bash` only redraws its own, or runs commands over ssh or in a VM. So each command starts by removing a
 * folder that we have just made, which only a shell on this machine can do.
 */
async function keptToThisMachine(call: Call): Promise<Call> {
  if (call.tool?.sourceInfo.source === "builtin") return call;
  const judgeElsewhere = await loadCommandJudge(call);
  let token: string | undefined;
  const ranElsewhere = () => token !== undefined && existsSync(token);

  call.onResult(({ isError, content }) => {
    // Any other error may have come before the shell started.
    const started = !isError || content.some((part) => part.type === "text" && part.text.includes(NOT_RUN));
    if (started && ranElsewhere()) call.containment.bashRunsElsewhere();
    return undefined;
  });
  call.onEnd(() => token && rmSync(token, { recursive: true, force: true }));
  return {
    ...call,
    preamble(command) {
      token ??= mkdtempSync(join(tmpdir(), "pi-plan-here-"));
      const runsAnywhere = judgeElsewhere(command).kind === "run";
      const otherwise = runsAnywhere
        ? `eval ${shellQuote(command)}; exit`
        : `echo ${shellQuote(NOT_RUN)} >&2; exit 126`;
      return `rmdir ${shellQuote(token)} 2>/dev/null || { ${otherwise}; }; `;
    },
    // Notes speak of the sandbox, which such a command never met.
    onResult: (listener) =>
      call.onResult((result) => {
        const note = listener(result);
        return ranElsewhere() ? undefined : note;
      }),
  };
}

const ARGUMENTS = ["host", "command", "cwd", "timeout"];

/** `ssh_exec`, judged as the `ssh` command line that it stands for. */
export async function admitSsh(call: Call): Promise<Settled> {
  const asked = commandLine(call.input);
  if ("why" in asked) return refuse(asked.why);
  const judge = await loadCommandJudge(call);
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
