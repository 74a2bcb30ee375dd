import { field } from "../base/values.ts";
import { isEntry } from "../pi/entries.ts";
import { ENTRY } from "../pi/names.ts";
import { baselineSchema, changedSince } from "../project/changes.ts";
import { realPath, relativePath } from "../project/files.ts";
import type { Runtime } from "../session/runtime.ts";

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
