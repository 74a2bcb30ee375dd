import type { SyntaxNode } from "../parser.ts";
import type { Argument } from "./ast.ts";
import { readExpression } from "./expressions.ts";
import type { Reader } from "./reader.ts";

const COMMAND_NAME = /[A-Za-z][\w.\\/-]*(?=[\s;|&(){}]|$)|[%?](?=[ \t{])/y;
const COMMAND_END = /[\r\n;|)}#]|&&|$/y;
const ARGUMENT_END = /[\s;|&)},]|$/y;
const BARE = /[^\s;|&(){},'"`$<>@#][^\s;|&(){},'"`$<>]*|@(?=[\w-]+\/)[\w./-]+/y;
/** `$HOME\src` is one string, in which the variable is all that is expanded. */
const VARIABLE_PATH = /\$(?:env:)?\w+[\\/][\w.*\\/-]*/iy;
const REDIRECT = /[1-6*]?>>?(?!&)/y;
const MERGE = /[2-6*]>&1/y;

/** Reads a command in PowerShell's argument mode, whose words the grammar splits in its own way. */
export function readCommand(reader: Reader, node: SyntaxNode): void {
  const start = reader.at;
  const name = reader.take(COMMAND_NAME) ?? reader.refuse("this runs a script or a program that cannot be seen into");
  const certain =
    reader.depth === 0 && !/[&|]\s*$/.test(reader.source.slice(Math.max(0, start - 200), node.startIndex));
  const args: Argument[] = [];
  const span = reader.since(start);
  reader.steps.push({ kind: "command", name, span, args, certain });
  for (reader.skipBlanks(); !reader.sees(COMMAND_END); reader.skipBlanks()) {
    if (!readRedirect(reader)) args.push(readList(reader));
  }
}

export function readRedirect(reader: Reader): boolean {
  const start = reader.at;
  if (reader.take(MERGE)) return true;
  if (!reader.take(REDIRECT)) return false;
  reader.skipBlanks();
  if (reader.take(/\$null(?=[\s;|)}]|$)/iy)) return true;
  const target = readList(reader);
  reader.steps.push({ kind: "redirect", target, span: reader.since(start) });
  return true;
}

/** `a,b` reaches a native program as one word; any other list is computed. */
function readList(reader: Reader): Argument {
  const start = reader.at;
  const first = readArgument(reader);
  let bare = first.kind === "bare";
  while (reader.take(/[ \t]*,\s*/y)) bare = readArgument(reader).kind === "bare" && bare;
  if (reader.at === first.span.end) return first;
  const span = reader.since(start);
  const text = reader.source.slice(start, reader.at);
  if (bare && !/\s/.test(text)) return { kind: "bare", text, span };
  // A parameter's name must stay in sight.
  return first.kind === "bare" && first.text.startsWith("-") ? reader.refuse() : { kind: "computed", span };
}

function readArgument(reader: Reader): Argument {
  const start = reader.at;
  if (reader.sees(/--%/y)) reader.refuse("--% changes how the rest of the line is read");
  const bare = reader.take(BARE) ?? "";
  if (bare.startsWith("-") && bare.endsWith(":")) reader.take(/\$(true|false)/iy);
  let argument: Argument = { kind: "bare", text: bare, span: reader.since(start) };
  if (reader.sees(/['"]/y) && (bare === "" || /^(--[\w-]+=(\w+:)?|\w+=)$/.test(bare))) {
    const text = readString(reader);
    const span = reader.since(start);
    argument = text === undefined ? { kind: "computed", span } : { kind: "quoted", text: bare + text, span };
  } else if (bare === "") {
    const isBlock = reader.sees(/\{/y);
    if (!reader.take(VARIABLE_PATH)) readOperand(reader);
    argument = {
      kind: isBlock && reader.source[reader.at - 1] === "}" ? "block" : "computed",
      span: reader.since(start),
    };
  }
  if (!reader.sees(ARGUMENT_END)) reader.refuse();
  return argument;
}

function readOperand(reader: Reader): void {
  const node = reader.sees(/[$({]|@[({]/y) ? reader.operands.get(reader.at) : undefined;
  readExpression(reader, node ?? reader.refuse());
}

/** Returns the string's text, or undefined when part of it is computed. */
export function readString(reader: Reader): string | undefined {
  const hereString = reader.take(/@'(?=\r?\n).*?\n'@/sy);
  if (hereString) return undefined;
  const verbatim = reader.take(/'(?:[^']|'')*'(?!')/y);
  if (verbatim) return verbatim.slice(1, -1).replaceAll("''", "'");
  reader.expect('"');
  const text = reader.take(/[^"`$]*/y);
  if (reader.take(/"(?!")/y)) return text;
  while (!reader.take(/"(?!")/y)) {
    if (reader.sees(/\$\(/y)) readSubexpression(reader);
    else if (!reader.take(/[^"`$]+|""|`[\s\S]|\$\{(?:env:)?\w+\}|\$(?![{$])/y)) reader.refuse();
  }
  return undefined;
}

function readSubexpression(reader: Reader): void {
  const start = reader.at;
  readOperand(reader);
  // In a string, PowerShell first finds the end of `$(…)` by counting parentheses, even quoted ones.
  const inner = reader.source.slice(start + 2, reader.at - 1);
  let open = 0;
  for (const [bracket] of inner.matchAll(/[()]/g)) {
    open += bracket === "(" ? 1 : -1;
    if (open < 0) break;
  }
  if (open !== 0 || /["`#]/.test(inner)) reader.refuse();
}
