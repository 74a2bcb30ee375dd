import { randomUUID } from "node:crypto";
import type { ExtensionCommandContext } from "@earendil-works/pi-coding-agent";
import { currentPlan, type DoneStep, type Plan, type PlanEvent, parsePlan } from "@pi-plan/core";
import type { Destination, Models, Resolved } from "../agents/models.ts";
import { ENTRY } from "../pi/names.ts";
import { fail, notify } from "../pi/output.ts";
import { kickoff } from "../plans/dossier.ts";
import { changedFilesHint, progressOf } from "../plans/hints.ts";
import { contextHolds } from "../plans/in-context.ts";
import { syncPlanFile } from "../plans/working-copy.ts";
import { takeBaseline } from "../project/changes.ts";
import { VERSION } from "../session/journal/journal.ts";
import { REFUSALS } from "../session/refusals.ts";
import type { Runtime } from "../session/runtime.ts";
import { sendPrompt } from "../session/turn.ts";
import { type ModelChoice, modelName } from "../settings/settings.ts";
import { handOff } from "./handoff.ts";

export interface Approving {
  rt: Runtime;
  models: Models;
  /** Brings the saved plan up for review if the user has not seen its text. False if that failed. */
  reopenIfUnseen(): Promise<boolean>;
}

export interface Approval {
  event: Extract<PlanEvent, { type: "approved" }>;
  plan: Plan;
  model: Resolved;
  /** The entry from which the closing card learns what changed. */
  baseline: object;
  /** The first open step of a plan that is partly done. */
  resumeAt: number | undefined;
}

/** After `unseen` the caller opens the review: the plan is not the text that the user saw. */
type Result = "unseen" | "done";
type Commit = (approval: Approval) => Promise<unknown>;

export const implementHere = (app: Approving, once?: ModelChoice): Promise<Result> =>
  approve(app, "here", once, (approval) => startHere(app, approval));

export const implementFresh = (app: Approving, ctx: ExtensionCommandContext, once?: ModelChoice): Promise<Result> =>
  approve(app, "fresh", once, (approval) => handOff(app.rt, ctx, approval));

async function startHere(
  { rt, models }: Approving,
  { event, plan, model, baseline, resumeAt }: Approval,
): Promise<void> {
  const approving = rt.dispatch(event);
  if ("refused" in approving) {
    fail(rt.ctx, REFUSALS[approving.refused]);
    return;
  }
  const switching = models.use(model);
  rt.pi.appendEntry(ENTRY.baseline, baseline);
  await rt.task(
    () => Promise.all([approving.finished, switching]),
    () => sendPrompt(rt, kickoff(plan, contextHolds(rt, plan.text), resumeAt)),
  );
}

/** Does all that can wait or fail first, so that `commit` starts from a plan that is still the one approved. */
async function approve(
  app: Approving,
  where: Destination,
  once: ModelChoice | undefined,
  commit: Commit,
): Promise<Result> {
  const { rt, models } = app;
  const refuse = (message: string): Result => {
    fail(rt.ctx, message);
    return "done";
  };
  if (!rt.ctx.isIdle()) return refuse(REFUSALS.busy);
  if (rt.state.phase === "implementing")
    return refuse("The plan is already approved. Ask the agent to go on, or see /plan steps.");
  if (!(await app.reopenIfUnseen())) return "done";
  if (!isSeen(rt)) return "unseen";
  const plan = rt.state.phase === "planning" ? undefined : currentPlan(rt.state);
  if (!plan) return refuse(REFUSALS.noPlan);

  await rt.task(
    // The baseline serves a hint, so a failing git must not block the approval.
    () => Promise.all([models.resolve(where, once), takeBaseline(rt.ctx.cwd).catch(() => undefined)]),
    ([model, files]) => {
      const problem = loginProblem(app, model);
      if (problem) return refuse(`${problem} Nothing is approved, and the plan is kept.`);
      const changed = changedFilesHint(rt, plan);
      if (changed) notify(rt.ctx, changed, "warning");
      return commit(approvalOf(rt, plan, model, files));
    },
  );
  return "done";
}

function approvalOf(rt: Runtime, plan: Plan, model: Resolved, files: unknown): Approval {
  const { steps } = parsePlan(plan.text);
  const done = progressToResume(rt, plan, steps.length);
  const firstOpen = steps.findIndex((_, at) => !done.some(({ index }) => index === at + 1)) + 1;
  const planId = randomUUID();
  const { retention } = rt.settings.current;
  return {
    event: { type: "approved", text: plan.text, planId, steps: steps.length, done, retention },
    plan,
    model,
    baseline: { version: VERSION, planId, files },
    resumeAt: done.length > 0 ? firstOpen : undefined,
  };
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

function loginProblem({ rt, models }: Approving, { setting: { model } }: Resolved): string | undefined {
  if (!model) return "No model is selected; choose one with /model.";
  const found = models.find(model);
  if (!found) return `Pi no longer knows ${modelName(model)}; choose a model with /model.`;
  return rt.ctx.modelRegistry.hasConfiguredAuth(found) ? undefined : `${modelName(model)} needs /login.`;
}

function progressToResume(rt: Runtime, plan: Plan, steps: number): readonly DoneStep[] {
  const done = progressOf(rt, plan);
  if (steps === 0 || done.length < steps) return done;
  notify(rt.ctx, "Every step of this plan was done before, so it starts again from the first.");
  return [];
}
