import type { Verdict } from "@pi-plan/core";
import { type Call, type Input, RUN, refuse, type Settled } from "../call.ts";
import { guardArguments } from "../rewrites.ts";

const ASK: Verdict = { kind: "ask", why: "Each delegation needs consent, even one that can only read.", offers: [] };

/** Judges calls that start or direct sub-agents, and keeps those of pi-subagents to reading for the round. */
export class Delegation {
  #ceiling: Promise<{ release(): void } | undefined> | undefined;
  #held: { release(): void } | undefined;

  async admit(call: Call): Promise<Settled> {
    const { rt, event, tool } = call;
    if (!tool) return refuse(`Pi does not say where ${event.toolName} comes from. Explore without it.`);
    const [{ holdCeiling }, { judgeDelegation }] = await Promise.all([import("./ceiling.ts"), import("./judge.ts")]);
    // Calls that a script makes at once must share one ceiling, or only the last would be released.
    this.#ceiling ??= holdCeiling(rt.pi.getAllTools(), { id: rt.ctx.sessionManager.getSessionId() });
    this.#held = await this.#ceiling;
    const judge = (input: Input) => judgeDelegation({ tool, input, ...rt.place, ceilingHeld: !!this.#held });

    const judged = judge(call.input);
    if (judged.kind === "unsafe") return refuse(judged.reason);
    if (judged.kind === "read-only") {
      const verdict = await call.settle(ASK, { title: "Start a sub-agent while planning?", shown: judged.summary });
      if (verdict.kind === "refuse") return verdict;
    }
    guardArguments(call, (input) => {
      const again = judge(input);
      if (again.kind === "unsafe") return again.reason;
      return again.kind === judged.kind ? undefined : "It now starts an agent. Send that call yourself.";
    });
    return RUN;
  }

  release(): void {
    this.#held?.release();
    this.#held = undefined;
    this.#ceiling = undefined;
  }
}
