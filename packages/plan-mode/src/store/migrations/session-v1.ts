// Sessions in version 1, which held no records: a plan's ticks and the project's baseline were entries of their own.

import type { SessionEntry } from "@earendil-works/pi-coding-agent";
import type { Comment, Plan, Review } from "@pi-plan/core/internal";
import {
  alternativeSchema,
  blankPlan,
  commentSchema,
  decisionSchema,
  progressOf,
  retentionSchema,
  roundSchema,
  withText,
} from "@pi-plan/core/internal";
import * as z from "zod";
import { readText } from "../../base/disk.ts";
import { digest, field } from "../../base/values.ts";
import { isEntry } from "../../pi/entries.ts";
import { ENTRY_V1 } from "../../pi/names.ts";
import type { Journal } from "../../session/journal.ts";
import { notesOn } from "../history.ts";
import { progressFileOf } from "../plan-file.ts";
import { type TickV1, tickedInV1, ticksV1, withTicksV1 } from "./progress-v1.ts";
import { INCOMPLETE, invalid, NEWER, type Stored, snapshotOf } from "./snapshot.ts";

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
type PlanV1 = z.infer<typeof plan>;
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
export function readV1(history: readonly SessionEntry[], at: number, journal: Journal): Stored {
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

  const upgrade = (plan: PlanV1, counted = 0) =>
    planFromV1(digest(`${data.sessionId} ${plan.file} ${plan.text}`), plan, counted, history);
  const saved = state.saved && upgrade(state.saved);
  const writer = data.sessionId;
  if (state.phase === "off") return { state: { ...state, saved }, writer };
  if (state.phase === "implementing") {
    const { planId: approvalId, steps: counted, retention, firstRun } = state.work;
    const approved = upgrade(state.plan, counted);
    const plan = { ...approved, notes: approved.notes.map((note) => ({ ...note, approved: true as const })) };
    const tracker = counted === 0 && plan.steps.length > 0 ? "todos" : "us";
    const work = { approvalId, tracker, retention, firstRun, pace: "throughout", run: { kind: "free" } } as const;
    const counts = `${plan.steps.length} steps instead of ${counted}, of which ${progressOf(plan).done} are known to be done`;
    const notice = isRenumbered(plan, counted)
      ? `This version of pi-plan reads the running plan as ${counts}. No file has changed; see /plan steps.`
      : undefined;
    return { state: { phase: "implementing", plan, work, saved }, writer, notice };
  }
  const { file, written, decisions, ...round } = state.round;
  const blank = { ...blankPlan(round.id), file, written, decisions };
  if (state.phase === "planning") return { state: { phase: "planning", round, plan: blank, saved }, writer };
  const { number, text, previous, alternatives } = state.revision;
  const notes = commentsFromV1(state.review.comments);
  const plan = { ...withText(blank, text), revision: number, previous, alternatives, notes };
  return { state: { phase: "ready", round, plan, review: reviewFromV1(state.review), saved }, writer };
}

const commentsFromV1 = (stored: z.infer<typeof comments>): Comment[] =>
  stored.map((comment, at) => ({ ...comment, id: `comment-${at + 1}`, author: "user" }));

function reviewFromV1({ offered, shown, declined, mayRepropose, ...stored }: z.infer<typeof review>): Review {
  const [before, after] = declined ? (["declined", "reinvited"] as const) : (["undecided", "invited"] as const);
  const [unread, read] = offered ? (["unseen", "seen"] as const) : (["altered", "proposed"] as const);
  return {
    showing: shown ? read : unread,
    answer: mayRepropose ? after : before,
    position: stored.followed ? "followed" : "last",
    comments: stored.commentsSent ? "sent" : "held",
    answered: commentsFromV1(stored.earlierComments),
  };
}

/** `counted` is how many steps that release found, if it tracked any. */
const isRenumbered = ({ steps }: Plan, counted: number) => counted > 0 && counted !== steps.length;

function planFromV1(id: string, stored: PlanV1, counted: number, history: readonly SessionEntry[]): Plan {
  const { text, file, decisions, unseen, done } = stored;
  // Outside a round, version 1 forgot what it had written to a plan's file.
  const last = notesOn(file ?? "", history).findLast(({ roundId }) => roundId !== undefined);
  const written = typeof last?.written === "string" && !last.draft ? last.written : undefined;
  const notes = commentsFromV1(stored.notes);
  const plan = { ...withText(blankPlan(id), text), revision: 1, file, written, decisions, notes, unseen };

  // A session has each tick by the step's number, which depends on the reader. The progress file has it by its words.
  const unclaimed = file ? storedTicks(file) : [];
  const named = done.flatMap(({ index, evidence, verified }) => {
    const at = unclaimed.findIndex((tick) => tick.evidence === evidence);
    if (at !== -1) return unclaimed.splice(at, 1).map((tick) => ({ ...tick, verified }));
    return isRenumbered(plan, counted)
      ? [{ step: `Step ${index}, as first counted`, occurrence: 1, evidence, verified }]
      : [];
  });
  if (named.length === done.length) return withTicksV1(plan, named);
  const steps = plan.steps.map((step, at) => {
    const tick = done.find(({ index }) => index === at + 1);
    return tick ? tickedInV1(step, tick.evidence, tick.verified) : step;
  });
  return { ...plan, steps };
}

function storedTicks(file: string): TickV1[] {
  try {
    return ticksV1.parse(JSON.parse(readText(progressFileOf(file), Number.POSITIVE_INFINITY, "") ?? "").done);
  } catch {
    // The numbers have to do. Reading the plan's files reports any trouble.
    return [];
  }
}
