import { getLanguageFromPath, getMarkdownTheme, highlightCode, type Theme } from "@earendil-works/pi-coding-agent";
import { sliceByColumn, visibleWidth } from "@earendil-works/pi-tui";
import {
  blankCodeComment,
  type CodeLine,
  type FileDiff,
  fileFacts,
  linesNumbered,
  pathText,
  readChanges,
  UNPLANNED,
} from "../../changes.ts";
import { changedWords, SIGNS, summarize, type Words } from "../../diff.ts";
import { renderMarkdown } from "../../markdown.ts";
import { type AnyComment, counted, type LineRange, STATE_LABELS } from "../../review.ts";
import type { ChangeSection, ChangesScreen } from "../../screen.ts";
import { clip, oneLine, RESET, sanitize, wrap, wrapCode } from "../../text.ts";
import { pickerView } from "../menu.ts";
import { paintSummary } from "./frame.ts";
import { DIFF_COLORS, STATE_LOOKS, startsChange } from "./plan.ts";
import { blankRow, folded, gapRow, grouped, joined, lastResult, type Place, type Row } from "./rows.ts";
import type { Controls, Subject } from "./view.ts";

function placed(rows: Row[], place: Place): Row[] {
  if (rows[0]) rows[0].starts = place;
  return rows;
}

function codeLayout(sections: readonly ChangeSection[], files: readonly FileDiff[], theme: Theme) {
  const parts = lastResult((width: number) =>
    sections.map((section) => ({
      section,
      heading: placed(headingRows(section, width, theme), { section }),
      diffs: files
        .filter((file) => file.section === section)
        .flatMap((file) => [blankRow(), placed(fileRows(file, width, theme), { section, file })]),
    })),
  );
  return lastResult((width: number, unfolded: boolean) => {
    if (sections.length === 0) return grouped([theme.fg("muted", "No changes.")]);
    return joined(
      parts(width).flatMap(({ section, heading, diffs }, index) => [
        index > 0 ? blankRow() : [],
        heading,
        accountRows(section, width, unfolded, theme),
        ...diffs,
      ]),
    );
  });
}

export function codeSubject(screen: ChangesScreen, controls: Controls): Subject {
  const { host, reader, dock } = controls;
  const { sections } = screen;
  const files = readChanges(sections);
  const lines = files.flatMap((file) => file.lines);
  const summary = summarize({ lines, simplified: false });
  const paths = (list: readonly FileDiff[]) => new Set(list.map(({ path }) => path)).size;
  const [changed, unplanned] = [paths(files), paths(files.filter((file) => file.unplanned))];
  const spans = new WeakMap<AnyComment, LineRange | undefined>();
  let layout = codeLayout(sections, files, host.theme);

  const fileOf = (line: number) => files.findLast(({ offset }) => offset < line);
  const place = (): Place | undefined => {
    const row = reader.rowAbove((above) => above.line !== undefined || above.starts !== undefined);
    const file = row?.line === undefined ? undefined : fileOf(row.line);
    return file ? { section: file.section, file } : row?.starts;
  };
  const find = ({ section, path, ...numbers }: AnyComment): LineRange | undefined => {
    const file = files.find((one) => one.path === path && one.section.id === section);
    const [first, last] = file ? linesNumbered(file, numbers) : [-1, -1];
    return file && first >= 0 ? { from: file.offset + first + 1, to: file.offset + last + 1 } : undefined;
  };
  const listFiles = () => {
    const rows = files.map((file, index) => ({
      id: `${index}`,
      label: pathText(file.path) + (file.unplanned ? ` (${UNPLANNED})` : ""),
      description: [...fileFacts(file), file.section.title].join(" · "),
    }));
    const current = place()?.file;
    const selected = current ? [`${files.indexOf(current)}`] : [];
    dock(
      pickerView({ kind: "picker", title: "Files", rows, selected }, host, (answer) => {
        dock();
        if (answer) reader.goTo((row) => row.starts?.file === files[Number(answer.ids[0])]);
      }),
    );
  };

  return {
    answer: () => ({ section: place()?.section.id }),
    lastNumber: lines.reduce((most, { before, after }) => Math.max(most, before, after), 0),
    margin: 0,
    rows: (width, unfolded) => layout(width, unfolded),
    draw: (row) => row.paint?.() ?? row.text,
    opensAt: (row) => row.starts?.section === (sections.find(({ id }) => id === screen.openAt) ?? sections[0]),
    facts: () => [
      host.theme.fg("muted", counted(changed, "file")),
      unplanned > 0 ? host.theme.fg("warning", `${unplanned} ${UNPLANNED}`) : "",
      paintSummary(summary, host.theme),
    ],
    whereabouts(width) {
      const { section, file } = place() ?? {};
      const name = file ? host.theme.fg("dim", " › ") + fileLabel(file, host.theme) : "";
      const room = Math.max(Math.floor(width / 4), width - 2 - visibleWidth(name));
      return ` ${clip(host.theme.fg("muted", oneLine(section?.title ?? "")), room)}${name}`;
    },
    actions: () => (files.length > 0 ? [{ label: "Files…", hint: "files", key: "f", run: listFiles }] : []),
    key({ text }) {
      const by = text === "{" || text === "(" ? -1 : 1;
      if (text === "{" || text === "}") reader.seek(by, (row) => row.starts !== undefined && !row.starts.file);
      else if (text === "(" || text === ")") reader.seek(by, (row) => Boolean(row.starts?.file));
      else return false;
      return true;
    },
    hints: () => [["[ ]", "change"], ["( )", "file"], ...(sections.length > 1 ? [["{ }", "step"] as const] : [])],
    help: [
      ["[ ]", "jump by change"],
      ["{ } ( )", "jump by step, by file"],
    ],
    blankComment(range) {
      const file = range && fileOf(range.from);
      if (!file) return "Move to a line of code to comment.";
      if (fileOf(range.to) !== file) return "Select lines of one file.";
      return blankCodeComment(file, file.lines.slice(range.from - file.offset - 1, range.to - file.offset));
    },
    linesOf(comment) {
      if (!spans.has(comment)) spans.set(comment, find(comment));
      return spans.get(comment);
    },
    invalidate() {
      layout = codeLayout(sections, files, host.theme);
    },
  };
}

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

function fileLabel(file: FileDiff, theme: Theme): string {
  const facts = fileFacts(file).map((fact) =>
    /^\+\d+ −\d+$/.test(fact) ? paintSummary(fact, theme) : theme.fg("muted", fact),
  );
  const unplanned = file.unplanned ? [theme.fg("warning", UNPLANNED)] : [];
  return [theme.bold(pathText(file.path)), ...unplanned, ...facts].join(theme.fg("dim", " · "));
}

/** The file's name, then its diff. */
function fileRows(file: FileDiff, width: number, theme: Theme): Row[] {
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

function headingRows({ title, state }: ChangeSection, width: number, theme: Theme): Row[] {
  const { sign, color } = state ? STATE_LOOKS[state] : ({ sign: "◆", color: "accent" } as const);
  const label = state ? theme.fg("dim", " · ") + theme.fg(color, STATE_LABELS[state]) : "";
  return grouped(wrap(theme.fg("mdHeading", theme.bold(oneLine(title))) + label, width, theme.fg(color, `${sign} `)));
}

/** A section's text, and what shows that it works. */
function accountRows(section: ChangeSection, width: number, unfolded: boolean, theme: Theme): Row[] {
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
