import { randomUUID } from "node:crypto";
import { Agent, type AgentEvent } from "@earendil-works/pi-agent-core";
import { type AssistantMessage, type ImageContent, retryAssistantCall, type TextContent } from "@earendil-works/pi-ai";
import {
  createReadOnlyTools,
  type ExtensionContext,
  loadProjectContextFiles,
  SettingsManager,
} from "@earendil-works/pi-coding-agent";
import type { ModelSetting } from "@pi-plan/core";
import { shorten } from "../base/labels.ts";
import { field } from "../base/values.ts";
import { interruptKey, onInterrupt, setLine } from "../pi/widget.ts";
import type { Runtime } from "../session/runtime.ts";
import { findModel } from "./candidates.ts";

/** Pi applies its `images.blockImages` only to its own agent. */
const withoutImage = (part: TextContent | ImageContent): TextContent =>
  part.type === "text" ? part : { type: "text", text: "The user's settings keep images from you." };

interface Role {
  /** What its tokens are counted as. */
  kind: "planner" | "critic";
  systemPrompt: string;
  onActivity(activity: string): void;
}

/** AGENTS.md and its like, as far as the session's own agent has them: Pi can be told to leave them out. */
function projectInstructions({ ctx, place }: Runtime): string[] {
  const inUse = ctx.getSystemPrompt();
  return loadProjectContextFiles(place)
    .filter(({ path }) => inUse.includes(path))
    .map(({ path, content }) => `<project_instructions path="${path}">\n${content}\n</project_instructions>`);
}

/** An agent in this process that has only `read`, `grep`, `find` and `ls`, and remembers its conversation. */
export class Child {
  readonly #rt: Runtime;
  readonly #settings: SettingsManager;
  readonly #agent: Agent;
  readonly #kind: Role["kind"];
  readonly #onActivity: (activity: string) => void;
  /** In dollars, so far. */
  cost = 0;

  constructor(rt: Runtime, { kind, systemPrompt, onActivity }: Role) {
    const { cwd, modelRegistry } = rt.ctx;
    this.#rt = rt;
    this.#kind = kind;
    this.#onActivity = onActivity;
    this.#settings = SettingsManager.inMemory(rt.pi.getSettings());
    const tools = createReadOnlyTools(cwd, { read: { autoResizeImages: this.#settings.getImageAutoResize() } });
    const limits = this.#settings.getProviderRetrySettings();
    this.#agent = new Agent({
      initialState: { systemPrompt: [systemPrompt, ...projectInstructions(rt)].join("\n\n"), tools },
      streamFn: (model, context, options) => modelRegistry.streamSimple(model, context, { ...options, ...limits }),
      afterToolCall: async ({ result }) =>
        this.#settings.getBlockImages() ? { content: result.content.map(withoutImage) } : undefined,
      // Providers key their prompt caches on it.
      sessionId: randomUUID(),
      transport: this.#settings.getTransport(),
      thinkingBudgets: this.#settings.getThinkingBudgets(),
    });
    this.#agent.subscribe((event) => this.#observe(event));
  }

  /** The last reply to `prompt`. Passing errors are retried as Pi's settings say. */
  async ask(prompt: string, setting: ModelSetting, signal: AbortSignal): Promise<AssistantMessage> {
    const agent = this.#agent;
    const model = setting.model && findModel(this.#rt.ctx, setting.model);
    if (!model) throw new Error("There is no model to plan with. Choose one with /model or /plan model.");
    agent.state.model = model;
    agent.state.thinkingLevel = setting.thinkingLevel ?? "off";
    agent.state.messages = [...agent.state.messages, { role: "user", content: prompt, timestamp: Date.now() }];

    const abort = () => agent.abort();
    signal.addEventListener("abort", abort);
    try {
      return await retryAssistantCall(() => this.#run(signal), this.#settings.getRetrySettings(), signal, {
        onRetryScheduled: (attempt, attempts) => this.#onActivity(`retrying ${attempt}/${attempts}`),
      });
    } finally {
      signal.removeEventListener("abort", abort);
    }
  }

  async #run(signal: AbortSignal): Promise<AssistantMessage> {
    const agent = this.#agent;
    signal.throwIfAborted();
    await agent.continue();
    const reply = agent.state.messages.findLast((message) => message.role === "assistant");
    if (!reply) throw new Error(`The ${this.#kind} did not answer.`);
    // The next attempt goes on from the message before it.
    if (reply.stopReason === "error") agent.state.messages = agent.state.messages.filter((other) => other !== reply);
    return reply;
  }

  #observe(event: AgentEvent): void {
    if (this.#rt.closed) return;
    if (event.type === "tool_execution_start") {
      this.#onActivity(`${event.toolName} ${field(event.args, "pattern") ?? field(event.args, "path") ?? ""}`);
    } else if (event.type === "message_update") {
      if (event.assistantMessageEvent.type === "thinking_start") this.#onActivity("thinking");
      if (event.assistantMessageEvent.type === "text_start") this.#onActivity("writing");
    } else if (event.type === "message_end" && event.message.role === "assistant") {
      const { provider, model, usage } = event.message;
      this.cost += usage.cost.total;
      this.#rt.pi.appendUsage({ kind: this.#kind, provider, model, usage });
    }
  }
}

interface Activity {
  label: string;
  doing: string;
  /** In dollars. */
  cost: number;
  model: string | undefined;
  /** What stops the child where no key does. */
  stopCommand: string;
  stop(): void;
}

/** The line above the editor while a child agent works. */
export function showActivity(ctx: ExtensionContext, widget: string, activity: Activity): void {
  const { label, doing, cost, model, stopCommand, stop } = activity;
  const parts = [`${interruptKey(ctx) ?? stopCommand} cancels`, shorten(doing, 60), dollars(cost), model];
  setLine(ctx, widget, {
    label,
    parts: parts.filter((part) => part !== undefined),
    whileShown: (tui) => onInterrupt(ctx, tui, stop),
  });
}

/** Nothing for a model that has no price. */
export const dollars = (cost: number): string | undefined => (cost > 0 ? `$${cost.toFixed(3)}` : undefined);
