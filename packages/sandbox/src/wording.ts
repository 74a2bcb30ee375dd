import { sizeText } from "./files.ts";

const NAMES_SHOWN = 5;

/** A file name can hold anything, such as a line that reads like ours or a terminal's escape sequence. */
const nameText = (name: string) =>
  /^[\p{L}\p{N}_./@+=[\]()$-]{1,120}$/u.test(name)
    ? name
    : JSON.stringify(name.slice(-120)).replace(/\p{C}/gu, "\uFFFD");

/** A few of the names, and how many more there are. */
export function listOf(names: readonly string[], more = false): string {
  const rest = names.length - NAMES_SHOWN;
  const tail = more ? " and many more" : rest > 0 ? ` and ${rest} more` : "";
  return names.slice(0, NAMES_SHOWN).map(nameText).join(", ") + tail;
}

export const stoppedNote = (limit: number): string =>
  `It was stopped because its writes passed the limit of ${sizeText(limit)}.`;
