// A plan as a model reads it.
import type { Comment, DoneStep, Plan, Step } from "@pi-plan/core";
import { shorten } from "../base/labels.ts";

export const GO_ON = "Go on implementing the plan.";

export function commented({ from, to, quote, text }: Comment): string {
  const lines = from === to ? `line ${from}` : `lines ${from}-${to}`;
  return `On ${lines}:\n${quote.replace(/^/gm, "> ")}\n\n${text}`;
}

const decisionsOf = ({ decisions }: Plan): string[] => {
  const lines = decisions.map(({ question, answer, note }) => `- ${question} ${answer}${note ? ` (${note})` : ""}`);
  return lines.length ? [`The user's answers while planning:\n${lines.join("\n")}`] : [];
};

const notesOf = ({ notes }: Plan): string[] =>
  notes.length
    ? ["The user's notes on the plan, which come before it where they differ:", ...notes.map(commented)]
    : [];

export const tagged = (text: string): string => `<plan>\n${text}\n</plan>`;

/** The exact plan, with all that the user added to it. */
export const dossier = (plan: Plan): string => [tagged(plan.text), ...decisionsOf(plan), ...notesOf(plan)].join("\n\n");

/** `known` says that the conversation already holds the exact text. */
export function kickoff(plan: Plan, known: boolean, resumeAt: number | undefined): string {
  const order = resumeAt ? `Implement the plan, continuing at step ${resumeAt}.` : "Implement the plan.";
  return [order, ...(known ? notesOf(plan) : [dossier(plan)])].join("\n\n");
}

export const stepList = (steps: readonly Step[], done: readonly DoneStep[]): string =>
  steps
    .map(
      ({ text }, at) =>
        `${at + 1}. ${done.some(({ index }) => index === at + 1) ? "[done] " : ""}${shorten(text, 100)}`,
    )
    .join("\n");
