import type { AgentToolUpdateCallback, ExtensionToolContext } from "@earendil-works/pi-coding-agent";
import { quote } from "@pi-plan/core";
import { sessionShell } from "../../implement/shell.ts";
import { tickStep } from "../../implement/tick.ts";
import type { Working } from "../../implement/working.ts";
import { readFiles } from "../../plans/sync.ts";
import type { StepDoneInput } from "./definitions.ts";
import type { RowDetails } from "./rows.ts";
import { toolResult } from "./rows.ts";

const LIVE_LINES = 5;

export interface ToolRun {
  ctx: ExtensionToolContext;
  signal: AbortSignal | undefined;
  onUpdate: AgentToolUpdateCallback<RowDetails> | undefined;
}

/** Indented, so that Markdown takes all of it for code. */
const asCode = (output: string) => output.replace(/^/gm, "    ");

export async function stepDone(working: Working, input: StepDoneInput, { ctx, signal, onUpdate }: ToolRun) {
  readFiles(working.rt);
  const { text, summary, isPaused, closed, output } = await tickStep(working, input, {
    shell: sessionShell(ctx),
    signal: signal ?? new AbortController().signal,
    onProgress(command, output) {
      const detail = output && asCode(output.split("\n").slice(-LIVE_LINES).join("\n"));
      onUpdate?.(toolResult(output, { summary: `checking ${quote(command)}`, detail }));
    },
  });
  const detail = [input.evidence.trim(), output && asCode(output)].filter(Boolean).join("\n\n");
  return { ...toolResult(text, { summary, detail, closed }), terminate: isPaused };
}
