import type { State } from "@pi-plan/core/internal";
import { isOpen, stepsToDo, tracksSteps } from "@pi-plan/core/internal";
import { shorten } from "../base/labels.ts";
import type { WidgetRow } from "../pi/widget.ts";

const MOST_ROWS = 4;

export const STEP_MARKS = {
  open: { mark: "○", tone: "muted" },
  verified: { mark: "✓", tone: "success" },
  claimed: { mark: "~", tone: "warning" },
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
  return steps.slice(first, first + MOST_ROWS).map(({ text, status }, offset) => {
    const isCurrent = first + offset === at;
    const { mark, tone } =
      isCurrent && status.state === "open" ? ({ mark: "▸", tone: "accent" } as const) : STEP_MARKS[status.state];
    return { mark, tone, text: `${first + offset + 1}. ${shorten(text, 200)}`, isCurrent };
  });
}
