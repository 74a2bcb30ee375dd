// The review of a plan or of code, in plain dialogs.

import {
  blankCodeComment,
  type CodeLine,
  type FileDiff,
  fileLine,
  linesNumbered,
  pathText,
  readChanges,
  signed,
} from "../changes.ts";
import { summarize, unifiedDiff } from "../diff.ts";
import {
  type AnyComment,
  alternativesMenu,
  blankComment,
  checkFacts,
  commentToWrite,
  compareRevisions,
  counted,
  isDone,
  passageLabel,
  Reading,
  rangeLabel,
  STATE_LABELS,
  VIEW_ALTERNATIVES,
  VIEW_CHANGES,
  withComment,
} from "../review.ts";
import type {
  ChangeSection,
  ChangesAnswer,
  ChangesScreen,
  ReviewAction,
  ReviewAnswer,
  ReviewScreen,
  ReviewStep,
  ShowOptions,
} from "../screen.ts";
import { paragraphs, sanitize, sourceLines } from "../text.ts";
import { choose, type Dialogs, edit, editLimited, read } from "./ask.ts";

/** A client may not scroll a dialog's title, so longer text is read in its editor. */
const MAX_IN_TITLE = 8_000;
const MAX_HINTS_IN_TITLE = 1_000;

/** An option of the review's main dialog. The dialog opens again unless `run` gives a choice. */
interface Option {
  label: string;
  description?: string;
  run(): Promise<ReviewAnswer["choice"] | undefined>;
}

interface ReviewDialogs {
  actions: readonly ReviewAction[];
  comments?: readonly AnyComment[];
  hints?: readonly string[];
  /** The main dialog's text and its options for reading, as they are now. */
  page(): { text: string; options: (Option | false | undefined)[] };
  /** Asks where a comment goes, and returns it blank. */
  askPassage(): Promise<AnyComment | undefined>;
}

const describe = (comment: AnyComment) => {
  const { path, author, text } = comment;
  return `${path ? `${path}, ` : ""}${passageLabel(comment)}${author ? `, by ${author}` : ""}: ${text}`;
};

/** Asks for lines of a numbered text, again and again until `resolve` takes them. */
async function askLines<T>(
  dialogs: Dialogs,
  { numbered, help }: { numbered: string; help: string },
  resolve: (range: { from: number; to: number; removed: boolean }) => T | undefined,
): Promise<T | undefined> {
  const fits = numbered.length <= MAX_IN_TITLE;
  if (!fits) await edit(dialogs, "Find the lines to comment on, then close this", sanitize(numbered));
  let problem: string | undefined;
  while (!dialogs.signal.aborted) {
    const title = sanitize(paragraphs("Comment on which lines?", problem, fits ? numbered : undefined));
    const typed = await dialogs.ui.input(title, "12, or 12-15", { signal: dialogs.signal });
    if (typed === undefined) break;
    const [, old, first, last = first] =
      /^(old *)?(\d+)(?: *[-–] *(\d+))?$/i.exec(typed.normalize("NFKC").trim()) ?? [];
    const [from, to] = [Number(first), Number(last)];
    const resolved = from >= 1 && from <= to ? resolve({ from, to, removed: old !== undefined }) : undefined;
    if (resolved) return resolved;
    problem = help;
  }
  return undefined;
}

async function runReview(
  review: ReviewDialogs,
  dialogs: Dialogs,
  onComments: ShowOptions["onComments"],
): Promise<ReviewAnswer> {
  let comments = review.comments ?? [];
  const save = (target: AnyComment, text: string | undefined) => {
    if (text === undefined || dialogs.signal.aborted) return;
    comments = withComment(comments, target, text);
    onComments?.(comments);
  };
  const write = async (target: AnyComment | undefined): Promise<undefined> => {
    if (!target) return;
    save(target, await editLimited(dialogs, `Comment on ${passageLabel(target)} (empty deletes it)`, target.text));
  };
  const add = async () => {
    const blank = await review.askPassage();
    return write(blank && commentToWrite(comments, blank));
  };
  const change = async () => {
    const options = comments.map((comment) => ({ comment, label: describe(comment) }));
    return write((await choose(dialogs, "Edit which comment?", options))?.comment);
  };
  const decide = async (): Promise<undefined> => {
    for (const comment of comments.filter(({ suggested }) => suggested)) {
      const decision = await choose(dialogs, paragraphs(`Comment on ${describe(comment)}`, comment.quote), [
        { label: "Keep", text: comment.text },
        { label: "Drop", text: "" },
      ]);
      if (!decision) return;
      save(comment, decision.text);
    }
  };

  const hints = (review.hints ?? []).map((hint) => `Hint: ${hint}`).join("\n");
  const longHints = hints.length > MAX_HINTS_IN_TITLE;
  for (;;) {
    const page = review.page();
    const text = paragraphs(
      page.text,
      longHints ? `${hints.slice(0, MAX_HINTS_IN_TITLE)}… Choose "Read the hints" for the rest.` : hints,
      comments.map((one) => `${one.suggested ? "Not kept yet: comment" : "Comment"} on ${describe(one)}`).join("\n"),
    );
    const option = await choose<Option>(dialogs, text, [
      ...review.actions.map((action) => ({ ...action, run: async () => ({ action: action.id }) })),
      ...page.options.filter((option) => !!option),
      ...(longHints ? [{ label: "Read the hints", run: () => read(dialogs, "Hints", hints) }] : []),
      ...(comments.some(({ suggested }) => suggested) ? [{ label: "Keep or drop comments…", run: decide }] : []),
      { label: "Add a comment…", run: add },
      ...(comments.length > 0 ? [{ label: "Edit a comment…", run: change }] : []),
    ]);
    const choice = option ? await option.run() : "closed";
    if (choice) return { choice, comments };
  }
}

const READ_PLAN = "Read the plan";
const READ_REPLY = "Read the model's reply";
const READ_STEPS = "View steps and checks";
const MAX_ASIDE_IN_TITLE = 2_000;
const MAX_STEP_LABEL = 80;

/** Text for the dialog's title if it is short, and else the option that shows it. */
const orPointer = (text: string, limit: number, name: string, option: string) =>
  text.length <= limit ? text : `${name} is too long for this dialog: choose "${option}".`;

export async function reviewDialogs(
  screen: ReviewScreen,
  dialogs: Dialogs,
  listeners: ShowOptions,
): Promise<ReviewAnswer> {
  const { plan, previous = plan, alternatives = [] } = screen;
  const reply = screen.reply?.trim() ?? "";
  const lines = sourceLines(plan);
  const { diff, earlier } = compareRevisions(screen);
  const title = diff ? `${screen.title} · ${summarize(diff)}` : screen.title;
  const reading = new Reading(screen, listeners);

  const steps = () =>
    reading.steps.map((step, index) => {
      const state = step.state && step.state !== "open" ? `, ${STATE_LABELS[step.state]}` : "";
      const start = lines[step.from - 1]?.trim().slice(0, MAX_STEP_LABEL) ?? "";
      return { item: step, label: `Step ${index + 1} (${rangeLabel(step)}${state}): ${start}` };
    });
  const checks = () =>
    reading.checks.map((check) => {
      const { line, command, warning } = check;
      const runs = [`Runs (line ${line}): ${command}`, ...checkFacts(check), warning].filter(Boolean).join(" · ");
      return { item: command, label: reading.isLeftOut(command) ? `Left out (line ${line}): ${command}` : runs };
    });
  const leaveOut = (noun: string, items: { label: string; item: ReviewStep | string }[]): Option | false => {
    const run = async (): Promise<undefined> => {
      const chosen = await choose(dialogs, `Leave out which ${noun}? One that is left out is taken back.`, items);
      if (chosen && !dialogs.signal.aborted) reading.toggle(chosen.item);
    };
    return items.length > 0 && { label: `Leave a ${noun} out…`, run };
  };
  const chooseAlternative = async () => {
    const menu = alternativesMenu(alternatives);
    return (await choose(dialogs, menu.title, menu.choices))?.choice;
  };

  const page = () => {
    const listed = [...steps(), ...checks()].map(({ label }) => label).join("\n");
    const openSteps = steps().filter(({ item }) => !isDone(item));
    return {
      text: paragraphs(
        [title, ...reading.counts].join(" · "),
        reply && orPointer(`The model's reply: ${reply}`, MAX_ASIDE_IN_TITLE, "The model's reply", READ_REPLY),
        orPointer(plan, MAX_IN_TITLE, "The plan", READ_PLAN),
        orPointer(listed, MAX_ASIDE_IN_TITLE, "The list of steps and checks", READ_STEPS),
        earlier.map(({ comment, status }) => `Earlier comment (${status}): ${comment.text}`).join("\n"),
      ),
      options: [
        { label: READ_PLAN, run: () => read(dialogs, screen.title, plan) },
        diff && { label: VIEW_CHANGES, run: () => read(dialogs, title, unifiedDiff(previous, plan)) },
        reply !== "" && { label: READ_REPLY, run: () => read(dialogs, "The model's reply", reply) },
        alternatives.length > 0 && { label: VIEW_ALTERNATIVES, run: chooseAlternative },
        listed !== "" && { label: READ_STEPS, run: () => read(dialogs, "Steps and checks", listed) },
        listeners.onSkipStep && leaveOut("step", openSteps),
        listeners.onSkipCheck && leaveOut("check", checks()),
      ],
    };
  };
  const askPassage = () => {
    const numbered = lines.map((line, index) => `${index + 1}  ${line}`).join("\n");
    const help = `Give one line or a range, such as 2-4, from 1 to ${lines.length}.`;
    return askLines(dialogs, { numbered, help }, (range) =>
      range.to <= lines.length && !range.removed ? blankComment(plan, range) : undefined,
    );
  };
  return runReview({ ...screen, page, askPassage }, dialogs, listeners.onComments).finally(reading.stopWatching);
}

const READ_CHANGES = "Read the changes";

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
  const outlineOf = (section: ChangeSection) =>
    [sectionLine(section), ...proof(section), filesOf(section).map(fileLine).join("\n  ") || "No file changed."].join(
      "\n  ",
    );
  const outline = paragraphs(...sections.map(outlineOf));
  const page = () => ({
    text: paragraphs(
      `${title} · ${counted(new Set(files.map(({ path }) => path)).size, "file")}`,
      orPointer(outline, MAX_IN_TITLE, "The list of files", READ_CHANGES),
      current && sections.length > 1 ? `Current part: ${current.title}` : undefined,
    ),
    options: [
      { label: READ_CHANGES, run: () => read(dialogs, title, paragraphs(...sections.map(whole))) },
      sections.length > 1 && { label: "Read one part…", run: readSection },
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
