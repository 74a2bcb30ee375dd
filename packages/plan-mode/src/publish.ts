import { isDeepStrictEqual } from "node:util";
import { currentPlan, footerText, isPlanning, type State } from "@pi-plan/core";
import { diffSummary } from "@pi-plan/ui";
import { PLAN_STATE, type PlanState } from "./index.ts";
import { titleOf } from "./labels.ts";
import type { Runtime } from "./runtime.ts";
import { setLine } from "./widget.ts";

const STATUS_KEY = "plan-mode";
const WIDGET_KEY = "plan-mode-plan";

/** Brings the footer, the widget and other extensions up to date with the state. */
export function publish(rt: Runtime, before: State, cause: "event" | "restore"): void {
  const { state, ctx } = rt;
  const differs = (view: (state: State) => unknown) =>
    cause === "restore" || !isDeepStrictEqual(view(before), view(state));

  if (ctx.hasUI && differs(footerText)) {
    const text = footerText(state);
    ctx.ui.setStatus(STATUS_KEY, text && ctx.mode === "tui" ? ctx.ui.theme.fg("accent", text) : text);
  }
  if (ctx.hasUI && differs(awaitingUser)) drawWidget(rt);
  if (differs(summary))
    rt.pi.events.emit(PLAN_STATE, { ...summary(state), sessionId: ctx.sessionManager.getSessionId() });
}

function awaitingUser(state: State): { label: string; text: string; previous?: string } | undefined {
  if (state.phase === "ready")
    return { label: "Plan ready", text: state.revision.text, previous: state.revision.previous };
  return state.phase === "off" && state.saved ? { label: "Plan saved", text: state.saved.text } : undefined;
}

function drawWidget({ state, ctx }: Runtime): void {
  const plan = awaitingUser(state);
  const changes = plan?.previous ? [diffSummary(plan.previous, plan.text)] : [];
  const next = state.phase === "ready" ? "/plan to review" : "/plan to continue";
  setLine(ctx, WIDGET_KEY, plan && { label: plan.label, parts: [...changes, next, titleOf(plan.text)] });
}

const summary = (state: State): Omit<PlanState, "sessionId"> => ({
  version: 1,
  phase: state.phase,
  enabled: isPlanning(state),
  saved: state.saved !== undefined,
  planFile: isPlanning(state) ? state.round.file : currentPlan(state)?.file,
  steps: state.phase === "implementing" ? { done: state.plan.done.length, total: state.work.steps } : undefined,
});
