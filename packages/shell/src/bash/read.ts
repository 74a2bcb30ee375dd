import type { Parse, SyntaxNode } from "../parser.ts";
import { Unproven } from "../scanner.ts";
import type { Dialect } from "../site.ts";
import { type Doubt, type Link, optional, type Script, type Statement, sequence } from "./ast.ts";
import { Cursor } from "./cursor.ts";
import { assemble, awaitsCommand, commandNodes, readLinks, readList } from "./statements.ts";
import { skipLines } from "./words.ts";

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
