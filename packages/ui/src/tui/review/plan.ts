import { getMarkdownTheme, type Theme, type ThemeColor } from "@earendil-works/pi-coding-agent";
import { stripTerminalSequences } from "@earendil-works/pi-tui";
import { type Role, render } from "lovely-mermaid";
import { changedWords, type Diff, type DiffLine, hunks, SIGNS, summarize } from "../../diff.ts";
import { type Diagrams, renderMarkdown } from "../../markdown.ts";
import {
  alternativesMenu,
  blankComment,
  checkFacts,
  compareRevisions,
  counted,
  covers,
  type EarlierComment,
  isDone,
  isSkipped,
  Reading,
  STATE_LABELS,
  VIEW_ALTERNATIVES,
  VIEW_CHANGES,
} from "../../review.ts";
import type {
  Comment,
  DiffScreen,
  ReviewCheck,
  ReviewScreen,
  ReviewStep,
  ShowOptions,
  StepState,
} from "../../screen.ts";
import { pad, sanitize, sourceLines, wrap } from "../../text.ts";
import { menuView } from "../menu.ts";
import type { Host } from "../mount.ts";
import { paintSummary } from "./frame.ts";
import { blankRow, folded, gapRow, grouped, joined, lastResult, type Remark, type Row, rowOfLine } from "./rows.ts";
import type { Controls, Subject } from "./view.ts";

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
    remarks: lastResult((rows: readonly Row[], reading: Reading, _version: number, showsDiff: boolean) => {
      const shown = ({ line = 0 }: Remark) => !showsDiff || rows[rowOfLine(rows, line)]?.line === line;
      return [...readingRemarks(reading, lines, theme).filter(shown), ...earlier.map(earlierRemark)];
    }),
  };
}

export function planSubject(screen: ReviewScreen, controls: Controls, listeners: ShowOptions): Subject {
  const { onSkipStep, onSkipCheck, bookmark = {} } = listeners;
  const { host, reader, notify, dock, finish } = controls;
  const { plan, steps = [], alternatives = [] } = screen;
  const revisions = compareRevisions(screen);
  const { diff, earlier } = revisions;
  const summary = diff ? summarize(diff) : "";
  const unchanged = earlier.filter(({ status }) => status === "unchanged").length;
  const lines = sourceLines(plan);
  const margin = marginWidth(steps, lines);
  const reading = new Reading(screen, listeners, () => host.tui.requestRender());
  const counts = lastResult((_version: number) => reading.counts);
  const toggled: (ReviewStep | string)[] = [];
  const canSkip = Boolean((steps.length > 0 && onSkipStep) || onSkipCheck);
  const showsDiff = () => diff !== undefined && bookmark.showsDiff !== false;
  let layout = planLayout(screen, revisions, host);

  const stepAt = (row: Row | undefined) => stepOf(reading.steps, row);
  /** The check whose row or own line the cursor is on, or else the step. A line that starts a step stands for the step. */
  const itemAt = (row: Row | undefined): ReviewStep | string | undefined => {
    const step = onSkipStep && stepAt(row);
    if (!row || !onSkipCheck || startsStep(row, stepAt(row))) return step;
    const [only, other] = reading.checks.filter(({ line }) => line === row.line);
    return row.command ?? (row.remark || other ? undefined : only?.command) ?? step;
  };
  const toggle = (item: ReviewStep | string | undefined) => {
    if (item === undefined) return notify("Move to a step or a check first: } and ) go to the next.");
    if (typeof item === "object" && isDone(item)) return notify("This step is done already.");
    toggled.push(item);
    reading.toggle(item);
  };
  const showAlternatives = () => {
    const menu = alternativesMenu(alternatives);
    dock(
      menuView({ kind: "menu", ...menu }, host, (answer) => {
        const choice = menu.choices[Number(answer?.id)]?.choice;
        return choice ? finish(choice) : dock();
      }),
    );
  };

  return {
    lastNumber: lines.length,
    margin,
    rows: (width, unfolded, comments) => layout.rows(width, comments, showsDiff(), unfolded),
    remarks: (rows) => layout.remarks(rows, reading, reading.version, showsDiff()),
    draw: (row) => markedRow(row, reading.steps, margin, host.theme),
    facts: () => [
      paintSummary(summary, host.theme),
      ...counts(reading.version).map((count) => host.theme.fg("muted", count)),
    ],
    warnings: unchanged > 0 ? [`${unchanged} of ${counted(earlier.length, "commented passage")} unchanged`] : [],
    actions() {
      const [label, hint] = showsDiff() ? ["View whole plan", "whole plan"] : [VIEW_CHANGES, "changes"];
      const view = { label, hint, key: "d", run: () => Object.assign(bookmark, { showsDiff: !showsDiff() }) };
      const others = { label: VIEW_ALTERNATIVES, hint: "alternatives", key: "a", run: showAlternatives };
      return [...(diff ? [view] : []), ...(alternatives.length > 0 ? [others] : [])];
    },
    key({ text }) {
      if (text === "s" && canSkip) toggle(itemAt(reader.row));
      else if (text === "(" || text === ")") reader.seek(text === "(" ? -1 : 1, (row) => row.remark === "check");
      else if (text === "{" || text === "}") reader.seek(text === "{" ? -1 : 1, (row) => startsStep(row, stepAt(row)));
      else return false;
      return true;
    },
    hints() {
      const item = itemAt(reader.row);
      if (typeof item === "string") return [["s", reading.isLeftOut(item) ? "take back" : "leave check out"]];
      return item && !isDone(item) ? [["s", isSkipped(item) ? "take back" : "leave step out"]] : [];
    },
    help: [
      ["[ ]", "jump by heading or change"],
      ["{ } ( )", "jump by step, by check"],
      ...(canSkip ? [["s", "leave out a step or check"] as const] : []),
    ],
    blankComment: (range) => (range ? blankComment(plan, range) : "Move to a numbered line to comment."),
    linesOf: (comment) => comment,
    checkpoint() {
      const [count, showedDiff] = [toggled.length, bookmark.showsDiff];
      return () => {
        bookmark.showsDiff = showedDiff;
        for (const item of toggled.splice(count)) reading.toggle(item);
      };
    },
    invalidate() {
      layout = planLayout(screen, revisions, host);
    },
    dispose: reading.stopWatching,
  };
}

/** Two texts' differences, only to be read. */
export function diffSubject({ title, before, after }: DiffScreen, controls: Controls): Subject {
  const subject = planSubject({ kind: "review", title, plan: after, previous: before, actions: [] }, controls, {});
  return { ...subject, actions: () => [], blankComment: undefined };
}

export const STATE_LOOKS: Record<StepState, { sign: string; color: ThemeColor }> = {
  open: { sign: "○", color: "accent" },
  verified: { sign: "✓", color: "success" },
  passing: { sign: "✓", color: "text" },
  claimed: { sign: "~", color: "muted" },
  failed: { sign: "✗", color: "error" },
  skipped: { sign: "–", color: "warning" },
};

const FACT_COLORS = new Map<string, ThemeColor>([
  ["fails now", "success"],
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

/** The step that a row belongs to. Where steps overlap, the one that starts last has the line. */
function stepOf(steps: readonly ReviewStep[], { line, lastLine = line }: Partial<Row> = {}): ReviewStep | undefined {
  const around = steps.filter(({ from, to }) => line !== undefined && from <= (lastLine ?? line) && line <= to);
  return around.sort((a, b) => a.from - b.from).at(-1);
}

const startsStep = (row: Row, step: ReviewStep | undefined): boolean =>
  step !== undefined && row.number !== undefined && row.number <= step.from;

/** The row behind its step's mark. A step that is left out is struck through. */
function markedRow(row: Row, steps: readonly ReviewStep[], width: number, theme: Theme): string {
  const step = stepOf(steps, row);
  if (!step) return " ".repeat(width) + row.text;
  const { sign, color } = STATE_LOOKS[step.state ?? "open"];
  const number = width > SIGN_ONLY ? steps.indexOf(step) + 1 : "";
  const mark = startsStep(row, step) ? theme.fg(color, sign + number) : theme.fg("dim", "┊");
  const struck = () => stripTerminalSequences(row.text).replace(/\S.*/, (text) => theme.strikethrough(text));
  return pad(mark, width) + (isSkipped(step) && !row.remark ? theme.fg("dim", struck()) : row.text);
}

/** The row names the command only where the line above it leaves a doubt. */
function checkRemark(check: ReviewCheck, reading: Reading, source: string, theme: Theme): Remark {
  const { line, command, warning } = check;
  const isAlone = !reading.checks.some((other) => other !== check && other.line === line);
  const isAsWritten = isAlone && (source.includes(`\`${command}\``) || source.trim() === command);
  const name = isAsWritten ? "" : `: ${theme.fg("mdCode", sanitize(command))}`;
  const remark = { line, kind: "check", command } as const;
  if (reading.isLeftOut(command)) return { ...remark, ...STATE_LOOKS.skipped, label: "Check left out", text: name };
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
  const states = reading.steps.flatMap(({ from, state = "open" }, index): Remark[] => {
    const label = `Step ${index + 1}: ${STATE_LABELS[state]}`;
    return state === "open" ? [] : [{ line: from, kind: "state", ...STATE_LOOKS[state], label, text: "" }];
  });
  const checks = reading.checks.map((check) => checkRemark(check, reading, lines[check.line - 1] ?? "", theme));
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
function diffRows(diff: Diff, width: number, theme: Theme, alsoShow: (line: DiffLine) => boolean): Row[] {
  const nextAfter = (line: DiffLine | undefined) => (line ? line.after + (line.kind === "removed" ? 0 : 1) : 1);
  const runs = hunks(diff, alsoShow);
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
