// Subcommands that act on the current plan.
import type { ExtensionCommandContext } from "@earendil-works/pi-coding-agent";
import type { App } from "../app.ts";
import { editPlan } from "../flows/edit.ts";
import { implementFresh, implementHere } from "../flows/implement.ts";
import { reopenSaved } from "../flows/library.ts";
import { review } from "../flows/review.ts";
import { REFUSALS } from "../refusals.ts";
import { fail, notify } from "../report.ts";
import type { Runtime } from "../runtime.ts";
import { syncPlanFile } from "../working-copy.ts";

export async function implement(app: App, ctx: ExtensionCommandContext, where: string): Promise<unknown> {
  const result = await (where.toLowerCase() === "fresh" ? implementFresh(app, ctx) : implementHere(app));
  return result === "unseen" && review(app, ctx);
}

export function finalize({ rt, planner }: App): unknown {
  if (planner.working) return notify(rt.ctx, "The isolated planner is at work, and ends with a plan.");
  return rt.act({ type: "finalizeRequested" });
}

export async function edit(app: App, ctx: ExtensionCommandContext): Promise<unknown> {
  const { rt } = app;
  if (!ctx.isIdle()) return fail(ctx, REFUSALS.busy);
  if (rt.state.phase === "implementing")
    return fail(ctx, "An approved plan does not change. Reopen it with /plan list to edit and approve it again.");
  if (rt.state.phase === "off" && !(await reopenSaved(rt))) return false;
  syncPlanFile(rt, { takeDraft: true });
  if (rt.state.phase !== "ready") return fail(ctx, REFUSALS.noPlan);
  await editPlan(rt);
  return !rt.closed && rt.state.phase === "ready" && !rt.state.review.shown && review(app, ctx);
}

export function showDiff(rt: Runtime): unknown {
  syncPlanFile(rt);
  if (rt.state.phase !== "ready") return fail(rt.ctx, REFUSALS.noPlan);
  const { previous, text } = rt.state.revision;
  if (!previous) return notify(rt.ctx, "There is nothing to compare: this is the round's first revision.");
  return rt.show({ kind: "diff", title: "Plan changes", before: previous, after: text }, () => {});
}
