import type { ExtensionUIContext } from "@earendil-works/pi-coding-agent";
import { answerOf, DONE, isAnswered, lengthProblem, OTHER, type Reply, replyLines, toggled } from "../questions.ts";
import type { InputScreen, PickerScreen, Question, QuestionAnswer } from "../screen.ts";
import { oneLine, paragraphs, sanitize } from "../text.ts";

export interface Dialogs {
  ui: ExtensionUIContext;
  signal: AbortSignal;
}

interface Labelled {
  label: string;
  description?: string;
}

/** A select dialog has only a title and labels, so descriptions join the title, and repeated labels get a number. */
export async function choose<T extends Labelled>({ ui, signal }: Dialogs, title: string, options: readonly T[]) {
  if (signal.aborted) return undefined;
  const byLabel = new Map<string, T>();
  for (const option of options) {
    let label = oneLine(option.label);
    for (let copy = 2; byLabel.has(label); copy++) label = `${oneLine(option.label)} (${copy})`;
    byLabel.set(label, option);
  }
  const described = [...byLabel].flatMap(([label, { description }]) =>
    description ? `${label}:${description.includes("\n") ? "\n" : " "}${description}` : [],
  );
  const label = await ui.select(sanitize(paragraphs(title, described.join("\n"))), [...byLabel.keys()], { signal });
  return label === undefined ? undefined : byLabel.get(label);
}

export async function edit({ ui, signal }: Dialogs, title: string, text: string): Promise<string | undefined> {
  return signal.aborted ? undefined : ui.editor(sanitize(title), text);
}

/** Shows long text in the client's editor, the only dialog that is sure to scroll. */
export async function read(dialogs: Dialogs, title: string, text: string): Promise<undefined> {
  await edit(dialogs, `${title} (read only)`, sanitize(text));
}

/** Asks again, with the text kept, while it is too long. */
export async function editLimited(dialogs: Dialogs, title: string, text = ""): Promise<string | undefined> {
  let typed = await edit(dialogs, title, text);
  while (typed !== undefined && lengthProblem(typed)) {
    typed = await edit(dialogs, paragraphs(title, lengthProblem(typed)), typed);
  }
  return typed;
}

export async function pick({ title, rows, selected = [], confirmLabel }: PickerScreen, dialogs: Dialogs) {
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

export async function askQuestions(questions: readonly Question[], dialogs: Dialogs) {
  const answers: QuestionAnswer[] = [];
  for (const question of questions) {
    const answer = await askQuestion(question, dialogs);
    if (!answer) return undefined;
    answers.push(answer);
  }
  return { answers };
}

/** The input dialog cannot start with text, so the editor dialog stands in when there is some. */
export function input({ title, placeholder, text }: InputScreen, dialogs: Dialogs) {
  if (text) return edit(dialogs, title, text);
  return dialogs.ui.input(sanitize(title), placeholder && sanitize(placeholder), { signal: dialogs.signal });
}
