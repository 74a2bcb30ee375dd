// Running all of a plan's checks while the agent is at rest, so that no state rests on files that have changed since.

import type { Plan } from "@pi-plan/core/internal";
import {
  finalChecks,
  implementedPlan,
  isChecked,
  isComplete,
  isOpen,
  isPlanning,
  staleChecks,
  tracksSteps,
  whyNotDone,
} from "@pi-plan/core/internal";
import type { App } from "../app.ts";
import { shorten } from "../base/labels.ts";
import { messageOf } from "../base/values.ts";
import { type Runs, resultsOf } from "../checks/checks.ts";
import { prove } from "../checks/proof.ts";
import type { Running } from "../checks/runner.ts";
import { fail } from "../pi/output.ts";
import { interruptKey, onInterrupt, setLine, WIDGET } from "../pi/widget.ts";
import { REFUSALS } from "../session/runtime.ts";
import { showReport } from "./cards.ts";
import { todoList } from "./todo-list.ts";

/** Does `work` with a line above the editor, until Escape, the agent's next run or the next such work. Undefined if it was stopped. */
export async function atRest<T>(
  app: App,
  label: string,
  work: (running: Running) => Promise<T>,
): Promise<T | undefined> {
  const { rt } = app;
  const { pi, ctx } = rt;
  const stop = new AbortController();
  app.checking?.abort();
  app.checking = stop;
  const stopWatching = pi.on("agent_start", () => stop.abort());
  const onProgress = (doing: string, output: string) => {
    if (rt.closed || !ctx.hasUI) return;
    const parts = [interruptKey(ctx) && `${interruptKey(ctx)} cancels`, shorten(doing, 60), output.split("\n").at(-1)];
    setLine(ctx, WIDGET.check, {
      label,
      parts: parts.flatMap((part) => part || []),
      whileShown: (tui) => onInterrupt(ctx, tui, () => stop.abort()),
    });
  };
  try {
    return await rt.task(
      (scope) => work({ signal: AbortSignal.any([scope, stop.signal]), onProgress }),
      (value) => value,
    );
  } catch (error) {
    if (!stop.signal.aborted) throw error;
    return undefined;
  } finally {
    stopWatching();
    if (!rt.closed && ctx.hasUI && app.checking === stop) setLine(ctx, WIDGET.check);
  }
}

/** Runs these checks and records how they went. Undefined if that was stopped, and the user is told. */
async function checkAgain(app: App, plan: Plan, checks = finalChecks(plan)): Promise<Runs | undefined> {
  const { rt } = app;
  app.checks.forget();
  const ran = await atRest(app, "Plan", (running) => app.checks.run(plan, checks, running));
  if (rt.closed) return undefined;
  if (ran) rt.dispatch({ type: "checked", results: resultsOf(ran.runs) });
  else fail(rt.ctx, "The checks were stopped, and no step has changed its state. /plan verify runs them again.");
  return ran?.runs;
}

/**
 * At the end of a run that left no step open, or that answered comments on the code, checks what has not been seen on
 * the present files. False if that was stopped.
 */
export async function checkAfterRun(app: App, todos: "open" | "closed" | undefined): Promise<boolean> {
  const { state } = app.rt;
  if (state.phase !== "implementing" || todos === "open") return true;
  const { plan, work } = state;
  const isMidway = tracksSteps(state) && plan.steps.some(({ status }) => status.state === "open");
  if (isMidway && work.run.kind !== "fixing") return true;
  const checks = finalChecks(isMidway ? { ...plan, steps: plan.steps.filter(isChecked), checks: [] } : plan);
  // Without checkpoints nothing says that the files are the same.
  const isDue =
    staleChecks(plan).length > 0 || checks.some(({ last }) => !last || (!last.tree && !app.checks.hasJustRun));
  return !isDue || (await checkAgain(app, plan, checks)) !== undefined;
}

/** Proves what the ticks had no time for. Escape leaves those checks as passing. */
export async function proveAtRest(app: App, again = false): Promise<void> {
  const { state, ctx } = app.rt;
  const isMidway = state.phase === "implementing" && tracksSteps(state) && state.plan.steps.some(isOpen);
  await atRest(app, "Plan", (running) => prove(app, { ...running, again, withWholePlan: !isMidway })).catch((error) =>
    fail(ctx, messageOf(error)),
  );
  if (state.phase === "off" && state.finished) await app.containment.removePlaces(state.finished.id);
}

/** For what describes the work to others: it says only what holds for the files as they are. */
export async function refreshChecks(app: App): Promise<void> {
  if (!app.rt.ctx.isIdle()) return;
  await app.checkpoints.take();
  const plan = implementedPlan(app.rt.state);
  const stale = plan ? finalChecks({ ...plan, steps: [], checks: staleChecks(plan) }) : [];
  if (plan && stale.length > 0 && (await checkAgain(app, plan, stale))) await proveAtRest(app);
}

/** `/plan verify`. True if the plan is done. */
export async function verifyPlan(app: App): Promise<boolean> {
  const { rt } = app;
  const approved = implementedPlan(rt.state);
  if (!approved) return fail(rt.ctx, isPlanning(rt.state) ? NOT_YET : REFUSALS.notImplementing);
  if (!rt.ctx.isIdle()) return fail(rt.ctx, REFUSALS.busy);
  const runs = await checkAgain(app, approved, finalChecks(approved, { withGivenUp: true }));
  if (!runs) return false;
  await proveAtRest(app, true);
  const { state } = rt;
  const plan = implementedPlan(state);
  if (!plan) return false;

  const todos = todoList(rt);
  const withSteps = state.phase === "implementing" ? state.work.tracker === "us" : !todos;
  const causes = [...(todos === "open" ? ["steps are open"] : []), ...whyNotDone(plan, { withSteps })];
  await showReport(app, plan, { withSteps, runs, causes, asOutput: true });
  if (rt.closed) return false;
  // In a terminal the card's last line has said so.
  if (causes.length > 0 && rt.ctx.mode !== "tui") fail(rt.ctx, `The plan is not done: ${causes.join(", and ")}.`);
  const hasEnded = todos !== "open" && isComplete(withSteps ? plan : { ...plan, steps: [] });
  if (hasEnded) await rt.act({ type: "settled", completed: true, todos, reported: true });
  return causes.length === 0;
}

const NOT_YET =
  "Checks are commands of the plan, so they run only once it is approved. Use /plan implement, or /plan exit to go back to an approved plan.";
