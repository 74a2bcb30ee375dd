import { existsSync } from "node:fs";
import type { AssistantMessage } from "@earendil-works/pi-ai";
import { checkPlanText, parsePlan, proposedPlanBlock } from "@pi-plan/core";
import { isPlanning } from "@pi-plan/core/internal";
import { Child, showActivity } from "../agents/child.ts";
import type { Models, Resolved } from "../agents/models.ts";
import { messageOf } from "../base/values.ts";
import { tagged } from "../briefing/plan-for-model.ts";
import { houseOutline } from "../briefing/template.ts";
import type { Card } from "../pi/card.ts";
import { textOf } from "../pi/entries.ts";
import { ENTRY } from "../pi/names.ts";
import { fail, notify } from "../pi/output.ts";
import { setLine, WIDGET } from "../pi/widget.ts";
import type { Runtime } from "../session/runtime.ts";
import { modelName } from "../settings/settings.ts";
import { readFiles } from "../store/sync.ts";
import { reasonToReturn } from "./faulty-checks.ts";
import { AFTER_FALLBACK } from "./requests.ts";

/** A reply no longer than this, with neither a title nor steps, is a remark or a question and not a plan. */
const REMARK_LENGTH = 600;

/** A child, and what it has done for one round. */
interface Author {
  child: Child;
  roundId: string;
  /** The plan as the child last gave it. */
  plan?: string;
  isBriefed?: boolean;
}

/** One request to a child, until it is answered or stopped. */
interface Job {
  author: Author;
  stop: AbortController;
  model?: string;
}

/** Plans in one child agent that can only read. The parent's conversation gets the plan and nothing else. */
export class Planner {
  readonly #rt: Runtime;
  readonly #models: Models;
  #author: Author | undefined;
  #job: Job | undefined;
  #wasStopped = false;

  constructor(rt: Runtime, models: Models) {
    this.#rt = rt;
    this.#models = models;
  }

  /** Whether requests about this round's plan go to a child, and not to the session's own agent. */
  get ownsPlan(): boolean {
    const { state } = this.#rt;
    return isPlanning(state) && (state.round.origin === "isolated" || this.#author?.roundId === state.round.id);
  }

  /** A task is a follow-up for a child at rest, unless it is to be planned `anew`. A child at work is aborted. */
  plan(task: string, { anew }: { anew: boolean }): Promise<void> {
    if (anew) this.#author = undefined;
    // A request that overtakes or follows a stopped one takes its place.
    const replaces = anew || this.#job !== undefined || this.#wasStopped;
    this.#rt.dispatch({ type: "taskGiven", task, anew: replaces });
    this.#wasStopped = false;
    // The task is no message of this session, so nothing else would show it.
    const summary = this.#models.expected("plan");
    const card: Card = { version: 1, title: "Isolated planner", summary, rows: [{ text: task }] };
    this.#rt.pi.appendEntry(ENTRY.card, card);
    return this.revise(task);
  }

  /** `/plan finalize`. False if it is for the session's own agent, which never saw a child's task. */
  async finalize(): Promise<boolean> {
    const { ctx, state } = this.#rt;
    if (this.#job) notify(ctx, "The isolated planner is at work, and ends with a plan.");
    else if (state.phase === "planning" && this.ownsPlan && state.round.task) await this.revise(PLAN_NOW);
    else return false;
    return true;
  }

  /** Goes on with the round's child. With a UI it works in the background, so that `/plan exit` can be typed. */
  async revise(request: string): Promise<void> {
    const rt = this.#rt;
    if (!isPlanning(rt.state)) return;
    const roundId = rt.state.round.id;
    // An agent takes one request at a time, and an aborted one may be slow to stop.
    if (this.#author?.roundId !== roundId || this.#job) this.#author = this.#newAuthor(roundId);
    this.#job?.stop.abort();
    const job: Job = { author: this.#author, stop: new AbortController() };
    this.#job = job;
    const done = this.#work(job, request);
    if (!rt.ctx.hasUI) await done;
  }

  #newAuthor(roundId: string): Author {
    const child: Child = new Child(this.#rt, {
      kind: "planner",
      systemPrompt: plannerPrompt(this.#rt.ctx.cwd, houseOutline(this.#rt)),
      onActivity: (activity) => {
        if (this.#job?.author.child === child) this.#show(this.#job, activity);
      },
    });
    return { child, roundId };
  }

  async #work(job: Job, request: string): Promise<void> {
    const rt = this.#rt;
    if (!isPlanning(rt.state)) return;
    const { author } = job;
    const { plan, round } = rt.state;
    // After a restart or an interruption, a new child has never heard the task.
    const asked = !author.isBriefed && round.task && round.task !== request ? withTask(round.task, request) : request;
    const prompt = plan.text && plan.text !== author.plan ? withCurrentPlan(asked, plan.text) : asked;
    author.isBriefed = true;
    try {
      await rt.task(
        (scope) => this.#converse(job, prompt, AbortSignal.any([scope, job.stop.signal])),
        (reply) => (job.stop.signal.aborted ? undefined : this.#propose(job.author, reply)),
      );
    } catch (error) {
      if (!rt.closed && !job.stop.signal.aborted) fail(rt.ctx, messageOf(error));
    }
  }

  /** Leaving, approving and asking anew speak for themselves; a plan that changes under the child does not. */
  #explainStop({ author, stop }: Job): void {
    const { closed, ctx, state } = this.#rt;
    if (closed || stop.signal.aborted || state.phase !== "ready" || state.round.id !== author.roundId) return;
    notify(ctx, "The plan has changed, so the isolated planner was stopped. Ask again with /plan <task>.", "warning");
  }

  async #converse(job: Job, request: string, signal: AbortSignal): Promise<AssistantMessage> {
    const abandon = () => {
      if (this.#author === job.author) this.#author = undefined;
      this.#explainStop(job);
      this.#end(job);
    };
    signal.addEventListener("abort", abandon);
    try {
      this.#show(job, "starting");
      return await this.#askInTurn(job, request, await this.#models.resolve("plan"), signal);
    } finally {
      signal.removeEventListener("abort", abandon);
      this.#end(job);
    }
  }

  /** Moves down the chain of planning models for as long as they are out of quota. */
  async #askInTurn(job: Job, prompt: string, resolved: Resolved, signal: AbortSignal): Promise<AssistantMessage> {
    const { setting, notice } = resolved;
    signal.throwIfAborted();
    if (notice) notify(this.#rt.ctx, notice, "warning");
    job.model = setting.model && modelName(setting.model);
    this.#show(job, "starting");
    const reply = await job.author.child.ask(prompt, setting, signal);
    const next = await this.#models.afterQuota(reply, setting.model);
    return next ? this.#askInTurn(job, AFTER_FALLBACK, next, signal) : reply;
  }

  async #propose(author: Author, reply: AssistantMessage): Promise<void> {
    const rt = this.#rt;
    const plan = planOf(reply);
    if ("error" in plan) {
      const stands = rt.state.phase === "ready" ? "The last plan stands: see /plan review. " : "";
      fail(rt.ctx, `${plan.error}\n${stands}Go on with /plan <text>, or start over with /plan --isolated <task>.`);
      return;
    }
    author.plan = plan.text;
    if (readFiles(rt) === "edited") return this.revise(AFTER_HAND_EDIT);
    const reason = await reasonToReturn(rt, plan.text);
    if (reason) return this.revise(reason);
    // The user asked for this plan, so the decline gate does not apply.
    rt.dispatch({ type: "reproposalAllowed" });
    const proposing = rt.dispatch({ type: "proposed", text: plan.text });
    if ("finished" in proposing) await proposing.finished;
    // Otherwise the review opens when the session's own run settles.
    if (!rt.closed && rt.ctx.isIdle()) await rt.act({ type: "settled", completed: true });
    if (!rt.closed && !rt.ctx.hasUI && !existsSync(rt.ctx.sessionManager.getSessionFile() ?? ""))
      notify(rt.ctx, "Pi has not stored this session, so -c will not find the plan. Use /plan open <file>.");
  }

  #end(job: Job): void {
    if (this.#job !== job) return;
    this.#job = undefined;
    if (!this.#rt.closed) setLine(this.#rt.ctx, WIDGET.planner);
  }

  #interrupt(job: Job): void {
    const { ctx, state } = this.#rt;
    job.stop.abort();
    this.#wasStopped = true;
    const otherwise = state.phase === "ready" ? "see the last plan with /plan review" : "leave with /plan exit";
    notify(ctx, `The isolated planner is stopped. Ask again with /plan <task>, or ${otherwise}.`);
  }

  #show(job: Job, doing: string): void {
    const { ctx, state } = this.#rt;
    // Leaving would cost a ready plan, and saving it does not.
    const [label, stopCommand] = state.phase === "ready" ? ["Revising", "/plan save"] : ["Planning", "/plan exit"];
    const { model, author } = job;
    const stop = () => this.#interrupt(job);
    showActivity(ctx, WIDGET.planner, { label, doing, cost: author.child.cost, model, stopCommand, stop });
  }
}

function planOf(reply: AssistantMessage): { text: string } | { error: string } {
  if (reply.stopReason === "length") return { error: "The planner reached its model's output limit." };
  if (reply.stopReason !== "stop")
    return { error: `The planner stopped without a plan (${reply.errorMessage ?? reply.stopReason}).` };
  const plan = proposedPlanBlock(textOf(reply)) ?? checkPlanText(planInReply(textOf(reply)));
  if ("error" in plan || plan.text.length > REMARK_LENGTH) return plan;
  const { title, steps } = parsePlan(plan.text);
  return title || steps.length > 0 ? plan : { error: `The planner answered without a plan: ${plan.text}` };
}

// What is said to the isolated planner.

const OUTLINE =
  "a # title, then ## Goal, ## Decisions, ## Steps and ## Risks. Number the steps. Each names its `files` (say which are new) and ends with Check: `command that proves it`.";

export const plannerPrompt = (cwd: string, outline = OUTLINE): string =>
  `You plan changes to the project in ${cwd}. You can only read it, and nobody can answer questions, so explore until you know the code that the task touches and the project's conventions, and state each assumption.

Your final reply is the whole plan and nothing else, also when you revise it. Write it in Markdown, for a stranger who has only the repository and must decide nothing:
${outline}`;

export const PLAN_NOW = "Give the whole plan now. Where you lack an answer, state an assumption.";

export const AFTER_HAND_EDIT =
  "The user edited the plan while you worked. Make your changes to their version, and keep all of theirs.";

export const withCurrentPlan = (request: string, plan: string): string =>
  `${request}\n\nThe plan as it stands:\n${tagged(plan)}`;

/** A model that was given a plan in tags tends to give it back in them. */
export const planInReply = (reply: string): string => /^\s*<plan>\n(.*)\n<\/plan>\s*$/s.exec(reply)?.[1] ?? reply;

export const withTask = (task: string, request: string): string => `The task: ${task}\n\n${request}`;
