import { PLAN_APPROVED, type PlanApproved } from "../index.ts";
import { field, isEntry, VERSION } from "../journal/journal.ts";
import { ENTRY } from "../names.ts";
import type { Runtime } from "../runtime.ts";

const isRecorded = (rt: Runtime, planId: string): boolean =>
  rt.ctx.sessionManager
    .getBranch()
    .some((entry) => isEntry(entry, ENTRY.approval) && field(entry.data, "planId") === planId);

/** Records the approval once, and tells other extensions each time. */
export function announce(rt: Runtime): void {
  const { state } = rt;
  if (state.phase !== "implementing") return;
  const approval = { version: VERSION, planId: state.work.planId, plan: state.plan.text } as const;
  if (!isRecorded(rt, approval.planId)) rt.pi.appendEntry(ENTRY.approval, approval);
  const event: PlanApproved = { ...approval, sessionId: rt.ctx.sessionManager.getSessionId() };
  rt.pi.events.emit(PLAN_APPROVED, event);
}

/** rpiv-todo answers an approval with an entry `{ plan: { id }, tasks }`, in which the plan's items have `source`. */
function holdsPlanItems(data: unknown, planId: string): boolean {
  const tasks = field(data, "tasks");
  if (field(field(data, "plan"), "id") !== planId || !Array.isArray(tasks)) return false;
  return tasks.some((task) => field(task, "source") === "plan" && field(task, "status") !== "deleted");
}

/** Whether a todo extension has made its own list of the plan being implemented. */
export function hasTodoList(rt: Runtime): boolean {
  const { state } = rt;
  if (state.phase !== "implementing") return false;
  return rt.ctx.sessionManager
    .getBranch()
    .some((entry) => entry.type === "custom" && holdsPlanItems(entry.data, state.work.planId));
}

/** The model is asked for the steps by a todo extension or by us, never by both. */
export function noticeTodoList(rt: Runtime): void {
  const { state } = rt;
  if (state.phase !== "implementing" || state.work.steps === 0 || !state.work.firstRun) return;
  if (hasTodoList(rt)) rt.dispatch({ type: "stepsHandedOver" });
}
