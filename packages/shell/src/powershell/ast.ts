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
