import type { Check } from "./check.ts";
import { isSearch } from "./command.ts";
import { checksOf } from "./named-checks.ts";
import { outlineOf } from "./outline.ts";
import { type NamedPath, pathsOf } from "./paths.ts";
import type { PlacedStep } from "./step.ts";
import { stepsOf } from "./steps.ts";

export type { Check, NamedPath };

export interface ReadStep extends PlacedStep {
  checks: Check[];
}

export interface ReadPlan {
  title: string | undefined;
  steps: ReadStep[];
  /** Those of the whole plan. */
  checks: Check[];
}

export interface Step {
  /** One line of plain text, without its number or its check. */
  text: string;
  /** The commands that must pass when the step is done, joined by `&&`. */
  check?: string;
  /** Whether the plan itself ticks the step's box. */
  done: boolean;
}

export interface ParsedPlan {
  title: string | undefined;
  steps: Step[];
  /** The commands that must pass when the whole plan is done. */
  checks: string[];
}

/** A plan's steps and checks, with their lines in the text as given. */
export function readPlan(markdown: string): ReadPlan {
  const { title, todos, root } = outlineOf(markdown);
  const steps = (todos.length > 0 ? todos : stepsOf(root, title))
    .filter((step) => step.text !== "")
    .map((step): ReadStep => ({ ...step, checks: [] }));
  const stepAt = new Map<number, ReadStep>();
  for (const step of steps) for (let line = step.from; line <= step.to; line++) stepAt.set(line, step);
  const checks: Check[] = [];
  for (const check of checksOf(root, (line) => stepAt.has(line))) {
    (stepAt.get(check.line)?.checks ?? checks).push(check);
  }
  return { title, steps: steps.map((step) => ({ ...step, checks: atTheEnd(step.checks) })), checks: atTheEnd(checks) };
}

/** Checks run when the work is done. A test that fails first, and then passes, is by then expected to pass. */
function atTheEnd(checks: readonly Check[]): Check[] {
  const lastPass = checks.findLastIndex(({ expect }) => expect === "pass");
  const kept = checks.filter(({ command, expect }, at) => expect === "pass" || at > lastPass || isSearch(command));
  return [...new Map(kept.map((check) => [check.command, check])).values()];
}

/** Reads any Markdown; a text with no recognisable steps has none. */
export function parsePlan(markdown: string): ParsedPlan {
  const { title, steps, checks } = readPlan(markdown);
  return {
    title,
    steps: steps.map(({ text, done, checks }) => {
      const commands = mustPass(checks);
      // Parentheses keep one command's `cd` or `||` from reaching the next.
      const links = commands.map((line) => (commands.length > 1 && /\bcd |;|\|\||\n/.test(line) ? `(${line})` : line));
      return links.length > 0 ? { text, check: links.join(" && "), done } : { text, done };
    }),
    checks: mustPass(checks),
  };
}

const mustPass = (checks: readonly Check[]) =>
  checks.filter(({ expect }) => expect === "pass").map(({ command }) => command);

/** The files and folders that a plan names: each once, in the order of first mention. */
export const namedPaths = (markdown: string): NamedPath[] =>
  pathsOf(outlineOf(markdown).root).map(({ path, claim }) => ({ path, isNew: claim === "new" }));
