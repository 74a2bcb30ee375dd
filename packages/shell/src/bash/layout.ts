import type { Part } from "./ast.ts";
import type { Cursor, PendingHeredoc } from "./cursor.ts";
import { readExpansion } from "./words.ts";

const COMMENT = /#[^\n]*/y;
const PLAIN_IN_HEREDOC = /(?:[^\\$`\n]|\\[^\n])+|\n/y;

/** Bash 3.2, which macOS ships, finds the end of `$(…)` without knowing about comments or here-documents. */
function doubtInSubstitution(cursor: Cursor, start: number): void {
  if (cursor.substitutionDepth > 0 && /[()'"`]/.test(cursor.source.slice(start, cursor.at))) {
    cursor.doubt(start, "older versions of bash could end the enclosing $(…) inside this text");
  }
}

/** Moves to the next token on this line. */
export function skipToToken(cursor: Cursor): void {
  cursor.skipBlanks();
  const start = cursor.at;
  if (cursor.isAt("#") && cursor.take(COMMENT)) doubtInSubstitution(cursor, start);
}

/** Moves to the next token, past the bodies of here-documents, and tells whether that is on a later line. */
export function skipLines(cursor: Cursor): boolean {
  let crossed = false;
  for (skipToToken(cursor); cursor.skip("\n"); skipToToken(cursor)) {
    crossed = true;
    for (const heredoc of cursor.heredocs.splice(0)) readHeredoc(cursor, heredoc);
  }
  return crossed;
}

function readHeredoc(cursor: Cursor, heredoc: PendingHeredoc): void {
  const start = cursor.at;
  const end = skipBody(cursor, heredoc);
  doubtInSubstitution(cursor, start);
  if (heredoc.quoted) return;

  const after = cursor.at;
  const parts: Part[] = [];
  for (cursor.at = start; cursor.at < end; ) {
    if (!cursor.take(PLAIN_IN_HEREDOC)) parts.push(readExpansion(cursor, true));
  }
  if (cursor.at > end) cursor.refuse();
  heredoc.redirect.target = { parts, span: { start, end } };
  cursor.at = after;
}

/** Moves past the closing line and returns where that line starts. */
function skipBody(cursor: Cursor, { redirect, delimiter, quoted }: PendingHeredoc): number {
  while (!cursor.done) {
    const start = cursor.at;
    if (redirect.operator === "<<-") cursor.take(/\t*/y);
    const line = cursor.take(/[^\n]*/y) ?? "";
    if (!quoted && line.endsWith("\\")) cursor.refuse("a line continuation can move the end of a here-document");
    cursor.skip("\n");
    if (line === delimiter) return start;
  }
  return cursor.refuse("a here-document is never closed");
}
