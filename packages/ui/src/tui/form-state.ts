import { answerOf, isAnswered, type Reply, toggled } from "../answers.ts";
import type { Question, QuestionAnswer } from "../screen.ts";
import { cycle } from "./keys.ts";

export interface Entry extends Reply {
  /** The highlighted row. After the options comes "Other", and then "Done" if the question takes several answers. */
  cursor: number;
}

export interface Form {
  /** A question's index; the one after the last is the Review tab. */
  tab: number;
  entries: readonly Entry[];
  writing?: "answer" | "note";
  /** Set when the form is submitted. */
  answers?: QuestionAnswer[];
}

export type FormEvent =
  | { type: "visit"; tab: number }
  | { type: "move"; by: number }
  | { type: "choose"; row?: number }
  | { type: "note" }
  | { type: "wrote"; text: string }
  | { type: "back" };

export const emptyForm = (questions: readonly Question[]): Form => ({
  tab: 0,
  entries: questions.map(() => ({ cursor: 0, picked: [] })),
});

/** Submits a complete form; an incomplete one shows its first open question. */
function submit(form: Form, questions: readonly Question[]): Form {
  const open = form.entries.findIndex((entry) => !isAnswered(entry));
  if (open >= 0) return { ...form, tab: open };
  const answers = questions.map((question, index) => answerOf(question, form.entries[index] ?? { picked: [] }));
  return { ...form, answers };
}

export function reduceForm(form: Form, event: FormEvent, questions: readonly Question[]): Form {
  const single = questions.length === 1;
  if (event.type === "visit") return single ? form : { ...form, tab: cycle(event.tab, questions.length + 1) };
  const [entry, question] = [form.entries[form.tab], questions[form.tab]];
  if (!entry || !question) return event.type === "choose" ? submit(form, questions) : form;
  const { multiSelect } = question;
  const other = question.options.length;

  const update = (change: Partial<Entry>, writing?: Form["writing"]): Form => ({
    tab: form.tab,
    entries: form.entries.with(form.tab, { ...entry, ...change }),
    writing,
  });
  // A note belongs to the answer that it was written on.
  const pick = (row: number, writing?: Form["writing"]) =>
    update(
      { cursor: row, picked: [row], typed: undefined, note: entry.picked[0] === row ? entry.note : undefined },
      writing,
    );
  const advance = (next: Form) => (single ? submit(next, questions) : { ...next, tab: next.tab + 1 });

  switch (event.type) {
    case "move":
      return update({ cursor: cycle(entry.cursor + event.by, other + (multiSelect ? 2 : 1)) });
    case "choose": {
      const row = event.row ?? entry.cursor;
      if (row === other) return update({ cursor: other }, "answer");
      if (row > other) return multiSelect && isAnswered(entry) ? advance(update({})) : form;
      return multiSelect ? update({ cursor: row, picked: toggled(entry.picked, row) }) : advance(pick(row));
    }
    case "note":
      return multiSelect ? update({}, "note") : pick(entry.cursor, "note");
    case "wrote": {
      const typed = event.text.trim() === "" ? undefined : event.text;
      if (form.writing === "note") return update({ note: typed });
      if (multiSelect) return update({ typed, cursor: other + 1 });
      if (typed === undefined) return update({ typed });
      return advance(update({ picked: [], typed, note: undefined }));
    }
    case "back":
      return update({});
    default:
      return event satisfies never;
  }
}
