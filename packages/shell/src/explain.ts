import type { Classification, Effect, Finding, Span } from "./types.ts";

const MEANINGS: Readonly<Record<Effect, string>> = {
  read: "proven to change nothing",
  network: "only reads, but uses the network",
  run: "not proven to only read",
  write: "changes something",
};
const MAX_FINDINGS = 10;
/** An excerpt that wraps loses its underline, so it fits a terminal of 80 columns. */
const EXCERPT = 74;
const MAX_QUOTED = 200;

/** Replaces what a terminal would act on or hide, one character for one. */
const printable = (text: string) => text.replace(/[\t\n]/g, " ").replace(/\p{C}/gu, "?");

const head = (text: string, room: number) => (text.length > room ? text.slice(0, room).replace(/.$/s, "…") : text);
const tail = (text: string, room: number) =>
  text.length > room ? text.slice(text.length - room).replace(/^./s, "…") : text;

/** The guilty words on one line, safe to print. */
export const quote = (command: string, { start, end }: Span, room = MAX_QUOTED) =>
  printable(head(command.slice(start, end), room));

/** Close enough for an underline: East Asian letters and emoji take two cells, and combining marks none. */
const width = (text: string) =>
  [...text.replace(/\p{M}/gu, "").replace(/[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Hang}\p{EPres}]/gu, "  ")].length;

function underline(command: string, finding: Finding): string {
  const { start, end } = finding.span;
  const guilty = quote(command, finding.span, EXCERPT);
  const room = EXCERPT - guilty.length;
  const [following = ""] = command.slice(end).split("\n", 1);
  const preceding = command.slice(0, start).replace(/^.*\n/s, "");
  const before = printable(tail(preceding, room - Math.min(following.length, room >> 1)));
  const after = printable(head(following, room - before.length));
  const targets = finding.targets ? ` (${finding.targets.slice(0, MAX_FINDINGS).join(", ")})` : "";
  const marks = " ".repeat(width(before)) + "^".repeat(Math.max(1, width(guilty)));
  return `  ${before}${guilty}${after}\n  ${marks}\n  ${finding.effect}: ${printable(finding.reason + targets)}`;
}

/** The verdict, then each finding under the words it blames. */
export function explain(command: string, { effect, findings }: Classification): string {
  const hidden = findings.length - MAX_FINDINGS;
  return [
    `${effect}: ${MEANINGS[effect]}`,
    ...findings.slice(0, MAX_FINDINGS).map((finding) => underline(command, finding)),
    ...(hidden > 0 ? [`  and ${hidden} more`] : []),
  ].join("\n\n");
}
