// Gets the briefing into the very next request, wherever in a run that request falls.

import type { AgentMessage } from "@earendil-works/pi-agent-core";
import type { Configured, WithPi } from "../session/ports.ts";
import { missingBriefing } from "./briefing.ts";

export class Briefings {
  readonly #rt: Configured & WithPi;
  /** `starting` lasts from a prompt's briefing to its first request. */
  #run: "idle" | "starting" | "requesting" = "idle";
  /** The context has changed since the model was last briefed. */
  #inDoubt = false;
  #inSteeringQueue = false;

  constructor(rt: Configured & WithPi) {
    this.#rt = rt;
    // A run that goes on after a retry or a compaction starts again here, without `before_agent_start`.
    rt.pi.on("agent_start", () => {
      if (this.#run !== "starting") this.#steer();
      this.#run = "requesting";
    });
    rt.pi.on("agent_end", () => {
      this.#run = "idle";
    });
    rt.pi.on("session_compact", () => {
      this.#inDoubt = true;
      // Outside the request loop a steering message would start a turn of its own.
      if (this.#run === "requesting") this.#steer();
    });
    rt.pi.on("context", ({ messages }) => this.#lend(messages));
  }

  beforePrompt(prompt: string): void {
    this.#append(prompt);
    this.#run = "starting";
    this.#inDoubt = false;
    this.#inSteeringQueue = false;
  }

  betweenTurns(): void {
    this.#run = "requesting";
    if (!this.#inSteeringQueue) this.#append();
    this.#inSteeringQueue = false;
  }

  #append(prompt?: string): void {
    const briefing = missingBriefing(this.#rt, prompt);
    if (briefing) this.#rt.pi.sendMessage(briefing, { triggerTurn: false });
  }

  /** Pi takes one steering message for each request, so behind the user's ours would come late. */
  #steer(): void {
    this.#inDoubt = true;
    const briefing = this.#rt.ctx.hasPendingMessages() ? undefined : missingBriefing(this.#rt);
    if (!briefing || this.#inSteeringQueue) return;
    this.#rt.pi.sendMessage(briefing, { deliverAs: "steer" });
    this.#inSteeringQueue = true;
  }

  /** The last resort: for this request only. The briefing is stored when the turn has ended. */
  #lend(messages: AgentMessage[]): { messages: AgentMessage[] } | undefined {
    if (!this.#inDoubt) return undefined;
    this.#inDoubt = false;
    const briefing = missingBriefing(this.#rt);
    if (briefing) return { messages: [...messages, { role: "custom", ...briefing, timestamp: Date.now() }] };
    this.#inSteeringQueue = false;
    return undefined;
  }
}
