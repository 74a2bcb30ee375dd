// The user sets the pace: which steps, and where the work pauses.

import type { Plan, State, Work } from "@pi-plan/core/internal";
import {
  currentPlan,
  editedTests,
  implementedPlan,
  isOpen,
  isPlanning,
  lastTicked,
  planAtHand,
  stateOf,
} from "@pi-plan/core/internal";
import type { App } from "../app.ts";
import { listed, shorten, titleOf } from "../base/labels.ts";
import { planCommandName } from "../pi/host.ts";
import { fail, notify } from "../pi/output.ts";
import type { Runtime } from "../session/runtime.ts";
import { REFUSALS } from "../session/runtime.ts";
import { sendPrompt } from "../session/turn.ts";
import { filesLine } from "./cards.ts";
import { goOnRequest } from "./requests.ts";
import { verifyPlan } from "./verify.ts";

/** `1-3` or `2,4`, as numbers. A message for the user if one is no step of the plan. */
export function stepNumbers(typed: string, { steps }: Plan): number[] | string {
  if (steps.length === 0) return "This plan has no list of steps, so none can be named. See it with /plan show.";
  const ranges = [...typed.matchAll(/(\d+)(?:\s*[-–]\s*(\d+))?/g)].map(([text, from, to = from]) => ({
    text,
    from: Number(from),
    to: Number(to),
  }));
  const wrong = ranges.find(({ from, to }) => from < 1 || from > to || to > steps.length);
  if (wrong)
    return `There is no step ${shorten(wrong.text, 40)}: the steps are 1 to ${steps.length}. See them with /plan steps.`;
  return ranges.flatMap(({ from, to }) => Array.from({ length: to - from + 1 }, (_, at) => from + at));
}

/** `/plan continue` */
export async function continuePlan(rt: Runtime, typed = "", pace?: Work["pace"]): Promise<unknown> {
  const plan = implementedPlan(rt.state);
  if (!plan) return fail(rt.ctx, notRunning(rt.state));
  const steps = typed ? stepNumbers(typed, plan) : undefined;
  if (typeof steps === "string") return fail(rt.ctx, steps);
  const result = rt.dispatch({ type: "continued", steps, pace });
  if (!("refused" in result)) return rt.state.phase === "implementing" && sendPrompt(rt, goOnRequest(rt.state));
  if (result.refused !== "noOpenStep" || steps) return fail(rt.ctx, REFUSALS[result.refused]);
  const other = rt.state.saved
    ? ` /plan implement takes up “${titleOf(rt.state.saved.text)}”, which is put aside.`
    : "";
  return notify(rt.ctx, `No step of “${titleOf(plan.text)}” is open. /plan verify runs its checks again.${other}`);
}

function notRunning(state: State): string {
  if (isPlanning(state) && state.amending)
    return "Plan mode is on. Approve the amendment, or go back to the approved plan with /plan exit.";
  return currentPlan(state) ? "The plan is not approved yet. Start it with /plan implement." : REFUSALS.notImplementing;
}

/** `/plan skip`. True if that left a running plan with nothing to do but its checks. */
export async function skipSteps(rt: Runtime, typed: string): Promise<boolean> {
  const plan = planAtHand(rt.state);
  if (!plan) return fail(rt.ctx, REFUSALS.noPlan);
  const steps = typed
    ? stepNumbers(typed, plan)
    : "Name the steps to leave out, as in /plan skip 2,4. See them with /plan steps.";
  if (typeof steps === "string") return fail(rt.ctx, steps);
  if (!(await rt.act({ type: "skipped", steps }))) return false;
  notify(rt.ctx, `Left out: step ${listed(steps, 20)}.`);
  const { state } = rt;
  return state.phase === "implementing" && !state.plan.steps.some(isOpen) && rt.ctx.isIdle();
}

/** Only a command may hold a dialog without holding up Pi, so the menu of a pause opens through ours. */
export function announcePause({ pi, ctx, state }: Runtime): void {
  if (state.phase !== "implementing") return;
  if (state.work.pace === "stepByStep") pi.sendUserMessage(`/${planCommandName(pi)}`, { expandPromptTemplates: true });
  else notify(ctx, "Those steps are finished, and the plan is paused. /plan continue goes on with the rest.");
}

/** The last step that was ticked, for the menu. */
export async function lastStepSummary({ checkpoints }: App, plan: Plan): Promise<string | undefined> {
  const id = lastTicked(plan).at(-1);
  const step = plan.steps.find((step) => step.id === id);
  if (!step) return undefined;
  const heading = `Step ${plan.steps.indexOf(step) + 1} is ${stateOf(step).state}: ${shorten(step.text, 200)}`;
  return [heading, ...(await filesLine(checkpoints, plan, step))].join("\n");
}

/** `/plan done` */
export async function markDone(app: App, typed: string): Promise<unknown> {
  const { rt, checkpoints } = app;
  const plan = implementedPlan(rt.state);
  if (!plan) return fail(rt.ctx, notRunning(rt.state));
  if (!typed && !editedTests(plan).some(({ concern }) => concern))
    return fail(rt.ctx, "Name the steps that are done, as in /plan done 2,4. See them with /plan steps.");
  const steps = typed ? stepNumbers(typed, plan) : [];
  if (typeof steps === "string") return fail(rt.ctx, steps);
  if (!(await rt.act({ type: "markedDone", steps, tree: await checkpoints.take(plan) }))) return undefined;
  notify(rt.ctx, steps.length > 0 ? `Done on your word: step ${listed(steps, 20)}.` : "The edited tests are accepted.");
  return !implementedPlan(rt.state)?.steps.some(isOpen) && verifyPlan(app);
}
