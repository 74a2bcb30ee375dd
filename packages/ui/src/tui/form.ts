import { visibleWidth } from "@earendil-works/pi-tui";
import { DONE, isAnswered, OTHER, replyLines } from "../answers.ts";
import { oneLine, sanitize } from "../sanitize.ts";
import type { Answer, Question, QuestionAnswer, QuestionsScreen } from "../screen.ts";
import { textRows } from "../text-rows.ts";
import { clip, RESET } from "../width.ts";
import type { Hint } from "./chrome.ts";
import { type TextField, textField } from "./field.ts";
import { type Entry, emptyForm, type Form, type FormEvent, reduceForm } from "./form-state.ts";
import { horizontalStep, type Key, keyLabel, verticalStep } from "./keys.ts";
import type { Host, View } from "./mount.ts";
import { Panel, type PanelChoice, type PanelContent } from "./panel.ts";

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
  if (row !== undefined && row <= question.options.length) return { type: "choose", row };
  if (key.text === " " && question.multiSelect) return { type: "choose" };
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
  let movedBy: "letter" | "key" | undefined;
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
    if (answers) host.settle(() => submit(answers));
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
      movedBy = event.type === "move" && key.text ? "letter" : "key";
      dispatch(event);
    } else if (key.name === "cancel") done();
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
