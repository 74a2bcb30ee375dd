import { visibleWidth } from "@earendil-works/pi-tui";
import { OTHER } from "../questions.ts";
import { oneLine, sanitize } from "../sanitize.ts";
import type { Answer, Question, QuestionsScreen } from "../screen.ts";
import { clip, RESET } from "../width.ts";
import type { Hint } from "./chrome.ts";
import { type TextField, textField } from "./field.ts";
import { type Entry, emptyForm, type Form, type FormEvent, reduceForm } from "./form-state.ts";
import { horizontalStep, type Key, keyLabel, verticalStep } from "./keys.ts";
import type { Host, View } from "./mount.ts";
import { Panel, type PanelContent } from "./panel.ts";

const replyText = ({ options }: Question, { reply }: Entry) =>
  typeof reply === "number" ? options[reply]?.label : reply;

function tabs(questions: readonly Question[], form: Form, width: number, { theme }: Host): string[] {
  const room = Math.max(3, Math.floor((width - 10) / questions.length) - 4);
  const labels = questions.map(({ header }, index) => {
    const answered = form.entries[index]?.reply !== undefined;
    // Clipping ends with a reset, which would cut the highlight short.
    return `${answered ? "✓" : "○"} ${clip(oneLine(header), room).replaceAll(RESET, "")}`;
  });
  return [...labels, "Review"].map((label, index) => {
    if (index === form.tab) return theme.style(` ${label} `, { fg: "accent", bg: "selectedBg", bold: true });
    return theme.fg(form.entries[index]?.reply === undefined ? "muted" : "success", ` ${label} `);
  });
}

function questionContent(question: Question, entry: Entry, { theme }: Host): Omit<PanelContent, "hints"> {
  const typed = typeof entry.reply === "string" ? entry.reply : undefined;
  const chosen = typed === undefined ? entry.reply : question.options.length;
  const rows = [...question.options, { label: OTHER, description: typed ?? "Type your own answer" }];
  const note = entry.note?.trim() ? `\n${theme.fg("muted", "Note:")} ${sanitize(entry.note)}` : "";
  return {
    body: theme.bold(sanitize(question.question)) + note,
    choices: rows.map((row, index) => ({
      ...row,
      mark: index === chosen ? theme.fg("success", "✓  ") : theme.fg("dim", `${index + 1}. `),
    })),
    selected: entry.cursor,
  };
}

function reviewText(questions: readonly Question[], form: Form, { theme }: Host): string {
  const lines = questions.flatMap((question, index) => {
    const entry = form.entries[index] ?? { cursor: 0 };
    const reply = replyText(question, entry);
    const answer = reply === undefined ? theme.fg("warning", "not answered") : sanitize(reply);
    const note = entry.note?.trim() ? [theme.fg("muted", `  Note: ${sanitize(entry.note)}`)] : [];
    return [`${theme.fg("accent", oneLine(question.header))} ${theme.fg("muted", "→")} ${answer}`, ...note];
  });
  return lines.join("\n");
}

function eventOf(key: Key, form: Form): FormEvent | undefined {
  if (key.name === "confirm") return { type: "choose" };
  if (horizontalStep(key)) return { type: "visit", tab: form.tab + horizontalStep(key) };
  if (form.tab === form.entries.length) return undefined;
  if (verticalStep(key)) return { type: "move", by: verticalStep(key) };
  if (/^[1-9]$/.test(key.text)) return { type: "choose", row: Number(key.text) - 1 };
  return key.text === "n" ? { type: "note" } : undefined;
}

export function formView(
  { questions }: QuestionsScreen,
  host: Host,
  done: (answer?: Answer<QuestionsScreen>) => void,
): View {
  const { theme, keybindings } = host;
  const single = questions.length === 1;
  const panel = new Panel(host);
  let form = emptyForm(questions);
  let field: TextField | undefined;
  let tabWidths: number[] = [];

  const dispatch = (event: FormEvent) => {
    const before = form;
    form = reduceForm(form, event, questions);
    if (form.answers) return done({ answers: form.answers });
    if (form.tab !== before.tab || form.writing !== before.writing) panel.rewind();
    const { reply, note } = form.entries[form.tab] ?? {};
    const chosen = typeof reply === "number" ? questions[form.tab]?.options[reply]?.label : reply;
    field =
      form.writing &&
      textField(host, {
        title: form.writing === "note" ? `Note on "${oneLine(chosen ?? "")}"` : "Your answer",
        text: form.writing === "note" ? note : typeof reply === "string" ? reply : "",
        onSubmit: (text) => dispatch({ type: "wrote", text }),
        onCancel: () => dispatch({ type: "back" }),
      });
  };

  const content = (width: number): PanelContent => {
    const [question, entry] = [questions[form.tab], form.entries[form.tab]];
    const enter = keyLabel(keybindings, "confirm");
    const switching: Hint[] = single ? [] : [["←→", "question"]];
    const cancel: Hint = [keyLabel(keybindings, "cancel"), "cancel"];
    if (!question || !entry) {
      const complete = form.entries.every(({ reply }) => reply !== undefined);
      const hints: Hint[] = [[enter, complete ? "submit" : "answer the rest"], ...switching, cancel];
      return { body: reviewText(questions, form, host), hints };
    }
    if (field) return { body: theme.bold(sanitize(question.question)), editor: field.render(width), hints: [] };
    const numbers: Hint = [`↑↓ 1-${question.options.length + 1}`, "choose"];
    const hints: Hint[] = [[enter, single ? "submit" : "next"], ["n", "note"], ...switching, numbers, cancel];
    return { ...questionContent(question, entry, host), hints };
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
      const event = eventOf(key, form);
      if (key.name === "interrupt") done();
      else if (field) field.key(key);
      else if (key.name === "cancel") done();
      else if (event) dispatch(event);
      else if (verticalStep(key)) panel.scrollBy(verticalStep(key));
      else return panel.key(key);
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
    writing: () => field !== undefined,
  };
}
