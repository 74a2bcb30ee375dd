import type { Theme } from "@earendil-works/pi-coding-agent";
import { visibleWidth } from "@earendil-works/pi-tui";
import { blankCodeComment, type FileDiff, fileFacts, linesNumbered, pathText, readChanges } from "../../changes.ts";
import { summarize } from "../../diff.ts";
import { type AnyComment, counted, type LineRange } from "../../review.ts";
import { oneLine } from "../../sanitize.ts";
import type { ChangeSection, ChangesScreen } from "../../screen.ts";
import { clip } from "../../width.ts";
import { pickerView } from "../menu.ts";
import { accountRows, fileLabel, fileRows, headingRows } from "./code-rows.ts";
import { blankRow, grouped, joined, lastResult, type Place, type Row } from "./row.ts";
import type { Controls, Subject } from "./subject.ts";
import { paintSummary } from "./title.ts";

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
  const noRemarks: [] = [];
  let layout = codeLayout(sections, files, host.theme);
  let unfolded = false;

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
      label: pathText(file.path) + (file.unplanned ? " (unplanned)" : ""),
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
    rows: (width) => layout(width, unfolded),
    remarks: () => noRemarks,
    draw: (row) => row.paint?.() ?? row.text,
    opensAt: (row) => row.starts?.section === (sections.find(({ id }) => id === screen.openAt) ?? sections[0]),
    facts: () => [
      host.theme.fg("muted", counted(changed, "file")),
      unplanned > 0 ? host.theme.fg("warning", `${unplanned} unplanned`) : "",
      paintSummary(summary, host.theme),
    ],
    whereabouts(width) {
      const { section, file } = place() ?? {};
      const name = file ? host.theme.fg("dim", " › ") + fileLabel(file, host.theme) : "";
      const room = Math.max(Math.floor(width / 4), width - 2 - visibleWidth(name));
      return ` ${clip(host.theme.fg("muted", oneLine(section?.title ?? "")), room)}${name}`;
    },
    warnings: [],
    actions: () => (files.length > 0 ? [{ label: "Files…", hint: "files", key: "f", run: listFiles }] : []),
    key({ text }) {
      const by = text === "{" || text === "(" ? -1 : 1;
      if (text === "{" || text === "}") reader.seek(by, (row) => row.starts !== undefined && !row.starts.file);
      else if (text === "(" || text === ")") reader.seek(by, (row) => Boolean(row.starts?.file));
      else if (text === "o") unfolded = !unfolded;
      else return false;
      return true;
    },
    hints: () => [["[ ]", "change"], ["( )", "file"], ...(sections.length > 1 ? [["{ }", "step"] as const] : [])],
    help: [
      ["[ ]", "jump by change"],
      ["( )", "jump by file"],
      ["{ }", "jump by step"],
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
    checkpoint() {
      const before = unfolded;
      return () => {
        unfolded = before;
      };
    },
    invalidate() {
      layout = codeLayout(sections, files, host.theme);
    },
  };
}
