import type { Parse, SyntaxNode } from "../parser.ts";
import { Unproven } from "../scanner.ts";
import { readExpression } from "./expressions.ts";
import type { Step } from "./reader.ts";
import { Reader } from "./reader.ts";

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
  return new Map(
    root
      .descendantsOfType(OPERANDS)
      .toReversed()
      .map((node) => [node.startIndex, node]),
  );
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
