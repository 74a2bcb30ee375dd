import { implementedPlan, tracksSteps } from "@pi-plan/core/internal";
import { field } from "../base/values.ts";
import type { Runtime } from "../session/runtime.ts";

/**
 * The state of the list that a todo extension made of the plan being implemented, if one did. rpiv-todo answers an
 * approval with entries `{ plan: { id }, tasks }`, in which the plan's items have `source`.
 */
export function todoList({ state, ctx }: Runtime): "open" | "closed" | undefined {
  if (state.phase !== "implementing") return implementedPlan(state)?.todosClosed ? "closed" : undefined;
  const tasks = ctx.sessionManager
    .getBranch()
    .map((entry) => (entry.type === "custom" ? entry.data : undefined))
    .filter((data) => field(field(data, "plan"), "id") === state.work.approvalId)
    .map((data) => field(data, "tasks"))
    .findLast(Array.isArray);
  const statuses = (tasks ?? [])
    .filter((task) => field(task, "source") === "plan")
    .map((task) => field(task, "status"))
    .filter((status) => status !== "deleted");
  if (statuses.length === 0) return undefined;
  return statuses.some((status) => status === "pending" || status === "in_progress") ? "open" : "closed";
}

/** The model is asked for the steps by a todo extension or by us, never by both. */
export function noticeTodoList(rt: Runtime): void {
  const { state } = rt;
  if (state.phase !== "implementing" || !tracksSteps(state) || !state.work.firstRun) return;
  if (todoList(rt)) rt.dispatch({ type: "stepsHandedOver" });
}
