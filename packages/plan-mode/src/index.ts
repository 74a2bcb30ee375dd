/** Emitted on `pi.events` when a plan is approved, and again with the same `planId` when its session is restored. */
export const PLAN_APPROVED = "pi-plan-mode:plan-approved";
export interface PlanApproved {
  version: 1;
  planId: string;
  plan: string;
  /** The session that implements. */
  sessionId: string;
}

/** Emitted whenever one of these values changes. A session is `off` until it says otherwise. */
export const PLAN_STATE = "pi-plan-mode:state";
export interface PlanState {
  version: 1;
  sessionId: string;
  phase: "off" | "planning" | "ready" | "implementing";
  /** Whether the gate is closed. */
  enabled: boolean;
  saved: boolean;
  planFile?: string;
  steps?: { done: number; total: number };
}

/** Emit this to enter planning. No event leaves it or approves a plan. */
export const PLAN_START = "pi-plan-mode:start";
export interface PlanStart {
  prompt?: string;
}
