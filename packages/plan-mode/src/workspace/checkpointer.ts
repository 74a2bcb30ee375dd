import type { Plan } from "@pi-plan/core/internal";
import { implementedPlan, isPlanning } from "@pi-plan/core/internal";
import { listed } from "../base/labels.ts";
import { createQueue, messageOf } from "../base/values.ts";
import { notify } from "../pi/output.ts";
import type { Runtime } from "../session/runtime.ts";
import { despiteFailure } from "../session/runtime.ts";
import { forgetRun, notedRun, noteRun } from "./checkpoints/run-note.ts";
import type { Checkpoints } from "./checkpoints/store.ts";
import { openCheckpoints } from "./checkpoints/store.ts";

/** The session's checkpoints. Work goes on without them, and the user is told of each trouble once. */
export class Checkpointer {
  readonly #rt: Runtime;
  readonly #told = new Set<string>();
  /** Why the last checkpoint could not be taken, if it could not. */
  trouble: string | undefined;
  /** For work that changes the project's files or its branch. */
  readonly inTurn = createQueue();
  /** `agent_start` also comes after a retry or a reminder, when the changes are the agent's. */
  #isNewRun = false;
  /** Plan mode may be entered before the run ends, and what it changed until then is still the agent's. */
  #beganImplementing = false;

  constructor(rt: Runtime) {
    this.#rt = rt;
  }

  get store(): Checkpoints {
    return openCheckpoints(this.#rt.place);
  }

  runRequested(): void {
    this.#isNewRun = true;
  }

  /** Not before the run: Pi counts as idle until it starts, and would take another prompt while git works. */
  async runStarted(): Promise<void> {
    const isImplementing = this.#rt.state.phase === "implementing";
    this.#beganImplementing ||= isImplementing;
    if (this.#isNewRun && isImplementing) await this.close("user");
    this.#isNewRun = false;
  }

  async runEnded(): Promise<void> {
    if (this.#rt.state.phase === "implementing" || this.#beganImplementing) await this.close("agent");
    this.#beganImplementing = false;
  }

  /** The project's files now, or undefined if they cannot be recorded. */
  async take({ id }: Plan): Promise<string | undefined> {
    try {
      const { tree, leftOut } = await this.store.take(id);
      this.trouble = undefined;
      const news = leftOut.filter((path) => this.#isNews(`file ${path}`));
      if (news.length > 0) this.#warn(`Too large or unreadable, so left out of the checkpoints: ${listed(news)}`);
      return tree;
    } catch (error) {
      this.trouble = messageOf(error);
      if (this.#isNews(`plan ${id}`))
        this.#warn(`${this.trouble} The work goes on, but its changes cannot be listed or undone.`);
      return undefined;
    }
  }

  /** Ends a stretch of the implemented plan's work, so that its changes are put down to the right hands. */
  async close(cause: "user" | "agent"): Promise<void> {
    const rt = this.#rt;
    const plan = isPlanning(rt.state) ? rt.state.amending?.plan : implementedPlan(rt.state);
    if (!plan) return;
    await rt.task(
      () => this.take(plan),
      (tree) =>
        tree &&
        despiteFailure(rt, () => {
          const killed = cause === "user" && this.killedRun(plan);
          if (killed) rt.dispatch({ type: "checkpointed", checkpoint: { tree: killed, cause: "agent" } });
          rt.dispatch({ type: "checkpointed", checkpoint: { tree, cause } });
          forgetRun(rt.place.agentDir, plan);
        }),
    );
  }

  /** Notes the files in the middle of a run, without adding to the plan's record. */
  async noteRun(plan: Plan): Promise<void> {
    const rt = this.#rt;
    if (plan.checkpoints.length === 0 || this.trouble) return;
    await rt.task(
      () => this.take(plan),
      (tree) => tree && despiteFailure(rt, () => noteRun(rt.place.agentDir, plan, tree)),
    );
  }

  /** The files as they were last noted by a run that never ended. */
  killedRun(plan: Plan): string | undefined {
    return notedRun(this.#rt.place.agentDir, plan);
  }

  #isNews(key: string): boolean {
    const isNews = !this.#told.has(key);
    this.#told.add(key);
    return isNews;
  }

  #warn(message: string): void {
    if (!this.#rt.closed) notify(this.#rt.ctx, message, "warning");
  }
}
