import { getMarkdownTheme, type Theme } from "@earendil-works/pi-coding-agent";
import { type DiffLine, summarize } from "../../diff.ts";
import { renderMarkdown } from "../../markdown.ts";
import {
  alternativeLabel,
  blankComment,
  compareRevisions,
  counted,
  covers,
  type EarlierComment,
  VIEW_ALTERNATIVES,
  VIEW_CHANGES,
} from "../../review.ts";
import { sanitize, sourceLines } from "../../sanitize.ts";
import type { Alternative, Comment, ReviewScreen, ReviewStep, ShowOptions } from "../../screen.ts";
import { isDone, isSkipped, type Reading, readingCounts, withSkipped } from "../../steps.ts";
import type { Hint } from "../chrome.ts";
import { menuView } from "../menu.ts";
import type { Host } from "../mount.ts";
import { mermaidDiagrams } from "./mermaid.ts";
import { diffRows, planRows } from "./plan-rows.ts";
import type { Remark } from "./remarks.ts";
import { blankRow, folded, grouped, joined, lastResult, type Row, rowOfLine } from "./row.ts";
import { marginWidth, markedRow, readingRemarks, startsStep, stepFinder } from "./step-marks.ts";
import type { Action, Controls, Subject } from "./subject.ts";
import { paintSummary } from "./title.ts";

const REPLY_ROWS = 6;

const earlierRemark = ({ comment, status, line }: EarlierComment): Remark => ({
  line,
  kind: "comment",
  ...(status === "addressed"
    ? { color: "success", sign: "✓", label: "Addressed: " }
    : { color: "warning", sign: "!", label: "Unchanged: " }),
  text: sanitize(comment.author ? `${comment.text} (${comment.author})` : comment.text),
});

function replyRows(reply: string, width: number, unfolded: boolean, theme: Theme): Row[] {
  if (reply === "") return [];
  const rows = renderMarkdown(reply, width - 2, getMarkdownTheme()).flatMap((line) => line.rows);
  const texts = (unfolded ? rows : folded(rows, REPLY_ROWS, theme)).map((row) => `  ${row}`);
  const look = { remark: "hint", background: "customMessageBg" } as const;
  return [...grouped([theme.fg("accent", "● The model's reply"), ...texts], look), ...blankRow()];
}

function showAlternatives(alternatives: readonly Alternative[], { host, dock, finish }: Controls): void {
  const choices = alternatives.map((one, index) => ({
    id: `${index}`,
    label: alternativeLabel(one),
    description: one.summary,
  }));
  const selected = `${alternatives.findIndex((one) => one.recommended)}`;
  const title = "Alternatives: another approach asks for a revision";
  dock(
    menuView({ kind: "menu", title, choices, selected }, host, (answer) => {
      const alternative = Number(answer?.id);
      if (answer && !alternatives[alternative]?.recommended) finish({ alternative });
      else dock();
    }),
  );
}

function planLayout(screen: ReviewScreen, { diff, earlier }: ReturnType<typeof compareRevisions>, host: Host) {
  const { theme, settings } = host;
  const whole = lastResult((width: number, unfolded: boolean) =>
    planRows(screen.plan, width, settings?.markdown?.mermaid === "off" ? undefined : mermaidDiagrams(theme, unfolded)),
  );
  // The diff also shows each passage that has had a comment, so that deleting one does not take its lines away.
  const commented = new Set(earlier.map(({ line }) => line));
  const changes = lastResult((width: number, _commented: number) =>
    diff ? diffRows(diff, width, theme, ({ after }: DiffLine) => commented.has(after)) : [],
  );
  const withReply = lastResult((rows: readonly Row[], width: number, unfolded: boolean) =>
    joined([replyRows(screen.reply?.trim() ?? "", width, unfolded, theme), rows]),
  );
  const noteComments = lastResult((comments: readonly Comment[]) => {
    for (const { after } of diff?.lines ?? []) if (comments.some((one) => covers(one, after))) commented.add(after);
    return commented.size;
  });
  return {
    rows: (width: number, comments: readonly Comment[], showsDiff: boolean, unfolded: boolean) =>
      withReply(showsDiff ? changes(width, noteComments(comments)) : whole(width, unfolded), width, unfolded),
    remarks: lastResult((rows: readonly Row[], reading: Reading, showsDiff: boolean) => {
      const shown = ({ line = 0 }: Remark) => !showsDiff || rows[rowOfLine(rows, line)]?.line === line;
      return [...readingRemarks(reading, theme).filter(shown), ...earlier.map(earlierRemark)];
    }),
  };
}

export function planSubject(
  screen: ReviewScreen,
  controls: Controls,
  { onSkipStep, watchChecks }: ShowOptions,
): Subject {
  const { host, reader, notify } = controls;
  const { plan, alternatives = [] } = screen;
  const revisions = compareRevisions(screen);
  const { diff, earlier } = revisions;
  const summary = diff ? summarize(diff) : "";
  const unchanged = earlier.filter(({ status }) => status === "unchanged").length;
  const lineCount = sourceLines(plan).length;
  const stepOf = stepFinder(screen.steps ?? [], lineCount);
  const countsOf = lastResult(readingCounts);
  let layout = planLayout(screen, revisions, host);
  let reading: Reading = { steps: screen.steps, checks: screen.checks };
  let showsDiff = diff !== undefined;
  let unfolded = false;

  const stepAt = (row: Row | undefined) => reading.steps?.[stepOf(row) ?? -1];
  const setSteps = (steps: readonly ReviewStep[] | undefined) => {
    const changed = steps?.filter((step, index) => step.state !== reading.steps?.[index]?.state) ?? [];
    reading = { ...reading, steps };
    for (const step of changed) onSkipStep?.(step.id, isSkipped(step));
  };
  const toggleStep = () => {
    const step = stepAt(reader.row);
    if (!step) notify("Move to a step first: } goes to the next one.");
    else if (isDone(step)) notify("This step is done already.");
    else setSteps(withSkipped(reading.steps ?? [], step, !isSkipped(step)));
  };
  const toggleDiff = () => {
    showsDiff = !showsDiff;
  };
  const hasSteps = Boolean(screen.steps?.length);
  const canSkip = hasSteps && onSkipStep !== undefined;

  return {
    lastNumber: lineCount,
    margin: marginWidth(screen.steps ?? []),
    rows: (width, comments) => layout.rows(width, comments, showsDiff, unfolded),
    remarks: (rows) => layout.remarks(rows, reading, showsDiff),
    draw: (row) => markedRow(row, reading.steps ?? [], stepOf(row), host.theme),
    facts: () => [
      paintSummary(summary, host.theme),
      ...countsOf(reading).map((count) => host.theme.fg("muted", count)),
    ],
    warnings: unchanged > 0 ? [`${unchanged} of ${counted(earlier.length, "commented passage")} unchanged`] : [],
    actions() {
      const label = showsDiff ? "View whole plan" : VIEW_CHANGES;
      const view: Action = { label, hint: showsDiff ? "whole plan" : "changes", key: "d", run: toggleDiff };
      const run = () => showAlternatives(alternatives, controls);
      const others: Action = { label: VIEW_ALTERNATIVES, hint: "alternatives", key: "a", run };
      return [...(diff ? [view] : []), ...(alternatives.length > 0 ? [others] : [])];
    },
    key({ text }) {
      if (text === "s" && canSkip) toggleStep();
      else if (text === "o") unfolded = !unfolded;
      else if (text === "(" || text === ")") reader.seek(text === "(" ? -1 : 1, (row) => row.remark === "check");
      else if ((text === "{" || text === "}") && hasSteps) {
        reader.seek(text === "{" ? -1 : 1, (row) => startsStep(row, stepAt(row)));
      } else return false;
      return true;
    },
    hints(): Hint[] {
      const step = canSkip ? stepAt(reader.row) : undefined;
      return step && !isDone(step) ? [["s", isSkipped(step) ? "take back" : "leave out"]] : [];
    },
    help: [
      ["[ ]", "jump by heading or change"],
      ...(hasSteps ? [["{ }", "jump by step"] as const] : []),
      ...(screen.checks?.length ? [["( )", "jump by check"] as const] : []),
      ...(canSkip ? [["s", "leave a step out, take back"] as const] : []),
    ],
    blankComment: (range) => (range ? blankComment(plan, range) : "Move to a numbered line to comment."),
    linesOf: (comment) => comment,
    checkpoint() {
      const before = { steps: reading.steps, showsDiff, unfolded };
      return () => {
        ({ showsDiff, unfolded } = before);
        if (reading.steps !== before.steps) setSteps(before.steps);
      };
    },
    invalidate() {
      layout = planLayout(screen, revisions, host);
    },
    dispose: watchChecks?.((checks) => {
      reading = { ...reading, checks };
      host.tui.requestRender();
    }),
  };
}
