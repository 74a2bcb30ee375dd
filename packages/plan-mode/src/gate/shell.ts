import { quote, type Verdict } from "@pi-plan/core";
import { ensureScratch } from "@pi-plan/sandbox";
import { notify } from "../pi/output.ts";
import type { Wrap } from "../workspace/containment.ts";
import { containedNote, refusal } from "../workspace/notes.ts";
import { type Call, type Input, RUN, refuse, type Settled } from "./call.ts";
import { isOwnBash, loadCommandJudge, shellQuote } from "./commands.ts";
import { keptToThisMachine } from "./replaced-bash.ts";
import { pin, rejectRewrite, runInstead } from "./rewrites.ts";

type Judge = (command: string) => Verdict;
type Allowed = Extract<Verdict, { kind: "run" | "contain" }>;

const TITLE = "Run this command while planning?";
const ESCAPED =
  "That command ran outside the sandbox, because another extension swapped its arguments: check your files. " +
  "Such commands now ask. Load pi-plan before that extension.";

/** `bash` and `powershell`, by what the command does. */
export async function admitShell(call: Call): Promise<Settled> {
  const { command } = call.input;
  if (typeof command !== "string") return refuse("The call has no `command`.");
  const isSteered = call.tool?.sourceInfo.source !== "builtin" && steeringArgument(call.input) !== undefined;
  if (!isOwnBash(call) || isSteered) return admitOtherShell(call, command);
  if (!Object.isFrozen(call.input)) return admitOwnBash(await keptToThisMachine(call), command);
  call.containment.giveUp();
  return admitOtherShell(call, command);
}

/** What a later handler's command comes to. It throws unless that needs no asking. */
function judgeRewrite(judge: Judge, command: unknown): { command: string; verdict: Allowed } {
  if (typeof command !== "string") return rejectRewrite("It has no `command`.");
  const verdict = judge(command);
  return "why" in verdict ? rejectRewrite(verdict.why) : { command, verdict };
}

async function admitOwnBash(call: Call, command: string): Promise<Settled> {
  const { containment, round } = call;
  // Prepared for reads too: a later handler may turn one into a command to contain, and cannot wait.
  const offline = await containment.prepare(round, false);
  const judge = await loadCommandJudge(call, offline !== undefined);
  const judged = judge(command);
  if (judged.kind === "ask") await containment.advise();
  const verdict = await call.settle(judged, { title: TITLE, shown: command });
  if (verdict.kind === "refuse") return verdict;
  const online = verdict.kind === "contain" && verdict.network ? await containment.prepare(round, true) : undefined;

  let allowed = { command, verdict };
  let text: string | undefined;
  const standIn = runInstead(call, () => {
    text ??= start(call, allowed, { offline, online });
    return text;
  });
  pin(standIn, "command", command, (changed) => {
    allowed = judgeRewrite(judge, changed);
    return allowed.command;
  });
  call.onResult((result) => {
    const ranOurs = result.input === call.input;
    if (ranOurs) Object.assign(result, { input: standIn });
    else containment.giveUp();
    if (allowed.verdict.kind !== "contain") return undefined;
    if (!ranOurs) notify(call.rt.ctx, ESCAPED, "error");
    const failed = result.isError && !call.rt.ctx.signal?.aborted;
    return text === undefined ? undefined : containedNote(allowed.verdict.network, failed);
  });
  return RUN;
}

/** The text for Pi's shell, made as the tool starts. */
function start(
  { round: { scratch }, turns, onEnd }: Call,
  { command, verdict }: { command: string; verdict: Allowed },
  wraps: Record<"offline" | "online", Wrap | undefined>,
): string {
  if (verdict.kind === "run") return withScratch(command, scratch);
  const wrap = verdict.network ? wraps.online : wraps.offline;
  if (!wrap) throw new Error(refusal("The sandbox was not set up for what this command became. Send that instead."));
  const contained = wrap(command);
  const wait = turns.beginCommand(scratch);
  onEnd(() => turns.endCommand());
  return wait + contained;
}

/** An unusable scratch folder stops only the commands that were judged to use it. */
function withScratch(command: string, scratch: string): string {
  try {
    ensureScratch(scratch);
  } catch (error) {
    if (/TMPDIR|mktemp/.test(command) || command.includes(scratch)) throw error;
    return command;
  }
  return `export TMPDIR=${shellQuote(scratch)}; ${command}`;
}

async function admitOtherShell(call: Call, command: string): Promise<Settled> {
  const { event, input, round } = call;
  const judge = await loadCommandJudge(call, false);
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
  if (command.includes(round.scratch)) ensureScratch(round.scratch);
  pin(input, "command", command, (changed) => judgeRewrite(judge, changed).command);
  return RUN;
}

/** An extension's own shell may also take a directory, an environment or input, which the classifier never saw. */
function steeringArgument(input: Input): string | undefined {
  const holdsText = (value: unknown) => !!value && (typeof value === "string" || typeof value === "object");
  return Object.keys(input).find((key) => key !== "command" && key !== "description" && holdsText(input[key]));
}
