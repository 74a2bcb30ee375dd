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
  options: readonly { label: string; description: string }[];
}

export interface QuestionsScreen {
  kind: "questions";
  questions: readonly Question[];
}

export interface QuestionAnswer {
  id: string;
  header: string;
  question: string;
  answer: string;
  wasCustom: boolean;
  /** Counts from 1; absent for a typed answer. */
  optionIndex?: number;
  note?: string;
}

/** A remark on lines `from` to `to` of the Markdown source, counted from 1, both included. */
export interface Comment {
  from: number;
  to: number;
  /** The source text of those lines. */
  quote: string;
  text: string;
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
  actions: readonly ReviewAction<Id>[];
  selected?: Id;
}

export interface ReviewAnswer<Id extends string = string> {
  /** `closed` is Ctrl+C or an RPC cancel. `alternative` indexes one that the plan does not follow. */
  choice: { action: Id } | { alternative: number } | "closed";
  comments: readonly Comment[];
}

export interface DiffScreen {
  kind: "diff";
  title: string;
  before: string;
  after: string;
}

export type Screen =
  MenuScreen | PickerScreen | InputScreen | EditorScreen | QuestionsScreen | ReviewScreen | DiffScreen;

/** What the user answered. A review is never `undefined` unless its signal aborted. */
export type Answer<S extends Screen> =
  S extends MenuScreen<infer Id>
    ? { id: Id }
    : S extends ReviewScreen<infer Id>
      ? ReviewAnswer<Id>
      : S extends PickerScreen
        ? { ids: readonly string[] }
        : S extends InputScreen | EditorScreen
          ? { text: string }
          : S extends QuestionsScreen
            ? { answers: readonly QuestionAnswer[] }
            : undefined;

export interface ShowOptions {
  /** Closes the screen, or drops it from the queue; the answer is then `undefined`. */
  signal?: AbortSignal;
  /** Called on each change to a review's comments, so that a crash loses none. */
  onComments?: (comments: readonly Comment[]) => void;
}

/** `undefined` means cancelled; `"unavailable"` means that there is nobody to ask. */
export type Shown<S extends Screen> = Answer<S> | undefined | "unavailable";
