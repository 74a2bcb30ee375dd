import { Scanner } from "../scanner.ts";
import type { Dialect } from "../site.ts";
import type { Span } from "../types.ts";
import type { Doubt, Link, Part, Redirect, Statement, Word } from "./ast.ts";

/** A here-document whose body starts after the next newline. */
interface PendingHeredoc {
  redirect: Redirect;
  delimiter: string;
  quoted: boolean;
}

/** Reads the commands inside a word, for which the syntax tree is needed. */
interface Nested {
  /** At `$(`, `<(` or `>(`; reads past the closing parenthesis. */
  substitution(): Statement;
  /** The text between a pair of backticks. */
  script(span: Span): Statement;
}

const MISREAD = "this is not valid bash, or not a form that can be proven";

// A line continuation counts as a blank only where it cannot join two tokens into one.
const BLANKS = /(?:[ \t]|(?<=[ \t\n])\\\n|\\\n(?=[ \t]))*/y;
const CONTINUATION_AS_BLANK = /\\\n[ \t]/y;

/**
 * The audit's position in the source. It only moves over text that has been read by bash's own lexical rules, so
 * reaching the end proves that the syntax tree hid nothing.
 */
export class Cursor extends Scanner {
  readonly dialect: Dialect;
  readonly doubts: Doubt[];
  readonly nested: Nested;
  readonly links: Link[] = [];
  substitutionDepth = 0;
  heredocs: PendingHeredoc[] = [];

  constructor(source: string, dialect: Dialect, doubts: Doubt[], nested: Nested) {
    super(source, MISREAD);
    this.dialect = dialect;
    this.doubts = doubts;
    this.nested = nested;
  }

  skipBlanks(): void {
    if (this.isAt(" \t\\")) this.take(BLANKS);
  }

  atWordEnd(): boolean {
    return this.done || this.isAt(" \t\n;&|()<>") || (this.isAt("\\") && this.sees(CONTINUATION_AS_BLANK));
  }

  /** Records that the text just read is unproven, and reads on. */
  doubt(start: number, reason: string): void {
    this.doubts.push({ span: this.since(start), reason });
  }

  /** Records syntax that another shell would read differently. */
  bashOnly(start: number): void {
    if (this.dialect !== "bash") this.doubt(start, "this syntax needs bash, and the shell that runs it may be another");
  }
}

const PLAIN = /[^ \t\n;&|()<>'"\\$`]+/y;
const PLAIN_IN_QUOTES = /[^"\\$`]+/y;
const PLAIN_IN_BRACES = /[^{}'"\\$`\n(]+/y;
const PLAIN_IN_ARITHMETIC = /[\w \t+\-*/%<>=!&|^~?:,]+/y;
const PROCESS_SUBSTITUTION = /[<>]\(/y;
const SHORT_PARAMETER = /[A-Za-z_]\w*|[\d@*#?$!-]/y;
const BRACED_PARAMETER = /[A-Za-z_]\w*|\d+|[@*#?]/y;
const SUBSCRIPT = /\[(?:[@*]|-?\d+)\]/y;
const SUBSTRING = /:(?:\d+| -\d+)?(?::-?\d+)?(?=\})/y;
const PARAMETER_OPERATOR = /:?[-+?]|##?|%%?|\/|\^\^?|,,?/y;
const ANSI_C_STRING = /'(?:[^'\\]|\\.)*'/sy;
const ANSI_C_ESCAPES: Readonly<Record<string, string>> = { n: "\n", t: "\t", r: "\r", "\\": "\\", "'": "'", '"': '"' };

const CONTINUATION = "a line continuation inside a word can hide what the word is";
const EVALUATES = "this form of ${…} can assign or evaluate its text";

const text = (content: string, quoted: boolean): Part => ({ kind: "text", text: content, quoted });

export const atWord = (cursor: Cursor) =>
  !cursor.atWordEnd() || (cursor.isAt("<>") && cursor.sees(PROCESS_SUBSTITUTION));

/** Reads one word as bash does. A `#` must not start it: that would be a comment. */
export function readWord(cursor: Cursor): Word {
  const start = cursor.at;
  if (!atWord(cursor) || cursor.source[start] === "#") cursor.refuse();
  return readValue(cursor);
}

/** Reads to the end of the current word, which may be here already. */
export function readValue(cursor: Cursor): Word {
  const start = cursor.at;
  const parts: Part[] = [];
  while (atWord(cursor)) readUnquoted(cursor, parts);
  return { parts, span: cursor.since(start) };
}

function readUnquoted(cursor: Cursor, parts: Part[]): void {
  const start = cursor.at;
  const plain = cursor.take(PLAIN);
  if (plain) parts.push(text(plain, false));
  else if (cursor.skip('"')) readDoubleQuoted(cursor, parts);
  else if (cursor.skip("'")) parts.push(text(readUntil(cursor, "'"), true));
  else if (cursor.skip("\\")) parts.push(readEscaped(cursor));
  else if (cursor.skip("$'")) parts.push(readAnsiC(cursor, start));
  else if (cursor.sees(/\$"/y)) cursor.refuse('$"…" is replaced by a translation');
  else if (cursor.sees(PROCESS_SUBSTITUTION)) {
    parts.push({ kind: "pipe", body: cursor.nested.substitution() });
    cursor.bashOnly(start);
  } else parts.push(readExpansion(cursor, false));
}

function readUntil(cursor: Cursor, closer: string): string {
  const end = cursor.source.indexOf(closer, cursor.at);
  if (end < 0) cursor.refuse(`a ${closer} is never closed`);
  const content = cursor.source.slice(cursor.at, end);
  cursor.at = end + 1;
  return content;
}

function readEscaped(cursor: Cursor): Part {
  return text(cursor.take(/[^\n]/y) ?? cursor.refuse(CONTINUATION), true);
}

function readAnsiC(cursor: Cursor, start: number): Part {
  cursor.at = start + 1;
  const content = (cursor.take(ANSI_C_STRING) ?? cursor.refuse("a ' is never closed")).slice(1, -1);
  cursor.bashOnly(start);
  let decodable = true;
  const decoded = content.replace(/\\(.)/gs, (_, letter: string) => {
    decodable &&= letter in ANSI_C_ESCAPES;
    return ANSI_C_ESCAPES[letter] ?? "";
  });
  return decodable ? text(decoded, true) : { kind: "encoded" };
}

function readDoubleQuoted(cursor: Cursor, parts: Part[]): void {
  parts.push(text("", true));
  while (!cursor.skip('"')) {
    if (cursor.done) cursor.refuse('a " is never closed');
    const plain = cursor.take(PLAIN_IN_QUOTES);
    if (plain) parts.push(text(plain, true));
    else if (cursor.skip("\\")) parts.push(text(cursor.skip("\n") ? "" : (cursor.take(/["\\$`]/y) ?? "\\"), true));
    else parts.push(readExpansion(cursor, true));
  }
}

/** At a `$` or a backtick. */
function readExpansion(cursor: Cursor, quoted: boolean): Part {
  if (cursor.skip("`")) return { kind: "output", body: readBackticks(cursor), quoted };
  if (cursor.skip("$((")) return { kind: "arithmetic", expression: readArithmetic(cursor, "))") };
  if (cursor.sees(/\$\(/y)) return { kind: "output", body: cursor.nested.substitution(), quoted };
  if (cursor.skip("${")) return cursor.nest(() => readBraced(cursor, quoted));
  if (cursor.sees(/\$\[/y)) cursor.refuse("$[…] evaluates its text");
  cursor.expect("$");
  const name = cursor.take(SHORT_PARAMETER);
  if (cursor.sees(/\\\n(?![ \t])/y)) cursor.refuse(CONTINUATION);
  // Bash versions disagree on whether the second dollar of `$$(` or `$${` opens something.
  if (name === "$" && cursor.sees(/[({['"]/y) && !(quoted && cursor.sees(/"/y))) cursor.refuse();
  return name ? { kind: "parameter", name, operator: "", operand: [], list: name === "@", quoted } : text("$", quoted);
}

function readBackticks(cursor: Cursor) {
  const start = cursor.at;
  const content = readUntil(cursor, "`");
  if (/\\([$\\"\n]|$)/.test(content)) {
    cursor.at = start - 1;
    cursor.refuse("backslashes between backticks are read twice; use $(…) instead");
  }
  return cursor.nested.script({ start, end: cursor.at - 1 });
}

function readBraced(cursor: Cursor, quoted: boolean): Part {
  const length = cursor.take(/#(?=[A-Za-z_])/y);
  const name = cursor.take(BRACED_PARAMETER) ?? cursor.refuse(EVALUATES);
  const subscript = cursor.take(SUBSCRIPT) ?? "";
  const operator = length ? "length" : (cursor.take(SUBSTRING) ?? cursor.take(PARAMETER_OPERATOR) ?? "");
  if ((length || !operator) && !cursor.sees(/\}/y)) cursor.refuse(EVALUATES);
  const operand: Part[] = [];
  while (!cursor.skip("}")) {
    const plain = cursor.take(PLAIN_IN_BRACES);
    if (plain) operand.push(text(plain, quoted));
    else if (cursor.skip("\\")) operand.push(readEscaped(cursor));
    // Whether a single quote inside the inner quotes protects anything depends on the operator and the version.
    else if (cursor.take(/"(?=[\w ./*$-]*")/y)) readDoubleQuoted(cursor, operand);
    else if (cursor.sees(/\$(?!['"])/y)) operand.push(readExpansion(cursor, quoted));
    else cursor.refuse(EVALUATES);
  }
  const list = name === "@" || subscript === "[@]" || operand.some((part) => part.kind === "parameter" && part.list);
  return { kind: "parameter", name, operator: length ? operator : subscript + operator, operand, list, quoted };
}

/** Reads past `closer`. Quotes and subscripts are refused, since bash evaluates what they hold. */
export function readArithmetic(cursor: Cursor, closer: "))" | ";"): Word {
  const start = cursor.at;
  const parts: Part[] = [];
  for (let open = 0; open > 0 || !cursor.skip(closer); ) {
    const plain = cursor.take(PLAIN_IN_ARITHMETIC) ?? cursor.take(open > 0 ? /[()]/y : /\(/y);
    if (plain === "(") open++;
    if (plain === ")") open--;
    if (plain) parts.push(text(plain, true));
    else if (cursor.sees(/(?<![\w)}])\$[\w({?#]/y)) {
      parts.push(cursor.nest(() => readExpansion(cursor, true)));
      if (cursor.sees(/[\w$]/y)) cursor.refuse();
    } else cursor.refuse("this arithmetic can evaluate text as a command");
  }
  return { parts, span: { start, end: cursor.at - closer.length } };
}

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
