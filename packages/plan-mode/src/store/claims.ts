// Whoever can push to a repository can write a record into it. Ours carry a seal; any other is only a claim.

import { createHmac, randomBytes } from "node:crypto";
import { mkdirSync } from "node:fs";
import { dirname, isAbsolute, join, sep } from "node:path";
import type { PlanRecord, PlanStep } from "@pi-plan/core/internal";
import { blankPlan, isDone, OPEN, recordOf, withoutResults } from "@pi-plan/core/internal";
import { createFile, readText } from "../base/disk.ts";
import { realPath } from "../base/files.ts";
import { gitSync, projectRoot } from "../base/git.ts";
import type { Place } from "./folders.ts";

export const REPOSITORY = "repository";

const keyFile = ({ agentDir }: Place) => join(agentDir, "plan-mode", "seal-key");

const isInAgentDir = ({ agentDir }: Place, file: string) => file.startsWith(join(realPath(agentDir), "plans") + sep);

function sealWith(key: string, record: unknown): string {
  return createHmac("sha256", key).update(JSON.stringify(record)).digest("hex");
}

const readKey = (place: Place) => readText(keyFile(place), 1024, "the key of its seal is damaged. Delete that.");

/** A record in the agent directory needs none. */
export function sealFor(place: Place, file: string, record: PlanRecord): string | undefined {
  if (isInAgentDir(place, file)) return undefined;
  mkdirSync(dirname(keyFile(place)), { recursive: true, mode: 0o700 });
  createFile(keyFile(place), randomBytes(32).toString("hex"), 0o600);
  const key = readKey(place);
  return key && sealWith(key, record);
}

export function isSealed(place: Place, file: string, record: unknown, seal: string | undefined): boolean {
  if (isInAgentDir(place, file)) return true;
  const key = readKey(place);
  return !!key && seal === sealWith(key, record);
}

export const isTracked = (place: Place, file: string): boolean =>
  !isInAgentDir(place, file) &&
  file.startsWith(projectRoot(place.cwd) + sep) &&
  !!gitSync(place.cwd, "--literal-pathspecs", "ls-files", "--", file);

function asClaimedStep(step: PlanStep): PlanStep {
  const { id, text, details, status } = step;
  const claimed = { id, text, details, checks: withoutResults(step.checks) };
  if (status.state === "skipped") return { ...claimed, status: { ...status, by: REPOSITORY } };
  if (status.state === "open" || !isDone(step)) return { ...claimed, status: OPEN };
  return { ...claimed, status: { state: "ticked", by: REPOSITORY, evidence: status.evidence } };
}

/**
 * No step of it is verified, none of its words pass for the user's, and nothing in it is hidden from the review. A field
 * that is not named here is dropped.
 */
export function asClaim(record: Partial<PlanRecord>, text: string): Partial<PlanRecord> {
  const { id, task, directory, decisions = [], notes = [], alternatives = [], lastStepId = 0 } = record;
  const steps = { steps: record.steps?.map(asClaimedStep) ?? [], retired: record.retired?.map(asClaimedStep) ?? [] };
  if (id === undefined) return steps;
  const leadsOut = isAbsolute(directory ?? "") || directory?.split(/[\\/]/).includes("..");
  return {
    ...recordOf(blankPlan(id)),
    ...{ task, alternatives, lastStepId, ...steps },
    directory: leadsOut ? undefined : directory,
    decisions: decisions.map((decision) => ({ ...decision, author: REPOSITORY })),
    notes: notes.map(({ id, from, to, quote, text: remark, approved }) => ({
      ...{ id, author: REPOSITORY, text: remark, approved },
      ...{ from: Math.max(1, from), to: Math.max(1, from, to), quote: text.includes(quote) ? quote : "" },
    })),
  };
}
