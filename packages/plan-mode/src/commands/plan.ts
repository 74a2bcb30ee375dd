// Subcommands that act on the current plan.

import type { ExtensionCommandContext } from "@earendil-works/pi-coding-agent";
import { currentPlan, implementedPlan, isPlanning, planAtHand } from "@pi-plan/core/internal";
import type { App } from "../app.ts";
import { implementFresh, implementHere, implementOnBranch } from "../implement/approve.ts";
import { goToBranch, otherBranches } from "../implement/branch.ts";
import { continuePlan, skipSteps } from "../implement/pace.ts";
import { verifyPlan } from "../implement/verify.ts";
import { fail, notify } from "../pi/output.ts";
import { browsePlans, findByName, openStored } from "../planning/library.ts";
import { leave } from "../planning/start.ts";
import { editPlan, UNCHANGED } from "../review/actions.ts";
import { bringUpPlan, review } from "../review/review.ts";
import { entering } from "../session/round.ts";
import type { Runtime } from "../session/runtime.ts";
import { CHANGED_UNSEEN, REFUSALS } from "../session/runtime.ts";
import { holdBackPrompts } from "../session/turn.ts";
import { unfinishedPlan } from "../store/library.ts";
import { readFiles } from "../store/sync.ts";

/** `argument` is a place, step numbers, or both. */
export async function implement(app: App, ctx: ExtensionCommandContext, argument: string): Promise<unknown> {
  const steps = argument.replace(/fresh|here|worktree/i, "").trim();
  const handOff = /fresh/i.test(argument) ? implementFresh : /worktree/i.test(argument) && implementOnBranch;
  if (app.rt.state.phase === "implementing" && !handOff) return goOn(app, ctx, steps);
  const result = await (handOff ? handOff(app, ctx, { steps }) : implementHere(app, { steps }));
  return result === "unseen" && review(app, ctx, { notice: CHANGED_UNSEEN });
}

export async function skip(app: App, steps: string): Promise<void> {
  if (await skipSteps(app.rt, steps)) await verifyPlan(app);
}

/** The card of a plan that is ended early should show all that has changed by now. */
export async function exit(app: App): Promise<void> {
  const { rt, checkpoints } = app;
  if (rt.state.phase === "implementing" && rt.ctx.isIdle()) await checkpoints.take();
  await leave(rt);
}

export async function finalize({ rt, planner }: App): Promise<void> {
  if (!(await planner.finalize())) await rt.act({ type: "finalizeRequested" });
}

/** An edit of an approved plan is an amendment, so it takes a round. */
export async function edit(app: App, ctx: ExtensionCommandContext): Promise<unknown> {
  const { rt } = app;
  const amends = rt.state.phase === "implementing" && rt.ctx.isIdle();
  if (amends && !(await rt.act(entering(rt, "session")))) return undefined;
  if (amends) readFiles(rt);
  if (!(isPlanning(rt.state) && rt.state.amending && rt.ctx.isIdle()) && !(await bringUpPlan(app))) return undefined;
  const edited = await editPlan(rt);
  if (amends && edited !== "changed" && !isAmended(rt)) await rt.act({ type: "left" });
  if (edited === "changed") return review(app, ctx);
  return edited === "unchanged" && notify(rt.ctx, UNCHANGED);
}

/** Without a name, the user picks from the list. */
export async function open(app: App, ctx: ExtensionCommandContext, name: string): Promise<void> {
  const stored = await (name ? findByName(app.rt, name) : browsePlans(app.rt));
  const branch = stored && otherBranches(app.rt).find(({ planFile }) => planFile === stored.file);
  if (branch) await goToBranch(branch, ctx);
  else if (stored && (await openStored(app.rt, stored))) await review(app, ctx);
  else if (name) holdBackPrompts(app.rt);
}

/** `/plan continue`. In a session with no plan, it brings up the one that was left unfinished. */
export async function goOn(app: App, ctx: ExtensionCommandContext, steps: string): Promise<unknown> {
  const { state, place } = app.rt;
  const hasNone = state.phase === "off" && !planAtHand(state);
  const file = hasNone && (otherBranches(app.rt)[0]?.planFile ?? unfinishedPlan(place)?.file);
  if (file && ctx.hasUI) return open(app, ctx, file);
  const plan = ctx.isIdle() ? implementedPlan(state) : undefined;
  const warning = plan && (await app.checkpoints.warning(plan));
  if (warning?.isGone) return fail(ctx, `${warning.text} Switch back, or reopen those steps with /plan undo <steps>.`);
  if (warning) notify(ctx, warning.text, "warning");
  return continuePlan(app.rt, steps);
}

export async function showDiff(rt: Runtime): Promise<void> {
  const { state, ctx } = rt;
  if (!currentPlan(state)) fail(ctx, REFUSALS.noPlan);
  else if (state.phase !== "ready" || !state.plan.previous)
    notify(ctx, "There is nothing to compare: no earlier revision of this plan is under review.");
  else {
    const { previous, text } = state.plan;
    await rt.show({ kind: "diff", title: "Plan changes", before: previous, after: text }, () => {});
  }
}

const isAmended = ({ state }: Runtime): boolean => state.phase !== "planning";

/** A finished plan that was only opened needs no review to be checked again. */
export async function verify(app: App): Promise<unknown> {
  const { state } = app.rt;
  const isOnlyOpened =
    state.phase === "ready" && state.finished?.id === state.plan.id && state.finished.text === state.plan.text;
  if (isOnlyOpened && !(await app.rt.act({ type: "left" }))) return undefined;
  return verifyPlan(app);
}
