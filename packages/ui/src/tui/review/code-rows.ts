import { getLanguageFromPath, getMarkdownTheme, highlightCode, type Theme } from "@earendil-works/pi-coding-agent";
import { sliceByColumn, visibleWidth } from "@earendil-works/pi-tui";
import { type CodeLine, type FileDiff, fileFacts, pathText } from "../../changes.ts";
import { SIGNS } from "../../diff.ts";
import { renderMarkdown } from "../../markdown.ts";
import { oneLine, sanitize } from "../../sanitize.ts";
import type { ChangeSection } from "../../screen.ts";
import { STATE_LABELS } from "../../steps.ts";
import { RESET, wrap, wrapCode } from "../../width.ts";
import { DIFF_COLORS, startsChange } from "./plan-rows.ts";
import { folded, gapRow, grouped, lastResult, type Row } from "./row.ts";
import { STATE_LOOKS } from "./step-marks.ts";
import { paintSummary } from "./title.ts";
import { changedWords, type Words } from "./words.ts";

const BACKGROUNDS = { same: undefined, added: "toolSuccessBg", removed: "toolErrorBg" } as const;
/** Lines are coloured this many at a time, when one of them first comes into sight. */
const BATCH = 100;
const TEXT_ROWS = 3;

/** Each side is highlighted as the code that it was, since a removed line can open a string that no added one closes. */
function highlighted(lines: readonly CodeLine[], path: string): string[] {
  const language = getLanguageFromPath(path.split("/").at(-1) ?? "");
  if (!language) return lines.map(({ text }) => text);
  const side = (without: CodeLine["kind"]) => {
    const texts = lines.filter(({ kind }) => kind !== without).map(({ text }) => text);
    return highlightCode(texts.join("\n"), language).values();
  };
  const before = lines.some(({ kind }) => kind === "removed") ? side("added") : undefined;
  const after = side("removed");
  return lines.map(({ kind, text }) => {
    const old = kind === "added" ? undefined : before?.next().value;
    return (kind === "removed" ? old : after.next().value) ?? text;
  });
}

function withMarks(coloured: string, words: Words, mark: (text: string) => string): string {
  let column = 0;
  const pieces = words.map(({ text, marked }) => {
    const [start, length] = [column, visibleWidth(text)];
    column += length;
    return marked ? mark(text) : sliceByColumn(coloured, start, length) + RESET;
  });
  return pieces.join("");
}

function batchRows(file: FileDiff, start: number, end: number, width: number, theme: Theme): Row[] {
  const lines = file.lines.slice(start, end).map((line) => ({ ...line, text: sanitize(` ${line.text}`).slice(1) }));
  const colours = lastResult(() => ({ texts: highlighted(lines, file.path), words: changedWords(lines) }));
  return lines.flatMap(({ kind, text, before, after, unterminated }, index) => {
    const tint = (part: string) => theme.fg(DIFF_COLORS[kind], part);
    const ending = unterminated ? theme.fg("dim", " (no line break)") : "";
    const wrapped = (code: string) => wrapCode(code + ending, width, `${tint(SIGNS[kind])} `);
    const painted = lastResult(() => {
      const { texts, words } = colours();
      const [coloured = text, marks] = [texts[index], words[index]];
      return wrapped(marks ? withMarks(coloured, marks, (part) => theme.inverse(tint(part))) : coloured);
    });
    const rows = grouped(
      wrapped(text),
      { line: file.offset + start + index + 1, changed: kind !== "same", background: BACKGROUNDS[kind] },
      { number: kind === "removed" ? before : after, landmark: startsChange(file.lines, start + index) },
    );
    for (const [y, row] of rows.entries())
      row.paint = () => (painted().length === rows.length && painted()[y]) || row.text;
    return rows;
  });
}

export function fileLabel(file: FileDiff, theme: Theme): string {
  const facts = fileFacts(file).map((fact) =>
    /^\+\d+ −\d+$/.test(fact) ? paintSummary(fact, theme) : theme.fg("muted", fact),
  );
  const unplanned = file.unplanned ? [theme.fg("warning", "unplanned")] : [];
  return [theme.bold(pathText(file.path)), ...unplanned, ...facts].join(theme.fg("dim", " · "));
}

/** The file's name, then its diff. */
export function fileRows(file: FileDiff, width: number, theme: Theme): Row[] {
  const { lines } = file;
  const rows = grouped(wrap(fileLabel(file, theme), width, theme.fg("accent", "■ ")));
  for (let start = 0, end = 1; start < lines.length; start = end++) {
    while (end < lines.length && end - start < BATCH && !lines[end]?.startsHunk) end++;
    const [previous, first] = [lines[start - 1], lines[start]];
    if (previous && first?.startsHunk) {
      rows.push(...gapRow(first.after - previous.after - (previous.kind === "removed" ? 0 : 1), theme));
    }
    rows.push(...batchRows(file, start, end, width, theme));
  }
  return rows;
}

export function headingRows({ title, state }: ChangeSection, width: number, theme: Theme): Row[] {
  const { sign, color } = state ? STATE_LOOKS[state] : ({ sign: "◆", color: "accent" } as const);
  const label = state ? theme.fg("dim", " · ") + theme.fg(color, STATE_LABELS[state]) : "";
  return grouped(wrap(theme.fg("mdHeading", theme.bold(oneLine(title))) + label, width, theme.fg(color, `${sign} `)));
}

/** A section's text, and what shows that it works. */
export function accountRows(section: ChangeSection, width: number, unfolded: boolean, theme: Theme): Row[] {
  const { text = "", checks = [], evidence, files } = section;
  const dot = theme.fg("dim", " · ");
  const aside = (rows: readonly string[]) =>
    (unfolded ? rows : folded(rows, TEXT_ROWS, theme)).flatMap((row) => grouped([`  ${row}`], { blank: row === "" }));
  const labelled = (label: string, value: string) => wrap(theme.fg("muted", `${label}: `) + value, width - 2);
  const checkRows = checks.flatMap(({ command, result }) =>
    labelled("Check", theme.fg("mdCode", sanitize(command)) + (result ? dot + oneLine(result) : "")),
  );
  return [
    ...aside(renderMarkdown(text.trim(), width - 2, getMarkdownTheme()).flatMap((line) => line.rows)),
    ...aside(checkRows),
    ...aside(evidence ? labelled("Evidence", sanitize(evidence.trim())) : []),
    ...aside(files.length === 0 ? [theme.fg("warning", "No file changed.")] : []),
  ];
}
