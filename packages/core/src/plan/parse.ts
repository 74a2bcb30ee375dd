import { outlineOf } from "./outline.ts";
import { type NamedPath, pathsOf } from "./paths.ts";
import type { Step } from "./step.ts";
import { stepsOf } from "./steps.ts";

export type { NamedPath, Step };

export interface ParsedPlan {
  title: string | undefined;
  steps: Step[];
}

/** Reads any Markdown; a text with no recognisable steps has none. */
export function parsePlan(markdown: string): ParsedPlan {
  const { title, root } = outlineOf(markdown);
  return { title, steps: stepsOf(root, title) };
}

/** The files and folders that a plan names: each once, in the order of first mention. */
export const namedPaths = (markdown: string): NamedPath[] => pathsOf(outlineOf(markdown).root);
