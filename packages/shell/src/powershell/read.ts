import type { Parse, SyntaxNode } from "../parser.ts";
import { Scanner, Unproven } from "../scanner.ts";
import type { Span } from "../types.ts";
import { isAssignable, isHarmlessMethod, isHarmlessType } from "./cmdlets.ts";

export type Argument = { span: Span } & (
  | /** -Path src\*.ts */ { kind: "bare"; text: string }
  | /** 'a b' --format="%h" */ { kind: "quoted"; text: string }
  | /** { $_.Name } */ { kind: "block" }
  | /** $x "$x" (Get-Date) a, b */ { kind: "computed" }
);

/**
 * Expressions that pass the audit have no effects, so a script comes down to its commands and redirects. Those inside
 * a block are listed too, whether or not the block is ever run.
 */
export type Step =
  /** `certain` is false when it may run repeatedly or not at all. */
  | { kind: "command"; name: string; span: Span; args: Argument[]; certain: boolean }
  /** > target */
  | { kind: "redirect"; target: Argument; span: Span };

const BLANKS = /(?:[ \t]|(?<=[ \t])`\r?\n)*/y;
const LINES = /(?:[ \t\n]|\r\n|(?<=[ \t])`\r?\n|(?<=^|[\s;{(])(?:#[^\r\n]*|<#[^#]*#>))*/y;

const MISREAD = "this is not valid PowerShell, or not a form that can be proven";

/** The audit's position in the source, and the steps found so far. */
class Reader extends Scanner {
  readonly steps: Step[] = [];
  /** The expressions that can stand in an argument or a string, by where they start. */
  readonly operands: ReadonlyMap<number, SyntaxNode>;

  constructor(source: string, operands: ReadonlyMap<number, SyntaxNode>) {
    super(source, MISREAD);
    this.operands = operands;
  }

  skipBlanks(): void {
    this.take(BLANKS);
  }

  skipLines(): void {
    this.take(LINES);
  }
}

/** PowerShell takes typographic quotes, dashes and spaces for the plain ones; the grammar does not. */
const LOOK_ALIKE = /[\u2013-\u2015\u2018-\u201E\uFEFF]|[^\P{Z} ]|[^\P{Cc}\t\r\n]|\r(?!\n)/u;

/** Agents often start with this, the one assignment to a member that is known to be harmless. */
const SETS_ENCODING = /^\[(System\.)?Console\]::OutputEncoding *= *\[(System\.)?Text\.Encoding\]::UTF8 *(;|\r?\n)/i;

const OPERANDS = [
  ...["variable", "member_access", "element_access", "invokation_expression", "parenthesized_expression"],
  ...["sub_expression", "array_expression", "hash_literal_expression", "script_block_expression"],
];

/**
 * The grammar rejects many ordinary arguments, such as `--format=%h`, `Name, Length` and `1MB`. It is given a copy of
 * the same length with those spelled plainly. That decides nothing, as the audit reads the original.
 */
function simplified(source: string): string {
  const letters = (text: string) => "x".repeat(text.length);
  return source
    .replace(/(?<= )(--[\w-]+=(\w+:)?|\w+=)('[^'\n]{0,500}'|"[^"$`\n]{0,500}")/g, letters)
    .replace(/(?<= )(--|@(?=[\w-]+\/)|-[A-Za-z]+(?=[=%])|\d+(?=[A-Za-z]+\d))[^\s;|&(){}'"`$<>]*/g, letters)
    .replace(/(?<= )([A-Za-z*.][\w*.\\/-]*, ?)+/g, (list) => list.replace(/,$/, " ").replaceAll(",", "x"))
    .replace(/(?<=^|[\s(])\d+\.\.\d+(?= *[|)])/g, (range) => "1".padEnd(range.length, "0"))
    .replace(/(?<=\d)[KMGT]B\b/gi, (unit) => unit.toLowerCase());
}

function operandsByStart(root: SyntaxNode): Map<number, SyntaxNode> {
  // In `$a.b.c` three of them start together, and the outermost comes first.
  const nodes = root.descendantsOfType(OPERANDS).toReversed();
  return new Map(nodes.map((node) => [node.startIndex, node]));
}

/** Lists a script's steps, up to the first thing that cannot be proven. */
export function readScript(script: string, parse: Parse): { steps: Step[]; doubt?: Unproven } {
  const source = script.replace(SETS_ENCODING, (statement) => " ".repeat(statement.length));
  const lookAlike = LOOK_ALIKE.exec(source);
  if (lookAlike) {
    const reason = "PowerShell may take this character for a quote, a dash or a blank; use the plain one";
    return { steps: [], doubt: new Unproven(reason, { start: lookAlike.index, end: lookAlike.index + 1 }) };
  }
  return parse(simplified(source), (root) => {
    const reader = new Reader(source, operandsByStart(root));
    try {
      reader.skipLines();
      if (/#requires/i.test(source)) reader.refuse("#requires can load a module");
      if (!reader.done) readExpression(reader, root);
      reader.skipLines();
      if (!reader.done) reader.refuse();
      return { steps: reader.steps };
    } catch (error) {
      if (!(error instanceof Unproven)) throw error;
      return { steps: reader.steps, doubt: error };
    }
  });
}

/** Nodes that do nothing beyond what their parts do. */
const TRANSPARENT = new Set(
  `program statement_list pipeline pipeline_chain pipeline_chain_tail empty_statement script_block script_block_body
   logical_expression bitwise_expression comparison_expression additive_expression multiplicative_expression
   format_expression range_expression array_literal_expression unary_expression expression_with_unary_operator
   logical_argument_expression bitwise_argument_expression comparison_argument_expression additive_argument_expression
   multiplicative_argument_expression format_argument_expression range_argument_expression argument_expression
   argument_expression_list cast_expression member_access member_name element_access invokation_expression
   comparison_operator format_operator assignement_operator assignment_expression left_assignment_expression
   post_increment_expression post_decrement_expression hash_literal_body hash_entry key_expression redirections
   if_statement elseif_clauses elseif_clause else_clause foreach_statement while_statement while_condition for_statement
   for_initializer for_condition for_iterator try_statement catch_clauses catch_clause finally_clause
   flow_control_statement do_statement`.split(/\s+/),
);
/** Nodes in brackets, which count towards the limit on nesting. */
const ENCLOSING = new Set(
  `parenthesized_expression sub_expression array_expression hash_literal_expression script_block_expression
   statement_block argument_list`.split(/\s+/),
);
const ASSIGNS = /^(left_assignment_expression|post_(in|de)crement_expression)$/;

/** `-as` is missing because a conversion can construct a file writer. */
const OPERATOR =
  /^([-+*/%,!=[]|[-+*/]=|\+\+|--|\.\.|\||\|\||&&|-(and|or|xor|not|f|join|is|isnot|band|bor|[ci]?(eq|ne|[gl][te]|(not)?(like|match|contains|in)|replace|split)))$/i;
const STRUCTURE =
  /^([;(){}\]]|[$@]\(|@\{|if|elseif|else|foreach|in|while|for|try|catch|finally|return|break|continue|exit|throw|do|until)$/i;
const VARIABLE = /\$(?:(?:env|script|global):)?(?:\w+|\?)(?![:?\w])|\$\{(?:env:)?[\w()]+\}/iy;
// Followed by anything else, the digits would start a command's name.
const NUMBER =
  /\d+(?:\.\d+|(?<=(?:^|[\s(])\d+)\.\.\d+(?= *[|)]))?(?:[kmgt]b)?(?=[\s;|,)}\]]|$|\.\.[\d$(-]|[-+*/][\d$(])/iy;
const MEMBER = /[A-Za-z_]\w*/y;

/** Reads `root` token by token, accepting only what cannot have an effect, and lists the commands in it. */
function readExpression(reader: Reader, root: SyntaxNode): void {
  // Operator chains are deep trees, hence no recursion except into brackets.
  const stack = [root];
  for (let node = stack.pop(); node; node = stack.pop()) {
    const { type, children } = node;
    if (ENCLOSING.has(type)) {
      reader.nest(() => {
        for (const child of children) readExpression(reader, child);
      });
    } else if (TRANSPARENT.has(type)) {
      checkParts(reader, node);
      for (const child of children.toReversed()) stack.push(child);
    } else if (type !== "comment") readToken(reader, node);
  }
}

function checkParts(reader: Reader, node: SyntaxNode): void {
  const textOf = (part?: SyntaxNode) => (part ? reader.source.slice(part.startIndex, part.endIndex).trim() : "");
  const refuse = (reason: string) => {
    reader.at = node.startIndex;
    reader.refuse(reason);
  };
  const { type, children } = node;
  const assigned = ASSIGNS.test(type) ? children[0] : type === "foreach_statement" ? children[2] : undefined;
  if (assigned && !isAssignable(textOf(assigned))) refuse("this assignment can change a file or a setting");
  if (type === "invokation_expression" && !isHarmlessMethod(textOf(children[2]))) {
    refuse("this method is not known to only read");
  }
}

function readToken(reader: Reader, node: SyntaxNode): void {
  const { type, startIndex, endIndex } = node;
  // A command reads its own redirects.
  if (type === "redirection" && endIndex <= reader.at) return;
  const text = reader.source.slice(startIndex, endIndex).trim();
  const isMember = type === "." || type === "::";
  // On a new line, or before a member, PowerShell would take the token for the start of a command.
  if (OPERATOR.test(text) && !/^(!|-not)$/i.test(text)) reader.skipBlanks();
  else if (!isMember && !reader.sees(/(?<=\w\.|[)\]]\.|::)[A-Za-z_]/y)) reader.skipLines();

  // A stray `*` or `]` is the name of a command to PowerShell.
  if (type === "ERROR") reader.refuse();
  else if (type === "command") readCommand(reader, node);
  else if (type === "redirection") readRedirect(reader) || reader.refuse();
  else if (type === "string_literal") readString(reader);
  else if (type === "variable") reader.take(VARIABLE) ?? reader.refuse("this variable can stand for a file or code");
  else if (type === "integer_literal" || type === "real_literal") reader.take(NUMBER) ?? reader.refuse();
  else if (type === "simple_name") reader.take(MEMBER) ?? reader.refuse();
  else if (type === "type_literal" && !isHarmlessType(text)) reader.refuse("this type is not known to only read");
  else if (isMember || type === "type_literal" || OPERATOR.test(text) || STRUCTURE.test(text)) readSymbol(reader, text);
  else reader.refuse();
  if (reader.source.slice(reader.at, endIndex).trim() !== "" || (type !== "command" && reader.at > endIndex))
    reader.refuse();
}

function readSymbol(reader: Reader, text: string): void {
  reader.expect(text);
  // A keyword or a named operator that runs on is a command's name.
  if (/[a-z]$/i.test(text) && !reader.sees(/[\s;(){}]|$/y) && !(text.startsWith("-") && reader.sees(/['"$]/y))) {
    reader.refuse();
  }
  if (/^(\.|::)$/.test(text) && !reader.sees(/[A-Za-z_'"]/y)) reader.refuse();
}

const COMMAND_NAME = /[A-Za-z][\w.\\/-]*(?=[\s;|&(){}]|$)|[%?](?=[ \t{])/y;
const COMMAND_END = /[\r\n;|)}#]|&&|$/y;
const ARGUMENT_END = /[\s;|&)},]|$/y;
const BARE = /[^\s;|&(){},'"`$<>@#][^\s;|&(){},'"`$<>]*|@(?=[\w-]+\/)[\w./-]+/y;
/** `$HOME\src` is one string, in which the variable is all that is expanded. */
const VARIABLE_PATH = /\$(?:env:)?\w+[\\/][\w.*\\/-]*/iy;
const REDIRECT = /[1-6*]?>>?(?!&)/y;
const MERGE = /[2-6*]>&1/y;

/** Reads a command in PowerShell's argument mode, whose words the grammar splits in its own way. */
function readCommand(reader: Reader, node: SyntaxNode): void {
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

function readRedirect(reader: Reader): boolean {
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
function readString(reader: Reader): string | undefined {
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
