import { resolve } from "node:path";
import { type DoneStep, parsePlan, type Step } from "@pi-plan/core";
import * as z from "zod";
import { attempt, readText, replacePrivateFile } from "../base/disk.ts";
import { fingerprint, realPath, relativePath } from "../project/files.ts";
import { projectRoot } from "../project/root.ts";
import { byIndex, byName } from "./done-steps.ts";
import { locateNamedFiles } from "./named-files.ts";
import { progressFileOf } from "./plan-file.ts";

const VERSION = 1;
const MAX_FILE_BYTES = 16 * 1024 * 1024;
/** A name that fits more files than this, such as `index.ts`, says too little to watch them. */
const MAX_FILES_PER_NAME = 3;
const DAMAGED = "it is damaged. Delete it to start this plan's progress again.";

const recordSchema = z.object({
  version: z.literal(VERSION),
  /** Fingerprints, by path from the project's root. */
  files: z.record(z.string(), z.string()),
  done: z.array(
    z.object({
      step: z.string(),
      occurrence: z.int().positive(),
      check: z.string().optional(),
      evidence: z.string(),
      verified: z.boolean(),
    }),
  ),
});
type PlanRecord = z.infer<typeof recordSchema>;

/** Notes the state of the files that this revision names. Steps whose text is unchanged stay done. */
export function recordPlan(file: string, text: string, cwd: string): void {
  const { steps } = parsePlan(text);
  const root = projectRoot(cwd);
  const watched = locateNamedFiles(text, cwd).flatMap(({ path, found, searched }) => {
    if (found.length === 0) return searched ? [resolve(realPath(cwd), path)] : [];
    return found.length <= MAX_FILES_PER_NAME ? found : [];
  });
  const files = Object.fromEntries(watched.map((path) => [relativePath(root, path), fingerprint(path)]));
  save(file, { version: VERSION, files, done: byName(steps, recordedAmong(file, steps)) });
}

/** Replaces the stored progress with `done`. A copy of a plan is given the fingerprints of its original. */
export function recordProgress(
  file: string,
  text: string,
  done: readonly DoneStep[],
  files = recordedFingerprints(file),
): void {
  save(file, { version: VERSION, files, done: byName(parsePlan(text).steps, done) });
}

/** The steps of `text` that were recorded as done, or whose box is ticked, in order. */
export function readProgress(file: string, text: string): DoneStep[] {
  return recordedAmong(file, parsePlan(text).steps);
}

/** `readProgress` for a plan that is already parsed. */
export const recordedAmong = (file: string, steps: readonly Step[]): DoneStep[] => byIndex(steps, load(file).done);

export function recordedFingerprints(file: string): Readonly<Record<string, string>> {
  return load(file).files;
}

function load(file: string): PlanRecord {
  const path = progressFileOf(file);
  return attempt(`read the progress file ${path}`, () => {
    const content = readText(path, MAX_FILE_BYTES, DAMAGED);
    if (content === undefined) return { version: VERSION, files: {}, done: [] };
    const data = parseJson(content);
    const record = recordSchema.safeParse(data);
    if (record.success) return record.data;
    const isNewer = z.object({ version: z.number().gt(VERSION) }).safeParse(data).success;
    throw new Error(isNewer ? "a newer version of pi-plan wrote it. Update pi-plan to use it." : DAMAGED);
  });
}

function parseJson(content: string): unknown {
  try {
    return JSON.parse(content);
  } catch {
    return undefined;
  }
}

function save(file: string, record: PlanRecord): void {
  const path = progressFileOf(file);
  attempt(`save progress to ${path}`, () => replacePrivateFile(path, `${JSON.stringify(record, null, 2)}\n`));
}
