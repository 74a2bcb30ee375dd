import { visibleWidth } from "@earendil-works/pi-tui";
import { textRows } from "../markdown.ts";
import { answerOf, DONE, isAnswered, OTHER, type Reply, replyLines, toggled } from "../questions.ts";
import type { Answer, Question, QuestionsScreen } from "../screen.ts";
import { clip, oneLine, RESET, sanitize } from "../text.ts";
import { textField } from "./field.ts";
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
  /** The field that is open, for an answer or a note. */
  field?: ReturnType<typeof textField>;
  /** How the highlight came to where it is. Someone who moves with j and k can move on past "Other" with them. */
  movedBy?: "letter" | "number" | "key";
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
  let form: Form = { tab: 0, entries: questions.map(() => ({ cursor: 0, picked: [] })) };
  let tabWidths: number[] = [];

  const current = () => {
    const [question, entry] = [questions[form.tab], form.entries[form.tab]];
    return question && entry && { question, entry, other: question.options.length };
  };
  const change = (next: Partial<Form>) => {
    if ("tab" in next || "field" in next) panel.rewind();
    form = { ...form, ...next };
  };
  const update = (next: Partial<Entry>) =>
    change({ entries: form.entries.map((entry, tab) => (tab === form.tab ? { ...entry, ...next } : entry)) });
  const visit = (tab: number) => single || change({ tab: cycle(tab, questions.length + 1) });

  /** An incomplete form shows its first open question instead. */
  const submit = () => {
    const open = form.entries.findIndex((entry) => !isAnswered(entry));
    if (open >= 0) return change({ tab: open });
    const answers = questions.map((question, tab) => {
      const entry = form.entries[tab] ?? { cursor: 0, picked: [] };
      const sent = { [answerId(tab)]: entry.typed, [noteId(tab, question, entry)]: entry.note };
      for (const [id, text] of Object.entries(sent)) if (unsent.get(id) === text) unsent.delete(id);
      return answerOf(question, entry);
    });
    done({ answers });
  };
  const advance = () => (single ? submit() : change({ tab: form.tab + 1 }));

  /** `take` gets nothing for blank text. */
  const write = (id: string, title: string, take: (typed: string | undefined) => void) => {
    const onCancel = () => change({ field: undefined });
    const onSubmit = (text: string) => {
      // It is unsent until the form is, and may yet give way to another choice.
      if (text) unsent.set(id, text);
      onCancel();
      take(text.trim() === "" ? undefined : text);
    };
    change({ field: textField(host, { id, title, onSubmit, onCancel }) });
  };
  const writeAnswer = ({ multiSelect, options }: Question) => {
    update({ cursor: options.length });
    write(answerId(form.tab), "Your answer", (typed) => {
      if (multiSelect) return update({ typed, cursor: options.length + 1 });
      if (typed === undefined) return update({ typed });
      update({ picked: [], typed, note: undefined });
      advance();
    });
  };
  /** A note belongs to the answer that it was written on. */
  const pick = (row: number, { picked, note }: Entry) =>
    update({ cursor: row, picked: [row], typed: undefined, note: picked[0] === row ? note : undefined });
  const writeNote = (question: Question, before: Entry) => {
    if (!question.multiSelect) pick(before.cursor, before);
    const entry = current()?.entry ?? before;
    const subject = question.multiSelect ? question.header : replyLines(question, entry).join("");
    write(noteId(form.tab, question, entry), `Note on "${oneLine(subject)}"`, (note) => update({ note }));
  };
  const choose = (row: number | undefined) => {
    const shown = current();
    if (!shown || row === undefined) return submit();
    const { question, entry, other } = shown;
    if (row === other) return writeAnswer(question);
    if (row < other && question.multiSelect) return update({ cursor: row, picked: toggled(entry.picked, row) });
    if (row < other) pick(row, entry);
    if (row < other || isAnswered(entry)) advance();
  };

  /** On "Other" every character is text, unless the form opened there while the user was writing a prompt. */
  const takesText = () => {
    const shown = current();
    return !!shown && shown.entry.cursor === shown.other && (form.movedBy !== undefined || !host.hasDraft());
  };
  const beginWriting = () => {
    const shown = current();
    if (shown) writeAnswer(shown.question);
    change({ movedBy: "key" });
    return shown !== undefined;
  };

  /** Does what the key means in the list, and says how that moved the highlight. Undefined if it means nothing. */
  const command = (key: Key): Form["movedBy"] => {
    const shown = current();
    if (key.name === "confirm") choose(shown?.entry.cursor);
    else if (horizontalStep(key)) visit(form.tab + horizontalStep(key));
    else if (!shown || key.pasted) return undefined;
    else {
      const { question, entry, other } = shown;
      const row = /^[1-9]$/.test(key.text) ? Number(key.text) - 1 : Number.NaN;
      if (verticalStep(key)) {
        update({ cursor: cycle(entry.cursor + verticalStep(key), other + (question.multiSelect ? 2 : 1)) });
        return key.text ? "letter" : "key";
      }
      // Only Enter sends a form, since a number may be the start of `20 min`.
      if (row < other && single && !question.multiSelect) {
        update({ cursor: row });
        return "number";
      }
      if (row <= other) choose(row);
      else if (key.text === " " && question.multiSelect && entry.cursor <= other) choose(entry.cursor);
      else if (key.text === "n") writeNote(question, entry);
      else return undefined;
    }
    return "key";
  };

  const listKey = (key: Key): boolean => {
    const moves = form.movedBy === "letter" && !key.pasted && verticalStep(key) !== 0;
    const bringsText = key.name === "externalEditor" || keybindings.matches(key.data, "app.clipboard.pasteImage");
    if (bringsText || (key.text && takesText() && !moves)) {
      // The k of "keep" has moved the highlight here, so the guard must play the word again from its start.
      if (host.inWord()) return false;
      beginWriting();
      form.field?.key(key);
      return true;
    }
    const movedBy = command(key);
    if (movedBy) change({ movedBy });
    else if (key.name === "cancel") done();
    else if (key.name === "backspace" && form.movedBy === "number") change({ movedBy: "key" });
    else if (verticalStep(key)) panel.scrollBy(verticalStep(key));
    // People try Space to choose, and it begins no answer.
    else return key.text === " " && !host.hasDraft();
    return true;
  };

  const content = (width: number): PanelContent => {
    const shown = current();
    const cancel: Hint = [keyLabel(keybindings, "cancel"), "cancel"];
    if (!shown) {
      const verb = form.entries.every(isAnswered) ? "submit" : "answer the rest";
      const enter: Hint = [keyLabel(keybindings, "confirm"), verb];
      return { body: reviewText(questions, form, host), hints: [enter, ["←→", "question"], cancel] };
    }
    const { question, entry } = shown;
    const body = questionText(question, width, host);
    if (form.field) return { body, editor: form.field.render(width), hints: [] };
    return {
      body: entry.note ? `${body}\n${theme.fg("muted", "Note:")} ${sanitize(entry.note)}` : body,
      choices: choices(question, entry, host),
      selected: entry.cursor,
      hints: [...questionHints(question, entry, single, host), cancel],
      notice:
        form.movedBy === "number"
          ? `Press ${keyLabel(keybindings, "confirm")} to send this, or go on typing.`
          : undefined,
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
      else if (form.field) form.field.key(key);
      else return listKey(key);
      return true;
    },
    mouse(event) {
      const row = panel.mouse(event);
      if (form.field || event.type !== "click") return;
      if (row !== undefined) return choose(row);
      let edge = 1;
      const tab = tabWidths.findIndex((size) => {
        edge += size;
        return event.x < edge;
      });
      if (event.y === panel.headerRow && tab >= 0) visit(tab);
    },
    writing: () => form.field !== undefined || (takesText() && form.movedBy !== "letter"),
    awaitsEnter: () => form.movedBy === "number",
    beginWriting,
    checkpoint() {
      const [before, texts] = [form, [...unsent]];
      return () => {
        form = before;
        unsent.clear();
        for (const [id, text] of texts) unsent.set(id, text);
      };
    },
  };
}
