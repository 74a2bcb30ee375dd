import type { State } from "@pi-plan/core";
import * as z from "zod";
import { THINKING_LEVELS } from "../../settings/settings.ts";
import { VERSION } from "./journal.ts";

const version = z.literal(VERSION);
const count = z.int().nonnegative();
const names = z.array(z.string());

export const thinkingLevel = z.enum(THINKING_LEVELS);
export const retention = z.enum(["keep", "clear-on-start", "clear-after-first-run"]);

const modelSetting = z.object({
  model: z.object({ provider: z.string(), modelId: z.string() }).optional(),
  thinkingLevel: thinkingLevel.optional(),
});
const comments = z.array(z.object({ from: count, to: count, quote: z.string(), text: z.string() }));
const decisions = z.array(z.object({ question: z.string(), answer: z.string(), note: z.string().optional() }));
const doneStep = z.object({ index: z.int().positive(), evidence: z.string(), verified: z.boolean() });

const round = z.object({
  id: z.string(),
  scratch: z.string(),
  origin: z.enum(["session", "isolated", "stored"]),
  tools: z.object({ chosen: names, deselected: names, onlyChosenBuiltIns: z.boolean() }),
  grants: z.array(z.object({ kind: z.enum(["tools", "commands", "withNetwork", "uncontained"]), value: z.string() })),
  decisions,
  declines: count,
  file: z.string().optional(),
  written: z.string().optional(),
  draft: z.boolean().optional(),
  models: z.object({ before: modelSetting, applied: modelSetting }).optional(),
});

const revision = z.object({
  number: count,
  text: z.string(),
  previous: z.string().optional(),
  alternatives: z.array(z.object({ title: z.string(), summary: z.string(), recommended: z.boolean().optional() })),
});

const review = z.object({
  offered: z.boolean(),
  shown: z.boolean(),
  followed: z.boolean(),
  declined: z.boolean(),
  mayRepropose: z.boolean(),
  comments,
  commentsSent: z.boolean(),
  earlierComments: comments,
});

const plan = z.object({
  text: z.string(),
  file: z.string().optional(),
  decisions,
  notes: comments,
  done: z.array(doneStep),
  unseen: z.boolean().optional(),
});

const work = z.object({
  planId: z.string(),
  steps: count,
  retention: retention.optional(),
  firstRun: z.boolean(),
  reportedAt: count.optional(),
});

const saved = plan.optional();
/** `round.finalizing` is left out on purpose: a retry does not outlive its run. */
const state: z.ZodType<State> = z.discriminatedUnion("phase", [
  z.object({ phase: z.literal("off"), after: z.enum(["discarded", "saved", "cleared"]).optional(), saved }),
  z.object({ phase: z.literal("planning"), round, saved }),
  z.object({ phase: z.literal("ready"), round, revision, review, saved }),
  z.object({ phase: z.literal("implementing"), plan, work, saved }),
]);

export const snapshotEntry = z
  .object({ version, enabled: z.boolean(), sessionId: z.string(), state })
  .refine(({ enabled, state }) => enabled === (state.phase === "planning" || state.phase === "ready"), {
    path: ["enabled"],
  });
export const stepEntry = doneStep.extend({ version });
export const handoffEntry = modelSetting.extend({ version });
