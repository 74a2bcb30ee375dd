// Running all of a plan's checks, so that a later step cannot break an earlier one unseen.

import type { Plan } from "@pi-plan/core/internal";
import {
  finalChecks,
  implementedPlan,
  isComplete,
  isOpen,
  isPlanning,
  isReported,
  tracksSteps,
} from "@pi-plan/core/internal";
import type { App } from "../app.ts";
import { shorten } from "../base/labels.ts";
import type { Running, SeenCheck } from "../checks/checks.ts";
import { localShell } from "../checks/shell.ts";
import { fail } from "../pi/output.ts";
import { interruptKey, onInterrupt, setLine, WIDGET } from "../pi/widget.ts";
import { REFUSALS } from "../session/runtime.ts";
import { showReport } from "./cards.ts";
import { todoList } from "./todo-list.ts";

export async function runAllChecks({ checks, checkpoints }: App, plan: Plan, running: Running, withGivenUp = false) {
  const results = await checks.run(plan, finalChecks(plan, { withGivenUp }), running);
  const tree = results.length > 0 ? await checkpoints.take(plan) : undefined;
  checks.lastFullRun = { tree };
  return { results, tree };
}

/** Runs them while the agent is at rest, with a line above the editor. Undefined if that was stopped. */
async function checkAtRest(app: App, plan: Plan, cause: "asked" | "runEnded"): Promise<SeenCheck[] | undefined> {
  const { rt, checks } = app;
  const { pi, ctx } = rt;
  const stop = new AbortController();
  // A run would change the files under the checks.
  const stopWatching = pi.on("agent_start", () => stop.abort());
  const onProgress = (command: string, output: string) => {
    if (rt.closed || !ctx.hasUI) return;
    const parts = [
      interruptKey(ctx) && `${interruptKey(ctx)} cancels`,
      shorten(command, 60),
      output.split("\n").at(-1),
    ];
    setLine(ctx, WIDGET.check, {
      label: "Checking",
      parts: parts.flatMap((part) => part || []),
      whileShown: (tui) => onInterrupt(ctx, tui, () => stop.abort()),
    });
  };
  checks.forget();
  try {
    return await rt.task(
      (scope) =>
        runAllChecks(
          app,
          plan,
          {
            shell: localShell(pi, ctx.cwd),
            signal: AbortSignal.any([scope, stop.signal]),
            onProgress,
            isUnasked: cause === "runEnded",
          },
          cause === "asked",
        ),
      (outcome) => {
        rt.dispatch({ type: "checked", ...outcome });
        return outcome.results;
      },
    );
  } catch (error) {
    if (!stop.signal.aborted) throw error;
    fail(ctx, "The checks were stopped, and no step has changed its state. /plan verify runs them again.");
    return undefined;
  } finally {
    stopWatching();
    if (!rt.closed && ctx.hasUI) setLine(ctx, WIDGET.check);
  }
}

/** At the end of a run that left no step open, but went on after the checks ran. False if they were due and stopped. */
export async function checkFinalFiles(app: App, todos: "open" | "closed" | undefined): Promise<boolean> {
  const { state } = app.rt;
  if (state.phase !== "implementing" || todos === "open") return true;
  const { lastFullRun } = app.checks;
  // The run's first checkpoint shows a change by hand since then.
  if (lastFullRun && [undefined, state.plan.checkpoints.at(-1)?.tree].includes(lastFullRun.tree)) return true;
  if (tracksSteps(state) && state.plan.steps.some(isOpen)) return true;
  if (finalChecks(state.plan).length === 0 || (isComplete(state.plan) && isReported(state))) return true;
  return (await checkAtRest(app, state.plan, "runEnded")) !== undefined;
}

/** `/plan verify` */
export async function verifyPlan(app: App): Promise<unknown> {
  const { rt, checkpoints } = app;
  const approved = implementedPlan(rt.state);
  if (!approved) return fail(rt.ctx, isPlanning(rt.state) ? NOT_YET : REFUSALS.notImplementing);
  if (!rt.ctx.isIdle()) return fail(rt.ctx, REFUSALS.busy);
  await checkpoints.close("user");
  const results = await checkAtRest(app, approved, "asked");
  const { state } = rt;
  const plan = implementedPlan(state);
  if (!results || !plan) return undefined;

  const todos = todoList(rt);
  const isOurs = state.phase !== "implementing" || state.work.tracker === "us";
  const failed = results.filter(({ failure }) => failure);
  const open = isOurs ? plan.steps.filter(isOpen).length : Number(todos === "open");
  await showReport(app, plan, { withSteps: isOurs, results, asOutput: true });
  if (rt.closed) return undefined;
  if (open === 0 && failed.length === 0) return rt.act({ type: "settled", completed: true, todos, reported: true });
  const causes = [
    open > 0 && "steps are open",
    failed.length > 0 && `${failed.length} of ${results.length} checks failed`,
  ];
  return fail(
    rt.ctx,
    `The plan is not done: ${causes.filter(Boolean).join(", and ")}. /plan continue goes on with it.`,
  );
}

const NOT_YET =
  "Checks are commands of the plan, so they run only once it is approved. Use /plan implement, or /plan exit to go back to an approved plan.";
