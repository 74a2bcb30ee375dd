import type { Theme, ThemeColor } from "@earendil-works/pi-coding-agent";
import { stripTerminalSequences } from "@earendil-works/pi-tui";
import { sanitize } from "../../sanitize.ts";
import type { ReviewCheck, ReviewStep, StepState } from "../../screen.ts";
import { checkFacts, checksToRun, isSkipped, type Reading, STATE_LABELS } from "../../steps.ts";
import { pad } from "../../width.ts";
import type { Remark } from "./remarks.ts";
import type { Row } from "./row.ts";

export const STATE_LOOKS: Record<StepState, { sign: string; color: ThemeColor }> = {
  open: { sign: "○", color: "accent" },
  verified: { sign: "✓", color: "success" },
  passing: { sign: "✓", color: "text" },
  claimed: { sign: "✓", color: "muted" },
  failed: { sign: "✗", color: "error" },
  skipped: { sign: "–", color: "warning" },
};

const FACT_COLORS = new Map<string, ThemeColor>([
  ["passes already", "warning"],
  ["cannot run", "error"],
  ["passes in the trial", "success"],
]);

/** A sign, the step's number and a space. */
export const marginWidth = (steps: readonly ReviewStep[]): number =>
  steps.length > 0 ? String(steps.length).length + 2 : 0;

/** Returns the index of the step that a row belongs to. Where steps overlap, the one that starts last has the line. */
export function stepFinder(steps: readonly ReviewStep[], lineCount: number) {
  const byLine = new Array<number | undefined>(lineCount + 1).fill(undefined);
  for (const [index, { from, to }] of [...steps.entries()].sort(([, a], [, b]) => a.from - b.from)) {
    byLine.fill(index, from, to + 1);
  }
  return (row: Row | undefined): number | undefined =>
    row?.line === undefined
      ? undefined
      : byLine.slice(row.line, (row.lastLine ?? row.line) + 1).find((index) => index !== undefined);
}

export const startsStep = (row: Row, step: ReviewStep | undefined): boolean =>
  step !== undefined && row.number !== undefined && row.number <= step.from;

/** The row behind its step's mark. A step that is left out is struck through. */
export function markedRow(row: Row, steps: readonly ReviewStep[], index: number | undefined, theme: Theme): string {
  const step = steps[index ?? -1];
  const width = marginWidth(steps);
  if (index === undefined || !step) return " ".repeat(width) + row.text;
  const { sign, color } = STATE_LOOKS[step.state ?? "open"];
  const mark = startsStep(row, step) ? theme.fg(color, `${sign}${index + 1}`) : theme.fg("dim", "┊");
  if (!isSkipped(step) || row.remark) return pad(mark, width) + row.text;
  return (
    pad(mark, width) +
    theme.fg(
      "dim",
      stripTerminalSequences(row.text).replace(/\S.*/, (text) => theme.strikethrough(text)),
    )
  );
}

function checkRemark(check: ReviewCheck, theme: Theme): Remark {
  const facts = checkFacts(check).map((fact) => theme.fg(FACT_COLORS.get(fact) ?? "muted", sanitize(fact)));
  const text = [theme.fg("mdCode", sanitize(check.command)), ...facts].join(theme.fg("dim", " · "));
  return { line: check.line, kind: "check", color: "accent", sign: "▸", label: "Runs: ", text };
}

/** The state of each step that is not open, and each command that will be run. */
export function readingRemarks(reading: Reading, theme: Theme): Remark[] {
  const states = (reading.steps ?? []).flatMap(({ from, state = "open" }, index): Remark[] => {
    const label = `Step ${index + 1}: ${STATE_LABELS[state]}`;
    return state === "open" ? [] : [{ line: from, kind: "state", ...STATE_LOOKS[state], label, text: "" }];
  });
  return [...states, ...checksToRun(reading).map((check) => checkRemark(check, theme))];
}
