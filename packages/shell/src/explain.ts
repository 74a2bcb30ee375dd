import type { Classification, Effect, Finding, Span } from "./types.ts";

const MEANINGS: Readonly<Record<Effect, string>> = {
  read: "proven to change nothing",
  network: "only reads, but uses the network",
  run: "not proven to only read",
  write: "changes something",
};
const MAX_FINDINGS = 10;
const CONTEXT = 30;
const MAX_QUOTED = 200;

/** Replaces what a terminal would act on or hide, one character for one. */
const printable = (text: string) => text.replace(/[\t\n]/g, " ").replace(/\p{C}/gu, "?");

/** The guilty words on one line, safe to print. */
export function quote(command: string, span: Span): string {
  const long = span.end - span.start > MAX_QUOTED;
  return printable(
    long ? `${command.slice(span.start, span.start + MAX_QUOTED - 1)}…` : command.slice(span.start, span.end),
  );
}

/** Close enough for an underline: East Asian letters and emoji take two cells, and combining marks none. */
const width = (text: string) =>
  [...text.replace(/\p{M}/gu, "").replace(/[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Hang}\p{EPres}]/gu, "  ")].length;

function underline(command: string, finding: Finding): string {
  const { start, end } = finding.span;
  const before = printable(command.slice(Math.max(0, start - CONTEXT), start).replace(/^.*\n/s, ""));
  const after = printable(command.slice(end, end + CONTEXT).replace(/\n.*/s, ""));
  const guilty = quote(command, finding.span);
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
