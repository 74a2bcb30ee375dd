import type { Parse, SyntaxNode } from "../parser.ts";
import { Unproven } from "../scanner.ts";
import type { Dialect } from "../site.ts";
import {
  type Assignment,
  bare,
  type Doubt,
  type Link,
  optional,
  type Redirect,
  type Script,
  type SimpleCommand,
  type Statement,
  sequence,
  type Word,
} from "./ast.ts";
import { atWord, Cursor, readArithmetic, readValue, readWord, skipLines, skipToToken } from "./words.ts";

/** Control characters other than tab and newline, and the byte order mark. */
const INVISIBLE = /[^\P{Cc}\t\n]|\uFEFF/u;
/** One doubt already leaves a command unproven; reading on only serves to name its writes. */
const MAX_REFUSALS = 8;

/**
 * Turns source into our AST. The tree says where commands and blocks are, and the audit then reads every character
 * of them by bash's rules. Wherever the two disagree there is a doubt.
 */
export function readScript(source: string, dialect: Dialect, parse: Parse, depth = 0): Script {
  const doubts: Doubt[] = [];
  const invisible = INVISIBLE.exec(source);
  if (invisible) {
    const span = { start: invisible.index, end: invisible.index + 1 };
    doubts.push({ span, reason: `the command holds ${describeInvisible(invisible[0])}, which bash takes literally` });
  }
  return parse(source, (root) => {
    let substitutions: Map<number, SyntaxNode> | undefined;
    const cursor: Cursor = new Cursor(source, dialect, doubts, {
      substitution() {
        substitutions ??= substitutionsByOpener(root);
        return readSubstitution(cursor, substitutions.get(cursor.at + 2));
      },
      script({ start, end }) {
        const inner = cursor.nest(() => readScript(source.slice(start, end), dialect, parse, cursor.depth));
        for (const { reason } of inner.doubts) doubts.push({ span: { start, end }, reason });
        return { kind: "moved", body: sequence(inner.lines.map(optional)), offset: start };
      },
    });
    cursor.depth = depth;
    return { lines: assemble(readTopLevel(cursor, root)), links: cursor.links, doubts };
  });
}

function describeInvisible(character: string): string {
  if (character === "\r") return "a carriage return";
  return character === "\uFEFF" ? "a byte order mark" : "a control character";
}

/** Keyed by where the opening token ends: inside quotes, the node's start may take in the blanks before it. */
function substitutionsByOpener(root: SyntaxNode): Map<number, SyntaxNode> {
  const nodes = root.descendantsOfType(["command_substitution", "process_substitution"]);
  return new Map(nodes.map((node) => [node.children[0]?.endIndex ?? node.startIndex, node]));
}

function readSubstitution(cursor: Cursor, node: SyntaxNode | undefined): Statement {
  if (!node) cursor.refuse("a command substitution in this position is not proven");
  // Here-documents opened outside do not start at a newline inside.
  const outerHeredocs = cursor.heredocs.splice(0);
  cursor.at += 2;
  cursor.substitutionDepth++;
  const body = readList(cursor, node.children);
  cursor.substitutionDepth--;
  cursor.expect(")");
  if (cursor.at !== node.endIndex || cursor.heredocs.length > 0) cursor.refuse();
  cursor.heredocs = outerHeredocs;
  return body;
}

function readTopLevel(cursor: Cursor, root: SyntaxNode): Link[] {
  const links: Link[] = [];
  let refusals = 0;
  const attempt = (read: () => void, resumeAt: number) => {
    try {
      read();
    } catch (error) {
      if (!(error instanceof Unproven)) throw error;
      cursor.doubts.push({ span: error.span, reason: error.message });
      refusals++;
      cursor.at = Math.max(cursor.at, resumeAt);
      cursor.heredocs = [];
      cursor.substitutionDepth = 0;
      cursor.take(/[ \t;&|]*/y);
    }
  };
  for (const node of commandNodes(root.children)) {
    if (refusals >= MAX_REFUSALS) break;
    attempt(() => readLinks(cursor, node, links), node.endIndex);
  }
  if (refusals === 0) attempt(() => readEnd(cursor, links), cursor.source.length);
  return links;
}

function readEnd(cursor: Cursor, links: readonly Link[]): void {
  skipLines(cursor);
  if (!cursor.done || cursor.heredocs.length > 0 || awaitsCommand(links)) cursor.refuse();
}

/** The grammar nests these differently from bash around redirects, so only the order of their commands is used. */
const CHAINS = new Set(["list", "pipeline", "redirected_statement", "heredoc_redirect", "negated_command"]);
const SIMPLE = new Set([
  "command",
  "declaration_command",
  "unset_command",
  "variable_assignment",
  "variable_assignments",
  "test_command",
  "file_redirect",
  "herestring_redirect",
]);
const CONTROL_OPERATOR = /&&|\|\||\|&?|&|;(?![;&])/y;
const NEGATIONS = /(?:![ \t]+)+/y;

/** The commands under `nodes`, in source order. A long list is a deep tree, hence no recursion. */
function commandNodes(nodes: readonly SyntaxNode[]): SyntaxNode[] {
  const commands: SyntaxNode[] = [];
  const stack = nodes.toReversed();
  for (let node = stack.pop(); node; node = stack.pop()) {
    const { type } = node;
    if (CHAINS.has(type)) for (const child of node.children.toReversed()) stack.push(child);
    else if (SIMPLE.has(type) || isCompound(type)) commands.push(node);
  }
  return commands;
}

/** Reads what is left of `node`: nothing if the command before it ran on, several commands if the tree merged lines. */
function readLinks(cursor: Cursor, node: SyntaxNode, links: Link[]): void {
  while (cursor.at < node.endIndex) {
    const startsLine = skipLines(cursor);
    if (cursor.at >= node.endIndex) return;
    const negated = cursor.take(NEGATIONS) !== undefined;
    const start = cursor.at;
    const command = readCompound(cursor, node) ?? readSimpleCommand(cursor);
    const span = cursor.since(start);
    skipToToken(cursor);
    const link = { command, span, negated, operator: cursor.take(CONTROL_OPERATOR) ?? "", startsLine };
    links.push(link);
    if (cursor.substitutionDepth === 0) cursor.links.push(link);
  }
}

/** Reads the commands among `nodes` and the layout after them. */
function readList(cursor: Cursor, nodes: readonly SyntaxNode[]): Statement {
  const links: Link[] = [];
  cursor.nest(() => {
    for (const node of commandNodes(nodes)) readLinks(cursor, node, links);
  });
  skipLines(cursor);
  if (awaitsCommand(links)) cursor.refuse();
  return sequence(assemble(links));
}

const awaitsCommand = (links: readonly Link[]) => /&&|\|/.test(links.at(-1)?.operator ?? "");

/** Applies bash's precedence, and returns one statement for each line. */
function assemble(links: readonly Link[]): Statement[] {
  const [only] = links;
  if (links.length === 1 && only && only.operator !== "&") return [only.command];
  const lines: Statement[][] = [];
  let stages: Statement[] = [];
  let pipesErrors = false;
  let chain: Link[] = [];
  for (const link of links) {
    if (stages.length + chain.length === 0 && (link.startsLine || lines.length === 0)) lines.push([]);
    stages.push(link.command);
    pipesErrors ||= link.operator === "|&";
    const continues = link !== links.at(-1);
    if (continues && (link.operator === "|" || link.operator === "|&")) continue;
    chain.push(stages.length === 1 ? link : { ...link, command: { kind: "pipeline", stages, pipesErrors } });
    stages = [];
    pipesErrors = false;
    if (continues && (link.operator === "&&" || link.operator === "||")) continue;
    const body = andOr(chain);
    lines.at(-1)?.push(link.operator === "&" ? { kind: "subshell", body } : body);
    chain = [];
  }
  return lines.map(sequence);
}

/** In a run of `&&`, each command has seen the ones before it run. That does not hold across `||`. */
function andOr(chain: readonly Link[]): Statement {
  const runs: Statement[][] = [];
  for (const [index, { command }] of chain.entries()) {
    if (chain[index - 1]?.operator === "&&" && chain[index - 2]?.operator === "&&") runs.at(-1)?.push(command);
    else runs.push([command]);
  }
  return sequence(runs.map((run, index) => (index === 0 ? sequence(run) : optional(sequence(run)))));
}

const DESCRIPTOR = /\d+(?=[<>](?!\())/y;
const REDIRECT_OPERATOR = /&>>?|<<<|<<-?|<[>&]|>[>&|]|[<>](?!\()/y;
const ASSIGNED_NAME = /[A-Za-z_]\w*(?=\+?=)/y;
const DELIMITER = /'[\w. -]+'|"[\w. -]+"|\\?\w[\w.-]*/y;
const RESERVED = new Set(
  "! [[ ]] { } case coproc do done elif else esac fi for function if in select then until while".split(" "),
);

/** Reads assignments, words and redirects up to a control operator, whatever the tree made of them. */
function readSimpleCommand(cursor: Cursor): SimpleCommand {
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

function readRedirect(cursor: Cursor): Redirect | undefined {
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

const isCompound = (type: string) => Object.hasOwn(READERS, type);

/** Reads a compound command with its redirects, or returns undefined if `node` is a simple command. */
function readCompound(cursor: Cursor, node: SyntaxNode): Statement | undefined {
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
