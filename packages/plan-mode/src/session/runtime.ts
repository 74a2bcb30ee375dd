import { dirname } from "node:path";
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import {
  type Effect,
  type Env,
  isPlanning,
  type PlanEvent,
  type Refusal,
  type State,
  transition,
} from "@pi-plan/core/internal";
import type { Lease, WorkflowMutex } from "@pi-plan/mutex";
import { createScreens, type Screen, type Shown } from "@pi-plan/ui";
import { messageOf } from "../base/values.ts";
import { fail, notify } from "../pi/output.ts";
import type { SettingsStore } from "../settings/store.ts";
import { Journal } from "./journal.ts";

export interface Host {
  pi: ExtensionAPI;
  ctx: ExtensionContext;
  settings: SettingsStore;
  mutex: WorkflowMutex;
}

export interface Reactions {
  /** Called synchronously after each change, for whatever follows from the state alone. */
  changed(before: State, after: State, cause: "event" | "restore"): void;
  /** Dispatches the stored record of each plan that another session has written since. */
  catchUp(): void;
  perform(effect: Effect): void | Promise<void>;
}

const UNSAVED = "The session could not be saved, so resuming it now would undo this:";

/** What a wait belongs to. Its result is stale once this differs. */
const scopeOf = (state: State): string =>
  [
    state.phase,
    isPlanning(state) && state.round.id,
    state.phase === "ready" && state.plan.revision,
    state.phase === "implementing" && state.work.approvalId,
    state.phase === "off" && !!state.saved,
  ].join();

/** Owns the state of one Pi session, and is its only writer. */
export class Runtime {
  readonly pi: ExtensionAPI;
  readonly ctx: ExtensionContext;
  readonly settings: SettingsStore;
  readonly journal: Journal;
  readonly screens = createScreens(() => this.pi.getSettings());
  /** The ids of the plans whose records could not be stored, as on a full disk. */
  readonly unsaved = new Set<string>();
  readonly #mutex: WorkflowMutex;
  readonly #reactions: Reactions;
  readonly #warned = new Set<string>();
  #state: State = { phase: "off" };
  #scope = new AbortController();
  #lease: Lease | undefined;
  #closed = false;

  constructor({ pi, ctx, settings, mutex }: Host, reactions: Reactions) {
    this.pi = pi;
    this.ctx = ctx;
    this.settings = settings;
    this.journal = new Journal((type, data) => pi.appendEntry(type, data), ctx.sessionManager.getSessionId());
    this.#mutex = mutex;
    this.#reactions = reactions;
  }

  get state(): State {
    return this.#state;
  }

  /** After shutdown Pi's objects throw on use. */
  get closed(): boolean {
    return this.#closed;
  }

  get env(): Env {
    const { ctx, settings } = this;
    const { confirmReproposal } = settings.current;
    return {
      session: ctx.sessionManager.getSessionId(),
      idle: ctx.isIdle(),
      confirmReproposal,
      unattended: !ctx.hasUI,
    };
  }

  get place(): { cwd: string; agentDir: string } {
    return { cwd: this.ctx.cwd, agentDir: dirname(this.settings.file) };
  }

  /** Commits synchronously, then starts the effects. A refusal, a busy mutex or a thrown error changes nothing. */
  dispatch(event: PlanEvent): { refused: Refused } | { finished: Promise<void> } {
    if (this.#closed) return { refused: "closed" };
    const before = this.#state;
    const outcome = transition(before, event, this.env);
    if ("refused" in outcome) return outcome;
    // A change is made to the newest record, so it can never overwrite another session's.
    if (outcome.effects.some(({ type }) => type === "storeRecord")) this.#reactions.catchUp();
    if (this.#state !== before) return this.dispatch(event);
    if (!this.#hold(outcome.state)) return { refused: "mutexBusy" };
    try {
      const failure = this.journal.record(this.#state, event, outcome.state);
      if (failure) notify(this.ctx, `${UNSAVED} ${messageOf(failure.unsaved)}`, "warning");
    } catch (error) {
      this.#releaseIfFree();
      throw new Error(`The session could not be saved, so nothing changed: ${messageOf(error)}`);
    }
    this.#become(outcome.state, "event");
    return { finished: this.#perform(outcome.effects) };
  }

  /** Dispatches for the user, who is told of a refusal. True if the outcome still stands when its effects end. */
  async act(event: PlanEvent): Promise<boolean> {
    const result = this.dispatch(event);
    if ("refused" in result) return this.#closed ? false : fail(this.ctx, REFUSALS[result.refused]);
    const { signal } = this.#scope;
    await result.finished;
    return !signal.aborted;
  }

  /** Takes over a state read from the session. False if it needs the mutex and cannot have it. */
  adopt(state: State): boolean {
    if (!this.#hold(state)) return false;
    this.#become(state, "restore");
    return true;
  }

  /** Every wait goes through here: `apply` runs in the same tick as the check that the result is not stale. */
  async task<T, R>(work: (signal: AbortSignal) => Promise<T>, apply: (value: T) => R): Promise<Awaited<R> | undefined> {
    const { signal } = this.#scope;
    let value: T;
    try {
      value = await work(signal);
    } catch (error) {
      if (signal.aborted) return undefined;
      throw error;
    }
    return signal.aborted ? undefined : await apply(value);
  }

  /** Shows a screen as a task. `also` closes it too: a tool's screen ends with its run. */
  show<S extends Screen, R>(screen: S, apply: (shown: Shown<S>) => R, also?: AbortSignal) {
    return this.task(
      (scope) => this.screens.show(screen, this.ctx, { signal: also ? AbortSignal.any([scope, also]) : scope }),
      apply,
    );
  }

  /** For lasting trouble, which would otherwise be reported at every turn: once for each phase and revision. */
  warnOnce(message: string): void {
    if (this.#warned.has(message)) return;
    this.#warned.add(message);
    notify(this.ctx, message, "warning");
  }

  close(): void {
    this.#closed = true;
    this.#scope.abort();
  }

  #hold(state: State): boolean {
    if (!isPlanning(state) || this.#lease?.held) return true;
    this.#lease = this.#mutex.acquire();
    return this.#lease !== undefined;
  }

  #releaseIfFree(): void {
    if (!isPlanning(this.#state)) this.#lease?.release();
  }

  #become(state: State, cause: "event" | "restore"): void {
    const before = this.#state;
    this.#state = state;
    if (cause === "restore" || scopeOf(before) !== scopeOf(state)) {
      this.#scope.abort();
      this.#scope = new AbortController();
      this.#warned.clear();
    }
    this.#releaseIfFree();
    this.#reactions.changed(before, state, cause);
  }

  async #perform(effects: readonly Effect[]): Promise<void> {
    for (const effect of effects) {
      try {
        const pending = this.#closed ? undefined : this.#reactions.perform(effect);
        // Without a needless wait, the plan's files are written by the time that `dispatch` returns.
        if (pending) await pending;
      } catch (error) {
        if (!this.#closed) fail(this.ctx, messageOf(error));
      }
    }
  }
}

export type Refused = Refusal | "mutexBusy" | "closed";

/** For the user. The tools word their own refusals for the model. */
export const REFUSALS: Record<Refused, string> = {
  busy: "The agent is still working. Wait for it, or stop it with Escape, then try again.",
  alreadyPlanning: "Plan mode is already on. Describe the task, or leave with /plan exit.",
  notPlanning: "Plan mode is off. Enter it with /plan start.",
  noPlan: "There is no plan yet. Ask for one with /plan <task> or /plan finalize, or pick one from /plan list.",
  planChanged: "The plan has changed since you saw it. Read it with /plan review.",
  needsConfirmation: "The last plan is still open for discussion. Ask for a new one with /plan finalize.",
  notImplementing: "No plan is being implemented. Pick a stored one with /plan list.",
  noSuchStep: "The plan has no such step. See /plan steps.",
  stepClosed: "A step that is done cannot be left out. See /plan steps.",
  noOpenStep: "None of those steps is open, so there is nothing to do. See /plan steps.",
  nothingToLeave: "Plan mode is already off.",
  mutexBusy: "Another workflow is active in this session. End it, then try again.",
  closed: "The session has ended.",
};

export const CHANGED_UNSEEN = "Not approved yet: the plan has changed since you saw it";

export const DRAFT_LEFT_OUT =
  "The model has changed the plan's file without proposing it. That draft is no part of this plan";

/** Trouble with a file never stops the work, because the session has the plan. */
export function despiteFailure<T>(rt: Runtime, work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    rt.warnOnce(`${messageOf(error)} The plan is kept in this session.`);
    return undefined;
  }
}
