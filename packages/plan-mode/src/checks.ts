import type { ToolCall, ToolResultMessage } from "@earendil-works/pi-ai";
import type { SessionEntry } from "@earendil-works/pi-coding-agent";
import { commandProvesCheck } from "@pi-plan/core";
import { isDelegationTool } from "./delegation/tools.ts";
import { isEntry } from "./journal/journal.ts";
import { ENTRY } from "./names.ts";

const EDITORS = ["edit", "write", "apply_patch"];
const SHELLS = ["bash", "powershell"];

interface Call {
  name: string;
  command: string;
  succeeded: boolean;
}

/**
 * Whether `check` was seen to succeed since the last edit. It reads the transcript when a step is ticked, so
 * ordinary tool calls cost nothing and a resume forgets nothing.
 */
export async function checkPassed(branch: readonly SessionEntry[], check: string): Promise<boolean> {
  const approval = branch.findLastIndex((entry) => isEntry(entry, ENTRY.approval));
  const calls = callsIn(branch.slice(approval + 1));
  const ran = calls.findLastIndex(({ name, command }) => SHELLS.includes(name) && commandProvesCheck(command, check));
  const proof = calls[ran];
  if (!proof?.succeeded) return false;
  const rest = { ...proof, command: linksAfter(proof.command, check) };
  for (const call of [rest, ...calls.slice(ran + 1)]) if (await edits(call)) return false;
  return true;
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
  const requests = new Map<string, ToolCall>();
  for (const message of messages)
    if (message.role === "assistant")
      for (const part of message.content) if (part.type === "toolCall") requests.set(part.id, part);

  const call = (name: string, input: ToolCall["arguments"] | undefined, succeeded: boolean): Call => ({
    name,
    command: String(input?.command ?? ""),
    succeeded,
  });
  const callsOf = (result: ToolResultMessage): Call[] => [
    ...(result.nestedCalls?.calls ?? []).map((nested) => call(nested.name, nested.arguments, nested.status === "ok")),
    call(result.toolName, requests.get(result.toolCallId)?.arguments, !result.isError),
  ];
  return messages.flatMap((message) => {
    if (message.role === "bashExecution") return call("bash", { command: message.command }, message.exitCode === 0);
    return message.role === "toolResult" ? callsOf(message) : [];
  });
}

async function edits({ name, command, succeeded }: Call): Promise<boolean> {
  if (!SHELLS.includes(name)) return isDelegationTool(name) || (succeeded && EDITORS.includes(name));
  if (command === "") return false;
  const { classify } = await import("@pi-plan/shell");
  const { findings } = await classify(command, { shell: name === "bash" ? "bash" : "powershell" });
  const recordsOnly = (words: readonly string[] = []) =>
    words[0] === "git" && ["add", "commit"].includes(words[1] ?? "");
  return findings.some(({ effect, command }) => effect === "write" && !recordsOnly(command));
}
