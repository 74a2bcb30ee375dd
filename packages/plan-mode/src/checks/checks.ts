import type { ToolCallEvent, ToolResultEvent } from "@earendil-works/pi-coding-agent";
import type { CheckResult, Plan, StepCheck } from "@pi-plan/core/internal";
import { finalChecks } from "@pi-plan/core/internal";
import { READERS } from "@pi-plan/core/internal/tool-names";
import { field } from "../base/values.ts";
import { outputOf } from "../pi/entries.ts";
import { isOwnTool } from "../pi/names.ts";
import type { Runtime } from "../session/runtime.ts";
import type { Checkpointer } from "../workspace/checkpointer.ts";
import { checkLine, checksFolder } from "./check-line.ts";
import type { Shell } from "./shell.ts";
import { failureOf, NOT_RUN } from "./shell.ts";

const TAIL = { lines: 30, characters: 2_000 };

export interface SeenCheck extends CheckResult {
  /** The end of what it printed. */
  output: string;
}

export interface Running {
  shell: Shell;
  signal: AbortSignal;
  /** Nobody asked for this run, and its shell has no guards, so a command that one of them refused stays refused. */
  isUnasked?: boolean;
  onProgress(command: string, output: string): void;
}

const tailOf = (output: string) =>
  output.trim().split("\n").slice(-TAIL.lines).join("\n").slice(-TAIL.characters).toWellFormed();

/** Runs a plan's checks, and knows which of them have just passed, so that none runs twice in a row for nothing. */
export class Checks {
  readonly #rt: Runtime;
  readonly #checkpoints: Checkpointer;
  /** The files on which each command passed. Any other call may change what no checkpoint holds, and empties this. */
  readonly #justPassed = new Map<string, string>();
  /** The model's own run of a check, and the files that it began on. */
  #watched: { id: string; command: string; tree: string } | undefined;
  /** Why another extension would not let each of these commands run. */
  readonly #refused = new Map<string, SeenCheck>();
  /** The files that all the checks last ran on. Undefined once a tool has been at work since. */
  lastFullRun: { tree: string | undefined } | undefined;

  constructor(rt: Runtime, checkpoints: Checkpointer) {
    this.#rt = rt;
    this.#checkpoints = checkpoints;
  }

  /** One after another, in the plan's folder. It rejects when the signal aborts. */
  async run(
    plan: Plan,
    checks: readonly StepCheck[],
    { shell, signal, onProgress, isUnasked }: Running,
  ): Promise<SeenCheck[]> {
    const timeout = this.#rt.settings.current.checkTimeout;
    const folder = checksFolder(plan, this.#rt.ctx.cwd);
    const seen: SeenCheck[] = [];
    for (const check of checks) {
      const { command, expect } = check;
      const passedOn = expect === "pass" && this.#justPassed.get(command);
      if (passedOn && passedOn === (await this.#checkpoints.take(plan))) {
        seen.push({ command, expect, output: "" });
        continue;
      }
      const refused = isUnasked && this.#refused.get(command);
      if (refused) {
        seen.push(refused);
        continue;
      }
      onProgress(command, "");
      const result = await shell({ command: checkLine(command, folder), timeout }, signal, (partial) =>
        onProgress(command, tailOf(outputOf(partial))),
      );
      signal.throwIfAborted();
      const outcome = { command, expect, failure: failureOf(check, result, timeout), output: tailOf(outputOf(result)) };
      if (outcome.failure?.startsWith(NOT_RUN)) this.#refused.set(command, outcome);
      else this.#refused.delete(command);
      seen.push(outcome);
    }
    return seen;
  }

  /** Notes that these ran just now, on the files of `tree`. */
  notePassed(results: readonly CheckResult[], tree: string | undefined): void {
    for (const { command, expect, failure } of results)
      if (tree && expect === "pass" && !failure) this.#justPassed.set(command, tree);
  }

  forget(): void {
    this.#justPassed.clear();
  }

  async beforeCall({ toolName, toolCallId, input, parentToolCallId }: ToolCallEvent): Promise<undefined> {
    const { state, ctx } = this.#rt;
    if (state.phase !== "implementing" || parentToolCallId || changesNoFile(toolName)) return;
    this.#justPassed.clear();
    this.#watched = undefined;
    this.lastFullRun = undefined;
    const command = toolName === "bash" ? String(field(input, "command")).trim() : undefined;
    // The model's run counts only if it is the very line that we would run.
    const isCheck = finalChecks(state.plan).some(
      (check) => check.command === command && checkLine(command, checksFolder(state.plan, ctx.cwd)) === command,
    );
    const tree = isCheck && (await this.#checkpoints.take(state.plan));
    if (tree && command) this.#watched = { id: toolCallId, command, tree };
  }

  afterCall({ toolName, toolCallId, input, isError, parentToolCallId }: ToolResultEvent): undefined {
    if (parentToolCallId || changesNoFile(toolName)) return;
    const watched = this.#watched;
    this.#justPassed.clear();
    if (watched?.id !== toolCallId || isError || String(input.command).trim() !== watched.command) return;
    this.#justPassed.set(watched.command, watched.tree);
  }
}

export const changesNoFile = (tool: string): boolean => isOwnTool(tool) || READERS.includes(tool);
