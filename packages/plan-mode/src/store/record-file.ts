// The record beside a plan's file, from which another session gets all that this one knows of the plan.

import type { Plan, PlanRecord, StepStatus } from "@pi-plan/core/internal";
import { blankPlan, recordOf, recordSchema, withText } from "@pi-plan/core/internal";
import * as z from "zod";
import { attempt, readText, replacePrivateFile } from "../base/disk.ts";
import { field } from "../base/values.ts";
import { asClaim, asClaimedStep, isOurRecord, isTracked, sealFor } from "./claims.ts";
import type { Place } from "./folders.ts";
import { progressFileOf } from "./plan-file.ts";

const VERSION = 2;
const MAX_FILE_BYTES = 16 * 1024 * 1024;
const DAMAGED = "it is damaged. Delete it to start this plan's progress again.";

/** Digests of the files that the plan names, as they were when it was written, by path from the project's root. */
const namedFiles = z.record(z.string(), z.string());

const fileSchema = z.discriminatedUnion("version", [
  z.object({
    version: z.literal(1),
    files: namedFiles,
    done: z.array(
      z.object({
        step: z.string(),
        occurrence: z.int().positive(),
        check: z.string().optional(),
        evidence: z.string(),
        verified: z.boolean(),
      }),
    ),
  }),
  z.object({
    version: z.literal(VERSION),
    files: namedFiles,
    /** The session that wrote it. */
    session: z.string(),
    record: recordSchema.refine(({ id }) => /^[\w-]{1,80}$/.test(id)),
    seal: z.string().optional(),
  }),
]);
type RecordFile = z.infer<typeof fileSchema>;
export type TickV1 = Extract<RecordFile, { version: 1 }>["done"][number];

/** Undefined if there is none. Throws, with a message for the user, if it cannot be used. */
export function loadRecordFile(file: string): RecordFile | undefined {
  const path = progressFileOf(file);
  return attempt(`read the progress file ${path}`, () => {
    const content = readText(path, MAX_FILE_BYTES, DAMAGED);
    if (content === undefined) return undefined;
    const data = parseJson(content);
    const parsed = fileSchema.safeParse(data);
    if (parsed.success) return parsed.data;
    throw new Error(
      Number(field(data, "version")) > VERSION
        ? "a newer version of pi-plan wrote it. Update pi-plan to use it."
        : DAMAGED,
    );
  });
}

function parseJson(content: string): unknown {
  try {
    return JSON.parse(content);
  } catch {
    return undefined;
  }
}

/** The record of the plan in `file`, whose text is `text`, and the session that wrote it if that is known. */
export function readRecord(
  place: Place,
  file: string,
  text: string,
): { content: Partial<PlanRecord>; session?: string } | undefined {
  const found = loadRecordFile(file);
  if (!found) return undefined;
  if (found.version === VERSION) {
    const { record, session, seal } = found;
    return isOurRecord(place, file, record, seal) ? { content: record, session } : { content: asClaim(record, text) };
  }
  const { steps, retired } = withTicksV1(withText(blankPlan(""), text), found.done);
  // Version 1 has no seal.
  const isClaim = found.done.length > 0 && isTracked(place, progressFileOf(file));
  return {
    content: {
      steps: isClaim ? steps.map(asClaimedStep) : steps,
      retired: isClaim ? retired.map(asClaimedStep) : retired,
    },
  };
}

/** `files` replaces the digests of the named files. A file that cannot be read is never overwritten. */
export function writeRecord(place: Place, session: string, plan: Plan, files?: Readonly<Record<string, string>>): void {
  if (!plan.file) return;
  const earlier = loadRecordFile(plan.file);
  const path = progressFileOf(plan.file);
  const record = recordOf(plan);
  attempt(`save progress to ${path}`, () => {
    const content: RecordFile = {
      version: VERSION,
      files: files ?? earlier?.files ?? {},
      session,
      record,
      seal: sealFor(place, path, record),
    };
    replacePrivateFile(path, `${JSON.stringify(content, null, 2)}\n`);
  });
}

/** Version 1 knew a step by its words. A tick that fits no step, as the plan is read now, is kept among the retired. */
export function withTicksV1(plan: Plan, ticks: readonly TickV1[]): Plan {
  let { steps, retired, lastStepId } = plan;
  for (const { step: text, occurrence, check = "", evidence, verified } of ticks) {
    const step = plan.steps.filter((step) => step.text === text)[occurrence - 1];
    const isSameCheck = step?.checks.map(({ command }) => command).join(" && ") === check;
    const status: StepStatus = { state: verified && isSameCheck ? "verified" : "claimed", evidence };
    if (step) steps = steps.map((other) => (other.id === step.id ? { ...step, status } : other));
    else retired = [...retired, { id: ++lastStepId, text, checks: [], status }];
  }
  return { ...plan, steps, retired, lastStepId };
}
