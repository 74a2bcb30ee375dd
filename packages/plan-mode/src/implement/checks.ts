import type { ToolCall, ToolResultMessage } from "@earendil-works/pi-ai";
import type { SessionEntry } from "@earendil-works/pi-coding-agent";
import { commandProvesCheck } from "@pi-plan/core";
import { isDelegationTool, READERS } from "@pi-plan/core/internal/tool-names";
import { isEntry } from "../pi/entries.ts";
import { ENTRY, isOwnTool } from "../pi/names.ts";
import { lastChange } from "../project/changes.ts";
import type { Runtime } from "../session/runtime.ts";
import { changedSinceApproval } from "./changed-files.ts";

const EDITORS = ["edit", "write", "apply_patch"];
const SHELLS = ["bash", "powershell"];

interface Call {
  name: string;
  command: string;
  succeeded: boolean;
  endedAt: number;
}

/**
 * Whether `check` was seen to succeed since the last edit. It reads the transcript when a step is ticked, so
 * ordinary tool calls cost nothing and a resume forgets nothing.
 */
export async function checkPassed(rt: Runtime, planId: string, check: string): Promise<boolean> {
  const branch = rt.ctx.sessionManager.getBranch();
  const approval = branch.findLastIndex((entry) => isEntry(entry, ENTRY.approval));
  const calls = callsIn(branch.slice(approval + 1));
  const ran = calls.findLastIndex(({ name, command }) => SHELLS.includes(name) && commandProvesCheck(command, check));
  const proof = calls[ran];
  if (!proof?.succeeded) return false;
  const later = [{ ...proof, command: linksAfter(proof.command, check) }, ...calls.slice(ran + 1)];
  const edited = await Promise.all(later.map(edits));
  if (edited.includes("yes")) return false;
  return !edited.includes("perhaps") || !(await projectChangedAfter(rt, planId, proof.endedAt));
}

/** What cannot be known counts as a change. Running the check again then verifies the step. */
function projectChangedAfter(rt: Runtime, planId: string, time: number): Promise<boolean> {
  const { cwd } = rt.ctx;
  return changedSinceApproval(rt, planId).then(
    (files) => files.some((file) => Math.floor(lastChange(cwd, file)) > time),
    () => true,
  );
}

/** The end of an `&&` chain that ran after its check had passed. */
function linksAfter(command: string, check: string): string {
  const links = command.split("&&");
  const proven = links.findIndex((_, at) => commandProvesCheck(links.slice(0, at + 1).join("&&"), check));
  const rest = links.slice(proven + 1).join("&&");
  return commandProvesCheck(rest, check) ? linksAfter(rest, check) : rest;
}

function callsIn(entries: readonly SessionEntry[]): Call[] {
  const messages = entries.flatMap((entry) => (entry.type === "message" ? [entry.message] : []));
  // Filled as the messages go by, because some providers use a call's id again in a later reply.
  const requests = new Map<string, ToolCall>();
  const callsOf = ({ nestedCalls, toolName, toolCallId, isError, timestamp: endedAt }: ToolResultMessage): Call[] =>
    [
      ...(nestedCalls?.calls ?? []).map((nested) => ({ ...nested, succeeded: nested.status === "ok" })),
      { name: toolName, arguments: requests.get(toolCallId)?.arguments, succeeded: !isError },
    ].map(({ name, arguments: input, succeeded }) => ({
      name,
      command: String(input?.command ?? ""),
      succeeded,
      endedAt,
    }));
  return messages.flatMap((message) => {
    if (message.role === "assistant")
      for (const part of message.content) if (part.type === "toolCall") requests.set(part.id, part);
    if (message.role !== "bashExecution") return message.role === "toolResult" ? callsOf(message) : [];
    return { name: "bash", command: message.command, succeeded: message.exitCode === 0, endedAt: message.timestamp };
  });
}

/** `perhaps` is code that we cannot see into: a script, a formatter, another extension's tool. */
async function edits({ name, command, succeeded }: Call): Promise<"yes" | "no" | "perhaps"> {
  if (isDelegationTool(name)) return "yes";
  if (EDITORS.includes(name)) return succeeded ? "yes" : "no";
  if (!SHELLS.includes(name)) return READERS.includes(name) || isOwnTool(name) ? "no" : "perhaps";
  if (command === "") return "no";
  const { classify } = await import("@pi-plan/shell");
  const { findings } = await classify(command, { shell: name === "bash" ? "bash" : "powershell" });
  const recordsOnly = (words: readonly string[] = []) =>
    words[0] === "git" && ["add", "commit"].includes(words[1] ?? "");
  if (findings.some(({ effect, command }) => effect === "write" && !recordsOnly(command))) return "yes";
  return findings.length > 0 ? "perhaps" : "no";
}
