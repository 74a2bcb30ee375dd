import type { SyntaxNode } from "../parser.ts";
import { Scanner } from "../scanner.ts";
import type { Step } from "./ast.ts";

const BLANKS = /(?:[ \t]|(?<=[ \t])`\r?\n)*/y;
const LINES = /(?:[ \t\n]|\r\n|(?<=[ \t])`\r?\n|(?<=^|[\s;{(])(?:#[^\r\n]*|<#[^#]*#>))*/y;

const MISREAD = "this is not valid PowerShell, or not a form that can be proven";

/** The audit's position in the source, and the steps found so far. */
export class Reader extends Scanner {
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
