import { field, isEntry } from "./journal/journal.ts";
import { ENTRY } from "./names.ts";
import type { Runtime } from "./runtime.ts";
import { baselineSchema, changedSince } from "./store/changes.ts";
import { realPath, relativePath } from "./store/project.ts";

/** The project's files that changed since an approval, relative to the working directory. Throws if that is unknown. */
export async function changedSinceApproval({ ctx, place }: Runtime, planId: string): Promise<string[]> {
  const entry = ctx.sessionManager
    .getBranch()
    .findLast((entry) => isEntry(entry, ENTRY.baseline) && field(entry.data, "planId") === planId);
  const baseline = baselineSchema.safeParse(field(field(entry, "data"), "files")).data;
  if (!baseline) throw new Error("the session has no record of the project at approval.");
  // In a home directory, Pi's sessions and our plans lie inside the project.
  const agentDir = relativePath(realPath(place.cwd), realPath(place.agentDir));
  return (await changedSince(baseline, place.cwd)).filter((path) => !path.startsWith(`${agentDir}/`));
}
