import type { SessionEntry } from "@earendil-works/pi-coding-agent";
import {
  canonical,
  isPlanning,
  type Plan,
  type PlanEvent,
  type PlanRecord,
  planSchema,
  recordOf,
  recordSchema,
  SLOTS,
  type State,
  sameData,
} from "@pi-plan/core/internal";
import { digest, field } from "../base/values.ts";
import { ENTRY } from "../pi/names.ts";

/** Of snapshots and records. The other kinds of entry have not changed since version 1. */
export const STATE_VERSION = 3;

/** A plan as a snapshot holds it: its texts and its record are entries of their own, named by id. */
function mapPlans<From, To>(state: object, map: (plan: From) => To): object {
  const mapped = (holder: unknown, key: string) =>
    field(holder, key) ? { [key]: map(field(holder, key) as From) } : {};
  const amending = field(state, "amending");
  return {
    ...state,
    ...Object.assign({}, ...SLOTS.map((slot) => mapped(state, slot))),
    ...(amending ? { amending: { ...amending, ...mapped(amending, "plan") } } : {}),
  };
}

const mapTask = (state: object, map: (task: string) => string): object => {
  const round = field(state, "round");
  const task = field(round, "task");
  return typeof task === "string" ? { ...state, round: { ...Object(round), task: map(task) } } : state;
};

/** Appends changes to the session. Each text and record is stored once on a branch, and snapshots refer to it by id. */
export class Journal {
  readonly #append: (type: string, data: unknown) => void;
  readonly #sessionId: string;
  readonly #texts = new Map<string, string>();
  readonly #records = new Map<string, object>();
  /** The ids that the current branch holds. The others can be read, but a fork of this branch would lack them. */
  readonly #onBranch = new Set<string>();
  /** The last stored record of each plan, which the next is stored as a change to. */
  readonly #latest = new Map<unknown, string>();
  #isBehind = false;
  /** The newest plan text on the branch, for when no snapshot can be read. */
  lastPlanText: string | undefined;

  constructor(append: (type: string, data: unknown) => void, sessionId: string) {
    this.#append = append;
    this.#sessionId = sessionId;
  }

  textOf(id: string): string | undefined {
    return this.#texts.get(id);
  }

  /** Learns what a session holds. Whatever does not match its id is damaged, and is left out. */
  follow(history: readonly SessionEntry[], branch: readonly SessionEntry[]): void {
    for (const known of [this.#texts, this.#records, this.#onBranch, this.#latest]) known.clear();
    this.#isBehind = false;
    this.lastPlanText = undefined;
    const reachable = new Set(branch);
    for (const entry of history) {
      if (entry.type !== "custom") continue;
      const { customType, data } = entry;
      const id =
        customType === ENTRY.text || customType === ENTRY.task
          ? this.#readText(customType, data)
          : customType === ENTRY.record && this.#readRecord(data);
      if (id && reachable.has(entry)) this.#onBranch.add(id);
    }
  }

  #readText(type: string, data: unknown): string | undefined {
    const text = field(data, "text");
    if (typeof text !== "string" || field(data, "id") !== digest(text)) return undefined;
    this.#texts.set(digest(text), text);
    if (type === ENTRY.text) this.lastPlanText = text;
    return digest(text);
  }

  #readRecord(data: unknown): string | undefined {
    const record = applyChange(this.#records.get(String(field(data, "base"))) ?? {}, field(data, "change"));
    const id = String(field(data, "id"));
    // The digests of version 2 depend on the order of its schema's keys, so its records are only validated.
    if (field(data, "version") === STATE_VERSION && id !== digest(canonical(record))) return undefined;
    this.#records.set(id, record);
    if (field(data, "version") === STATE_VERSION) this.#latest.set(field(record, "id"), id);
    return id;
  }

  store(text: string, type: string = ENTRY.text): string {
    const id = digest(text);
    if (!this.#onBranch.has(id)) this.#append(type, { version: 1, id, text });
    this.#texts.set(id, text);
    this.#onBranch.add(id);
    return id;
  }

  #storeRecord(plan: Plan): string {
    const record = recordOf(plan);
    const id = digest(canonical(record));
    if (this.#onBranch.has(id)) return id;
    const latest = this.#latest.get(plan.id);
    const base = latest && this.#onBranch.has(latest) ? latest : undefined;
    const change = changeBetween(this.#records.get(base ?? "") ?? {}, record);
    this.#append(ENTRY.record, { version: STATE_VERSION, id, base, change });
    this.#records.set(id, record);
    this.#onBranch.add(id);
    this.#latest.set(plan.id, id);
    return id;
  }

  snapshot(state: State): void {
    const stored = mapPlans(state, (plan: Plan) => {
      const { text, previous, ...rest } = planSchema.omit(RECORD_FIELDS).parse(plan);
      return {
        ...rest,
        previous: previous && this.store(previous),
        text: text && this.store(text),
        record: this.#storeRecord(plan),
      };
    });
    this.#append(ENTRY.state, {
      version: STATE_VERSION,
      enabled: isPlanning(state),
      sessionId: this.#sessionId,
      state: mapTask(stored, (task) => this.store(task, ENTRY.task)),
    });
    this.#isBehind = false;
  }

  /** A snapshot's state with its texts and records in place, not yet validated. Undefined if one is missing. */
  resolve(stored: unknown, upgradeRecord = (record: object) => record): object | undefined {
    let isWhole = true;
    const lookUp = <T>(known: ReadonlyMap<string, T>, id: unknown): T | undefined => {
      isWhole &&= known.has(String(id));
      return known.get(String(id));
    };
    const state = mapPlans(Object(stored), ({ text, previous, record, ...rest }: Record<string, unknown>) => ({
      ...rest,
      ...upgradeRecord(lookUp(this.#records, record) ?? {}),
      text: text && lookUp(this.#texts, text),
      previous: previous && lookUp(this.#texts, previous),
    }));
    const resolved = mapTask(state, (id) => lookUp(this.#texts, id) ?? "");
    return isWhole ? resolved : undefined;
  }

  /**
   * Throws if the session cannot be saved, except for leaving, which the user can always do: until the next change is
   * recorded, a resume only brings the plan back.
   */
  record(before: State, event: PlanEvent, after: State): { unsaved: unknown } | undefined {
    try {
      if (this.#isBehind || !sameData(before, after)) this.snapshot(after);
      return undefined;
    } catch (error) {
      if (event.type !== "left" && event.type !== "saved") throw error;
      this.#isBehind = true;
      return { unsaved: error };
    }
  }
}

const RECORD_FIELDS = Object.fromEntries(recordSchema.keyof().options.map((key) => [key, true])) as Record<
  keyof PlanRecord,
  true
>;

// A record is stored as its difference from the one before: whole, each tick would repeat all the earlier evidence.

/** Of a list, its length and the items that differ, by index. Any other value is whole, and `null` removes it. */
export function changeBetween(before: object, after: object): object {
  const changed = Object.keys({ ...before, ...after }).filter(
    (key) => !sameData(field(before, key), field(after, key)),
  );
  return Object.fromEntries(
    changed.map((key) => {
      const value = field(after, key) ?? null;
      if (!Array.isArray(value)) return [key, value];
      const items = [...value.entries()].filter(([at, item]) => !sameData(item, field(field(before, key), String(at))));
      return [key, { length: value.length, ...Object.fromEntries(items) }];
    }),
  );
}

const LONGEST_LIST = 1_000_000;

/** `change` comes from a session file, so the result has to be validated. */
export function applyChange(before: object, change: unknown): object {
  const fields = Object.entries(Object(change)).map(([key, value]) => {
    if (typeof value !== "object" || field(value, "length") === undefined) return [key, value ?? undefined];
    const length = Math.min(Number(field(value, "length")), LONGEST_LIST);
    return [key, Array.from({ length }, (_, at) => field(value, String(at)) ?? field(field(before, key), String(at)))];
  });
  return { ...before, ...Object.fromEntries(fields) };
}
