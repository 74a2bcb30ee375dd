import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import type { ExtensionCommandContext, SessionEntry } from "@earendil-works/pi-coding-agent";
import {
  currentPlan,
  type EventOf,
  hasSeen,
  isComplete,
  isPlanning,
  modelSettingSchema,
  ownedBy,
  type Plan,
  type State,
  transition,
  type Work,
} from "@pi-plan/core/internal";
import { removeScratch } from "@pi-plan/sandbox";
import type { Destination, Models, Resolved } from "../agents/models.ts";
import type { App } from "../app.ts";
import { titleOf } from "../base/labels.ts";
import { field, messageOf } from "../base/values.ts";
import { contextHolds } from "../briefing/plan-for-model.ts";
import { PLAN_APPROVED, type PlanApproved } from "../index.ts";
import { isEntry } from "../pi/entries.ts";
import { ENTRY } from "../pi/names.ts";
import { fail, notify } from "../pi/output.ts";
import { reopenIfUnseen } from "../planning/library.ts";
import { Journal } from "../session/journal.ts";
import type { Runtime } from "../session/runtime.ts";
import { DRAFT_LEFT_OUT, REFUSALS } from "../session/runtime.ts";
import { reportFailedTurn, sendPrompt } from "../session/turn.ts";
import { type ModelChoice, modelName } from "../settings/settings.ts";
import { changedFilesHint } from "../store/grounding.ts";
import { readFilesForReview } from "../store/sync.ts";
import { branchHere, makeBranch, newSessionIn, otherBranches } from "./branch.ts";
import { stepNumbers } from "./pace.ts";
import { kickoff } from "./requests.ts";

/** After `unseen` the caller opens the review: the plan is not the text that the user saw. */
type Result = "unseen" | "done";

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

export const implementHere = (app: App, choice: Choice = {}): Promise<Result> =>
  approve(app, "here", choice, (approval) => startHere(app, approval));

export const implementFresh = (app: App, ctx: ExtensionCommandContext, choice: Choice = {}): Promise<Result> =>
  approve(app, "fresh", choice, (approval) => handOff(app.rt, ctx, approval));

export const implementOnBranch = (app: App, ctx: ExtensionCommandContext, choice: Choice = {}): Promise<Result> =>
  approve(app, "branch", choice, async ({ event, model }, plan) => {
    if (branchHere(app.rt)) return fail(ctx, "This session is on a plan's branch already. Use /plan implement.");
    if (plan.checkpoints.length > 0 && !isComplete(plan))
      return fail(ctx, "This plan's work has begun in your folder, so it goes on there. Use /plan implement.");
    const branch = await makeBranch(app, plan);
    if (!branch) return fail(ctx, KEPT);
    const newSession = newSessionIn(branch, app, ctx);
    return handOff(app.rt, ctx, { event: { ...event, tree: branch.start?.tree }, model }, newSession);
  });

async function startHere({ rt, models }: App, { event, model }: Approval): Promise<unknown> {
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
  app: App,
  where: Destination | "branch",
  { once, pace, steps: typed }: Choice,
  commit: (approval: Approval, plan: Plan) => Promise<unknown>,
): Promise<Result> {
  const { rt, models, checkpoints } = app;
  const refuse = (message: string): Result => {
    fail(rt.ctx, message);
    return "done";
  };
  if (!rt.ctx.isIdle()) return refuse(REFUSALS.busy);
  if (rt.state.phase === "implementing")
    return refuse("The plan is already approved in this session. Go on with /plan continue.");
  if (!(await reopenIfUnseen(rt))) return "done";
  if (!takeFileAsSeen(rt)) return "unseen";
  const plan = rt.state.phase === "planning" ? undefined : currentPlan(rt.state);
  if (!plan) return refuse(whyNoPlan(rt.state));
  const elsewhere = otherBranches(rt).find(({ planId }) => planId === plan.id);
  if (elsewhere) return refuse(`This plan is being built on ${elsewhere.name}. /plan goes there.`);
  const here = branchHere(rt);
  if (here && here.planId !== plan.id)
    return refuse(`This work tree is for “${here.title}”. Amend that plan, or end it first with /plan merge.`);
  const steps = typed ? stepNumbers(typed, plan) : undefined;
  if (typeof steps === "string") return refuse(steps);

  await rt.task(
    () =>
      Promise.all([
        models.resolve(where === "here" ? where : "fresh", once),
        where === "branch" ? undefined : checkpoints.take(plan),
      ]),
    ([model, tree]) => {
      const problem = loginProblem(app, model);
      if (problem) return refuse(`${problem} ${KEPT}`);
      if (where !== "here" && model.loginFailed)
        return refuse(
          `Authentication with ${model.setting.model?.provider} failed: use /login, or another model. ${KEPT}`,
        );
      if (isPlanning(rt.state) && rt.state.round.draft) notify(rt.ctx, DRAFT_LEFT_OUT, "warning");
      const changed = changedFilesHint(rt, plan);
      if (changed) notify(rt.ctx, changed, "warning");
      checkpoints.prune();
      const { retention } = rt.settings.current;
      const event = {
        type: "approved",
        text: plan.text,
        approvalId: randomUUID(),
        retention,
        pace,
        steps,
        tree,
      } as const;
      return commit({ event, model }, plan);
    },
  );
  return "done";
}

const NO_AMENDMENT =
  "No amendment has been proposed. Ask for one with /plan finalize, or go back to the approved plan with /plan exit.";

/** Reads the plan's file, and says whether the user has seen what it holds. A script has no review, so there it counts. */
function takeFileAsSeen(rt: Runtime): boolean {
  const file = readFilesForReview(rt);
  if (rt.state.phase !== "ready") return true;
  if (rt.ctx.hasUI) return file === "same" && hasSeen(rt.state.review);
  if (file === "replaced") throw new Error("The plan file could not be read, so nothing is approved.");
  rt.dispatch({ type: "shown" });
  return true;
}

function loginProblem({ rt, models }: App, { setting: { model } }: Resolved): string | undefined {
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

export const STARTS_AGAIN = "Every step of this plan was done before, so it starts again from the first.";
const KEPT = "Nothing is approved, and the plan is kept.";

/** Implements in a new linked session. This session is never changed, so it holds its plan whatever fails. */
export async function handOff(
  rt: Runtime,
  ctx: ExtensionCommandContext,
  { event, model }: Approval,
  newSession = ctx.newSession,
): Promise<void> {
  const outcome = transition(rt.state, event, rt.env);
  if ("refused" in outcome) {
    fail(ctx, REFUSALS[outcome.refused]);
    return;
  }
  const { state } = outcome;
  if (state.phase !== "implementing") return;
  const prompt = kickoff(state, false);
  const scratch = isPlanning(rt.state) && rt.state.round.scratch;
  const source = ctx.sessionManager.getSessionFile();

  const { cancelled } = await newSession({
    // Pi stores no session that has had no prompt, as after `/plan open`.
    parentSession: source && existsSync(source) ? source : undefined,
    async setup(session) {
      const append = (type: string, data: unknown) => session.appendCustomEntry(type, data);
      new Journal(append, session.getSessionId()).snapshot({
        ...state,
        plan: ownedBy(state.plan, session.getSessionId()),
        saved: undefined,
      });
      session.appendSessionInfo(titleOf(state.plan.text));
      append(ENTRY.handoff, { version: 1, ...model.setting });
    },
    async withSession(fresh) {
      if (outcome.effects.some(({ type }) => type === "startsAgain")) notify(fresh, STARTS_AGAIN);
      try {
        if (scratch) removeScratch(scratch);
      } catch (error) {
        notify(fresh, messageOf(error), "warning");
      }
      if (model.notice) notify(fresh, model.notice, "warning");
      const turn = fresh.sendUserMessage(prompt, { deliverAs: "followUp" }).catch((error) => {
        fresh.ui.setEditorText(prompt);
        fail(fresh, `The new session has the plan but could not start: ${messageOf(error)}`);
      });
      if (fresh.hasUI) return;
      await turn;
      reportFailedTurn(fresh);
    },
  });
  if (cancelled) fail(ctx, `Another extension cancelled the new session. ${KEPT}`);
}

/** A new session starts on Pi's default model, and only its own extensions can switch that. */
export async function applyHandoffModel(models: Models, branch: readonly SessionEntry[]): Promise<void> {
  const setting = modelSettingSchema.safeParse(branch.findLast((entry) => isEntry(entry, ENTRY.handoff))?.data).data;
  if (setting) await models.use({ setting });
}

const isRecorded = (rt: Runtime, planId: string): boolean =>
  rt.ctx.sessionManager
    .getBranch()
    .some((entry) => isEntry(entry, ENTRY.approval) && field(entry.data, "planId") === planId);

/** Records the approval once, and tells other extensions each time. */
export function announce(rt: Runtime): void {
  const { state } = rt;
  if (state.phase !== "implementing") return;
  const approval = { version: 1, planId: state.work.approvalId, plan: state.plan.text } as const;
  if (!isRecorded(rt, approval.planId)) rt.pi.appendEntry(ENTRY.approval, approval);
  const event: PlanApproved = { ...approval, sessionId: rt.ctx.sessionManager.getSessionId() };
  rt.pi.events.emit(PLAN_APPROVED, event);
}
