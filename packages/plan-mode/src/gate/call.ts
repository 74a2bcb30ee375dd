import type { ToolCallEvent, ToolInfo } from "@earendil-works/pi-coding-agent";
import type { Verdict } from "@pi-plan/core";
import type { Round } from "@pi-plan/core/internal";
import type { Runtime } from "../session/runtime.ts";
import type { Containment } from "../workspace/containment.ts";
import type { Question } from "./ask.ts";
import type { ResultListener } from "./open-calls.ts";
import type { ScratchTurns } from "./scratch-turns.ts";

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
