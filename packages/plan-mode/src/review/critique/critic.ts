// A second model checks the ready plan against the code.

import type { AssistantMessage } from "@earendil-works/pi-ai";
import type { In } from "@pi-plan/core/internal";
import { dollars, showActivity } from "../../agents/activity.ts";
import { Child } from "../../agents/child.ts";
import { shorten } from "../../base/labels.ts";
import { messageOf } from "../../base/values.ts";
import { textOf } from "../../pi/messages.ts";
import { fail, notify, output } from "../../pi/output.ts";
import { setLine, WIDGET } from "../../pi/widget.ts";
import { commented } from "../../plans/dossier.ts";
import type { PlanFiles, Waiter, WithPi } from "../../session/ports.ts";
import { type ModelChoice, modelName } from "../../settings/settings.ts";
import { type Findings, findingsIn, MAX_FINDINGS } from "./findings.ts";
import { criticPrompt, critiqueRequest } from "./prompts.ts";

export const TIME_LIMIT_MS = 15 * 60_000;

export class Critic {
  readonly #rt: PlanFiles & WithPi & Waiter;
  readonly #openReview: (notice: string) => void;
  /** Stops the critic that is at work. */
  #job: AbortController | undefined;

  constructor(rt: PlanFiles & WithPi & Waiter, openReview: (notice: string) => void) {
    this.#rt = rt;
    this.#openReview = openReview;
  }

  /** With a UI it works in the background, so that the user can go on reading, or approve. */
  async ask(choice: ModelChoice): Promise<void> {
    const { ctx, state } = this.#rt;
    if (state.phase !== "ready") return;
    this.#job?.abort();
    const done = this.#work(state, choice).catch((error) => {
      if (!this.#rt.closed) fail(ctx, `No second opinion from ${modelName(choice)}: ${messageOf(error)}`);
    });
    if (!ctx.hasUI) await done;
  }

  cancel(): void {
    const message = this.#job ? "The second opinion is cancelled." : "No second opinion is under way.";
    this.#job?.abort();
    notify(this.#rt.ctx, `${message} See the plan with /plan review.`);
  }

  async #work({ plan, round }: In<"ready">, choice: ModelChoice): Promise<void> {
    const rt = this.#rt;
    const model = modelName(choice);
    const job = new AbortController();
    this.#job = job;
    const show = (doing: string) => {
      if (this.#job !== job) return;
      const stopping = { stopCommand: "/plan critique cancel", stop: () => this.cancel() };
      showActivity(rt.ctx, WIDGET.critic, { label: "Second opinion", doing, cost: child.cost, model, ...stopping });
    };
    const child = new Child(rt, { kind: "critic", systemPrompt: criticPrompt(rt.ctx.cwd), onActivity: show });

    const converse = async (scope: AbortSignal) => {
      const timeLimit = AbortSignal.timeout(TIME_LIMIT_MS);
      const signal = AbortSignal.any([scope, job.signal, timeLimit]);
      // A provider may be slow to notice that it was stopped.
      const stopped = new Promise<undefined>((resolve) => signal.addEventListener("abort", () => resolve(undefined)));
      const setting = { model: choice, thinkingLevel: choice.thinkingLevel ?? rt.pi.getThinkingLevel() };
      try {
        show("starting");
        const reply = await Promise.race([stopped, child.ask(critiqueRequest(plan, round.task), setting, signal)]);
        if (timeLimit.aborted)
          throw new Error(`it did not finish in ${TIME_LIMIT_MS / 60_000} minutes. Try another model.`);
        return reply;
      } finally {
        this.#end(job, scope.aborted);
      }
    };
    await rt.task(converse, (reply) => reply && this.#deliver(findingsOf(reply, plan.text, model), model, child.cost));
  }

  #end(job: AbortController, isOvertaken: boolean): void {
    const { closed, ctx, state } = this.#rt;
    if (this.#job !== job) return;
    this.#job = undefined;
    if (closed) return;
    setLine(ctx, WIDGET.critic);
    // Approving and leaving speak for themselves.
    if (isOvertaken && state.phase === "ready")
      notify(ctx, "The plan has changed, so the second opinion was stopped. Ask again with /plan critique.", "warning");
  }

  async #deliver({ comments, unusable }: Findings, model: string, cost: number): Promise<void> {
    const rt = this.#rt;
    const found = comments.length === 1 ? "1 finding" : `${comments.length || "no"} findings`;
    const left = unusable > 0 ? `${unusable} left out (no such lines, no file, or past ${MAX_FINDINGS})` : undefined;
    const summary = [`${model} has ${found}`, left, dollars(cost)].filter(Boolean).join(" · ");
    if (comments.length > 0) rt.dispatch({ type: "suggested", comments });
    if (!rt.ctx.hasUI) await output(rt.ctx, [summary, ...comments.map(commented)].join("\n\n"));
    else if (rt.ctx.isIdle()) this.#openReview(summary);
    else notify(rt.ctx, `${summary}. See /plan review.`);
  }
}

function findingsOf(reply: AssistantMessage, plan: string, model: string): Findings {
  if (reply.stopReason !== "stop")
    throw new Error(`it stopped (${reply.errorMessage ?? reply.stopReason}). Try again.`);
  const findings = findingsIn(textOf(reply), plan, model);
  if (!findings)
    throw new Error(`it gave no list of findings. Try another model. It said: ${shorten(textOf(reply), 300)}`);
  if (findings.comments.length === 0 && findings.unusable > 0)
    throw new Error("none of its findings names both a file and lines of the plan. Try another model.");
  return findings;
}
