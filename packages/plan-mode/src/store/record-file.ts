// The record beside a plan's file, from which another session gets all that this one knows of the plan.

import type { Plan, PlanRecord } from "@pi-plan/core/internal";
import { recordOf, recordSchema } from "@pi-plan/core/internal";
import * as z from "zod";
import { attempt, readText, replacePrivateFile } from "../base/disk.ts";
import { field } from "../base/values.ts";
import { asClaim, isSealed, isTracked, sealFor } from "./claims.ts";
import type { Place } from "./folders.ts";
import { stepsFromV1, ticksV1 } from "./migrations/progress-v1.ts";
import { recordFromV2 } from "./migrations/v2.ts";
import { progressFileOf } from "./plan-file.ts";

const VERSION = 3;
const MAX_FILE_BYTES = 16 * 1024 * 1024;
const DAMAGED = "it is damaged. Delete it to start this plan's progress again.";

/** Digests of the files that the plan names, as they were when it was written, by path from the project's root. */
const namedFiles = z.record(z.string(), z.string());

const fileSchema = z
  .object({
    version: z.int().min(1).max(VERSION),
    files: namedFiles,
    seal: z.string().optional(),
  })
  .loose();

const safeRecord = recordSchema.refine(({ id }) => /^[\w-]{1,80}$/.test(id));

interface RecordFile {
  files: z.infer<typeof namedFiles>;
  /** The record, for a plan with this text. Version 1 holds only steps. */
  recordFor(text: string): Partial<PlanRecord>;
  /** Whether a pi-plan of this user's wrote it. */
  isOurs(place: Place): boolean;
}

/** Undefined if there is none. Throws, with a message for the user, if it cannot be used. */
export function loadRecordFile(file: string): RecordFile | undefined {
  const path = progressFileOf(file);
  return attempt(`read the progress file ${path}`, () => {
    const content = readText(path, MAX_FILE_BYTES, DAMAGED);
    if (content === undefined) return undefined;
    const data = parseJson(content);
    if (Number(field(data, "version")) > VERSION)
      throw new Error("a newer version of pi-plan wrote it. Update pi-plan to use it.");
    const stored = fileSchema.safeParse(data).data;
    const ticks = stored?.version === 1 ? ticksV1.safeParse(stored.done).data : undefined;
    // Version 1 has no seal.
    if (stored && ticks)
      return {
        files: stored.files,
        recordFor: (text) => stepsFromV1(text, ticks),
        isOurs: (place) => ticks.length === 0 || !isTracked(place, path),
      };
    const upgraded = stored?.version === 2 ? recordFromV2(Object(stored.record), stored.session) : stored?.record;
    const record = safeRecord.safeParse(upgraded).data;
    if (!stored || !record) throw new Error(DAMAGED);
    return {
      files: stored.files,
      recordFor: () => record,
      isOurs: (place) => isSealed(place, path, stored.record, stored.seal),
    };
  });
}

function parseJson(content: string): unknown {
  try {
    return JSON.parse(content);
  } catch {
    return undefined;
  }
}

/** The record of the plan in `file`, whose text is `text`. */
export function readRecord(place: Place, file: string, text: string): Partial<PlanRecord> | undefined {
  const found = loadRecordFile(file);
  return found && (found.isOurs(place) ? found.recordFor(text) : asClaim(found.recordFor(text), text));
}

/** `files` replaces the digests of the named files. A file that cannot be read is never overwritten. */
export function writeRecord(place: Place, plan: Plan, files?: Readonly<Record<string, string>>): void {
  if (!plan.file) return;
  const earlier = loadRecordFile(plan.file);
  const path = progressFileOf(plan.file);
  const record = recordOf(plan);
  attempt(`save progress to ${path}`, () => {
    const content = {
      version: VERSION,
      files: files ?? earlier?.files ?? {},
      record,
      seal: sealFor(place, path, record),
    };
    replacePrivateFile(path, `${JSON.stringify(content, null, 2)}\n`);
  });
}
