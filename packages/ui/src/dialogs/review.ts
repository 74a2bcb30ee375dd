import { summarize, unifiedDiff } from "../diff.ts";
import {
  alternativeLabel,
  blankComment,
  compareRevisions,
  rangeLabel,
  VIEW_ALTERNATIVES,
  VIEW_CHANGES,
} from "../review.ts";
import { sourceLines } from "../sanitize.ts";
import type { Alternative, ReviewAnswer, ReviewScreen, ReviewStep, ShowOptions } from "../screen.ts";
import { checkFacts, checksToRun, isDone, isSkipped, readingCounts, STATE_LABELS, withSkipped } from "../steps.ts";
import { choose, type Dialogs, paragraphs, read } from "./ask.ts";
import { askLines, MAX_IN_TITLE, runReview } from "./review-loop.ts";

const READ_PLAN = "Read the plan";
const READ_REPLY = "Read the model's reply";
const READ_STEPS = "View steps and checks";
const MAX_ASIDE_IN_TITLE = 2_000;
const MAX_STEP_LABEL = 80;

/** Text for the dialog's title if it is short, and else the option that shows it. */
const orPointer = (text: string, limit: number, name: string, option: string) =>
  text.length <= limit ? text : `${name} is too long for this dialog: choose "${option}".`;

async function chooseAlternative(alternatives: readonly Alternative[], dialogs: Dialogs) {
  const options = alternatives.map((one, index) => ({
    label: alternativeLabel(one),
    description: one.summary,
    choice: one.recommended ? undefined : { alternative: index },
  }));
  return (await choose(dialogs, "Alternatives: another approach asks for a revision", options))?.choice;
}

export async function reviewDialogs(
  screen: ReviewScreen,
  dialogs: Dialogs,
  { onComments, onSkipStep, watchChecks }: ShowOptions,
): Promise<ReviewAnswer> {
  const { plan, alternatives = [] } = screen;
  const reply = screen.reply?.trim() ?? "";
  const lines = sourceLines(plan);
  const { diff, earlier } = compareRevisions(screen);
  const title = diff ? `${screen.title} · ${summarize(diff)}` : screen.title;
  let { steps, checks } = screen;

  const describeStep = (step: ReviewStep, index: number) => {
    const state = step.state && step.state !== "open" ? `, ${STATE_LABELS[step.state]}` : "";
    return `Step ${index + 1} (${rangeLabel(step)}${state}): ${lines[step.from - 1]?.trim().slice(0, MAX_STEP_LABEL) ?? ""}`;
  };
  const reading = () =>
    [
      ...(steps ?? []).map(describeStep),
      ...checksToRun({ steps, checks }).map((check) =>
        [`Runs (line ${check.line}): ${check.command}`, ...checkFacts(check)].join(" · "),
      ),
    ].join("\n");
  const undone = () =>
    (steps ?? []).flatMap((step, index) => (isDone(step) ? [] : { step, label: describeStep(step, index) }));
  const skipStep = async (): Promise<undefined> => {
    const step = (await choose(dialogs, "Leave out which step? One that is left out is taken back.", undone()))?.step;
    if (!step || dialogs.signal.aborted) return;
    steps = withSkipped(steps ?? [], step, !isSkipped(step));
    onSkipStep?.(step.id, !isSkipped(step));
  };

  const page = () => ({
    text: paragraphs(
      [title, ...readingCounts({ steps, checks })].join(" · "),
      reply && orPointer(`The model's reply: ${reply}`, MAX_ASIDE_IN_TITLE, "The model's reply", READ_REPLY),
      orPointer(plan, MAX_IN_TITLE, "The plan", READ_PLAN),
      orPointer(reading(), MAX_ASIDE_IN_TITLE, "The list of steps and checks", READ_STEPS),
      earlier.map(({ comment, status }) => `Earlier comment (${status}): ${comment.text}`).join("\n"),
    ),
    options: [
      { label: READ_PLAN, run: () => read(dialogs, screen.title, plan) },
      ...(diff ? [{ label: VIEW_CHANGES, run: () => read(dialogs, title, unifiedDiff(diff)) }] : []),
      ...(reply ? [{ label: READ_REPLY, run: () => read(dialogs, "The model's reply", reply) }] : []),
      ...(alternatives.length > 0
        ? [{ label: VIEW_ALTERNATIVES, run: () => chooseAlternative(alternatives, dialogs) }]
        : []),
      ...(reading() ? [{ label: READ_STEPS, run: () => read(dialogs, "Steps and checks", reading()) }] : []),
      ...(onSkipStep && undone().length > 0 ? [{ label: "Leave a step out…", run: skipStep }] : []),
    ],
  });
  const askPassage = () => {
    const numbered = lines.map((line, index) => `${index + 1}  ${line}`).join("\n");
    const help = `Give one line or a range, such as 2-4, from 1 to ${lines.length}.`;
    return askLines(dialogs, { numbered, help }, (range) =>
      range.to <= lines.length && !range.removed ? blankComment(plan, range) : undefined,
    );
  };

  const stopWatching = watchChecks?.((tried) => {
    checks = tried;
  });
  try {
    return await runReview({ ...screen, page, askPassage }, dialogs, onComments);
  } finally {
    stopWatching?.();
  }
}
