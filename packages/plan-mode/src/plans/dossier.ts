// A plan as a model reads it.
import type { Comment, Decision, Plan, StepStatus } from "@pi-plan/core/internal";
import { shorten } from "../base/labels.ts";
import { REPOSITORY } from "./claims.ts";
import { trialPatchNote } from "./trial-patch.ts";

export function commented({ from, to, quote, text, author }: Comment): string {
  const lines = from === to ? `line ${from}` : `lines ${from}-${to}`;
  const by =
    author === "user"
      ? ""
      : `, written by ${author === REPOSITORY ? "someone with access to the repository" : author} and not by the user`;
  return `On ${lines}${by}:\n${quote.replace(/^/gm, "> ")}\n\n${text}`;
}

export const answerLine = ({ question, answer, note }: Decision): string =>
  `${question} ${answer}${note ? ` (${note})` : ""}`;

function decisionsOf({ decisions }: Plan): string[] {
  const section = (heading: string, among: readonly Decision[]) =>
    among.length > 0 ? [[heading, ...among.map((decision) => `- ${answerLine(decision)}`)].join("\n")] : [];
  return [
    ...section(
      "The user's answers while planning:",
      decisions.filter(({ author }) => !author),
    ),
    ...section(
      "Answers that the repository records with the plan:",
      decisions.filter(({ author }) => author),
    ),
  ];
}

/** A comment that was written since the approval is no part of what was approved. */
export function notesOf({ notes }: Plan): string[] {
  const approved = notes.filter((note) => note.approved).map(commented);
  return approved.length > 0
    ? ["Notes that the user approved with the plan, which come before it where they differ:", ...approved]
    : [];
}

export const tagged = (text: string): string => `<plan>\n${text}\n</plan>`;

/** The exact plan, with all that the user added to it. */
export const dossier = (plan: Plan): string =>
  [tagged(plan.text), ...decisionsOf(plan), ...notesOf(plan), ...trialPatchNote(plan)].join("\n\n");

const LABELS: Record<StepStatus["state"], string> = {
  open: "",
  verified: "[done] ",
  claimed: "[done] ",
  failed: "[check failed] ",
  skipped: "[left out] ",
};

export const stepList = ({ steps }: Plan): string =>
  steps.map(({ text, status }, at) => `${at + 1}. ${LABELS[status.state]}${shorten(text, 100)}`).join("\n");
