import { randomUUID } from "node:crypto";
import type { ExtensionCommandContext } from "@earendil-works/pi-coding-agent";
import { currentPlan, type DoneStep, type Plan, type PlanEvent, parsePlan } from "@pi-plan/core";
import type { App } from "../app.ts";
import { VERSION } from "../journal/journal.ts";
import { contextHolds } from "../model-context.ts";
import type { Destination, Resolved } from "../models/models.ts";
import { ENTRY } from "../names.ts";
import { kickoff } from "../prompts/requests.ts";
import { REFUSALS } from "../refusals.ts";
import { fail, notify } from "../report.ts";
import type { Runtime } from "../runtime.ts";
import { type ModelChoice, modelName } from "../settings/settings.ts";
import { takeBaseline } from "../store/changes.ts";
import { syncPlanFile } from "../working-copy.ts";
import { handOff } from "./handoff.ts";
import { changedFilesHint, progressOf } from "./hints.ts";
import { reopenSaved, savedNeedsReview } from "./library.ts";
import { sendPrompt } from "./turn.ts";

export interface Approval {
  event: Extract<PlanEvent, { type: "approved" }>;
  plan: Plan;
  model: Resolved;
  /** The entry from which the closing card learns what changed. */
  baseline: object;
  /** The first open step of a plan that is partly done. */
  resumeAt: number | undefined;
}

/** `unseen`: the plan is not the text that the user saw, so the caller must open the review. */
type Result = Promise<"unseen" | undefined>;

export const implementHere = (app: App, once?: ModelChoice): Result =>
  approve(app, "here", once, async ({ event, plan, model, baseline, resumeAt }) => {
    const { rt, models } = app;
    const approving = rt.dispatch(event);
    if ("refused" in approving) return fail(rt.ctx, REFUSALS[approving.refused]);
    const switching = models.use(model);
    rt.pi.appendEntry(ENTRY.baseline, baseline);
    return rt.task(
      () => Promise.all([approving.finished, switching]),
      () => sendPrompt(rt, kickoff(plan, contextHolds(rt, plan.text), resumeAt)),
    );
  });

export const implementFresh = (app: App, ctx: ExtensionCommandContext, once?: ModelChoice): Result =>
  approve(app, "fresh", once, (approval) => handOff(app.rt, ctx, approval));

/** Does all that can wait or fail first, so that `commit` starts from a plan that is still the one approved. */
async function approve(
  { rt, models }: App,
  destination: Destination,
  once: ModelChoice | undefined,
  commit: (approval: Approval) => Promise<unknown>,
): Result {
  if (!rt.ctx.isIdle()) return void fail(rt.ctx, REFUSALS.busy);
  if (rt.state.phase === "implementing")
    return void fail(rt.ctx, "The plan is already approved. Ask the agent to go on, or see /plan steps.");
  if (savedNeedsReview(rt) && !(await reopenSaved(rt))) return undefined;
  if (!isSeen(rt)) {
    notify(rt.ctx, "The plan has changed since you saw it, so it needs a review first.", "warning");
    return "unseen";
  }
  const plan = rt.state.phase === "planning" ? undefined : currentPlan(rt.state);
  if (!plan) return void fail(rt.ctx, REFUSALS.noPlan);

  const { cwd } = rt.ctx;
  await rt.task(
    () => Promise.all([models.resolve(destination, once), takeBaseline(cwd)]),
    ([model, files]) => {
      const problem = loginProblem(rt, model);
      if (problem) return fail(rt.ctx, `${problem} Nothing is approved, and the plan is kept.`);
      const changed = changedFilesHint(rt, plan);
      if (changed) notify(rt.ctx, changed, "warning");
      const { steps } = parsePlan(plan.text);
      const done = progressToResume(rt, plan, steps.length);
      const firstOpen = steps.findIndex((_, at) => !done.some(({ index }) => index === at + 1)) + 1;
      const planId = randomUUID();
      const { retention } = rt.settings.current;
      return commit({
        event: { type: "approved", text: plan.text, planId, steps: steps.length, done, retention },
        plan,
        model,
        baseline: { version: VERSION, planId, files },
        resumeAt: done.length > 0 ? firstOpen : undefined,
      });
    },
  );
  return undefined;
}

/** A script has no review to open, so there the file is the plan. */
function isSeen(rt: Runtime): boolean {
  const file = syncPlanFile(rt, { takeDraft: true });
  if (rt.state.phase !== "ready") return true;
  if (rt.ctx.hasUI) return file === "same" && rt.state.review.shown;
  if (file === "replaced") throw new Error("The plan file could not be read, so nothing is approved.");
  rt.dispatch({ type: "shown" });
  return true;
}

function loginProblem({ ctx }: Runtime, { setting: { model } }: Resolved): string | undefined {
  if (!model) return "No model is selected; choose one with /model.";
  const found = ctx.modelRegistry.find(model.provider, model.modelId);
  return found && ctx.modelRegistry.hasConfiguredAuth(found) ? undefined : `${modelName(model)} needs /login.`;
}

function progressToResume(rt: Runtime, plan: Plan, steps: number): readonly DoneStep[] {
  const done = progressOf(rt, plan);
  if (steps === 0 || done.length < steps) return done;
  notify(rt.ctx, "Every step of this plan was done before, so it starts again from the first.");
  return [];
}
