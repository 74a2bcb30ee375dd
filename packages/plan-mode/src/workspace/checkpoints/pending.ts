import { mkdirSync, readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import * as z from "zod";
import { attempt, replaceFile, statIfAny } from "../../base/disk.ts";
import { digest } from "../../base/values.ts";
import { pendingFolder } from "./unfinished.ts";

const entry = z.object({ mode: z.string(), id: z.string() }).optional();
const common = { version: z.literal(1), planId: z.string(), root: z.string(), pid: z.int() };

/** A note of work on the project that a killed Pi would leave half done. It is removed when the work is whole. */
const pendingSchema = z.discriminatedUnion("kind", [
  z.object({
    ...common,
    kind: z.literal("restore"),
    changes: z.array(z.object({ path: z.string(), before: entry, after: entry })),
    cause: z.enum(["undo", "redo"]),
    step: z.int(),
    /** The checkpoint before it. */
    from: z.string(),
    /** The checkpoint after it. Once this is set the files are whole, and only the plan's record may be behind. */
    tree: z.string().optional(),
  }),
  z.object({
    ...common,
    kind: z.literal("commit"),
    /** Absent for a repository's first commit. */
    parent: z.string().optional(),
    files: z.array(z.object({ path: z.string(), has: z.array(z.string()), restage: z.boolean() })),
  }),
]);
export type Pending = z.infer<typeof pendingSchema>;
export type PendingOf<Kind extends Pending["kind"]> = Extract<Pending, { kind: Kind }>;

export const pendingFile = (agentDir: string, { planId, kind }: Pick<Pending, "planId" | "kind">): string =>
  join(pendingFolder(agentDir), `${digest(planId)}-${kind}.json`);

export function notePending(agentDir: string, pending: Pending): void {
  const file = pendingFile(agentDir, pending);
  attempt(`write ${file}`, () => {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    replaceFile(file, JSON.stringify(pending), 0o600);
  });
}

export const clearPending = (agentDir: string, pending: Pending): void =>
  rmSync(pendingFile(agentDir, pending), { force: true });

/** Undefined if it is missing, or not in a format that this release knows. */
export function readPending(file: string): Pending | undefined {
  try {
    return pendingSchema.parse(JSON.parse(readFileSync(file, "utf8")));
  } catch {
    return undefined;
  }
}

/** Process ids are used again, so a live one counts only while the note is fresh. */
const FRESH_MS = 5 * 60_000;

/** Whether another Pi is doing this work right now. */
export function isUnderWay(agentDir: string, pending: Pending): boolean {
  const age = Date.now() - (statIfAny(pendingFile(agentDir, pending))?.mtimeMs ?? 0);
  try {
    return pending.pid !== process.pid && age < FRESH_MS && process.kill(pending.pid, 0);
  } catch {
    return false;
  }
}
