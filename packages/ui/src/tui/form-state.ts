import { answerOf } from "../questions.ts";
import type { Question, QuestionAnswer } from "../screen.ts";
import { cycle } from "./keys.ts";

export interface Entry {
  /** The highlighted row; the one after the options is "Other". */
  cursor: number;
  /** An option's index, or typed text. */
  reply?: number | string;
  note?: string;
}

export interface Form {
  /** A question's index; the one after the last is the Review tab. */
  tab: number;
  entries: readonly Entry[];
  writing?: "answer" | "answerThenNote" | "note";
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
  entries: questions.map(() => ({ cursor: 0 })),
});

/** Submits a complete form; an incomplete one shows its first open question. */
function submit(form: Form, questions: readonly Question[]): Form {
  const open = form.entries.findIndex(({ reply }) => reply === undefined);
  if (open >= 0) return { ...form, tab: open };
  const answers = questions.map((question, index) => {
    const { reply = "", note } = form.entries[index] ?? {};
    return answerOf(question, reply, note);
  });
  return { ...form, answers };
}

export function reduceForm(form: Form, event: FormEvent, questions: readonly Question[]): Form {
  const single = questions.length === 1;
  if (event.type === "visit") return single ? form : { ...form, tab: cycle(event.tab, questions.length + 1) };
  const entry = form.entries[form.tab];
  const other = questions[form.tab]?.options.length;
  if (!entry || other === undefined) return event.type === "choose" ? submit(form, questions) : form;

  const update = (change: Partial<Entry>, writing?: Form["writing"]): Form => ({
    tab: form.tab,
    entries: form.entries.with(form.tab, { ...entry, ...change }),
    writing,
  });
  const record = (reply: number | string, writing?: Form["writing"]) => {
    const typed = typeof reply === "string";
    const sameChoice = typed ? typeof entry.reply === "string" : entry.reply === reply;
    return update({ reply, cursor: typed ? other : reply, note: sameChoice ? entry.note : undefined }, writing);
  };
  const advance = (next: Form) => (single ? submit(next, questions) : { ...next, tab: next.tab + 1 });

  switch (event.type) {
    case "move":
      return update({ cursor: cycle(entry.cursor + event.by, other + 1) });
    case "choose": {
      const row = event.row ?? entry.cursor;
      if (row > other) return form;
      return row === other ? update({ cursor: other }, "answer") : advance(record(row));
    }
    case "note":
      if (entry.cursor < other) return record(entry.cursor, "note");
      return update({}, typeof entry.reply === "string" ? "note" : "answerThenNote");
    case "wrote":
      if (form.writing === "note") return update({ note: event.text });
      if (event.text.trim() === "") return update({});
      return form.writing === "answer" ? advance(record(event.text)) : record(event.text, "note");
    case "back":
      return update({});
    default:
      return event satisfies never;
  }
}
