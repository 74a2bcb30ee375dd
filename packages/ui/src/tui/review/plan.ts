import { getMarkdownTheme, type Theme, type ThemeColor } from "@earendil-works/pi-coding-agent";
import { stripTerminalSequences } from "@earendil-works/pi-tui";
import { type Role, render } from "lovely-mermaid";
import { changedWords, type Diff, type DiffLine, hunks, SIGNS, summarize } from "../../diff.ts";
import { type Diagrams, renderMarkdown } from "../../markdown.ts";
import {
  alternativeLabel,
  blankComment,
  checkFacts,
  checksShown,
  compareRevisions,
  counted,
  covers,
  type EarlierComment,
  isDone,
  isLeftOut,
  isSkipped,
  type Reading,
  readingCounts,
  reportSkips,
  STATE_LABELS,
  VIEW_ALTERNATIVES,
  VIEW_CHANGES,
  withCheckToggled,
  withStepToggled,
} from "../../review.ts";
import type {
  Alternative,
  Comment,
  ReviewCheck,
  ReviewScreen,
  ReviewStep,
  ShowOptions,
  StepState,
} from "../../screen.ts";
import { pad, sanitize, sourceLines, wrap } from "../../text.ts";
import { menuView } from "../menu.ts";
import type { Host } from "../mount.ts";
import type { Hint } from "../panel.ts";
import { paintSummary } from "./frame.ts";
import { blankRow, folded, gapRow, grouped, joined, lastResult, type Remark, type Row, rowOfLine } from "./rows.ts";
import type { Action, Controls, Subject } from "./view.ts";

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
  const lines = sourceLines(screen.plan);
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
      return [...readingRemarks(reading, lines, theme).filter(shown), ...earlier.map(earlierRemark)];
    }),
  };
}

export function planSubject(screen: ReviewScreen, controls: Controls, listeners: ShowOptions): Subject {
  const { onSkipStep, onSkipCheck, watchChecks, bookmark = {} } = listeners;
  const { host, reader, notify } = controls;
  const { plan, alternatives = [] } = screen;
  const revisions = compareRevisions(screen);
  const { diff, earlier } = revisions;
  const summary = diff ? summarize(diff) : "";
  const unchanged = earlier.filter(({ status }) => status === "unchanged").length;
  const lines = sourceLines(plan);
  const stepOf = stepFinder(screen.steps ?? [], lines.length);
  const margin = marginWidth(screen.steps ?? [], lines);
  const countsOf = lastResult(readingCounts);
  let layout = planLayout(screen, revisions, host);
  let reading: Reading = screen;
  let showsDiff = diff !== undefined && bookmark.showsDiff !== false;
  let unfolded = false;

  const stepAt = (row: Row | undefined) => reading.steps?.[stepOf(row) ?? -1];
  const setReading = (next: Reading) => {
    const before = reading;
    reading = next;
    reportSkips(before, next, listeners);
  };
  /** The check that the cursor is on: its row, or its own line. A line that starts a step stands for the step. */
  const commandAt = (row: Row | undefined) => {
    if (!row || !onSkipCheck || startsStep(row, stepAt(row))) return undefined;
    const [only, other] = checksShown(reading).filter(({ line }) => line === row.line);
    return row.command ?? (row.remark || other ? undefined : only?.command);
  };
  const toggleSkip = () => {
    const [command, step] = [commandAt(reader.row), onSkipStep && stepAt(reader.row)];
    if (command !== undefined) setReading(withCheckToggled(reading, command));
    else if (!step) notify("Move to a step or a check first: } and ) go to the next.");
    else if (isDone(step)) notify("This step is done already.");
    else setReading(withStepToggled(reading, step));
  };
  const toggleDiff = () => {
    showsDiff = !showsDiff;
    bookmark.showsDiff = showsDiff;
  };
  const hasSteps = Boolean(screen.steps?.length);
  const canSkip = Boolean((hasSteps && onSkipStep) || onSkipCheck);

  return {
    lastNumber: lines.length,
    margin,
    rows: (width, comments) => layout.rows(width, comments, showsDiff, unfolded),
    remarks: (rows) => layout.remarks(rows, reading, showsDiff),
    draw: (row) => markedRow(row, reading.steps ?? [], stepOf(row), margin, host.theme),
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
      if (text === "s" && canSkip) toggleSkip();
      else if (text === "o") unfolded = !unfolded;
      else if (text === "(" || text === ")") reader.seek(text === "(" ? -1 : 1, (row) => row.remark === "check");
      else if ((text === "{" || text === "}") && hasSteps) {
        reader.seek(text === "{" ? -1 : 1, (row) => startsStep(row, stepAt(row)));
      } else return false;
      return true;
    },
    hints(): Hint[] {
      const [command, step] = [commandAt(reader.row), onSkipStep && stepAt(reader.row)];
      if (command !== undefined) return [["s", isLeftOut(reading, command) ? "take back" : "leave check out"]];
      return step && !isDone(step) ? [["s", isSkipped(step) ? "take back" : "leave step out"]] : [];
    },
    help: [
      ["[ ]", "jump by heading or change"],
      ...(hasSteps ? [["{ }", "jump by step"] as const] : []),
      ...(screen.checks?.length ? [["( )", "jump by check"] as const] : []),
      ...(canSkip ? [["s", "leave out a step or check"] as const] : []),
    ],
    blankComment: (range) => (range ? blankComment(plan, range) : "Move to a numbered line to comment."),
    linesOf: (comment) => comment,
    checkpoint() {
      const before = { reading, showsDiff, unfolded };
      return () => {
        ({ showsDiff, unfolded } = before);
        bookmark.showsDiff = showsDiff;
        setReading({ ...before.reading, checks: reading.checks });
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

export const STATE_LOOKS: Record<StepState, { sign: string; color: ThemeColor }> = {
  open: { sign: "○", color: "accent" },
  verified: { sign: "✓", color: "success" },
  passing: { sign: "✓", color: "text" },
  claimed: { sign: "✓", color: "muted" },
  failed: { sign: "✗", color: "error" },
  skipped: { sign: "–", color: "warning" },
};

const FACT_COLORS = new Map<string, ThemeColor>([
  ["fails now", "success"],
  ["passes already", "warning"],
  ["cannot run", "error"],
  ["passes in the trial", "success"],
]);

const SIGN_ONLY = 2;

/** A sign, and the step's number unless the plan gives each step that very number. */
function marginWidth(steps: readonly ReviewStep[], lines: readonly string[]): number {
  const ownNumber = ({ from }: ReviewStep) =>
    /^[^\p{L}\d]*(?:\p{L}+ ?)?(\d+)(?!\.?\d)/u.exec(lines[from - 1] ?? "")?.[1];
  if (steps.length === 0) return 0;
  return steps.every((step, index) => ownNumber(step) === `${index + 1}`) ? SIGN_ONLY : `${steps.length}`.length + 2;
}

/** Returns the index of the step that a row belongs to. Where steps overlap, the one that starts last has the line. */
function stepFinder(steps: readonly ReviewStep[], lineCount: number) {
  const byLine = new Array<number | undefined>(lineCount + 1).fill(undefined);
  for (const [index, { from, to }] of [...steps.entries()].sort(([, a], [, b]) => a.from - b.from)) {
    byLine.fill(index, from, to + 1);
  }
  return (row: Row | undefined): number | undefined =>
    row?.line === undefined
      ? undefined
      : byLine.slice(row.line, (row.lastLine ?? row.line) + 1).find((index) => index !== undefined);
}

const startsStep = (row: Row, step: ReviewStep | undefined): boolean =>
  step !== undefined && row.number !== undefined && row.number <= step.from;

/** The row behind its step's mark. A step that is left out is struck through. */
function markedRow(
  row: Row,
  steps: readonly ReviewStep[],
  index: number | undefined,
  width: number,
  theme: Theme,
): string {
  const step = steps[index ?? -1];
  if (index === undefined || !step) return " ".repeat(width) + row.text;
  const { sign, color } = STATE_LOOKS[step.state ?? "open"];
  const mark = startsStep(row, step)
    ? theme.fg(color, width > SIGN_ONLY ? sign + (index + 1) : sign)
    : theme.fg("dim", "┊");
  if (!isSkipped(step) || row.remark) return pad(mark, width) + row.text;
  return (
    pad(mark, width) +
    theme.fg(
      "dim",
      stripTerminalSequences(row.text).replace(/\S.*/, (text) => theme.strikethrough(text)),
    )
  );
}

/** The row names the command only where the line above it leaves a doubt. */
function checkRemark(check: ReviewCheck, reading: Reading, source: string, theme: Theme): Remark {
  const { line, command, warning } = check;
  const isAlone = !reading.checks?.some((other) => other !== check && other.line === line);
  const isAsWritten = isAlone && (source.includes(`\`${command}\``) || source.trim() === command);
  const name = isAsWritten ? "" : `: ${theme.fg("mdCode", sanitize(command))}`;
  const remark = { line, kind: "check", command } as const;
  if (isLeftOut(reading, command)) return { ...remark, ...STATE_LOOKS.skipped, label: "Check left out", text: name };
  const facts = checkFacts(check).map((fact) =>
    theme.fg(FACT_COLORS.get(fact) ?? "muted", fact === "fails now" ? "fails now, as it should" : sanitize(fact)),
  );
  const text = [name, ...facts, ...(warning ? [theme.fg("warning", sanitize(warning))] : [])].join(
    theme.fg("dim", " · "),
  );
  const look = warning ? ({ color: "warning", sign: "!" } as const) : ({ color: "accent", sign: "▸" } as const);
  return { ...remark, ...look, label: isAsWritten ? "Runs this check" : "Runs", text };
}

/** The state of each step that is not open, and each command that will be run. */
function readingRemarks(reading: Reading, lines: readonly string[], theme: Theme): Remark[] {
  const states = (reading.steps ?? []).flatMap(({ from, state = "open" }, index): Remark[] => {
    const label = `Step ${index + 1}: ${STATE_LABELS[state]}`;
    return state === "open" ? [] : [{ line: from, kind: "state", ...STATE_LOOKS[state], label, text: "" }];
  });
  const checks = checksShown(reading).map((check) => checkRemark(check, reading, lines[check.line - 1] ?? "", theme));
  return [...states, ...checks];
}

function planRows(plan: string, width: number, diagrams?: Diagrams): Row[] {
  const lines = renderMarkdown(plan, width, getMarkdownTheme(), diagrams);
  return lines.flatMap(({ rows, heading }, index) => {
    if (rows.length === 0) return [];
    let lastLine = index + 1;
    while (lines[lastLine]?.rows.length === 0) lastLine++;
    const shared = { line: index + 1, lastLine, blank: rows.join("").trim() === "" };
    return grouped(rows, shared, { number: index + 1, landmark: heading });
  });
}

export const DIFF_COLORS = { same: "toolDiffContext", added: "toolDiffAdded", removed: "toolDiffRemoved" } as const;

export const startsChange = (lines: readonly DiffLine[], index: number): boolean =>
  lines[index]?.kind !== "same" && (lines[index - 1]?.kind ?? "same") === "same";

/** The changes, and the lines that `alsoShow` picks. */
export function diffRows(diff: Diff, width: number, theme: Theme, alsoShow?: (line: DiffLine) => boolean): Row[] {
  const nextAfter = (line: DiffLine | undefined) => (line ? line.after + (line.kind === "removed" ? 0 : 1) : 1);
  const runs = hunks(diff, alsoShow);
  if (runs.length === 0) return grouped([theme.fg("muted", "No changes.")]);
  const rows = runs.flatMap((run, position) => {
    const hunk = run.map((line) => ({ ...line, text: sanitize(line.text) }));
    const words = diff.simplified ? [] : changedWords(hunk);
    const lines = hunk.flatMap(({ kind, after, text }, index) => {
      const paint = (part: string) => theme.fg(DIFF_COLORS[kind], part);
      const marked = words[index]?.map((piece) => (piece.marked ? theme.inverse(piece.text) : piece.text)).join("");
      const line = kind === "removed" ? undefined : after;
      const changed = kind !== "same";
      return grouped(
        wrap(paint(marked ?? text), width, paint(`${SIGNS[kind]} `)),
        { line, changed, blank: !changed && text.trim() === "" },
        { number: line, landmark: startsChange(hunk, index) },
      );
    });
    return [...gapRow((hunk[0]?.after ?? 1) - nextAfter(runs[position - 1]?.at(-1)), theme), ...lines];
  });
  return [...rows, ...gapRow(nextAfter(diff.lines.at(-1)) - nextAfter(runs.at(-1)?.at(-1)), theme)];
}

const COLORS: Partial<Record<Role, ThemeColor>> = { border: "borderMuted", edge: "accent", title: "accent" };
const MAX_SOURCE = 8_000;
/** Keywords and the ids of nodes are never drawn, but a line seldom has this many. */
const UNDRAWN_WORDS = 5;

/** Whether a line of the source says something that the drawing does not, as a comment does. */
function saysMore(line: string, drawing: string): boolean {
  const words = line.replace(/<br ?\/?>|\\n/g, " ").match(/\p{L}{2,}/gu) ?? [];
  return line.includes("%%") || new Set(words.filter((word) => !drawing.includes(word))).size >= UNDRAWN_WORDS;
}

/** Draws Mermaid with Pi's library and by Pi's rules: a diagram with a warning, or too wide, stays source. */
const mermaidDiagrams =
  (theme: Theme, withSource: boolean): Diagrams =>
  (code, width) => {
    const source = code.join("\n");
    const art = source.length <= MAX_SOURCE ? render(source) : null;
    if (!art) return undefined;
    const [problem = art.width > width && `it needs ${art.width} columns, and has ${width}`] = art.warnings;
    if (problem) return { rows: wrap(theme.fg("dim", `Not drawn: ${sanitize(problem)}`), width), source: code };
    // The library decodes entities, so what it returns is untrusted again.
    const rows = art.styled.map((spans) =>
      spans.map(({ text, role }) => theme.fg(COLORS[role] ?? "text", sanitize(text))).join(""),
    );
    if (withSource) return { rows, source: code };
    const drawing = art.plain.join("\n");
    const fold = theme.fg("dim", `⋯ ${counted(code.length, "line")} of source: o shows them`);
    return { rows: [...rows, fold], source: code.filter((line) => saysMore(line, drawing)) };
  };
