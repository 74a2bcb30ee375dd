import type { SessionEntry } from "@earendil-works/pi-coding-agent";
import { isPlanning, type PlanEvent, type State } from "@pi-plan/core";
import { digest, field } from "../../base/values.ts";
import { isEntry } from "../../pi/entries.ts";
import { ENTRY } from "../../pi/names.ts";

export const VERSION = 1;

/** The same state with each plan text mapped: to its id for storing, and back for restoring. */
export function mapTexts(state: State, map: (text: string) => string): State {
  const saved = state.saved && { ...state.saved, text: map(state.saved.text) };
  if (state.phase === "implementing") return { ...state, saved, plan: { ...state.plan, text: map(state.plan.text) } };
  if (state.phase !== "ready") return { ...state, saved };
  const { text, previous } = state.revision;
  return { ...state, saved, revision: { ...state.revision, previous: previous && map(previous), text: map(text) } };
}

/** Appends changes to the session. A plan's text is stored once on a branch, and snapshots refer to it by id. */
export class Journal {
  readonly #append: (type: string, data: unknown) => void;
  readonly #sessionId: string;
  readonly #texts = new Map<string, string>();
  #isBehind = false;

  constructor(append: (type: string, data: unknown) => void, sessionId: string) {
    this.#append = append;
    this.#sessionId = sessionId;
  }

  textOf(id: string): string | undefined {
    return this.#texts.get(id);
  }

  /** The texts on the branch, oldest first. */
  get texts(): string[] {
    return [...this.#texts.values()];
  }

  /** Learns which texts a branch holds. A text that does not match its id is damaged, and is left out. */
  follow(branch: readonly SessionEntry[]): void {
    this.#texts.clear();
    this.#isBehind = false;
    for (const entry of branch) {
      const text = isEntry(entry, ENTRY.text) && field(entry.data, "text");
      if (typeof text === "string" && entry.type === "custom" && field(entry.data, "id") === digest(text))
        this.#texts.set(digest(text), text);
    }
  }

  store(text: string): string {
    const id = digest(text);
    if (!this.#texts.has(id)) this.#append(ENTRY.text, { version: VERSION, id, text });
    this.#texts.set(id, text);
    return id;
  }

  snapshot(state: State): void {
    const stored = mapTexts(state, (text) => this.store(text));
    this.#append(ENTRY.state, {
      version: VERSION,
      enabled: isPlanning(state),
      sessionId: this.#sessionId,
      state: stored,
    });
    this.#isBehind = false;
  }

  /**
   * Throws if the session cannot be saved, except for leaving, which the user can always do: until the next change is
   * recorded, a resume only brings the plan back.
   */
  record(before: State, event: PlanEvent, after: State): { unsaved: unknown } | undefined {
    try {
      // A ticked step is stored alone: a snapshot for each would repeat the evidence of all the steps before it.
      if (event.type === "stepDone") this.#append(ENTRY.step, { version: VERSION, ...event.step });
      else if (this.#isBehind || JSON.stringify(before) !== JSON.stringify(after)) this.snapshot(after);
      return undefined;
    } catch (error) {
      if (event.type !== "left" && event.type !== "saved") throw error;
      this.#isBehind = true;
      return { unsaved: error };
    }
  }
}
