// The trial's changes, as a patch beside the plan's file. The record holds its digest, so a file that someone else
// put there is given to nobody.

import { readFileSync, rmSync } from "node:fs";
import type { Plan } from "@pi-plan/core/internal";
import { attempt, replacePrivateFile, statIfAny } from "../base/disk.ts";
import { digest } from "../base/values.ts";

const patchFileOf = (planFile: string) => `${planFile.replace(/\.md$/, "")}.trial.patch`;

export const digestOfPatch = (patch: Buffer): string => digest(patch.toString("latin1"));

/** Undefined if the plan has none, or if its file is gone or changed. */
export function trialPatchOf({ file, trialPatch }: Plan): { path: string; patch: Buffer } | undefined {
  const path = file && trialPatch && patchFileOf(file);
  if (!path || !statIfAny(path)?.isFile()) return undefined;
  try {
    const patch = readFileSync(path);
    return digestOfPatch(patch) === trialPatch ? { path, patch } : undefined;
  } catch {
    return undefined;
  }
}

/** An empty patch removes the file. */
export function writeTrialPatch(planFile: string, patch: Buffer): void {
  const path = patchFileOf(planFile);
  attempt(`save the trial's changes to ${path}`, () =>
    patch.length > 0 ? replacePrivateFile(path, patch) : rmSync(path, { force: true }),
  );
}

export function trialPatchNote(plan: Plan): string[] {
  const path = trialPatchOf(plan)?.path;
  if (!path) return [];
  return [
    `An experiment made while planning is in ${path}: the doubts that it was for, then a patch from the project's root. It is not applied, and may be a dead end that the plan rejects. Build from the plan.`,
  ];
}
