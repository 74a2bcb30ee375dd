// The part of a review's dialogs that is the same for a plan and for code.
import { type AnyComment, commentToWrite, passageLabel, withComment } from "../review.ts";
import { sanitize } from "../sanitize.ts";
import type { ReviewAction, ReviewAnswer, ShowOptions } from "../screen.ts";
import { choose, type Dialogs, edit, editLimited, paragraphs, read } from "./ask.ts";

/** A client may not scroll a dialog's title, so longer text is read in its editor. */
export const MAX_IN_TITLE = 8_000;
const MAX_HINTS_IN_TITLE = 1_000;

/** An option of the review's main dialog. The dialog opens again unless `run` gives a choice. */
export interface Option {
  label: string;
  description?: string;
  run(): Promise<ReviewAnswer["choice"] | undefined>;
}

export interface ReviewDialogs {
  actions: readonly ReviewAction[];
  comments?: readonly AnyComment[];
  hints?: readonly string[];
  /** The main dialog's text and its options for reading, as they are now. */
  page(): { text: string; options: Option[] };
  /** Asks where a comment goes, and returns it blank. */
  askPassage(): Promise<AnyComment | undefined>;
}

const describe = (comment: AnyComment) => {
  const { path, author, text } = comment;
  return `${path ? `${path}, ` : ""}${passageLabel(comment)}${author ? `, by ${author}` : ""}: ${text}`;
};

/** Asks for lines of a numbered text, again and again until `resolve` takes them. */
export async function askLines<T>(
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
    const [, old, first, last = first] = /^(old *)?(\d+)(?: *[-–] *(\d+))?$/i.exec(typed.trim()) ?? [];
    const [from, to] = [Number(first), Number(last)];
    const resolved = from >= 1 && from <= to ? resolve({ from, to, removed: old !== undefined }) : undefined;
    if (resolved) return resolved;
    problem = help;
  }
  return undefined;
}

export async function runReview(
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
      const decision = await choose(dialogs, paragraphs(`Suggestion on ${describe(comment)}`, comment.quote), [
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
      comments.map((one) => `${one.suggested ? "Suggestion" : "Comment"} on ${describe(one)}`).join("\n"),
    );
    const option = await choose<Option>(dialogs, text, [
      ...review.actions.map((action) => ({ ...action, run: async () => ({ action: action.id }) })),
      ...page.options,
      ...(longHints ? [{ label: "Read the hints", run: () => read(dialogs, "Hints", hints) }] : []),
      ...(comments.some(({ suggested }) => suggested) ? [{ label: "Keep or drop suggestions…", run: decide }] : []),
      { label: "Add a comment…", run: add },
      ...(comments.length > 0 ? [{ label: "Edit a comment…", run: change }] : []),
    ]);
    const choice = option ? await option.run() : "closed";
    if (choice) return { choice, comments };
  }
}
