import type { ExtensionUIContext } from "@earendil-works/pi-coding-agent";
import { lengthProblem } from "../answers.ts";
import { oneLine, sanitize } from "../sanitize.ts";

export interface Dialogs {
  ui: ExtensionUIContext;
  signal: AbortSignal;
}

interface Option {
  label: string;
  description?: string;
}

export const paragraphs = (...parts: (string | undefined)[]): string => parts.filter(Boolean).join("\n\n");

/** A select dialog has only a title and labels, so descriptions join the title, and repeated labels get a number. */
export async function choose<T extends Option>({ ui, signal }: Dialogs, title: string, options: readonly T[]) {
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
