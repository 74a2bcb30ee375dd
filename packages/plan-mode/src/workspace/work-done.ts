// Which files a plan's work changed, read off its checkpoints.
import type { Plan } from "@pi-plan/core/internal";
import { stretchesOf, workOf } from "./checkpoints/history.ts";
import type { Checkpoints } from "./checkpoints/store.ts";

/** The files that a step changed, with the work before its tick. Undefined for a step that has no checkpoint, or is undone. */
export async function filesOfStep(store: Checkpoints, plan: Plan, id: number): Promise<string[] | undefined> {
  const changes = workOf(stretchesOf(plan.checkpoints), id);
  if (changes.length === 0) return undefined;
  return withoutExports(plan, await store.changedFiles(plan.id, changes));
}

/** Every file that differs from the approval. Throws, with the reason, if that is unknown. */
export async function filesOfPlan(store: Checkpoints, plan: Plan): Promise<string[]> {
  const [first, last] = [plan.checkpoints[0], plan.checkpoints.at(-1)];
  if (first?.cause !== "approved" || !last) throw new Error("the project was not recorded at approval.");
  const files = [...plan.changedEarlier, ...(await store.changedFiles(plan.id, [{ from: first.tree, to: last.tree }]))];
  return withoutExports(plan, files);
}

const withoutExports = ({ exported }: Plan, files: readonly string[]): string[] =>
  [...new Set(files)].filter((file) => !exported.includes(file)).sort();
