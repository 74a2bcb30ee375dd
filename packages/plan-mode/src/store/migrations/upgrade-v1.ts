// What a session of the first release left outside its snapshots.

import type { SessionEntry } from "@earendil-works/pi-coding-agent";
import type { DoneStep } from "@pi-plan/core";
import type { Plan, State } from "@pi-plan/core/internal";
import { progressOf, withStatus, withText } from "@pi-plan/core/internal";
import type { App } from "../../app.ts";
import { realPath, relativePath } from "../../base/files.ts";
import { field } from "../../base/values.ts";
import { isEntry } from "../../pi/entries.ts";
import { ENTRY_V1 } from "../../pi/names.ts";
import { notify } from "../../pi/output.ts";
import type { TickV1 } from "../record-file.ts";
import { loadRecordFile, withTicksV1 } from "../record-file.ts";
import { baselineSchema, changedSince } from "./baseline-v1.ts";
import type { StoredV1 } from "./session-v1.ts";

/** The state with its ticks on the right steps, and its changes since approval in the plan's record. */
export async function completeV1(
  { rt, checkpoints }: App,
  { state, ticks, counted }: StoredV1,
  history: readonly SessionEntry[],
): Promise<State> {
  const saved = state.saved && withNamedTicks(state.saved, ticks.get(state.saved.id));
  if (state.phase !== "implementing") return { ...state, saved };
  const isRenumbered = counted > 0 && counted !== state.plan.steps.length;
  const plan = withNamedTicks(state.plan, ticks.get(state.plan.id), isRenumbered);
  if (isRenumbered) {
    const counts = `${plan.steps.length} steps instead of ${counted}, of which ${progressOf(plan).done} are known to be done`;
    notify(
      rt.ctx,
      `This version of pi-plan reads the running plan as ${counts}. No file has changed; see /plan steps.`,
      "warning",
    );
  }

  const entry = history.findLast(
    (entry) => isEntry(entry, ENTRY_V1.baseline) && field(entry.data, "planId") === state.work.approvalId,
  );
  const baseline = baselineSchema.safeParse(field(field(entry, "data"), "files")).data;
  const { cwd, agentDir } = rt.place;
  const changed = baseline && (await changedSince(baseline, cwd).catch(() => undefined));
  const tree = changed && (await checkpoints.take(plan));
  if (!changed || !tree) return { ...state, saved, plan };
  // In a home directory, Pi's sessions and our plans lie inside the project.
  const ours = `${relativePath(realPath(cwd), realPath(agentDir))}/`;
  const changedEarlier = changed.filter((path) => !path.startsWith(ours));
  return { ...state, saved, plan: { ...plan, changedEarlier, checkpoints: [{ tree, cause: "approved" }] } };
}

/** A session has each tick by the step's number, which depends on the reader. The progress file has it by its words. */
function withNamedTicks(plan: Plan, ticks: readonly DoneStep[] = [], isRenumbered = false): Plan {
  let unclaimed: TickV1[] = [];
  try {
    const found = plan.file ? loadRecordFile(plan.file) : undefined;
    if (found?.version === 1) unclaimed = [...found.done];
  } catch {
    // The numbers have to do. Reading the plan's files reports the trouble.
  }
  const named = ticks.flatMap(({ index, evidence, verified }) => {
    const at = unclaimed.findIndex((tick) => tick.evidence === evidence);
    if (at !== -1) return unclaimed.splice(at, 1).map((tick) => ({ ...tick, verified }));
    // The number would now mean another step.
    return isRenumbered ? [{ step: `Step ${index}, as first counted`, occurrence: 1, evidence, verified }] : [];
  });
  if (named.length === 0 || named.length < ticks.length) return plan;
  return withTicksV1(
    withText(
      withStatus(plan, () => ({ state: "open" })),
      plan.text,
    ),
    named,
  );
}
