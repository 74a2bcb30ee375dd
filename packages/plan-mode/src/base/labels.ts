import { parsePlan } from "@pi-plan/core";

/** Cut after a word, where one ends near the limit. */
export const shorten = (text: string, limit: number): string =>
  text.length > limit
    ? `${text
        .slice(0, limit)
        .replace(/ \S{0,20}$|.$/s, "")
        .toWellFormed()}…`
    : text;

export const titleOf = (plan: string): string => shorten(parsePlan(plan).title ?? "Untitled plan", 120);

/** The first few of a list that may be long, on one line: a file's name may hold a line break. */
export function listed(items: readonly (string | number)[], limit = 8): string {
  const more = items.length > limit ? ` and ${items.length - limit} more` : "";
  return items.slice(0, limit).join(", ").replaceAll("\n", "␊") + more;
}

/** One line, with nothing in it that a terminal would act on. */
export const oneLine = (text: string): string => text.replace(/[\s\p{Cc}\p{Bidi_Control}]+/gu, " ").trim();
