import { Agent, type AgentEvent } from "@earendil-works/pi-agent-core";
import type { AssistantMessage } from "@earendil-works/pi-ai";
import { createReadOnlyTools } from "@earendil-works/pi-coding-agent";
import { checkPlanText, isPlanning, proposedPlanBlock } from "@pi-plan/core";
import { field } from "./journal/journal.ts";
import { shorten } from "./labels.ts";
import { textOf } from "./model-context.ts";
import type { Models, Resolved } from "./models/models.ts";
import { plannerPrompt } from "./prompts/planner.ts";
import { AFTER_FALLBACK, tagged } from "./prompts/requests.ts";
import { fail, messageOf, notify } from "./report.ts";
import type { Runtime } from "./runtime.ts";
import { setLine } from "./widget.ts";
import { syncPlanFile } from "./working-copy.ts";

const WIDGET_KEY = "plan-mode-planner";

interface Child {
  agent: Agent;
  roundId: string;
  stop: AbortController;
  /** The plan as the child last gave it. */
  plan?: string;
}

/** Plans in one child agent that can only read. The parent's conversation gets the plan and nothing else. */
export class Planner {
  readonly #rt: Runtime;
  readonly #models: Models;
  #child: Child | undefined;
  #working: Child | undefined;

  constructor(rt: Runtime, models: Models) {
    this.#rt = rt;
    this.#models = models;
  }

  get working(): boolean {
    return this.#working !== undefined;
  }

  /** A new request gets a new child, and aborts the one at work. */
  plan(task: string): Promise<void> {
    this.#child?.stop.abort();
    this.#child = undefined;
    return this.revise(task);
  }

  /** Goes on with the round's child. With a UI it works in the background, so that `/plan exit` can be typed. */
  async revise(request: string): Promise<void> {
    const rt = this.#rt;
    if (!isPlanning(rt.state)) return;
    const roundId = rt.state.round.id;
    if (this.#child?.roundId !== roundId || this.#working) {
      this.#child?.stop.abort();
      this.#child = this.#newChild(roundId);
    }
    const work = this.#work(this.#child, request).catch((error) => rt.closed || fail(rt.ctx, messageOf(error)));
    if (!rt.ctx.hasUI) await work;
  }

  #newChild(roundId: string): Child {
    const { cwd, modelRegistry } = this.#rt.ctx;
    const agent = new Agent({
      initialState: { systemPrompt: plannerPrompt(cwd), tools: createReadOnlyTools(cwd) },
      streamFn: (model, context, options) => modelRegistry.streamSimple(model, context, options),
    });
    const child = { agent, roundId, stop: new AbortController() };
    agent.subscribe((event) => this.#observe(child, event));
    return child;
  }

  async #work(child: Child, request: string): Promise<void> {
    const rt = this.#rt;
    const current = rt.state.phase === "ready" ? rt.state.revision.text : undefined;
    const prompt =
      current && current !== child.plan ? `${request}\n\nThe plan as it stands:\n${tagged(current)}` : request;
    this.#working = child;
    this.#showActivity("starting");
    try {
      await rt.task(
        (scope) => this.#converse(child, prompt, AbortSignal.any([scope, child.stop.signal])),
        async (reply) => child.stop.signal.aborted || this.#propose(child, reply),
      );
    } finally {
      if (this.#working === child) this.#rest();
    }
  }

  async #converse({ agent }: Child, request: string, signal: AbortSignal): Promise<AssistantMessage | undefined> {
    const { ctx } = this.#rt;
    const abort = () => agent.abort();
    signal.addEventListener("abort", abort);
    let next: Resolved | undefined = await this.#models.resolve("plan");
    let reply: AssistantMessage | undefined;
    for (let prompt = request; next && !signal.aborted; prompt = AFTER_FALLBACK) {
      const { model: choice, thinkingLevel }: Resolved["setting"] = next.setting;
      const model = choice && ctx.modelRegistry.find(choice.provider, choice.modelId);
      if (!model) throw new Error("There is no model to plan with. Choose one with /model or /plan model.");
      if (next.notice) notify(ctx, next.notice, "warning");
      agent.state.model = model;
      agent.state.thinkingLevel = thinkingLevel ?? "off";
      await agent.prompt(prompt);
      reply = agent.state.messages.findLast((message) => message.role === "assistant");
      next = signal.aborted ? undefined : await this.#models.afterQuota(reply, choice);
    }
    signal.removeEventListener("abort", abort);
    return reply;
  }

  async #propose(child: Child, reply: AssistantMessage | undefined): Promise<unknown> {
    const rt = this.#rt;
    const retry = "Try again with /plan --isolated <task>.";
    if (reply?.stopReason !== "stop")
      return fail(rt.ctx, `The planner stopped without a plan: ${reply?.errorMessage ?? reply?.stopReason}. ${retry}`);
    const plan = proposedPlanBlock(textOf(reply)) ?? checkPlanText(textOf(reply));
    if ("error" in plan) return fail(rt.ctx, `${plan.error} ${retry}`);
    child.plan = plan.text;
    this.#rest();
    syncPlanFile(rt);
    // The user asked for this plan, so the decline gate does not apply.
    rt.dispatch({ type: "reproposalAllowed" });
    if (!(await rt.act({ type: "proposed", text: plan.text, alternatives: [] }))) return undefined;
    return rt.ctx.isIdle() && rt.act({ type: "settled", completed: true });
  }

  #observe(child: Child, event: AgentEvent): void {
    if (this.#rt.closed) return;
    if (event.type === "message_end" && event.message.role === "assistant") {
      const { provider, model, usage } = event.message;
      this.#rt.pi.appendUsage({ kind: "planner", provider, model, usage });
    }
    if (this.#working !== child) return;
    if (event.type === "tool_execution_start")
      this.#showActivity(`${event.toolName} ${field(event.args, "pattern") ?? field(event.args, "path") ?? ""}`);
  }

  #rest(): void {
    this.#working = undefined;
    if (!this.#rt.closed) setLine(this.#rt.ctx, WIDGET_KEY);
  }

  #showActivity(activity: string): void {
    setLine(this.#rt.ctx, WIDGET_KEY, { label: "Planning", parts: ["/plan exit cancels", shorten(activity, 200)] });
  }
}
