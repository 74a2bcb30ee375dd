// Subcommands that act on the current plan.

import type { ExtensionCommandContext } from "@earendil-works/pi-coding-agent";
import { currentPlan } from "@pi-plan/core";
import { implementFresh, implementHere } from "../../implement/approve.ts";
import { fail, notify } from "../../pi/output.ts";
import { browsePlans, openByName } from "../../planning/library.ts";
import { syncPlanFile } from "../../plans/working-copy.ts";
import { editPlan, UNCHANGED } from "../../review/edit.ts";
import { bringUpPlan, review } from "../../review/review.ts";
import { CHANGED_UNSEEN, REFUSALS } from "../../session/refusals.ts";
import type { Runtime } from "../../session/runtime.ts";
import { holdBackPrompts } from "../../session/turn.ts";
import type { App } from "../app.ts";

export async function implement(app: App, ctx: ExtensionCommandContext, where: string): Promise<void> {
  const result = await (where.toLowerCase() === "fresh" ? implementFresh(app, ctx) : implementHere(app));
  if (result === "unseen") await review(app, ctx, { notice: CHANGED_UNSEEN });
}

export async function finalize({ rt, planner }: App): Promise<void> {
  if (!(await planner.finalize())) await rt.act({ type: "finalizeRequested" });
}

export async function edit(app: App, ctx: ExtensionCommandContext): Promise<void> {
  const { rt } = app;
  if (!(await bringUpPlan(app))) return;
  const edited = await editPlan(rt);
  if (edited === "changed") await review(app, ctx);
  else if (edited === "unchanged") notify(rt.ctx, UNCHANGED);
}

/** Without a name, the user picks from the list. */
export async function open(app: App, ctx: ExtensionCommandContext, name: string): Promise<void> {
  const opened = await (name ? openByName(app.rt, name) : browsePlans(app.rt));
  if (opened) await review(app, ctx);
  else if (name) holdBackPrompts(app.rt);
}

export async function showDiff(rt: Runtime): Promise<void> {
  syncPlanFile(rt);
  const { state, ctx } = rt;
  if (!currentPlan(state)) fail(ctx, REFUSALS.noPlan);
  else if (state.phase !== "ready" || !state.revision.previous)
    notify(ctx, "There is nothing to compare: no earlier revision of this plan is under review.");
  else {
    const { previous, text } = state.revision;
    await rt.show({ kind: "diff", title: "Plan changes", before: previous, after: text }, () => {});
  }
}
