// Sessions of the first release, whose snapshots hold the states that `@pi-plan/core` still exports.

import type { SessionEntry } from "@earendil-works/pi-coding-agent";
import type * as Released from "@pi-plan/core";
import type { Plan, State } from "@pi-plan/core/internal";
import {
  alternativeSchema,
  commentSchema,
  decisionSchema,
  retentionSchema,
  roundSchema,
  upgrade,
} from "@pi-plan/core/internal";
import * as z from "zod";
import { digest, field } from "../../base/values.ts";
import { isEntry } from "../../pi/entries.ts";
import { ENTRY_V1 } from "../../pi/names.ts";
import type { Journal } from "../../session/journal.ts";
import { notesOn } from "../history.ts";
import { INCOMPLETE, invalid, NEWER, snapshotOf } from "./snapshot.ts";

export interface StoredV1 {
  state: State;
  writer: string;
  /** By the plan's id. They are numbered as that release read the plan, which this one may read differently. */
  ticks: ReadonlyMap<string, readonly Released.DoneStep[]>;
  /** How many steps that release found in the plan being implemented. Zero if it tracked none. */
  counted: number;
}

const count = z.int().nonnegative();
const comments = z.array(commentSchema.pick({ from: true, to: true, quote: true, text: true }));
const decisions = z.array(decisionSchema);
const doneStep = z.object({ index: z.int().positive(), evidence: z.string(), verified: z.boolean() });
const [optionalText, flag] = [z.string().optional(), z.boolean()];

const round = roundSchema.extend({ decisions, file: optionalText, written: optionalText });
const revision = z.object({
  number: count,
  text: z.string(),
  previous: optionalText,
  alternatives: z.array(alternativeSchema),
});
const review = z.object({
  ...{ offered: flag, shown: flag, followed: flag, declined: flag, mayRepropose: flag, commentsSent: flag },
  ...{ comments, earlierComments: comments },
});
const plan = z.object({
  text: z.string(),
  file: optionalText,
  decisions,
  notes: comments,
  done: z.array(doneStep),
  unseen: flag.optional(),
});
const work = z.object({
  planId: z.string(),
  steps: count,
  retention: retentionSchema.optional(),
  firstRun: flag,
  reportedAt: count.optional(),
});
const saved = plan.optional();

const snapshot = snapshotOf(
  z.discriminatedUnion("phase", [
    z.object({ phase: z.literal("off"), after: z.enum(["discarded", "saved", "cleared"]).optional(), saved }),
    z.object({ phase: z.literal("planning"), round, saved }),
    z.object({ phase: z.literal("ready"), round, revision, review, saved }),
    z.object({ phase: z.literal("implementing"), plan, work, saved }),
  ]),
);

/** The state that the snapshot at `history[at]` and the steps ticked after it add up to. */
export function readV1(history: readonly SessionEntry[], at: number, journal: Journal): StoredV1 | { damage: string } {
  const later = history.slice(at).flatMap((entry) => (isEntry(entry, ENTRY_V1.step) ? [entry.data] : []));
  if (later.some((step) => Number(field(step, "version")) > 1)) return NEWER;
  const { data, error } = snapshot.safeParse(field(history[at], "data"));
  if (!data) return invalid(error);

  const { state } = data;
  const plans = [state.saved, state.phase === "implementing" ? state.plan : undefined].filter((plan) => !!plan);
  for (const holder of state.phase === "ready" ? [...plans, state.revision] : plans) {
    const text = journal.textOf(holder.text);
    if (text === undefined) return INCOMPLETE;
    holder.text = text;
  }
  if (state.phase === "ready") state.revision.previous &&= journal.textOf(state.revision.previous);
  if (state.phase === "implementing") {
    const done = [...state.plan.done, ...later.flatMap((step) => doneStep.safeParse(step).data ?? [])];
    state.plan.done = [...new Map(done.map((step) => [step.index, step])).values()];
  }

  const idOf = (plan: Released.Plan) => digest(`${data.sessionId} ${plan.file} ${plan.text}`);
  const ticks = new Map(plans.map((plan) => [idOf(plan), plan.done]));
  return {
    state: withWritten(upgrade(state, idOf), history),
    writer: data.sessionId,
    ticks,
    counted: state.phase === "implementing" ? state.work.steps : 0,
  };
}

const withApprovedNotes = (plan: Plan): Plan => ({
  ...plan,
  notes: plan.notes.map((note) => ({ ...note, approved: true })),
});

/** Outside a round, version 1 forgot what it had written to a plan's file. */
function withWritten(state: State, history: readonly SessionEntry[]): State {
  const restored = (plan: Plan): Plan => {
    const last = notesOn(plan.file ?? "", history).findLast(({ roundId }) => roundId !== undefined);
    return { ...plan, written: typeof last?.written === "string" && !last.draft ? last.written : undefined };
  };
  const saved = state.saved && restored(state.saved);
  return state.phase === "implementing"
    ? { ...state, saved, plan: withApprovedNotes(restored(state.plan)) }
    : { ...state, saved };
}
