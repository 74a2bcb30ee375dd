import type { Span } from "../types.ts";

export type Part =
  /** abc 'abc' "abc" \a */
  | { kind: "text"; text: string; quoted: boolean }
  /** $x ${x} ${x[@]} ${x:-word}; `operand` is the word after the operator */
  | { kind: "parameter"; name: string; operator: string; operand: Part[]; list: boolean; quoted: boolean }
  /** $(body) `body` */
  | { kind: "output"; body: Statement; quoted: boolean }
  /** <(body) >(body) */
  | { kind: "pipe"; body: Statement }
  /** $((expression)) */
  | { kind: "arithmetic"; expression: Word }
  /** $'\x41': one string that we do not decode */
  | { kind: "encoded" };

export interface Word {
  parts: Part[];
  span: Span;
}

/** x=value x+=value x=(values) */
export interface Assignment {
  name: string;
  form: "set" | "append" | "array";
  values: Word[];
  span: Span;
}

/** 2>&1 >>target <<<target; for a here-document, `target` is its body */
export interface Redirect {
  descriptor: number | undefined;
  operator: string;
  target: Word;
  span: Span;
}

export interface SimpleCommand {
  kind: "simple";
  assignments: Assignment[];
  words: Word[];
  redirects: Redirect[];
}

/** a | b */
export interface Pipeline {
  kind: "pipeline";
  stages: Statement[];
  /** Some stages are joined by |& */
  pipesErrors: boolean;
}

/** Control flow is reduced to what matters for effects: what may be skipped, repeated or run in a child shell. */
export type Statement =
  | SimpleCommand
  /** a; b */
  | { kind: "sequence"; items: Statement[] }
  | Pipeline
  /** the right side of && or ||, a branch of if or case */
  | { kind: "optional"; body: Statement }
  /** (body) body & */
  | { kind: "subshell"; body: Statement }
  /** while, until, for ((;;)) */
  | { kind: "loop"; body: Statement }
  /** for name in words */
  | { kind: "for"; name: string; span: Span; words: Word[]; body: Statement }
  /** { body; } >file */
  | { kind: "redirected"; body: Statement; redirects: Redirect[] }
  /** the text between backticks, which is parsed by itself, so its spans count from `offset` */
  | { kind: "moved"; body: Statement; offset: number }
  /** [[ words ]] */
  | { kind: "condition"; words: Word[] }
  /** words that are expanded and not run: the subject and patterns of case, ((expression)) */
  | { kind: "expansion"; words: Word[] };

/** A command and the control operator after it, if any. */
export interface Link {
  command: Statement;
  span: Span;
  /** It follows a `!`. */
  negated: boolean;
  operator: string;
  startsLine: boolean;
}

/** Something that keeps the command from being proven. */
export interface Doubt {
  span: Span;
  reason: string;
}

export interface Script {
  /** The top-level statements, grouped by line, since a failed expansion abandons the rest of its line. */
  lines: Statement[];
  /** Every command outside substitutions, in the order in which they end. */
  links: Link[];
  doubts: Doubt[];
}

export const sequence = (items: Statement[]): Statement =>
  items.length === 1 && items[0] ? items[0] : { kind: "sequence", items };

export const optional = (body: Statement): Statement => ({ kind: "optional", body });

/** The word's text when it is one unquoted literal, as a keyword or an operator must be. */
export function bare({ parts }: Word): string | undefined {
  const [part] = parts;
  return parts.length === 1 && part?.kind === "text" && !part.quoted ? part.text : undefined;
}
