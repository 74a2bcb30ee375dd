/** Screens are plain data. All their text is untrusted, and is sanitized when drawn. */

export interface Choice<Id extends string = string> {
  id: Id;
  label: string;
  description?: string;
}

export interface MenuScreen<Id extends string = string> {
  kind: "menu";
  title: string;
  /** Shown whole above the choices; it scrolls when long. */
  body?: string;
  choices: readonly Choice<Id>[];
  /** Less likely choices. A terminal has them behind "More…", and a dialog after the others. */
  more?: readonly Choice<Id>[];
  selected?: Id;
  /** For a menu that opens unasked: keys other than Escape count only after a pause in typing. */
  guarded?: boolean;
}

export interface PickerScreen {
  kind: "picker";
  title: string;
  /** A disabled row is listed but cannot be chosen. */
  rows: readonly (Choice & { disabled?: boolean })[];
  selected?: readonly string[];
  /** Makes the picker a checklist, confirmed by a row with this label. */
  confirmLabel?: string;
}

export interface InputScreen {
  kind: "input";
  title: string;
  placeholder?: string;
  text?: string;
  /** Takes several lines. Without it the terminal refuses them, and says so. */
  multiline?: boolean;
}

/** The user's external editor on a private copy of the text; in RPC, the client's editor dialog. */
export interface EditorScreen {
  kind: "editor";
  title: string;
  text: string;
  /** Pi's `externalEditor` setting, which comes before `$VISUAL` and `$EDITOR`. */
  command?: string;
}

export interface Question {
  id: string;
  header: string;
  question: string;
  /** A description may have several lines, and fenced code. */
  options: readonly { label: string; description: string }[];
  /** Takes any number of options, and typed text beside them. */
  multiSelect?: boolean;
}

export interface QuestionsScreen {
  kind: "questions";
  questions: readonly Question[];
}

export interface QuestionAnswer {
  id: string;
  header: string;
  question: string;
  /** The label or the typed text; for `multiSelect`, all of them, one to a line. */
  answer: string;
  wasCustom: boolean;
  /** Counts from 1; absent for a typed answer and for `multiSelect`. */
  optionIndex?: number;
  /** The options chosen in a `multiSelect` question, counting from 1. */
  optionIndexes?: number[];
  note?: string;
}

/** A remark on lines `from` to `to` of the Markdown source, counted from 1, both included. */
export interface Comment {
  from: number;
  to: number;
  /** The source text of those lines. */
  quote: string;
  text: string;
  /** The caller's name for it. It comes back untouched, also after an edit; a new comment has none. */
  id?: string;
  /** Who wrote it, if not the user. It comes back untouched. */
  author?: string;
  /** The user has neither kept nor dropped it. Keeping it, or editing it, takes this field away. */
  suggested?: boolean;
}

/**
 * A remark on code. `from` and `to` number the file as its section left it, and `quote` is those lines of the diff,
 * each with its `+`, `-` or space.
 */
export interface CodeComment extends Comment {
  /** The `id` of the section. */
  section: string;
  path: string;
  /** Every line was removed, so `from` and `to` number the file as the section found it. */
  removed?: boolean;
}

/** `verified`: its check fails without its code. `passing`: its check passes, no more. `claimed`: no check ran. */
export type StepState = "open" | "verified" | "passing" | "claimed" | "failed" | "skipped";

/** Lines `from` to `to` of the plan, counted from 1, were read as a step. Steps are numbered in the order given. */
export interface ReviewStep {
  id: string;
  from: number;
  to: number;
  /** `open` by default. */
  state?: StepState;
}

export type CheckMark = "fails now" | "passes already" | "cannot run" | "passes in the trial";

/** A command that will be run, found on this line of the plan. */
export interface ReviewCheck {
  line: number;
  command: string;
  /** A search that passes when it finds nothing. */
  expectsNothing?: boolean;
  /** Why it cannot work. */
  warning?: string;
  /** What trying it showed. A check can both fail now and pass in the trial. */
  marks?: readonly CheckMark[];
  /** A few words after the marks, such as why it cannot run. */
  note?: string;
}

export interface Alternative {
  title: string;
  summary: string;
  /** The approach that the plan follows. */
  recommended?: boolean;
}

export interface ReviewAction<Id extends string = string> extends Choice<Id> {
  /** A letter that selects the action; Enter confirms it. */
  key?: string;
  /** `edit` is also what Ctrl+G answers; `dismiss` is also what Escape answers. */
  role?: "edit" | "dismiss";
}

export interface ReviewScreen<Id extends string = string> {
  kind: "review";
  title: string;
  /** Markdown. */
  plan: string;
  /** The previous revision. With it the review opens on the diff and offers "View plan changes". */
  previous?: string;
  comments?: readonly Comment[];
  /** Comments on `previous`, shown as addressed or unchanged. */
  earlierComments?: readonly Comment[];
  alternatives?: readonly Alternative[];
  /** Remarks that never block, such as missing paths. */
  hints?: readonly string[];
  steps?: readonly ReviewStep[];
  checks?: readonly ReviewCheck[];
  /** The commands of the checks that will not run. */
  checksLeftOut?: readonly string[];
  /** What the model said about the comments on `previous`, in Markdown. */
  reply?: string;
  actions: readonly ReviewAction<Id>[];
  selected?: Id;
}

export interface ReviewAnswer<Id extends string = string> {
  /** `closed` is Ctrl+C or an RPC cancel. `alternative` indexes one that the plan does not follow. */
  choice: { action: Id } | { alternative: number } | "closed";
  comments: readonly Comment[];
}

export interface ChangedFile {
  path: string;
  status: "added" | "modified" | "deleted" | "renamed";
  /** Where a renamed file was. */
  oldPath?: string;
  /** This file's unified diff; what precedes the first `@@` is ignored. Without it the file is one line. */
  patch?: string;
  /** A few words beside the name, such as `binary`, `too large: 12 MB` or `now executable`. */
  note?: string;
  unplanned?: boolean;
}

/** A step and what it changed; or, with no `state`, other work. */
export interface ChangeSection {
  id: string;
  /** Such as `Step 2: Add the bucket` or `Your own edits`. */
  title: string;
  /** Markdown. */
  text?: string;
  state?: StepState;
  /** `result` is a few words, such as `passed` or `exit 1`. */
  checks?: readonly { command: string; result?: string }[];
  evidence?: string;
  files: readonly ChangedFile[];
}

/** The review, on code. */
export interface ChangesScreen<Id extends string = string> {
  kind: "changes";
  title: string;
  sections: readonly ChangeSection[];
  /** The `id` of the section to open on. */
  openAt?: string;
  comments?: readonly CodeComment[];
  hints?: readonly string[];
  actions: readonly ReviewAction<Id>[];
  selected?: Id;
}

export interface ChangesAnswer<Id extends string = string> {
  choice: { action: Id } | "closed";
  comments: readonly CodeComment[];
  /** The `id` of the section that the user was reading, for an action on one step. */
  section?: string;
}

export interface DiffScreen {
  kind: "diff";
  title: string;
  before: string;
  after: string;
}

export type Screen =
  MenuScreen | PickerScreen | InputScreen | EditorScreen | QuestionsScreen | ReviewScreen | ChangesScreen | DiffScreen;

/** What the user answered. A review is never `undefined` unless its signal aborted. */
export type Answer<S extends Screen> =
  S extends MenuScreen<infer Id>
    ? { id: Id }
    : S extends ReviewScreen<infer Id>
      ? ReviewAnswer<Id>
      : S extends ChangesScreen<infer Id>
        ? ChangesAnswer<Id>
        : S extends PickerScreen
          ? { ids: readonly string[] }
          : S extends InputScreen | EditorScreen
            ? { text: string }
            : S extends QuestionsScreen
              ? { answers: readonly QuestionAnswer[] }
              : undefined;

export interface Bookmark {
  position?: { cursor: number; top: number };
  showsDiff?: boolean;
}

export interface ShowOptions<Remark extends Comment = Comment> {
  /** Closes the screen, or drops it from the queue; the answer is then `undefined`. */
  signal?: AbortSignal;
  /** Called on each change to a review's comments, so that a crash loses none. */
  onComments?: (comments: readonly Remark[]) => void;
  /** With this the user can leave a step out, or take it back. It is called each time. */
  onSkipStep?: (id: string, skipped: boolean) => void;
  /** The same for a check, wherever the plan has that command. */
  onSkipCheck?: (command: string, skipped: boolean) => void;
  /** A review notes here where it was left, and opens there when it is given this object again. */
  bookmark?: Bookmark;
  /** Called as a review opens. Each `update` replaces its checks; what you return is called as it closes. */
  watchChecks?: (update: (checks: readonly ReviewCheck[]) => void) => () => void;
}

export type OptionsFor<S extends Screen> = ShowOptions<S extends ChangesScreen ? CodeComment : Comment>;

/** `undefined` means cancelled; `"unavailable"` means that there is nobody to ask. */
export type Shown<S extends Screen> = Answer<S> | undefined | "unavailable";
