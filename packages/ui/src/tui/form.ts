import { visibleWidth } from "@earendil-works/pi-tui";
import { textRows } from "../markdown.ts";
import { answerOf, DONE, isAnswered, OTHER, type Reply, replyLines, toggled } from "../questions.ts";
import type { Answer, Question, QuestionAnswer, QuestionsScreen } from "../screen.ts";
import { clip, oneLine, RESET, sanitize } from "../text.ts";
import { type TextField, textField } from "./field.ts";
import { cycle, horizontalStep, type Key, keyLabel, verticalStep } from "./keys.ts";
import type { Host, View } from "./mount.ts";
import { type Hint, Panel, type PanelChoice, type PanelContent } from "./panel.ts";

interface Entry extends Reply {
  /** The highlighted row. After the options comes "Other", and then "Done" if the question takes several answers. */
  cursor: number;
}

interface Form {
  /** A question's index; the one after the last is the Review tab. */
  tab: number;
  entries: readonly Entry[];
  writing?: "answer" | "note";
  /** Set when the form is submitted. */
  answers?: QuestionAnswer[];
}

type FormEvent =
  | { type: "visit"; tab: number }
  | { type: "move"; by: number }
  | { type: "choose"; row?: number }
  | { type: "note" }
  | { type: "wrote"; text: string }
  | { type: "back" };

const emptyForm = (questions: readonly Question[]): Form => ({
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

function reduceForm(form: Form, event: FormEvent, questions: readonly Question[]): Form {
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

const LAST_DIGIT = 9;

/** Names in `host.unsent`. Each option has its own note. */
const answerId = (tab: number) => `answer ${tab}`;
const noteId = (tab: number, { multiSelect }: Question, { picked }: Entry) =>
  `note ${tab} ${multiSelect ? "" : picked}`;

function tabs(questions: readonly Question[], form: Form, width: number, { theme }: Host): string[] {
  const room = Math.max(3, Math.floor((width - 10) / questions.length) - 4);
  const answered = form.entries.map(isAnswered);
  const labels = questions.map(({ header }, index) => {
    // Clipping ends with a reset, which would cut the highlight short.
    return `${answered[index] ? "✓" : "○"} ${clip(oneLine(header), room).replaceAll(RESET, "")}`;
  });
  return [...labels, "Review"].map((label, index) => {
    if (index === form.tab) return theme.style(` ${label} `, { fg: "accent", bg: "selectedBg", bold: true });
    return theme.fg(answered[index] ? "success" : "muted", ` ${label} `);
  });
}

/** The panel wraps its body a column narrower, behind a space. */
const questionText = ({ question }: Question, width: number, { theme }: Host) =>
  textRows(question, width - 2, theme, (line) => theme.bold(line)).join("\n");

function choices({ options, multiSelect }: Question, { picked, typed }: Entry, { theme }: Host): PanelChoice[] {
  const rows = [...options, { label: OTHER, description: typed ? oneLine(typed) : "Type your own answer" }];
  const marked = rows.map((row, index) => {
    const chosen = index < options.length ? picked.includes(index) : typed !== undefined;
    const number = theme.fg("dim", index < LAST_DIGIT ? `${index + 1}. ` : "   ");
    const box = chosen ? theme.fg("success", "[x] ") : theme.fg("dim", "[ ] ");
    return { ...row, mark: multiSelect ? number + box : chosen ? theme.fg("success", "✓  ") : number };
  });
  return multiSelect ? [...marked, { label: DONE, disabled: !isAnswered({ picked, typed }) }] : marked;
}

function reviewText(questions: readonly Question[], form: Form, { theme }: Host): string {
  const lines = questions.flatMap((question, index) => {
    const entry = form.entries[index] ?? { picked: [], note: "" };
    const answer = sanitize(replyLines(question, entry).join(", ")) || theme.fg("warning", "not answered");
    const note = entry.note ? [theme.fg("muted", `  Note: ${sanitize(entry.note)}`)] : [];
    return [`${theme.fg("accent", oneLine(question.header))} ${theme.fg("muted", "→")} ${answer}`, ...note];
  });
  return lines.join("\n");
}

function eventOf(key: Key, form: Form, question: Question | undefined): FormEvent | undefined {
  if (key.name === "confirm") return { type: "choose" };
  if (horizontalStep(key)) return { type: "visit", tab: form.tab + horizontalStep(key) };
  if (!question || key.pasted) return undefined;
  if (verticalStep(key)) return { type: "move", by: verticalStep(key) };
  const row = /^[1-9]$/.test(key.text) ? Number(key.text) - 1 : undefined;
  const { options, multiSelect } = question;
  const cursor = form.entries[form.tab]?.cursor ?? 0;
  // Only Enter sends a form, since a number may be the start of `20 min`.
  const wouldSend = form.entries.length === 1 && !multiSelect && row !== options.length;
  if (row !== undefined && row <= options.length)
    return wouldSend ? { type: "move", by: row - cursor } : { type: "choose", row };
  if (key.text === " " && multiSelect && cursor <= options.length) return { type: "choose" };
  return key.text === "n" ? { type: "note" } : undefined;
}

function questionHints({ options, multiSelect }: Question, { cursor }: Entry, single: boolean, host: Host): Hint[] {
  const enter = keyLabel(host.keybindings, "confirm");
  const onward: Hint = [enter, single ? "submit" : "next"];
  const switching: Hint[] = single ? [] : [["←→", "question"]];
  const above: Hint = ["PgUp", "text above"];
  if (cursor === options.length) return [["type", "your answer"], ...switching, above, ["↑↓", "choose"]];
  const confirm: Hint = multiSelect && cursor < options.length ? [`space ${enter}`, "tick"] : onward;
  const numbers: Hint = [`↑↓ 1-${Math.min(options.length + 1, LAST_DIGIT)}`, "choose"];
  return [confirm, ["n", "note"], ...switching, above, numbers];
}

export function formView(
  { questions }: QuestionsScreen,
  host: Host,
  done: (answer?: Answer<QuestionsScreen>) => void,
): View {
  const { theme, keybindings, unsent } = host;
  const single = questions.length === 1;
  const panel = new Panel(host);
  let form = emptyForm(questions);
  let field: TextField | undefined;
  /** How the highlight came to where it is. Someone who moves with j and k can move on past "Other" with them. */
  let movedBy: "letter" | "number" | "key" | undefined;
  let tabWidths: number[] = [];

  const current = () => {
    const [question, entry] = [questions[form.tab], form.entries[form.tab]];
    return question && entry && { question, entry };
  };

  const submit = (answers: readonly QuestionAnswer[]) => {
    for (const [tab, question] of questions.entries()) {
      const entry = form.entries[tab] ?? { cursor: 0, picked: [] };
      const sent = { [answerId(tab)]: entry.typed, [noteId(tab, question, entry)]: entry.note };
      for (const [id, text] of Object.entries(sent)) if (unsent.get(id) === text) unsent.delete(id);
    }
    done({ answers });
  };

  const openField = (question: Question, entry: Entry) => {
    const isNote = form.writing === "note";
    const id = isNote ? noteId(form.tab, question, entry) : answerId(form.tab);
    const subject = question.multiSelect ? question.header : replyLines(question, entry).join("");
    return textField(host, {
      id,
      title: isNote ? `Note on "${oneLine(subject)}"` : "Your answer",
      onSubmit(text) {
        // It is unsent until the form is, and may yet give way to another choice.
        if (text) unsent.set(id, text);
        dispatch({ type: "wrote", text });
      },
      onCancel: () => dispatch({ type: "back" }),
    });
  };

  const dispatch = (event: FormEvent) => {
    const before = form;
    form = reduceForm(form, event, questions);
    if (form.tab !== before.tab || form.writing !== before.writing) panel.rewind();
    const { answers, writing } = form;
    const shown = current();
    field = writing && shown && openField(shown.question, shown.entry);
    if (answers) submit(answers);
  };

  /** On "Other" every character is text, unless the form opened there while the user was writing a prompt. */
  const takesText = () => {
    const shown = current();
    return (
      shown?.entry.cursor === (shown?.question.options.length ?? -1) && (movedBy !== undefined || !host.hasDraft())
    );
  };

  const beginWriting = () => {
    const row = current()?.question.options.length;
    if (row !== undefined) dispatch({ type: "choose", row });
    movedBy = "key";
    return field !== undefined;
  };

  const listKey = (key: Key): boolean => {
    const moves = movedBy === "letter" && !key.pasted && verticalStep(key) !== 0;
    const bringsText = key.name === "externalEditor" || keybindings.matches(key.data, "app.clipboard.pasteImage");
    if (bringsText || (key.text && takesText() && !moves)) {
      // The k of "keep" has moved the highlight here, so the guard must play the word again from its start.
      if (host.inWord()) return false;
      beginWriting();
      field?.key(key);
      return true;
    }
    const event = eventOf(key, form, current()?.question);
    if (event) {
      movedBy = event.type !== "move" || !key.text ? "key" : verticalStep(key) ? "letter" : "number";
      dispatch(event);
    } else if (key.name === "cancel") done();
    else if (key.name === "backspace" && movedBy === "number") movedBy = "key";
    else if (verticalStep(key)) panel.scrollBy(verticalStep(key));
    // People try Space to choose, and it begins no answer.
    else return key.text === " " && !host.hasDraft();
    return true;
  };

  const content = (width: number): PanelContent => {
    const shown = current();
    const cancel: Hint = [keyLabel(keybindings, "cancel"), "cancel"];
    if (!shown) {
      const enter: Hint = [
        keyLabel(keybindings, "confirm"),
        form.entries.every(isAnswered) ? "submit" : "answer the rest",
      ];
      return { body: reviewText(questions, form, host), hints: [enter, ["←→", "question"], cancel] };
    }
    const { question, entry } = shown;
    const body = questionText(question, width, host);
    if (field) return { body, editor: field.render(width), hints: [] };
    return {
      body: entry.note ? `${body}\n${theme.fg("muted", "Note:")} ${sanitize(entry.note)}` : body,
      choices: choices(question, entry, host),
      selected: entry.cursor,
      hints: [...questionHints(question, entry, single, host), cancel],
      notice:
        movedBy === "number" ? `Press ${keyLabel(keybindings, "confirm")} to send this, or go on typing.` : undefined,
    };
  };

  return {
    render(width, height) {
      const cells = single
        ? [theme.fg("muted", oneLine(questions[0]?.header ?? ""))]
        : tabs(questions, form, width, host);
      tabWidths = cells.map(visibleWidth);
      return panel.render({ header: cells.join(""), ...content(width) }, width, height);
    },
    key(key) {
      if (key.name === "interrupt") done();
      else if (panel.key(key)) return true;
      else if (field) field.key(key);
      else return listKey(key);
      return true;
    },
    mouse(event) {
      const row = panel.mouse(event);
      if (field || event.type !== "click") return;
      if (row !== undefined) return dispatch({ type: "choose", row });
      let edge = 1;
      const tab = tabWidths.findIndex((size) => {
        edge += size;
        return event.x < edge;
      });
      if (event.y === panel.headerRow && tab >= 0) dispatch({ type: "visit", tab });
    },
    writing: () => field !== undefined || (takesText() && movedBy !== "letter"),
    awaitsEnter: () => movedBy === "number",
    beginWriting,
    checkpoint() {
      const before = [form, field, movedBy] as const;
      const texts = [...unsent];
      return () => {
        [form, field, movedBy] = before;
        unsent.clear();
        for (const [id, text] of texts) unsent.set(id, text);
      };
    },
  };
}
