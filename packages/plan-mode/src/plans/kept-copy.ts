// The file of a plan that has left its round: one that is put aside, or being implemented.

import { basename } from "node:path";
import { currentPlan, type Plan } from "@pi-plan/core";
import { digest } from "../base/values.ts";
import { recordsOf } from "../session/journal/history.ts";
import type { Runtime } from "../session/runtime.ts";
import { carriedOver } from "./done-steps.ts";
import { readPlanFile, writePlanFile } from "./plan-file.ts";
import { recordProgress } from "./progress-file.ts";
import { despiteFailure, reportRewritten, syncPlanFile } from "./working-copy.ts";

/** Whether `found` is an earlier revision, left in the file when the newer one could not be written. */
function isOutdated(rt: Runtime, file: string, found: string): boolean {
  const last = recordsOf(file, rt.ctx.sessionManager.getBranch()).at(-1);
  return last?.written === digest(found) && !last.draft;
}

/** Writes the plan again if its file is gone or outdated, and returns any edit that the file holds instead. */
export function reconcileKeptFile(rt: Runtime, { file, text }: Plan): string | undefined {
  if (!file) return undefined;
  return despiteFailure(rt, () => {
    const found = readPlanFile(file);
    if (found === text) return undefined;
    if (found !== undefined && !isOutdated(rt, file, found)) return found;
    writePlanFile(file, text);
    if (found === undefined) reportRewritten(rt, file);
    return undefined;
  });
}

/** The current plan with any hand edit. An approved plan stays as it was approved. */
export function latestPlan(rt: Runtime): Plan | undefined {
  syncPlanFile(rt);
  const plan = currentPlan(rt.state);
  const edit = plan && plan === rt.state.saved && reconcileKeptFile(rt, plan);
  return edit ? { ...plan, text: edit, done: carriedOver(edit, plan) } : plan;
}

/** Keeps on disk all that another session needs to resume the plan being implemented. */
export function storeProgress(rt: Runtime): void {
  if (rt.state.phase !== "implementing") return;
  const { plan } = rt.state;
  const { file } = plan;
  if (!file) return;
  if (reconcileKeptFile(rt, plan) !== undefined) {
    const advice = `The approved text still holds; review the edit with /plan open ${basename(file)}`;
    rt.warnOnce(`The plan file was edited after approval. ${advice}`);
  }
  despiteFailure(rt, () => recordProgress(file, plan.text, plan.done));
}
