import { type AutocompleteItem, fuzzyFilter } from "@earendil-works/pi-tui";
import { sanitize } from "@pi-plan/ui";
import type { Runtime } from "../../session/runtime.ts";
import { ISOLATED } from "./help.ts";
import { SUBCOMMANDS } from "./subcommands.ts";

/** Pi replaces all the text after `/plan ` with an item's value. */
export function completions(rt: Runtime, prefix: string): AutocompleteItem[] | null {
  const [, name = "", space, typed = ""] = /^\s*(\S*)(\s*)(.*)$/s.exec(prefix) ?? [];
  const items = space ? argumentItems(rt, name.toLowerCase(), typed) : nameItems(name.toLowerCase());
  // An open list takes Enter for itself, so a finished command gets none.
  return items.length === 0 || items.some(({ value }) => value === prefix) ? null : items;
}

const nameItems = (typed: string): AutocompleteItem[] =>
  [...Object.entries(SUBCOMMANDS), [ISOLATED.flag, ISOLATED] as const]
    .filter(([name]) => name.startsWith(typed))
    .map(([name, { summary }]) => ({ value: name, label: name, description: summary }));

function argumentItems(rt: Runtime, name: string, typed: string): AutocompleteItem[] {
  const argument = SUBCOMMANDS[name]?.argument;
  if (!argument || /\s/.test(typed)) return [];
  const values = argument.values(rt).map(sanitize);
  const matches = argument.freeForm
    ? values.filter((value) => value.startsWith(typed))
    : fuzzyFilter(values, typed, (value) => value);
  return matches.map((value) => ({ value: `${name} ${/\s/.test(value) ? `"${value}"` : value}`, label: value }));
}
