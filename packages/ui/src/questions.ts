import { Type } from "@sinclair/typebox";
import { argumentsOf, decoded, fieldOf, isRecord, isTrue, listOf, textOf } from "./arguments.ts";
import type { Question, QuestionAnswer } from "./screen.ts";
import { paragraphs } from "./text.ts";

/** The `questions` parameter of a tool. Pi echoes every argument when a schema fails, so `parseQuestions` has the limits. */
export const questionsSchema = Type.Array(
  Type.Object({
    id: Type.String(),
    header: Type.String({ description: "Max 12 chars" }),
    question: Type.String(),
    options: Type.Array(Type.Object({ label: Type.String(), description: Type.String() }), {
      description: "2-4, recommended first; Other is added",
    }),
    multiSelect: Type.Optional(Type.Boolean()),
  }),
  { description: "1-3" },
);

/** Models are asked for fewer. These are what the form can still show. */
const LIMITS = { questions: 8, options: 20, text: 4_000 };
const SHAPE = 'Send {"questions":[{"question":"…","options":[{"label":"…","description":"…"}]}]}.';

const QUESTION = ["question", "prompt", "text", "message"];
const OPTIONS = ["options", "choices"];
const LABEL = ["label", "title", "text", "name", "option", "value"];
const DESCRIPTION = ["description", "detail", "details", "summary", "explanation", "context"];
const MULTI_SELECT = ["multiSelect", "multiple", "allowMultiple", "multi"];
/** The form has its own row for this, which takes the text. */
const OWN_ANSWER = /^other(?:\W*|\W+(?:please )?specify\W*)$/i;
const STARTS_AS_JSON = /^\s*(?:```|\[\s*[{"']|\{\s*["'])/;

class InvalidQuestions extends Error {}

function refuse(problem: string): never {
  throw new InvalidQuestions(problem);
}

function limited(text: string, path: string): string {
  return text.length <= LIMITS.text ? text : refuse(`${path} must be at most ${LIMITS.text} characters.`);
}

function few(list: unknown[], path: string, limit: number): unknown[] {
  return list.length <= limit ? list : refuse(`${path} must have at most ${limit} items, not ${list.length}.`);
}

function option(sent: unknown, path: string): Question["options"][number] {
  // JSON with no label in it is itself the label.
  const value = fieldOf(decoded(sent), "label") === undefined ? sent : decoded(sent);
  const description = textOf(fieldOf(value, ...DESCRIPTION));
  const label = textOf(value) ?? textOf(fieldOf(value, ...LABEL));
  const code = textOf(fieldOf(value, "preview", "code"));
  const preview = code && (code.includes("```") ? code : `\`\`\`\n${code}\n\`\`\``);
  return {
    label: limited(label ?? description ?? refuse(`${path} needs a label. ${SHAPE}`), `${path}.label`),
    description: limited(paragraphs(label && description, preview), `${path}.description`),
  };
}

function options(given: unknown, path: string): Question["options"] {
  const value = decoded(given);
  // "A, B or C" could be one option or three.
  if (value !== undefined && typeof value !== "object") refuse(`${path} must be an array. ${SHAPE}`);
  const byLabel = isRecord(value) && fieldOf(value, ...LABEL, ...DESCRIPTION) === undefined;
  const entry = ([label, rest]: [string, unknown]) =>
    isRecord(rest) ? { label, ...rest } : { label, description: rest };
  const list = few(listOf(byLabel ? Object.entries(value).map(entry) : value), path, LIMITS.options);
  const read = list.map((item, index) => option(item, `${path}[${index}]`));
  return OWN_ANSWER.test(read.at(-1)?.label ?? "") ? read.slice(0, -1) : read;
}

function question(sent: unknown, index: number, all: readonly unknown[]): Question {
  const path = `questions[${index}]`;
  const value = decoded(sent);
  // It would otherwise be shown to the user as the question's text.
  if (typeof value === "string" && STARTS_AS_JSON.test(value)) refuse(`questions is not valid JSON. ${SHAPE}`);
  const text = (...names: string[]) => textOf(fieldOf(value, ...names));
  const header = text("header", "title", "topic");
  const own = typeof value === "string" ? textOf(value) : text(...QUESTION);
  const asked = own ?? header ?? refuse(`${path} needs a question. ${SHAPE}`);
  const numbered = all.length > 1 ? `Question ${index + 1}` : "Question";
  return {
    id: limited(text("id") ?? `q${index + 1}`, `${path}.id`),
    header: limited(header ?? numbered, `${path}.header`),
    question: limited(paragraphs(asked, text(...DESCRIPTION)), `${path}.question`),
    options: options(fieldOf(value, ...OPTIONS), `${path}.options`),
    ...(isTrue(fieldOf(value, ...MULTI_SELECT)) && { multiSelect: true }),
  };
}

function withDistinctIds(questions: readonly Question[]): Question[] {
  const taken = new Set<string>();
  return questions.map((one) => {
    let { id } = one;
    for (let copy = 2; taken.has(id); copy++) id = `${one.id}_${copy}`;
    taken.add(id);
    return { ...one, id };
  });
}

/** The questions of a call as they were sent: its `questions`, the array itself, or the fields of a single question. */
function sentQuestions(input: unknown): unknown {
  const args = argumentsOf(input);
  if (!isRecord(args)) return args;
  const list = listOf(fieldOf(args, "questions"));
  const single = decoded(fieldOf(args, ...QUESTION));
  if (list.length === 1 && typeof decoded(list[0]) === "string" && fieldOf(args, ...OPTIONS))
    return { ...args, question: list[0] };
  if (list.length > 0 || single === undefined) return list;
  return typeof single === "object" ? single : args;
}

/** Whether a call holds anything that is meant as a question, readable or not. */
export const hasQuestions = (input: unknown): boolean => listOf(sentQuestions(input)).length > 0;

/** Reads a tool's arguments in any shape that has one meaning. An error names the field and never quotes it. */
export function parseQuestions(input: unknown): { questions: Question[] } | { error: string } {
  try {
    const list = few(listOf(sentQuestions(input)), "questions", LIMITS.questions);
    if (list.length === 0) refuse(`There is no question. ${SHAPE}`);
    return { questions: withDistinctIds(list.map(question)) };
  } catch (error) {
    if (error instanceof InvalidQuestions) return { error: error.message };
    throw error;
  }
}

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
