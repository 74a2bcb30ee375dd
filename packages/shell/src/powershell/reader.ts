import type { SyntaxNode } from "../parser.ts";
import { Scanner } from "../scanner.ts";
import type { Span } from "../types.ts";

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
