// What a review of code means, shared by its terminal form and its dialogs.
import { parsePatch, type StructuredPatchHunk } from "diff";
import { type DiffLine, numbered, SIGNS, summarize } from "./diff.ts";
import type { ChangedFile, ChangeSection, CodeComment } from "./screen.ts";
import { sanitize } from "./text.ts";

export interface CodeLine extends DiffLine {
  /** Unchanged lines were left out before this one, or it is the first. */
  startsHunk?: boolean;
  /** The file ends here, with no line break. */
  unterminated?: boolean;
}

export interface FileDiff extends ChangedFile {
  section: ChangeSection;
  lines: readonly CodeLine[];
  /** How many lines the files before it have, so that each line of the review has one number. */
  offset: number;
}

const MAX_PATCH = 2_000_000;
const MAX_ALL_PATCHES = 8_000_000;
/** A minified file is a few lines that would each fill many screens. */
const MAX_LINE = 1_000;

const cut = (text: string) =>
  text.length > MAX_LINE ? `${text.slice(0, MAX_LINE)}… (${text.length - MAX_LINE} more characters)` : text;

function linesOf(hunks: readonly StructuredPatchHunk[]): CodeLine[] {
  const lines = hunks.flatMap(({ lines: signed, oldStart, newStart }) => {
    const read = signed.flatMap((line, index): Omit<CodeLine, "before" | "after">[] => {
      const kind = line.startsWith("+") ? "added" : line.startsWith("-") ? "removed" : "same";
      const unterminated = signed[index + 1]?.startsWith("\\");
      return line.startsWith("\\") ? [] : [{ kind, text: line.slice(1), startsHunk: index === 0, unterminated }];
    });
    return numbered(read, oldStart, newStart);
  });
  // A carriage return is worth showing only where some lines have one and others do not.
  const crlf = lines.every(({ text, unterminated }) => unterminated || text.endsWith("\r"));
  for (const line of lines) line.text = cut(crlf ? line.text.replace(/\r$/, "") : line.text);
  return lines;
}

/** The lines of a patch, or why there are none to show. */
function readPatch(patch: string): CodeLine[] | string {
  const start = patch.search(/^@@ /m);
  if (start < 0) return /^(Binary files|GIT binary patch)/m.test(patch) ? "binary" : [];
  try {
    return linesOf(parsePatch(patch.slice(start)).flatMap(({ hunks }) => hunks));
  } catch {
    return "its diff is malformed";
  }
}

export function readChanges(sections: readonly ChangeSection[]): FileDiff[] {
  let room = MAX_ALL_PATCHES;
  let offset = 0;
  return sections.flatMap((section) =>
    section.files.map((file) => {
      const { patch = "" } = file;
      const fits = patch.length <= Math.min(MAX_PATCH, room);
      if (fits) room -= patch.length;
      const read = fits ? readPatch(patch) : "too large to show";
      const [lines, problem] = typeof read === "string" ? [[], read] : [read, undefined];
      const note = [...new Set([file.note, problem])].filter(Boolean).join(", ");
      offset += lines.length;
      return { ...file, note, section, lines, offset: offset - lines.length };
    }),
  );
}

/** A file's name may hold anything, and its spaces matter. */
export const pathText = (path: string): string => sanitize(path.replaceAll("\n", "␊"));

/** What follows a file's name, apart from `unplanned`. */
export function fileFacts({ status, oldPath, lines, note }: FileDiff): string[] {
  const change = { added: "new", modified: "", deleted: "deleted", renamed: "renamed" }[status];
  return [
    oldPath === undefined ? change : `renamed from ${pathText(oldPath)}`,
    lines.length > 0 ? summarize({ lines, simplified: false }) : "",
    pathText(note ?? ""),
  ].filter(Boolean);
}

export const UNPLANNED = "not in the plan";

export const fileLine = (file: FileDiff): string =>
  [pathText(file.path), ...fileFacts(file), ...(file.unplanned ? [UNPLANNED] : [])].join(" · ");

export const signed = ({ kind, text }: CodeLine): string => SIGNS[kind] + text;

/** What a comment on these lines of a file's diff starts as. */
export function blankCodeComment({ section, path }: FileDiff, lines: readonly CodeLine[]): CodeComment {
  const kept = lines.filter(({ kind }) => kind !== "removed");
  const numbers = kept.length > 0 ? kept.map(({ after }) => after) : lines.map(({ before }) => before);
  return {
    section: section.id,
    path,
    from: numbers[0] ?? 1,
    to: numbers.at(-1) ?? 1,
    ...(kept.length === 0 && { removed: true }),
    quote: lines.map(signed).join("\n"),
    text: "",
  };
}

/** The indexes of the first and the last line of a diff that have these numbers, or -1. */
export function linesNumbered(
  { lines }: FileDiff,
  { from, to, removed }: Pick<CodeComment, "from" | "to" | "removed">,
): [first: number, last: number] {
  const within = ({ kind, before, after }: CodeLine) =>
    removed ? kind === "removed" && from <= before && before <= to : kind !== "removed" && from <= after && after <= to;
  return [lines.findIndex(within), lines.findLastIndex(within)];
}

/** A model can read larger changes in the files themselves. */
const [MAX_LINES_OF_FILE, MAX_LISTED] = [1_500, 200_000];

/**
 * The changes as one list of lines, for a reader who answers with their numbers. `commentOn` gives a blank comment on
 * the code among those lines, or else on the nearest code. It is absent if the list has no code.
 */
export function numberedChanges(sections: readonly ChangeSection[]) {
  const files = readChanges(sections);
  const rows: { text: string; file?: FileDiff; line?: CodeLine }[] = [];
  let room = MAX_LISTED;
  for (const section of sections) {
    rows.push({ text: `## ${section.title.replaceAll("\n", " ")}` });
    for (const file of files.filter((one) => one.section === section)) {
      const size = file.lines.reduce((sum, { text }) => sum + text.length + 10, 0);
      const fits = file.lines.length <= MAX_LINES_OF_FILE && size <= room;
      if (fits) room -= size;
      rows.push({ text: `### ${fileLine(file)}${fits ? "" : " · only its first line is here: read the file"}` });
      for (const line of fits ? file.lines : file.lines.slice(0, 1)) rows.push({ text: signed(line), file, line });
    }
  }
  const last = rows.findLast(({ file }) => file)?.file;
  const commentOn = (lastFile: FileDiff) => (range: Pick<CodeComment, "from" | "to">) => {
    const start = rows.findIndex(({ line }, at) => line && at + 1 >= range.from);
    const file = rows[start]?.file ?? lastFile;
    const lines = rows
      .slice(start, Math.max(start + 1, range.to))
      .flatMap((row) => (row.file === file && row.line) || []);
    return blankCodeComment(file, start < 0 ? file.lines.slice(-1) : lines);
  };
  return { lines: rows.map(({ text }) => text), commentOn: last && commentOn(last) };
}
