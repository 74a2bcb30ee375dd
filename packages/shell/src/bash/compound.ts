import type { SyntaxNode } from "../parser.ts";
import { optional, type Redirect, type Statement, sequence, type Word } from "./ast.ts";
import type { Cursor } from "./cursor.ts";
import { skipLines, skipToToken } from "./layout.ts";
import { readList } from "./lists.ts";
import { readRedirect } from "./simple.ts";
import { atWord, readArithmetic, readWord } from "./words.ts";

type Reader = (cursor: Cursor, node: SyntaxNode) => Statement;

const READERS: Readonly<Record<string, Reader>> = {
  subshell: readSubshell,
  compound_statement: readGroup,
  if_statement: readIf,
  while_statement: readWhile,
  for_statement: readFor,
  c_style_for_statement: readCountingFor,
  case_statement: readCase,
  function_definition: (cursor) => cursor.refuse("a function can change what a command's name means"),
};

export const isCompound = (type: string) => Object.hasOwn(READERS, type);

/** Reads a compound command with its redirects, or returns undefined if `node` is a simple command. */
export function readCompound(cursor: Cursor, node: SyntaxNode): Statement | undefined {
  if (!cursor.isAt("([") && !isCompound(node.type)) return undefined;
  const read = cursor.sees(/\(\(/y)
    ? readArithmeticCommand
    : cursor.sees(/\[\[\s/y)
      ? readCondition
      : READERS[node.type];
  if (!read) return undefined;
  if (cursor.at !== node.startIndex) cursor.refuse();
  const body = read(cursor, node);
  if (cursor.at !== node.endIndex) cursor.refuse();

  const redirects: Redirect[] = [];
  for (;;) {
    cursor.skipBlanks();
    const redirect = readRedirect(cursor);
    if (!redirect) return redirects.length > 0 ? { kind: "redirected", body, redirects } : body;
    redirects.push(redirect);
  }
}

function keyword(cursor: Cursor, word: string): void {
  skipLines(cursor);
  cursor.expect(word);
  if (atWord(cursor)) cursor.refuse();
}

function child(cursor: Cursor, node: SyntaxNode, type: string): SyntaxNode {
  return node.children.find((candidate) => candidate.type === type) ?? cursor.refuse();
}

function readSubshell(cursor: Cursor, node: SyntaxNode): Statement {
  // With extglob on, `!(…)` is a pattern.
  if (cursor.source[cursor.at - 1] === "!") cursor.refuse();
  cursor.expect("(");
  const body = readList(cursor, node.children);
  cursor.expect(")");
  return { kind: "subshell", body };
}

function readGroup(cursor: Cursor, node: SyntaxNode): Statement {
  keyword(cursor, "{");
  const body = readList(cursor, node.children);
  keyword(cursor, "}");
  return body;
}

function readIf(cursor: Cursor, node: SyntaxNode): Statement {
  const items = [readBranch(cursor, node, "if")];
  for (const clause of node.children) {
    if (clause.type === "elif_clause") items.push(optional(readBranch(cursor, clause, "elif")));
    if (clause.type === "else_clause") {
      keyword(cursor, "else");
      items.push(optional(readList(cursor, clause.children)));
    }
  }
  keyword(cursor, "fi");
  return sequence(items);
}

function readBranch(cursor: Cursor, node: SyntaxNode, opener: string): Statement {
  const then = node.children.indexOf(child(cursor, node, "then"));
  keyword(cursor, opener);
  const condition = readList(cursor, node.children.slice(0, then));
  keyword(cursor, "then");
  return sequence([condition, optional(readList(cursor, node.children.slice(then)))]);
}

function readLoopBody(cursor: Cursor, loop: SyntaxNode): Statement {
  cursor.skip(";");
  keyword(cursor, "do");
  const body = readList(cursor, child(cursor, loop, "do_group").children);
  keyword(cursor, "done");
  return body;
}

function readWhile(cursor: Cursor, node: SyntaxNode): Statement {
  keyword(cursor, cursor.sees(/until/y) ? "until" : "while");
  const condition = readList(cursor, node.children);
  return { kind: "loop", body: sequence([condition, readLoopBody(cursor, node)]) };
}

function readFor(cursor: Cursor, node: SyntaxNode): Statement {
  keyword(cursor, "for");
  cursor.skipBlanks();
  const start = cursor.at;
  const name = cursor.take(/[A-Za-z_]\w*(?=[\s;])/y) ?? cursor.refuse();
  const span = cursor.since(start);
  cursor.skipBlanks();
  const words: Word[] = [];
  if (cursor.take(/in(?=[\s;])/y)) {
    for (skipToToken(cursor); atWord(cursor); skipToToken(cursor)) words.push(readWord(cursor));
  } else {
    words.push({
      parts: [{ kind: "parameter", name: "@", operator: "", operand: [], list: true, quoted: true }],
      span,
    });
  }
  return { kind: "for", name, span, words, body: readLoopBody(cursor, node) };
}

function arithmetic(cursor: Cursor, closer: "))" | ";"): Statement {
  const expression = readArithmetic(cursor, closer);
  cursor.bashOnly(expression.span.start);
  return { kind: "expansion", words: [{ parts: [{ kind: "arithmetic", expression }], span: expression.span }] };
}

function readArithmeticCommand(cursor: Cursor): Statement {
  cursor.expect("((");
  // An error in the expression fails the command and leaves its variables as they were.
  return optional(arithmetic(cursor, "))"));
}

function readCountingFor(cursor: Cursor, node: SyntaxNode): Statement {
  keyword(cursor, "for");
  cursor.skipBlanks();
  cursor.expect("((");
  const [first, test, step] = [arithmetic(cursor, ";"), arithmetic(cursor, ";"), arithmetic(cursor, "))")];
  cursor.skipBlanks();
  return optional(
    sequence([first, { kind: "loop", body: sequence([test, optional(readLoopBody(cursor, node)), step]) }]),
  );
}

function readCase(cursor: Cursor, node: SyntaxNode): Statement {
  keyword(cursor, "case");
  cursor.skipBlanks();
  const items: Statement[] = [{ kind: "expansion", words: [readWord(cursor)] }];
  keyword(cursor, "in");
  for (const item of node.children.filter(({ type }) => type === "case_item")) {
    const patterns = readPatterns(cursor);
    const body = readList(cursor, item.children.slice(item.children.indexOf(child(cursor, item, ")"))));
    items.push(optional({ kind: "expansion", words: patterns }), optional(body));
    if (!cursor.take(/;;&?|;&/y)) break;
  }
  keyword(cursor, "esac");
  return sequence(items);
}

function readPatterns(cursor: Cursor): Word[] {
  skipLines(cursor);
  if (cursor.sees(/esac\b/y)) cursor.refuse();
  cursor.skip("(");
  const patterns: Word[] = [];
  do {
    cursor.skipBlanks();
    patterns.push(readWord(cursor));
    cursor.skipBlanks();
  } while (cursor.skip("|"));
  cursor.expect(")");
  return patterns;
}

/** `[[ … ]]`, where `<`, `>`, `|` and parentheses are operators or part of a pattern, and never redirect. */
function readCondition(cursor: Cursor): Statement {
  const start = cursor.at;
  const words: Word[] = [];
  cursor.expect("[[");
  for (let open = 0; ; cursor.skipBlanks()) {
    if (cursor.take(/(?<=[ \t])\]\](?=[ \t\n;&|)]|$)/y)) {
      if (open !== 0) cursor.refuse();
      cursor.bashOnly(start);
      return { kind: "condition", words };
    }
    const operator = cursor.take(/[ \t()|]|&&|[<>](?!\()/y);
    if (operator === "(") open++;
    if (operator === ")") open--;
    if (!operator) words.push(readWord(cursor));
  }
}
