import type { SyntaxNode } from "../parser.ts";
import { type Link, optional, type Statement, sequence } from "./ast.ts";
import { isCompound, readCompound } from "./compound.ts";
import type { Cursor } from "./cursor.ts";
import { skipLines, skipToToken } from "./layout.ts";
import { readSimpleCommand } from "./simple.ts";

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
export function commandNodes(nodes: readonly SyntaxNode[]): SyntaxNode[] {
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
export function readLinks(cursor: Cursor, node: SyntaxNode, links: Link[]): void {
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
export function readList(cursor: Cursor, nodes: readonly SyntaxNode[]): Statement {
  const links: Link[] = [];
  cursor.nest(() => {
    for (const node of commandNodes(nodes)) readLinks(cursor, node, links);
  });
  skipLines(cursor);
  if (awaitsCommand(links)) cursor.refuse();
  return sequence(assemble(links));
}

export const awaitsCommand = (links: readonly Link[]) => /&&|\|/.test(links.at(-1)?.operator ?? "");

/** Applies bash's precedence, and returns one statement for each line. */
export function assemble(links: readonly Link[]): Statement[] {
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
