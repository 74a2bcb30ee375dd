import { outlineOf } from "./outline.ts";
import { type NamedPath, pathsOf } from "./paths.ts";
import { stepsOf } from "./steps.ts";

export type { NamedPath };

/** A command that proves a step or a plan. Lines are those of the text as given, from 1. */
export interface Check {
  command: string;
  expect: "pass" | "fail";
  line: number;
}

export interface ReadStep {
  text: string;
  done: boolean;
  checks: Check[];
  from: number;
  to: number;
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
}

/** Reads any Markdown; a text with no recognisable steps has none. */
export function readPlan(markdown: string): ReadPlan {
  const { title, root } = outlineOf(markdown);
  const lines = markdown.split("\n");
  const lineOf = (text: string, from: number) =>
    lines.findIndex((line, at) => at + 1 >= from && line.includes(text.split("\n")[0] ?? "")) + 1 || from;
  let last = 0;
  const placed = stepsOf(root, title).map((step) => {
    last = Math.min(lineOf(step.source, last + 1), lines.length);
    return { ...step, from: last };
  });
  const steps = placed.map(({ text, done, commands, from }, at) => ({
    text,
    done,
    checks: commands.map((command) => ({ command, expect: "pass" as const, line: lineOf(command, from) })),
    from,
    to: Math.max(from, (placed[at + 1]?.from ?? lines.length + 1) - 1),
  }));
  return { title, steps, checks: [] };
}

/** `readPlan` without positions. */
export function parsePlan(markdown: string): ParsedPlan {
  const { title, steps } = readPlan(markdown);
  return {
    title,
    steps: steps.map(({ text, done, checks }) => {
      const check = checks.map(({ command }) => command).join(" && ");
      return check ? { text, check, done } : { text, done };
    }),
  };
}

/** The files and folders that a plan names: each once, in the order of first mention. */
export const namedPaths = (markdown: string): NamedPath[] => pathsOf(outlineOf(markdown).root);
