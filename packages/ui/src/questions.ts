import type { Question, QuestionAnswer } from "./screen.ts";

/** The longest typed answer, note or comment, and the longest field of a question. */
const MAX_TEXT = 4_000;
export const OTHER = "Other…";

class InvalidQuestions extends Error {}

function list(value: unknown, path: string, min: number, max: number): unknown[] {
  if (Array.isArray(value) && value.length >= min && value.length <= max) return value;
  const found = Array.isArray(value) ? `, not ${value.length}` : "";
  throw new InvalidQuestions(`${path} must be an array of ${min} to ${max} items${found}.`);
}

const field = (value: unknown, key: string): unknown => (value as Record<string, unknown> | null | undefined)?.[key];

function text(parent: unknown, path: string, key: string): string {
  const value = field(parent, key);
  const trimmed = typeof value === "string" ? value.trim() : "";
  if (trimmed === "") throw new InvalidQuestions(`${path}.${key} must be a string that is not blank.`);
  if (trimmed.length > MAX_TEXT) throw new InvalidQuestions(`${path}.${key} must be at most ${MAX_TEXT} characters.`);
  return trimmed;
}

function question(value: unknown, index: number): Question {
  const path = `questions[${index}]`;
  return {
    id: text(value, path, "id"),
    header: text(value, path, "header"),
    question: text(value, path, "question"),
    options: list(field(value, "options"), `${path}.options`, 2, 4).map((option, position) => ({
      label: text(option, `${path}.options[${position}]`, "label"),
      description: text(option, `${path}.options[${position}]`, "description"),
    })),
  };
}

/** Validates a tool's arguments, `{ questions }`, or the array itself. An error names the field and never quotes it. */
export function parseQuestions(input: unknown): { questions: Question[] } | { error: string } {
  try {
    const questions = list(Array.isArray(input) ? input : field(input, "questions"), "questions", 1, 3).map(question);
    const distinct = new Set(questions.map(({ id }) => id)).size === questions.length;
    return distinct ? { questions } : { error: "Each question needs an id of its own." };
  } catch (error) {
    if (error instanceof InvalidQuestions) return { error: error.message };
    throw error;
  }
}

/** Why the user's text cannot be taken, if it cannot. */
export const lengthProblem = (typed: string): string | undefined =>
  typed.length > MAX_TEXT ? `Too long: ${typed.length} characters; the limit is ${MAX_TEXT}.` : undefined;

/** `reply` is the index of an option, or typed text. */
export function answerOf(
  { id, header, question, options }: Question,
  reply: number | string,
  note = "",
): QuestionAnswer {
  const given =
    typeof reply === "string"
      ? { answer: reply, wasCustom: true }
      : { answer: options[reply]?.label ?? "", wasCustom: false, optionIndex: reply + 1 };
  return { id, header, question, ...given, ...(note.trim() === "" ? {} : { note }) };
}
