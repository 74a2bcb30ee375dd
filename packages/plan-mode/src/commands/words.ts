// The words of `/plan`. This imports nothing, so that typing a task need not wait for the rest to load.
import type { AutocompleteItem } from "@earendil-works/pi-tui";

/** In the order of `/plan help`. */
export const SUMMARIES = {
  start: "Enter plan mode",
  tools: "Choose this round's tools, then start",
  finalize: "Ask for the plan now",
  review: "Review the plan",
  show: "Put the plan in the transcript",
  diff: "See what the last revision changed",
  edit: "Edit the plan in your editor",
  critique: "Get a second model's comments on the plan",
  implement: "Approve: here, or in a fresh session",
  continue: "Go on with the approved plan",
  skip: "Leave steps out, as in 2,4 or 1-3",
  verify: "Run all the plan's checks now",
  changes: "Review the code that was written",
  undo: "Take back a step's changes",
  redo: "Bring back an undone step",
  commit: "Make one commit for each finished step",
  report: "Describe the work for a pull request",
  save: "Put the plan aside and leave planning",
  list: "Browse this project's stored plans",
  open: "Reopen a stored plan, with its progress",
  export: "Write the plan as Markdown or HTML",
  steps: "See the plan's progress",
  status: "See the phase, file, models and sandbox",
  model: "Choose the planning model",
  profile: "See or choose a profile of models",
  settings: "Change the settings",
  help: "See this list",
  exit: "Leave planning, or clear the plan",
  off: "The same as /plan exit",
};

export const ISOLATED = { flag: "--isolated", summary: "Plan in a child agent that can only read" };

function splitCommand(args: string): { name: string; hasSpace: boolean; rest: string } {
  const [, name = "", space, rest = ""] = /^\s*(\S*)(\s*)(.*)$/s.exec(args) ?? [];
  return { name: name.toLowerCase(), hasSpace: space !== "", rest };
}

/** False also where only the whole parser can tell, as for `export orders as CSV`. */
export function beginsPlanning(args: string): boolean {
  const { name, rest } = splitCommand(args);
  return rest ? !Object.hasOwn(SUMMARIES, name) : name === "start";
}

/** Pi replaces all the text after `/plan ` with an item's value. */
export async function completions(
  prefix: string,
  argumentItems: (name: string, typed: string) => Promise<AutocompleteItem[]>,
): Promise<AutocompleteItem[] | null> {
  const { name, hasSpace, rest } = splitCommand(prefix);
  if (hasSpace && !Object.hasOwn(SUMMARIES, name)) return null;
  const items = hasSpace ? await argumentItems(name, rest) : nameItems(name);
  // An open list takes Enter for itself, so a finished command gets none.
  return items.length === 0 || items.some(({ value }) => value === prefix) ? null : items;
}

const nameItems = (typed: string): AutocompleteItem[] =>
  Object.entries({ ...SUMMARIES, [ISOLATED.flag]: ISOLATED.summary })
    .filter(([name]) => name.startsWith(typed))
    .map(([name, description]) => ({ value: name, label: name, description }));
