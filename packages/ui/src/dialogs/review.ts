import { summarize, unifiedDiff } from "../diff.ts";
import {
  alternativeLabel,
  blankComment,
  compareRevisions,
  type LineRange,
  ownComment,
  rangeLabel,
  VIEW_ALTERNATIVES,
  VIEW_CHANGES,
  withComment,
} from "../review.ts";
import { sanitize, sourceLines } from "../sanitize.ts";
import type { Comment, ReviewAnswer, ReviewScreen, ShowOptions } from "../screen.ts";
import { choose, type Dialogs, edit, editLimited, paragraphs, read } from "./ask.ts";

const READ_PLAN = "Read the plan";
/** A client may not scroll a dialog's title, so a longer plan is read in its editor. */
const MAX_PLAN_IN_TITLE = 8_000;

const describe = (comment: Comment) =>
  `${rangeLabel(comment)}${comment.author ? `, by ${comment.author}` : ""}: ${comment.text}`;

async function askRange(dialogs: Dialogs, plan: string): Promise<LineRange | undefined> {
  const lines = sourceLines(plan);
  const numbered = lines.map((line, index) => `${index + 1}  ${line}`).join("\n");
  const fits = plan.length <= MAX_PLAN_IN_TITLE;
  if (!fits) await edit(dialogs, "Find the lines to comment on, then close this", sanitize(numbered));
  let problem: string | undefined;
  while (!dialogs.signal.aborted) {
    const title = sanitize(paragraphs("Comment on which lines?", problem, fits ? numbered : undefined));
    const typed = await dialogs.ui.input(title, "12, or 12-15", { signal: dialogs.signal });
    if (typed === undefined) break;
    const [, first, last = first] = /^(\d+)(?: *[-–] *(\d+))?$/.exec(typed.trim()) ?? [];
    const range = { from: Number(first), to: Number(last) };
    if (range.from >= 1 && range.from <= range.to && range.to <= lines.length) return range;
    problem = `Give one line or a range, such as 2-4, from 1 to ${lines.length}.`;
  }
  return undefined;
}

export async function reviewDialogs(
  screen: ReviewScreen,
  dialogs: Dialogs,
  onComments: ShowOptions["onComments"],
): Promise<ReviewAnswer> {
  const { plan, alternatives = [], hints = [] } = screen;
  const { diff, earlier } = compareRevisions(screen);
  const title = diff ? `${screen.title} · ${summarize(diff)}` : screen.title;
  let comments = screen.comments ?? [];

  const write = async (target: Comment | undefined): Promise<undefined> => {
    if (!target) return;
    const text = await editLimited(dialogs, `Comment on ${rangeLabel(target)} (empty deletes it)`, target.text);
    if (text === undefined || dialogs.signal.aborted) return;
    comments = withComment(comments, target, text);
    onComments?.(comments);
  };
  const addComment = async () => {
    const range = await askRange(dialogs, plan);
    const blank = range && blankComment(plan, range);
    return write(blank && (ownComment(comments, blank) ?? blank));
  };
  const editComment = async () => {
    const options = comments.map((comment) => ({ comment, label: describe(comment) }));
    return write((await choose(dialogs, "Edit which comment?", options))?.comment);
  };
  const chooseAlternative = async () => {
    const options = alternatives.map((one, index) => ({
      label: alternativeLabel(one),
      description: one.summary,
      choice: one.recommended ? undefined : { alternative: index },
    }));
    return (await choose(dialogs, "Alternatives: another approach asks for a revision", options))?.choice;
  };

  type Step = { label: string; description?: string; run(): Promise<ReviewAnswer["choice"] | undefined> };
  const steps = (): Step[] => [
    ...screen.actions.map((action) => ({ ...action, run: async () => ({ action: action.id }) })),
    { label: READ_PLAN, run: () => read(dialogs, screen.title, plan) },
    ...(diff ? [{ label: VIEW_CHANGES, run: () => read(dialogs, title, unifiedDiff(diff)) }] : []),
    ...(alternatives.length > 0 ? [{ label: VIEW_ALTERNATIVES, run: chooseAlternative }] : []),
    { label: "Add a comment…", run: addComment },
    ...(comments.length > 0 ? [{ label: "Edit a comment…", run: editComment }] : []),
  ];

  for (;;) {
    const text = paragraphs(
      title,
      plan.length <= MAX_PLAN_IN_TITLE ? plan : `The plan is too long for this dialog: choose "${READ_PLAN}".`,
      hints.map((hint) => `Hint: ${hint}`).join("\n"),
      earlier.map(({ comment, status }) => `Earlier comment (${status}): ${comment.text}`).join("\n"),
      comments.map((existing) => `Comment on ${describe(existing)}`).join("\n"),
    );
    const step = await choose(dialogs, text, steps());
    const choice = step ? await step.run() : "closed";
    if (choice) return { choice, comments };
  }
}
