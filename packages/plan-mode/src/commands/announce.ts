import { setTimeout as sleep } from "node:timers/promises";
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { WorkflowMutex } from "@pi-plan/mutex";
import { PLAN_STATE } from "../index.ts";
import { STATUS_KEY, TOOL } from "../pi/names.ts";
import { beginsPlanning } from "./words.ts";

/** Pi draws at most every 16 ms, and not at all while it loads code. */
const FRAME_MS = 20;

/**
 * After an install, Pi takes seconds to transpile plan mode. Tool calls wait for that, so the gate is closed already,
 * and this says so in the footer. Returns the function that takes it back if planning did not begin after all.
 */
export async function announce(
  { pi, ctx, mutex }: { pi: ExtensionAPI; ctx: ExtensionContext; mutex: WorkflowMutex },
  args: string,
): Promise<(() => void) | undefined> {
  const lease = beginsPlanning(args) && pi.getActiveTools().includes(TOOL.complete) && mutex.acquire();
  if (!lease) return undefined;
  lease.release();

  let hasBegun = false;
  const stopListening = pi.events.on(PLAN_STATE, () => {
    hasBegun = true;
  });
  ctx.ui.setStatus(STATUS_KEY, ctx.mode === "tui" ? ctx.ui.theme.fg("accent", "plan active") : "plan active");
  await sleep(FRAME_MS);
  return () => {
    stopListening();
    if (!hasBegun) ctx.ui.setStatus(STATUS_KEY, undefined);
  };
}
