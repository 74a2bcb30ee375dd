import { answerOf, DONE, isAnswered, OTHER, type Reply, replyLines, toggled } from "../answers.ts";
import { diffLines, summarize, unifiedDiff } from "../diff.ts";
import { sanitize } from "../sanitize.ts";
import type { Answer, InputScreen, PickerScreen, Question, QuestionAnswer, Screen, ShowOptions } from "../screen.ts";
import { choose, type Dialogs, edit, editLimited, paragraphs, read } from "./ask.ts";
import { changesDialogs } from "./changes.ts";
import { reviewDialogs } from "./review.ts";

async function pick({ title, rows, selected = [], confirmLabel }: PickerScreen, dialogs: Dialogs) {
  const enabled = rows.filter((row) => !row.disabled);
  const unavailable = rows
    .filter((row) => row.disabled)
    .map(({ label, description }) => `${label} (unavailable)${description ? `: ${description}` : ""}`)
    .join("\n");
  const checked = new Set(selected);
  const confirm = confirmLabel === undefined ? [] : [{ id: undefined, label: confirmLabel }];
  for (;;) {
    const chosen = rows.filter((row) => checked.has(row.id));
    const status = `Selected: ${chosen.map((row) => row.label).join(", ") || "none"}`;
    const text = paragraphs(title, confirm.length + chosen.length > 0 ? status : undefined, unavailable);
    const row = await choose(dialogs, text, [...confirm, ...enabled]);
    if (!row) return undefined;
    if (row.id === undefined) return { ids: chosen.map(({ id }) => id) };
    if (confirmLabel === undefined) return { ids: [row.id] };
    if (!checked.delete(row.id)) checked.add(row.id);
  }
}

async function askQuestion(question: Question, dialogs: Dialogs): Promise<QuestionAnswer | undefined> {
  const title = `${question.header}: ${question.question}`;
  const options: { label: string; row: number | "other" | "note" | "done" }[] = [
    ...question.options.map((option, index) => ({ ...option, row: index })),
    { label: OTHER, row: "other" },
    { label: "Add a note…", row: "note" },
    ...(question.multiSelect ? [{ label: DONE, row: "done" as const }] : []),
  ];
  let reply: Reply = { picked: [] };
  for (;;) {
    const { note, typed } = reply;
    const status = question.multiSelect ? `Selected: ${replyLines(question, reply).join(", ") || "none"}` : undefined;
    const row = (await choose(dialogs, paragraphs(title, status, note && `Note: ${note}`), options))?.row;
    if (row === undefined) return undefined;
    if (typeof row === "number") reply = { ...reply, picked: toggled(reply.picked, row) };
    if (row === "note") reply = { ...reply, note: (await editLimited(dialogs, `Note on ${title}`, note)) ?? note };
    if (row === "other") {
      const text = (await editLimited(dialogs, title, typed)) ?? typed;
      reply = { ...reply, typed: text?.trim() ? text : undefined };
    }
    if (isAnswered(reply) && (row === "done" || !question.multiSelect)) return answerOf(question, reply);
  }
}

async function askQuestions(questions: readonly Question[], dialogs: Dialogs) {
  const answers: QuestionAnswer[] = [];
  for (const question of questions) {
    const answer = await askQuestion(question, dialogs);
    if (!answer) return undefined;
    answers.push(answer);
  }
  return { answers };
}

/** The input dialog cannot start with text, so the editor dialog stands in when there is some. */
function input({ title, placeholder, text }: InputScreen, dialogs: Dialogs) {
  if (text) return edit(dialogs, title, text);
  return dialogs.ui.input(sanitize(title), placeholder && sanitize(placeholder), { signal: dialogs.signal });
}

const textAnswer = (text: string | undefined) => (text === undefined ? undefined : { text });

export async function showDialogs(
  screen: Screen,
  dialogs: Dialogs,
  listeners: ShowOptions,
): Promise<Answer<Screen> | undefined> {
  switch (screen.kind) {
    case "menu": {
      const choice = await choose(dialogs, paragraphs(screen.title, screen.body), screen.choices);
      return choice && { id: choice.id };
    }
    case "picker":
      return pick(screen, dialogs);
    case "input":
      return textAnswer(await input(screen, dialogs));
    case "editor":
      return textAnswer(await edit(dialogs, screen.title, screen.text));
    case "questions":
      return askQuestions(screen.questions, dialogs);
    case "review":
      return reviewDialogs(screen, dialogs, listeners);
    case "changes":
      return changesDialogs(screen, dialogs, listeners);
    case "diff": {
      const diff = diffLines(screen.before, screen.after);
      return read(dialogs, `${screen.title} · ${summarize(diff)}`, unifiedDiff(diff));
    }
    default:
      return screen satisfies never;
  }
}
