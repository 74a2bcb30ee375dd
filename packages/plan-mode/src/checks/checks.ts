// An approved plan's checks, in the user's folder.

import type { ExtensionToolContext, ToolCallEvent, ToolResultEvent } from "@earendil-works/pi-coding-agent";
import type { Check, CheckResult, Plan } from "@pi-plan/core/internal";
import { failureOf, finalChecks } from "@pi-plan/core/internal";
import { READERS } from "@pi-plan/core/internal/tool-names";
import { field } from "../base/values.ts";
import { isOwnTool } from "../pi/names.ts";
import type { Runtime } from "../session/runtime.ts";
import type { Checkpointer } from "../workspace/checkpointer.ts";
import { checksFolder, projectPlace, type Run, type Running, runCheck, runOf } from "./runner.ts";

/** By command. */
export type Runs = ReadonlyMap<string, Run>;

/** What the record keeps of them. */
export const resultsOf = (runs: Runs): Map<string, CheckResult> =>
  new Map([...runs].map(([command, { output: _output, seconds: _seconds, ...result }]) => [command, result]));

export class Checks {
  /** Of the last call of one of our tools. Through it, checks pass other extensions' guards also between runs. */
  tool: ExtensionToolContext | undefined;
  /** No tool has been at work since checks last ran. */
  hasJustRun = false;
  readonly #rt: Runtime;
  readonly #checkpoints: Checkpointer;
  /** Those that have just passed. Any other call may change what no checkpoint holds, and empties this. */
  readonly #justPassed = new Map<string, Run>();
  /** The model's own run of a check. */
  #watched: { id: string; check: Check; tree: string; startedAt: number } | undefined;

  constructor(rt: Runtime, checkpoints: Checkpointer) {
    this.#rt = rt;
    this.#checkpoints = checkpoints;
  }

  /** One after another, and none twice in a row on the same files. It rejects when the signal aborts. */
  async run(plan: Plan, checks: readonly Check[], running: Running): Promise<{ runs: Runs; tree: string | undefined }> {
    const { ctx, settings } = this.#rt;
    const place = projectPlace(this.#rt, this.tool);
    const options = { ...running, plan, cwd: ctx.cwd, timeout: settings.current.checkTimeout };
    const before = this.#justPassed.size > 0 || checks.length === 0 ? await this.#checkpoints.take(plan) : undefined;
    const runs = new Map<string, Run>();
    for (const check of checks) {
      const passed = this.#justPassed.get(check.command);
      if (passed && passed.tree === before) runs.set(check.command, passed);
      else if (check.last?.isRefused && !place.isGuarded)
        runs.set(check.command, { ...check.last, output: "", seconds: 0 });
    }
    const due = checks.filter(({ command }) => !runs.has(command));
    const runAll = async () => {
      for (const check of due) runs.set(check.command, await runCheck(check, place, options));
    };
    const tree = due.length === 0 && before ? before : await this.#checkpoints.during("check", plan, runAll);
    for (const check of checks) {
      const run = { output: "", seconds: 0, ...runs.get(check.command), tree };
      runs.set(check.command, run);
      if (tree && !failureOf(check, run)) this.#justPassed.set(check.command, run);
    }
    this.hasJustRun = true;
    return { runs, tree };
  }

  forget(): void {
    this.#justPassed.clear();
    this.hasJustRun = false;
  }

  async beforeCall({ toolName, toolCallId: id, input, parentToolCallId }: ToolCallEvent): Promise<undefined> {
    const { state, ctx } = this.#rt;
    if (state.phase !== "implementing" || parentToolCallId || changesNoFile(toolName)) return;
    this.forget();
    this.#watched = undefined;
    // The model's run counts only if it is the very line that we would run.
    const command = toolName === "bash" && !checksFolder(state.plan, ctx.cwd) && String(field(input, "command")).trim();
    const check = finalChecks(state.plan).find((check) => check.command === command);
    const tree = check && (await this.#checkpoints.take(state.plan));
    if (tree) this.#watched = { id, check, tree, startedAt: performance.now() };
  }

  async afterCall(result: ToolResultEvent): Promise<undefined> {
    if (result.parentToolCallId || changesNoFile(result.toolName)) return;
    this.forget();
    if (this.#watched?.id !== result.toolCallId) return;
    const { check, tree, startedAt } = this.#watched;
    if (String(result.input.command).trim() !== check.command) return;
    const run = await runOf(check.command, result, (performance.now() - startedAt) / 1000);
    if (!run.hidesExitCode && !failureOf(check, run)) this.#justPassed.set(check.command, { ...run, tree });
  }
}

export const changesNoFile = (tool: string): boolean => isOwnTool(tool) || READERS.includes(tool);
