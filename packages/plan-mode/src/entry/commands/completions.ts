import { type AutocompleteItem, fuzzyFilter } from "@earendil-works/pi-tui";
import { sanitize } from "@pi-plan/ui";
import type { Runtime } from "../../session/runtime.ts";
import { SUBCOMMANDS } from "./subcommands.ts";

export function argumentItems(rt: Runtime, name: string, typed: string): AutocompleteItem[] {
  const argument = SUBCOMMANDS[name]?.argument;
  if (!argument || /\s/.test(typed)) return [];
  const values = argument.values(rt).map(sanitize);
  const matches = argument.freeForm
    ? values.filter((value) => value.startsWith(typed))
    : fuzzyFilter(values, typed, (value) => value);
  return matches.map((value) => ({ value: `${name} ${/\s/.test(value) ? `"${value}"` : value}`, label: value }));
}
