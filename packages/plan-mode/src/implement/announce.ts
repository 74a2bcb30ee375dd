import { field } from "../base/values.ts";
import { PLAN_APPROVED, type PlanApproved } from "../index.ts";
import { isEntry } from "../pi/entries.ts";
import { ENTRY } from "../pi/names.ts";
import type { SessionView, WithPi } from "../session/ports.ts";

const isRecorded = (rt: SessionView, planId: string): boolean =>
  rt.ctx.sessionManager
    .getBranch()
    .some((entry) => isEntry(entry, ENTRY.approval) && field(entry.data, "planId") === planId);

/** Records the approval once, and tells other extensions each time. */
export function announce(rt: WithPi): void {
  const { state } = rt;
  if (state.phase !== "implementing") return;
  const approval = { version: 1, planId: state.work.approvalId, plan: state.plan.text } as const;
  if (!isRecorded(rt, approval.planId)) rt.pi.appendEntry(ENTRY.approval, approval);
  const event: PlanApproved = { ...approval, sessionId: rt.ctx.sessionManager.getSessionId() };
  rt.pi.events.emit(PLAN_APPROVED, event);
}
