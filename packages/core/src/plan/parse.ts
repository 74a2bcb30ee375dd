import { type Check, findingsOf } from "./checks.ts";
import { outlineOf } from "./outline.ts";
import { pathsOf } from "./paths.ts";
import { type PlacedStep, stepsOf } from "./steps.ts";

export type { Check };

export interface ReadStep extends PlacedStep {
  checks: Check[];
}

export interface ReadPlan {
  title: string | undefined;
  steps: ReadStep[];
  /** Those of the whole plan. */
  checks: Check[];
  /** Tests for a person to do. */
  manual: string[];
  /** Each `Check:` that names no command which can pass. */
  faults: { line: number; why: string }[];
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

export interface NamedPath {
  path: string;
  /** The plan does not expect it to exist yet. */
  isNew: boolean;
}

/** A plan's steps and checks, with their lines in the text as given. */
export function readPlan(markdown: string): ReadPlan {
  const outline = outlineOf(markdown);
  const steps = stepsOf(outline).map((step): ReadStep => ({ ...step, checks: [] }));
  const stepAt = new Map<number, ReadStep>();
  for (const step of steps) for (let line = step.from; line <= step.to; line++) stepAt.set(line, step);
  const plan: ReadPlan = { title: outline.title, steps, checks: [], manual: [], faults: [] };
  const findings = findingsOf(outline.root, (line) => stepAt.has(line));
  const mustPassLater = new Set(findings.flatMap(({ is, text }) => (is === "pass" ? text : [])));
  for (const { is, text, line } of findings) {
    const step = stepAt.get(line);
    if (is === "pass" || is === "nothing") (step ?? plan).checks.push({ command: text, expect: is, line });
    if (is === "first" && !mustPassLater.has(text)) plan.checks.push({ command: text, expect: "pass", line });
    if (is === "manual" && text !== step?.text) plan.manual.push(text);
    if (is === "fault") plan.faults.push({ line, why: text });
  }
  for (const owner of [plan, ...steps]) owner.checks = [...new Map(owner.checks.map((c) => [c.command, c])).values()];
  return { ...plan, manual: [...new Set(plan.manual)] };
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
