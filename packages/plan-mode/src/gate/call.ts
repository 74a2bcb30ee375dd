import { mkdtempSync, rmSync } from "node:fs";
import type { ToolCallEvent, ToolInfo, ToolResultEvent } from "@earendil-works/pi-coding-agent";
import type { ToolFacts, Verdict } from "@pi-plan/core";
import { isDelegationTool, type Round } from "@pi-plan/core/internal";
import { shellQuote } from "../base/values.ts";
import { parametersOf } from "../pi/entries.ts";
import type { Runtime } from "../session/runtime.ts";
import type { Containment } from "../workspace/containment.ts";
import type { Question } from "./ask.ts";

export type Input = Record<string, unknown>;
export type Settled = Exclude<Verdict, { kind: "ask" }>;

/** One tool call before the closed gate, with what its judge may use. */
export interface Call {
  rt: Runtime;
  containment: Containment;
  turns: ScratchTurns;
  round: Round;
  event: ToolCallEvent;
  /** The object that Pi passes to the tool. */
  input: Input;
  tool: ToolInfo | undefined;
  /** Shell text that is to run before a command. */
  preamble?(command: string): string;
  /** Puts a verdict that asks to the user. */
  settle(verdict: Verdict, question: Question): Promise<Settled>;
  /** Called if the tool has run. A line that it returns is added to the result. */
  onResult(listener: ResultListener): void;
  /** Called whether the tool has run or was blocked. */
  onEnd(listener: () => void): void;
}

export const RUN: Settled = { kind: "run" };

export const refuse = (why: string) => ({ kind: "refuse", why }) as const;

export type ResultListener = (result: ToolResultEvent) => string | undefined | Promise<string | undefined>;

/** What is to be done when a judged call has a result, and when it ends. */
export class OpenCalls {
  readonly #calls = new Map<string, { onResult: ResultListener[]; onEnd: (() => void)[] }>();

  end(id: string): void {
    const listeners = this.#calls.get(id)?.onEnd ?? [];
    this.#calls.delete(id);
    for (const listener of listeners) listener();
  }

  listenersOf(id: string) {
    const listeners = this.#calls.get(id) ?? { onResult: [], onEnd: [] };
    this.#calls.set(id, listeners);
    return listeners;
  }

  async addNotes(result: ToolResultEvent) {
    const { toolCallId, parentToolCallId, content, structuredContent } = result;
    const lines = await Promise.all(this.#calls.get(toolCallId)?.onResult.map((listener) => listener(result)) ?? []);
    const notes = new Set(lines.flatMap((line) => line ?? []));
    if (notes.size === 0) return undefined;
    // A script gets only the structured result, so the model would never see the note.
    if (parentToolCallId) for (const note of notes) this.listenersOf(parentToolCallId).onResult.push(() => note);
    return { content: [...content, ...[...notes].map((text) => ({ type: "text" as const, text }))], structuredContent };
  }
}

/**
 * Pi's `write` and `edit` run outside the sandbox, and the calls of one message run at once. Contained code could swap
 * a scratch file for a link after we checked it, so the two take turns. Pi starts no call until it has judged them
 * all, which leaves the waiting to the command's shell.
 */
export class ScratchTurns {
  #writes = 0;
  #commands = 0;
  /** Folders that exist for as long as commands must wait. They lie outside scratch, where only we can remove them. */
  readonly #barriers: string[] = [];

  /** Holds commands back until the call ends. Gives the reason if one is running already. */
  claimWrite(onEnd: (listener: () => void) => void): string | undefined {
    if (this.#commands > 0) return "A contained command is using that folder. Write the file once it has ended.";
    this.#writes++;
    onEnd(() => this.#endWrite());
    return undefined;
  }

  #endWrite(): void {
    if (--this.#writes > 0) return;
    for (const barrier of this.#barriers.splice(0)) rmSync(barrier, { recursive: true, force: true });
  }

  /** Gives the shell text that waits for the writes under way. */
  beginCommand(scratch: string): string {
    const barrier = this.#writes > 0 ? mkdtempSync(`${scratch}-wait-`) : undefined;
    this.#commands++;
    if (!barrier) return "";
    this.#barriers.push(barrier);
    return `while [ -d ${shellQuote(barrier)} ]; do kill -0 $PPID || exit; sleep 0.02; done\n`;
  }

  endCommand(): void {
    this.#commands--;
  }
}

function sourceOf(tool: ToolInfo | undefined): ToolFacts["source"] {
  if (!tool) return "unknown";
  const { source, scope, path } = tool.sourceInfo;
  if (source === "builtin") return path === "builtin:mcp" ? "mcp" : "built-in";
  // `-e` files are temporary, and just as much the user's choice.
  return scope === "project" ? "project" : "user";
}

export const factsOf = (name: string, tool: ToolInfo | undefined, given?: Input): ToolFacts => ({
  name,
  source: sourceOf(tool),
  readOnlyHint: tool?.annotations?.readOnlyHint === true,
  delegates: isDelegationTool(name),
  arguments: given && { given, declared: parametersOf(tool) },
});
