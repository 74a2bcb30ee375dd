import type { In } from "@pi-plan/core";
import { PLAN_APPROVED, type PlanApproved } from "../index.ts";
import { field, isEntry, VERSION } from "../journal/journal.ts";
import { ENTRY } from "../names.ts";
import type { Runtime } from "../runtime.ts";

const approvalAt = (rt: Runtime, { work }: In<"implementing">): number =>
  rt.ctx.sessionManager
    .getBranch()
    .findLastIndex((entry) => isEntry(entry, ENTRY.approval) && field(entry.data, "planId") === work.planId);

/** Records the approval once, and tells other extensions each time. */
export function announce(rt: Runtime): void {
  const { state } = rt;
  if (state.phase !== "implementing") return;
  const approval = { version: VERSION, planId: state.work.planId, plan: state.plan.text } as const;
  if (approvalAt(rt, state) < 0) rt.pi.appendEntry(ENTRY.approval, approval);
  const event: PlanApproved = { ...approval, sessionId: rt.ctx.sessionManager.getSessionId() };
  rt.pi.events.emit(PLAN_APPROVED, event);
}

/** A todo extension that stored a list in answer to the approval tracks the steps, so we do not ask for them too. */
export function noticeTodoList(rt: Runtime): void {
  const { state } = rt;
  if (state.phase !== "implementing" || state.work.steps === 0 || !state.work.firstRun) return;
  const taken = rt.ctx.sessionManager
    .getBranch()
    .slice(approvalAt(rt, state) + 1)
    .some(
      (entry) =>
        entry.type === "custom" &&
        /todo/i.test(entry.customType) &&
        JSON.stringify(entry.data ?? "").includes(state.work.planId),
    );
  if (taken) rt.dispatch({ type: "stepsHandedOver" });
}
