import { type Assignment, bare, type Redirect, type SimpleCommand, type Word } from "./ast.ts";
import type { Cursor } from "./cursor.ts";
import { skipLines, skipToToken } from "./layout.ts";
import { atWord, readValue, readWord } from "./words.ts";

const DESCRIPTOR = /\d+(?=[<>](?!\())/y;
const REDIRECT_OPERATOR = /&>>?|<<<|<<-?|<[>&]|>[>&|]|[<>](?!\()/y;
const ASSIGNED_NAME = /[A-Za-z_]\w*(?=\+?=)/y;
const DELIMITER = /'[\w. -]+'|"[\w. -]+"|\\?\w[\w.-]*/y;
const RESERVED = new Set(
  "! [[ ]] { } case coproc do done elif else esac fi for function if in select then until while".split(" "),
);

/** Reads assignments, words and redirects up to a control operator, whatever the tree made of them. */
export function readSimpleCommand(cursor: Cursor): SimpleCommand {
  const start = cursor.at;
  const command: SimpleCommand = { kind: "simple", assignments: [], words: [], redirects: [] };
  let exports = false;
  for (; ; skipToToken(cursor)) {
    const redirect = readRedirect(cursor);
    if (redirect) command.redirects.push(redirect);
    else if (!atWord(cursor)) break;
    else if ((command.words.length === 0 || exports) && cursor.sees(ASSIGNED_NAME)) {
      command.assignments.push(readAssignment(cursor));
    } else if (command.words.length > 0) command.words.push(readArgument(cursor));
    else {
      const name = readName(cursor);
      // The arguments of export are read as assignments, and so are not split.
      exports = bare(name) === "export";
      command.words.push(name);
    }
  }
  if (cursor.at === start || cursor.sees(/\(/y)) cursor.refuse();
  return command;
}

function readName(cursor: Cursor): Word {
  const word = readArgument(cursor);
  if (!RESERVED.has(bare(word) ?? "")) return word;
  cursor.at = word.span.start;
  return cursor.refuse();
}

function readArgument(cursor: Cursor): Word {
  const word = readWord(cursor);
  if (cursor.source[word.span.start] === "{" && cursor.sees(/(?<=\})[<>]/y)) {
    cursor.refuse("{name} before a redirect assigns a variable");
  }
  return word;
}

function readAssignment(cursor: Cursor): Assignment {
  const start = cursor.at;
  const name = cursor.take(ASSIGNED_NAME) ?? cursor.refuse();
  const append = cursor.take(/\+?=/y) === "+=";
  const form = cursor.skip("(") ? "array" : append ? "append" : "set";
  const values = form === "array" ? readElements(cursor) : [readValue(cursor)];
  if (form !== "set") cursor.bashOnly(start);
  return { name, form, values, span: cursor.since(start) };
}

function readElements(cursor: Cursor): Word[] {
  if (cursor.heredocs.length > 0) cursor.refuse();
  const elements: Word[] = [];
  for (skipLines(cursor); !cursor.skip(")"); skipLines(cursor)) {
    if (cursor.sees(/\[/y)) cursor.refuse("an array subscript is evaluated as arithmetic");
    elements.push(readWord(cursor));
  }
  if (atWord(cursor)) cursor.refuse();
  return elements;
}

export function readRedirect(cursor: Cursor): Redirect | undefined {
  if (!cursor.isAt("<>&0123456789")) return undefined;
  const start = cursor.at;
  const digits = cursor.take(DESCRIPTOR);
  const operator = cursor.take(REDIRECT_OPERATOR);
  if (!operator) return undefined;
  if (operator.startsWith("&") || operator === "<<<") cursor.bashOnly(start);
  cursor.skipBlanks();
  const descriptor = digits === undefined ? undefined : Number(digits);
  if (operator !== "<<" && operator !== "<<-") {
    // After `>&`, a dash is a token by itself, and what follows it is an argument.
    if (operator.endsWith("&") && cursor.sees(/-[^ \t\n;&|)]/y)) cursor.refuse();
    return { descriptor, operator, target: readWord(cursor), span: cursor.since(start) };
  }

  const written = cursor.take(DELIMITER);
  if (!written || atWord(cursor)) cursor.refuse("a here-document's delimiter must be one plain or fully quoted word");
  const span = cursor.since(start);
  const redirect = { descriptor, operator, target: { parts: [], span }, span };
  const delimiter = written.replace(/['"\\]/g, "");
  cursor.heredocs.push({ redirect, delimiter, quoted: delimiter !== written });
  return redirect;
}
