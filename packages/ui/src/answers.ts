import type { Question, QuestionAnswer } from "./screen.ts";

/** The longest typed answer, note or comment: room for a pasted log, and far less than a model's context. */
const MAX_TYPED = 100_000;
export const OTHER = "Other…";
/** Ends a question that takes several answers. */
export const DONE = "Done";

/** What the user has given for one question so far. */
export interface Reply {
  /** Indexes of options, in order. */
  picked: readonly number[];
  typed?: string;
  note?: string;
}

export const isAnswered = ({ picked, typed }: Reply): boolean => picked.length > 0 || typed !== undefined;

export const toggled = (picked: readonly number[], index: number): number[] =>
  picked.includes(index) ? picked.filter((other) => other !== index) : [...picked, index].sort((a, b) => a - b);

export const replyLines = ({ options }: Question, { picked, typed }: Reply): string[] => [
  ...picked.map((index) => options[index]?.label ?? ""),
  ...(typed === undefined ? [] : [typed]),
];

/** Why the user's text cannot be taken, if it cannot. */
export const lengthProblem = (typed: string): string | undefined =>
  typed.length > MAX_TYPED ? `Too long: ${typed.length} characters; the limit is ${MAX_TYPED}.` : undefined;

export function answerOf(asked: Question, reply: Reply): QuestionAnswer {
  const { id, header, question, multiSelect } = asked;
  const numbers = reply.picked.map((index) => index + 1);
  return {
    id,
    header,
    question,
    answer: replyLines(asked, reply).join("\n"),
    wasCustom: reply.typed !== undefined,
    ...(multiSelect ? { optionIndexes: numbers } : numbers.length > 0 && { optionIndex: numbers[0] }),
    ...(reply.note?.trim() ? { note: reply.note } : {}),
  };
}
