import {
  blankCodeComment,
  type CodeLine,
  type FileDiff,
  fileFacts,
  linesNumbered,
  pathText,
  readChanges,
  signed,
} from "../changes.ts";
import { counted } from "../review.ts";
import type { ChangeSection, ChangesAnswer, ChangesScreen, ShowOptions } from "../screen.ts";
import { STATE_LABELS } from "../steps.ts";
import { choose, type Dialogs, paragraphs, read } from "./ask.ts";
import { askLines, MAX_IN_TITLE, runReview } from "./review-loop.ts";

const READ_CHANGES = "Read the changes";

const fileLine = (file: FileDiff) =>
  [pathText(file.path), ...fileFacts(file), ...(file.unplanned ? ["unplanned"] : [])].join(" · ");

const sectionLine = ({ title, state }: ChangeSection) => (state ? `${title} · ${STATE_LABELS[state]}` : title);

const proof = ({ checks = [], evidence }: ChangeSection) => [
  ...checks.map(({ command, result }) => `Check: ${command}${result ? ` · ${result}` : ""}`),
  ...(evidence ? [`Evidence: ${evidence}`] : []),
];

function numberedDiff({ lines }: FileDiff): string {
  const number = ({ kind, before, after }: CodeLine) => (kind === "removed" ? `old ${before}` : `${after}`);
  const gap = (line: CodeLine, index: number) => (line.startsHunk && index > 0 ? "⋯\n" : "");
  return lines.map((line, index) => `${gap(line, index)}${number(line).padStart(8)}  ${signed(line)}`).join("\n");
}

export async function changesDialogs(
  screen: ChangesScreen,
  dialogs: Dialogs,
  { onComments }: ShowOptions,
): Promise<ChangesAnswer> {
  const { title, sections } = screen;
  const files = readChanges(sections);
  const filesOf = (section: ChangeSection) => files.filter((file) => file.section === section);
  let current = sections.find(({ id }) => id === screen.openAt) ?? sections[0];

  const whole = (section: ChangeSection) =>
    paragraphs(
      sectionLine(section),
      section.text,
      proof(section).join("\n"),
      ...filesOf(section).map((file) => `${fileLine(file)}\n${numberedDiff(file)}`.trimEnd()),
    );
  const readSection = async () => {
    const options = sections.map((section) => ({ section, label: sectionLine(section) }));
    const section = (await choose(dialogs, "Read which part?", options))?.section;
    current = section ?? current;
    return section && read(dialogs, section.title, whole(section));
  };
  const outline = paragraphs(
    ...sections.map((section) => {
      const listed = filesOf(section).map(fileLine);
      return [sectionLine(section), ...proof(section), ...(listed.length > 0 ? listed : ["No file changed."])].join(
        "\n  ",
      );
    }),
  );
  const page = () => ({
    text: paragraphs(
      `${title} · ${counted(new Set(files.map(({ path }) => path)).size, "file")}`,
      outline.length <= MAX_IN_TITLE
        ? outline
        : `The list of files is too long for this dialog: choose "${READ_CHANGES}".`,
      current && sections.length > 1 ? `Current part: ${current.title}` : undefined,
    ),
    options: [
      { label: READ_CHANGES, run: () => read(dialogs, title, paragraphs(...sections.map(whole))) },
      ...(sections.length > 1 ? [{ label: "Read one part…", run: readSection }] : []),
    ],
  });
  const askPassage = async () => {
    const options = files
      .filter(({ lines }) => lines.length > 0)
      .map((file) => ({ file, label: `${pathText(file.path)} (${file.section.title})` }));
    if (options.length === 0) return void dialogs.ui.notify("There are no lines of code to comment on.", "warning");
    const file = (await choose(dialogs, "Comment on which file?", options))?.file;
    if (!file) return undefined;
    const help = 'Give lines that are shown, such as 2-4, or "old 7" for one that was removed.';
    return askLines(dialogs, { numbered: numberedDiff(file), help }, (range) => {
      const [first, last] = linesNumbered(file, { ...range, removed: range.removed || file.status === "deleted" });
      return first < 0 ? undefined : blankCodeComment(file, file.lines.slice(first, last + 1));
    });
  };

  // These dialogs offer no alternative, and each comment that they make has its path.
  const answer = (await runReview({ ...screen, page, askPassage }, dialogs, onComments)) as ChangesAnswer;
  return { ...answer, section: current?.id };
}
