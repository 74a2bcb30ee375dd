import { randomUUID } from "node:crypto";
import type { ExtensionCommandContext } from "@earendil-works/pi-coding-agent";
import type { EventOf, State, Work } from "@pi-plan/core/internal";
import { currentPlan, hasSeen, isPlanning } from "@pi-plan/core/internal";
import type { Destination, Models, Resolved } from "../agents/models.ts";
import { fail, notify } from "../pi/output.ts";
import { changedFilesHint } from "../plans/hints.ts";
import { contextHolds } from "../plans/in-context.ts";
import { readFiles } from "../plans/sync.ts";
import type { PlanFiles } from "../session/ports.ts";
import { DRAFT_LEFT_OUT, REFUSALS } from "../session/refusals.ts";
import { sendPrompt } from "../session/turn.ts";
import { type ModelChoice, modelName } from "../settings/settings.ts";
import { handOff } from "./handoff.ts";
import { stepNumbers } from "./pace.ts";
import { kickoff } from "./requests.ts";
import type { Working } from "./working.ts";

/** After `unseen` the caller opens the review: the plan is not the text that the user saw. */
type Result = "unseen" | "done";
export interface Approving extends Working {
  models: Models;
  /** Brings the saved plan up for review if the user has not seen its text. False if that failed. */
  reopenIfUnseen(): Promise<boolean>;
}

interface Choice {
  /** The model that the user picked for this approval alone. */
  once?: ModelChoice;
  pace?: Work["pace"];
  /** As typed, such as `1-3`. */
  steps?: string;
}

export interface Approval {
  event: EventOf<"approved">;
  model: Resolved;
}

export const implementHere = (app: Approving, choice: Choice = {}): Promise<Result> =>
  approve(app, "here", choice, (approval) => startHere(app, approval));

export const implementFresh = (app: Approving, ctx: ExtensionCommandContext, choice: Choice = {}): Promise<Result> =>
  approve(app, "fresh", choice, (approval) => handOff(app.rt, ctx, approval));

async function startHere({ rt, models }: Approving, { event, model }: Approval): Promise<unknown> {
  const approving = rt.dispatch(event);
  if ("refused" in approving) return fail(rt.ctx, REFUSALS[approving.refused]);
  const switching = models.use(model);
  return rt.task(
    () => Promise.all([approving.finished, switching]),
    () => rt.state.phase === "implementing" && sendPrompt(rt, kickoff(rt.state, contextHolds(rt, event.text))),
  );
}

/** Does all that can wait or fail first, so that `commit` starts from a plan that is still the one approved. */
async function approve(
  app: Approving,
  where: Destination,
  { once, pace = "throughout", steps: typed }: Choice,
  commit: (approval: Approval) => Promise<unknown>,
): Promise<Result> {
  const { rt, models, checkpoints } = app;
  const refuse = (message: string): Result => {
    fail(rt.ctx, message);
    return "done";
  };
  if (!rt.ctx.isIdle()) return refuse(REFUSALS.busy);
  if (rt.state.phase === "implementing")
    return refuse("The plan is already approved in this session. Go on with /plan continue.");
  if (!(await app.reopenIfUnseen())) return "done";
  if (!takeFileAsSeen(rt)) return "unseen";
  const plan = rt.state.phase === "planning" ? undefined : currentPlan(rt.state);
  if (!plan) return refuse(whyNoPlan(rt.state));
  const steps = typed ? stepNumbers(typed, plan) : undefined;
  if (typeof steps === "string") return refuse(steps);

  await rt.task(
    () => Promise.all([models.resolve(where, once), checkpoints.take(plan)]),
    ([model, tree]) => {
      const problem = loginProblem(app, model);
      if (problem) return refuse(`${problem} Nothing is approved, and the plan is kept.`);
      if (isPlanning(rt.state) && rt.state.round.draft) notify(rt.ctx, DRAFT_LEFT_OUT, "warning");
      const changed = changedFilesHint(rt, plan);
      if (changed) notify(rt.ctx, changed, "warning");
      // Failing to make room is no reason to stop: a store that is full says so at the next checkpoint.
      checkpoints.store.prune().catch(() => {});
      const { retention } = rt.settings.current;
      const files = { tree, killedRun: checkpoints.killedRun(plan) };
      return commit({
        event: { type: "approved", text: plan.text, approvalId: randomUUID(), retention, pace, steps, ...files },
        model,
      });
    },
  );
  return "done";
}

const NO_AMENDMENT =
  "No amendment has been proposed. Ask for one with /plan finalize, or go back to the approved plan with /plan exit.";

/** Reads the plan's file, and says whether the user has seen what it holds. A script has no review, so there it counts. */
function takeFileAsSeen(rt: PlanFiles): boolean {
  const file = readFiles(rt, { takeDraft: true });
  if (rt.state.phase !== "ready") return true;
  if (rt.ctx.hasUI) return file === "same" && hasSeen(rt.state.review);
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

function whyNoPlan(state: State): string {
  if (isPlanning(state)) return state.amending ? NO_AMENDMENT : REFUSALS.noPlan;
  return state.finished
    ? "The last plan has ended. /plan continue takes up its open steps, and /plan list reopens any plan."
    : REFUSALS.noPlan;
}
