import { isDeepStrictEqual } from "node:util";
import {
  currentPlan,
  footerText,
  isOpen,
  isPlanning,
  progressOf,
  requestsOf,
  type State,
  stateOf,
  stepsToDo,
  tracksSteps,
} from "@pi-plan/core/internal";
import { diffSummary } from "@pi-plan/ui";
import { shorten, titleOf } from "../base/labels.ts";
import { PLAN_STATE, type PlanState } from "../index.ts";
import { STATUS_KEY } from "../pi/names.ts";
import { setLine, setRows, WIDGET, type WidgetRow } from "../pi/widget.ts";
import type { Runtime } from "./runtime.ts";

/** Brings the footer, the widget and other extensions up to date with the state. */
export function publish(rt: Runtime, before: State, cause: "event" | "restore"): void {
  const { state, ctx } = rt;
  const differs = (view: (state: State) => unknown) =>
    cause === "restore" || !isDeepStrictEqual(view(before), view(state));

  if (ctx.hasUI && differs(footerText)) {
    const text = footerText(state);
    ctx.ui.setStatus(STATUS_KEY, text && ctx.mode === "tui" ? ctx.ui.theme.fg("accent", text) : text);
  }
  if (ctx.hasUI && differs(awaitingUser)) {
    const waiting = awaitingUser(state);
    setLine(ctx, WIDGET.plan, waiting && widgetLine(waiting));
  }
  if (ctx.hasUI && differs(stepRows)) setRows(ctx, WIDGET.steps, stepRows(state));
  if (differs(summary))
    rt.pi.events.emit(PLAN_STATE, { ...summary(state), sessionId: ctx.sessionManager.getSessionId() });
}

/** An RPC client keeps what it was shown when the session is replaced. */
export function withdraw({ ctx }: Runtime): void {
  if (!ctx.hasUI) return;
  ctx.ui.setStatus(STATUS_KEY, undefined);
  for (const key of Object.values(WIDGET)) setLine(ctx, key);
}

interface Waiting {
  label: string;
  next: string;
  text: string;
  previous?: string;
  comments: number;
}

/** The plan that waits for a decision, if one does. */
function awaitingUser(state: State): Waiting | undefined {
  if (state.phase === "ready") {
    const { text, previous } = state.plan;
    return { label: "Plan ready", next: "/plan to review", text, previous, comments: requestsOf(state.plan).length };
  }
  if (state.phase !== "off" || !state.saved) return undefined;
  return {
    label: "Plan saved",
    next: "/plan to continue",
    text: state.saved.text,
    comments: requestsOf(state.saved).length,
  };
}

function widgetLine({ label, next, text, previous, comments }: Waiting) {
  const changes = previous ? [diffSummary(previous, text)] : [];
  const remarks = comments > 0 ? [`${comments} comment${comments === 1 ? "" : "s"}`] : [];
  return { label, parts: [next, ...changes, ...remarks, titleOf(text)] };
}

const summary = (state: State): Omit<PlanState, "sessionId"> => ({
  version: 1,
  phase: state.phase,
  enabled: isPlanning(state),
  saved: state.saved !== undefined,
  planFile: isPlanning(state) ? state.plan.file : currentPlan(state)?.file,
  steps:
    state.phase === "implementing" ? (tracksSteps(state) ? progressOf(state.plan) : { done: 0, total: 0 }) : undefined,
});

const MOST_ROWS = 4;

export const STEP_MARKS = {
  open: { mark: "○", tone: "muted" },
  verified: { mark: "✓", tone: "success" },
  passing: { mark: "✓", tone: "accent" },
  claimed: { mark: "~", tone: "muted" },
  failed: { mark: "✗", tone: "error" },
  skipped: { mark: "–", tone: "muted" },
} as const;

/** The steps around the one being worked on, for the list above the editor. */
export function stepRows(state: State): WidgetRow[] | undefined {
  if (state.phase !== "implementing" || !tracksSteps(state)) return undefined;
  const { steps } = state.plan;
  const [next] = stepsToDo(state);
  const at = next ? steps.indexOf(next) : steps.findIndex(isOpen);
  if (at === -1) return undefined;
  const first = Math.max(0, Math.min(at - 1, steps.length - MOST_ROWS));
  return steps.slice(first, first + MOST_ROWS).map((step, offset) => {
    const { state } = stateOf(step);
    const isCurrent = first + offset === at;
    const { mark, tone } = isCurrent && state === "open" ? ({ mark: "▸", tone: "accent" } as const) : STEP_MARKS[state];
    return { mark, tone, text: `${first + offset + 1}. ${shorten(step.text, 200)}`, isCurrent };
  });
}
