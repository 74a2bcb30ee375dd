// A real Pi beside a plain record of what its user would expect, and the checks that compare the two.
import { expect } from "vitest";
import { type InProcessPi, startPi } from "../../../../test/support/index.ts";
import planMode from "../../src/extension.ts";
import { footer, told } from "../fixtures.ts";

export interface Expected {
  phase: "off" | "planning" | "ready" | "implementing";
  plan?: string;
  saved?: string;
  /** The running plan, behind a round that may amend it. */
  amending?: string;
}

const FOOTERS = { planning: "plan active", ready: "plan ready", implementing: "plan implementing 0/1" };

export class World {
  pi!: InProcessPi;
  /** `stored` differs from `live` only after a restore that found the mutex busy. */
  live: Expected = { phase: "off" };
  stored: Expected = { phase: "off" };
  /** Points of this session that `/tree` and a fork can go back to. */
  marks: { leaf: string; stored: Expected }[] = [];
  rivalHoldsMutex = false;
  planFile: string | undefined;
  #serial = 0;
  #comparedUpTo = 0;

  async start() {
    this.pi = await startPi({
      // Imported, not loaded by path, so that a reload does not transpile it again.
      extensions: [planMode],
      agentFiles: { "pi-plan-mode.json": { sandbox: "off" } },
      quietMs: 3,
    });
    this.pi.bus.on("workflow:mutex:v1", (ask) => {
      if (this.rivalHoldsMutex) ask.busy = true;
    });
    this.pi.bus.on("pi-plan-mode:state", ({ planFile }) => {
      this.planFile = planFile;
    });
    return this;
  }

  async reset() {
    this.rivalHoldsMutex = false;
    this.pi.model.queue.length = 0;
    await this.pi.newSession();
    this.become({ phase: "off" });
    this.newHistory();
  }

  get closed() {
    return this.live.phase === "planning" || this.live.phase === "ready";
  }

  unique = (stem: string) => `${stem}-${++this.#serial}`;
  newPlan = () => `# ${this.unique("Plan")}\n\n1. Do it`;

  become(expected: Expected) {
    this.live = this.stored = expected;
  }

  restore(stored = this.stored) {
    this.become(stored);
    if (this.closed && this.rivalHoldsMutex)
      this.live = { phase: "off", saved: stored.plan ?? stored.amending ?? stored.saved };
  }

  /** Requests from here on need not extend the earlier ones. */
  breakPrefix() {
    this.#comparedUpTo = this.pi.requests.length;
  }

  newHistory() {
    this.marks = [];
    this.breakPrefix();
  }

  async check() {
    const { pi, live } = this;
    expect(pi.errors).toEqual([]);
    expect(footer(pi)).toBe(live.phase === "off" ? live.saved && "plan saved" : FOOTERS[live.phase]);

    const ask = { session: pi.session.sessionManager, group: "agent-workflow", busy: false };
    pi.bus.emit("workflow:mutex:v1", ask);
    expect(ask.busy).toBe(this.closed || this.rivalHoldsMutex);

    const plan = live.plan ?? live.amending ?? live.saved;
    if (plan) expect(told(await pi.prompt("/plan show"))).toContain(plan);

    for (; this.#comparedUpTo + 1 < pi.requests.length; this.#comparedUpTo++) {
      const [earlier, later] = pi.requests.slice(this.#comparedUpTo);
      expect([later.system, later.tools]).toEqual([earlier.system, earlier.tools]);
      expect(later.messages.slice(0, earlier.messages.length)).toEqual(earlier.messages);
    }
    if (pi.entries().some(({ type }) => type === "message")) this.marks.push({ leaf: pi.leaf, stored: this.stored });
  }
}
