// Reads our tools' arguments as models send them. What has one meaning is taken; the rest gets an error that shows the
// right shape and echoes nothing.

import {
  argumentsOf,
  decoded,
  fieldOf,
  hasQuestions,
  isRecord,
  isTrue,
  listOf,
  parseQuestions,
  textOf,
} from "@pi-plan/ui/internal";

export const CONFIRMATION_MODE = "reproposal_confirmation";

/** A `problem` is not thrown, because this tool reports it in its result. */
export function readQuestion(input: unknown) {
  const args = argumentsOf(input);
  const confirms = /^re.?propos|^confirm/i.test(textOf(fieldOf(args, "mode")) ?? "");
  const mode = confirms ? { mode: CONFIRMATION_MODE } : {};
  if (confirms && !hasQuestions(args)) return mode;
  const parsed = parseQuestions(args);
  if ("error" in parsed) return { questions: [], problem: parsed.error };
  return { ...mode, questions: parsed.questions.map((one) => ({ ...one, options: [...one.options] })) };
}

const PLAN = ["plan", "markdown", "content", "text", "body"];
const PLAN_SHAPE = 'Send {"plan":"# Title\\n…"} as one Markdown string, or {} to propose the plan file.';
const WRAPPED = /^(?:<proposed_plan>(?<tagged>.*)<\/proposed_plan>|(`{3,})(?:markdown|md)\r?\n(?<fenced>.*)\n\2)$/s;

/** Text on one line that has a heading and spells out the line break before another block was escaped once too often. */
function unescaped(text: string): string {
  if (text.includes("\n") || !/^"?#.*\\n(?:\\n|#|- |\d+\. )/.test(text)) return text;
  try {
    return JSON.parse(text.startsWith('"') ? text : `"${text}"`);
  } catch {
    return text.replaceAll("\\n", "\n");
  }
}

function planText(args: unknown): string | undefined {
  const given = decoded(isRecord(args) ? fieldOf(args, ...PLAN) : args);
  const value = isRecord(given) && Object.keys(given).length === 1 ? (fieldOf(given, ...PLAN) ?? given) : given;
  if (typeof value !== "string") {
    // A plan sent as data must not be passed over for whatever the file holds.
    if (listOf(value).length > 0 || listOf(fieldOf(args, "steps", "tasks", "todos")).length > 0)
      throw new Error(PLAN_SHAPE);
    return undefined;
  }
  const text = unescaped(value.trim());
  const { tagged, fenced } = WRAPPED.exec(text)?.groups ?? {};
  return (tagged ?? fenced ?? text).trim() || undefined;
}

function alternative(sent: unknown) {
  const value = decoded(sent);
  const title = textOf(typeof value === "string" ? value : fieldOf(value, "title", "label", "name"));
  const isBrokenJson = typeof value === "string" && /^\s*[[{]/.test(value);
  if (title === undefined || isBrokenJson)
    throw new Error('Each alternative needs a title. Send "alternatives":[{"title":"…","summary":"…"}].');
  const summary = textOf(fieldOf(value, "summary", "description", "details")) ?? "";
  return { title, summary, ...(isTrue(fieldOf(value, "recommended", "isRecommended")) && { recommended: true }) };
}

export function readComplete(input: unknown) {
  const args = argumentsOf(input);
  const plan = planText(args);
  const alternatives = listOf(fieldOf(args, "alternatives")).map(alternative);
  return { ...(plan !== undefined && { plan }), ...(alternatives.length > 0 && { alternatives }) };
}

export function readEnter(input: unknown) {
  const args = argumentsOf(input);
  return { reason: textOf(args) ?? textOf(fieldOf(args, "reason", "why", "task", "description", "message")) ?? "" };
}

const STEP_SHAPE = 'Send one step at a time: {"index":2,"evidence":"what you changed"}.';

function outcomeOf(args: unknown): "done" | "skipped" | undefined {
  const word = textOf(fieldOf(args, "outcome", "status", "state"));
  const skips = isTrue(fieldOf(args, "skipped", "skip"));
  if (word === undefined ? skips : /^skip(?:ped)?$/i.test(word)) return "skipped";
  const unfinished = skips || /^false$/i.test(textOf(fieldOf(args, "done", "completed")) ?? "");
  if (!unfinished && word === undefined) return undefined;
  if (!unfinished && /^(?:done|completed?|finished|success|passed|ok)$/i.test(word ?? "")) return "done";
  throw new Error('outcome is "done" or "skipped". Do not tick a step that failed or is unfinished.');
}

export function readStepDone(input: unknown) {
  const args = argumentsOf(input);
  const steps = listOf(fieldOf(args, "index", "stepIndex", "stepNumber", "step", "number"));
  const [, number] = /^(?:step *)?#?(\d{1,6})(?:\.0?)?$/i.exec(textOf(steps[0]) ?? "") ?? [];
  if (number === undefined || steps.length > 1) throw new Error(STEP_SHAPE);
  const evidence = [fieldOf(args, "evidence", "summary", "reason", "note", "notes", "result", "details") ?? []]
    .flat()
    .map((part) => (typeof part === "object" ? JSON.stringify(part) : textOf(part)))
    .join("\n");
  const outcome = outcomeOf(args);
  const subject = textOf(fieldOf(args, "subject", "commitSubject", "commitMessage"));
  return { index: Number(number), evidence, ...(subject && { subject }), ...(outcome && { outcome }) };
}
