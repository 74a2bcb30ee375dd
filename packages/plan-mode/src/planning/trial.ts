import { hasTrial } from "@pi-plan/sandbox/internal";
import { messageOf } from "../base/values.ts";
import type { Runtime } from "../session/runtime.ts";
import { digestOfPatch, trialPatchOf, writeTrialPatch } from "../store/trial-patch.ts";
import type { Containment } from "../workspace/containment.ts";

/** Brings the ready plan's patch up to date. A round that has had no trial leaves the plan the patch that it came with. */
export async function keepTrialPatch(rt: Runtime, containment: Containment): Promise<void> {
  if (rt.state.phase !== "ready" || !hasTrial(rt.state.round.scratch)) return;
  const { round } = rt.state;
  try {
    await rt.task(
      async () => (await containment.workbench(round))?.trialPatch(),
      (patch) => {
        const plan = rt.state.phase === "ready" ? rt.state.plan : undefined;
        if (!patch || !plan?.file || trialPatchOf(plan)?.patch.equals(patch)) return;
        if (patch.length === 0 && !plan.trialPatch) return;
        writeTrialPatch(plan.file, patch);
        rt.dispatch({ type: "trialKept", digest: patch.length > 0 ? digestOfPatch(patch) : undefined });
      },
    );
  } catch (error) {
    if (!rt.closed) rt.warnOnce(`The trial's changes are not kept with the plan. ${messageOf(error)}`);
  }
}
