import { MAX_NESTING, TOO_DEEP } from "../limits.ts";
import type { Dialect } from "../site.ts";
import type { Span } from "../types.ts";
import { Unproven } from "../unproven.ts";
import type { Doubt, Redirect, Statement } from "./ast.ts";

/** A here-document whose body starts after the next newline. */
export interface PendingHeredoc {
  redirect: Redirect;
  delimiter: string;
  quoted: boolean;
}

/** Reads the commands inside a word, for which the syntax tree is needed. */
export interface Nested {
  /** At `$(`, `<(` or `>(`; reads past the closing parenthesis. */
  substitution(): Statement;
  /** The text between a pair of backticks. */
  script(span: Span): Statement;
}

export const MISREAD = "this is not valid bash, or not a form that can be proven";

// A line continuation counts as a blank only where it cannot join two tokens into one.
const BLANKS = /(?:[ \t]|(?<=[ \t\n])\\\n|\\\n(?=[ \t]))*/y;
const WORD_END = /[ \t\n;&|()<>]|\\\n[ \t]|$/y;

/**
 * The audit's position in the source. It only moves over text that has been read by bash's own lexical rules, so
 * reaching the end proves that the syntax tree hid nothing.
 */
export class Cursor {
  readonly source: string;
  readonly dialect: Dialect;
  readonly doubts: Doubt[];
  readonly nested: Nested;
  at = 0;
  depth = 0;
  substitutionDepth = 0;
  heredocs: PendingHeredoc[] = [];

  constructor(source: string, dialect: Dialect, doubts: Doubt[], nested: Nested) {
    this.source = source;
    this.dialect = dialect;
    this.doubts = doubts;
    this.nested = nested;
  }

  /** Tests a sticky pattern here, without moving. */
  sees(pattern: RegExp): boolean {
    pattern.lastIndex = this.at;
    return pattern.test(this.source);
  }

  /** Moves past a sticky pattern and returns what it matched. */
  take(pattern: RegExp): string | undefined {
    if (!this.sees(pattern)) return undefined;
    const text = this.source.slice(this.at, pattern.lastIndex);
    this.at = pattern.lastIndex;
    return text;
  }

  skip(text: string): boolean {
    if (!this.source.startsWith(text, this.at)) return false;
    this.at += text.length;
    return true;
  }

  expect(text: string): void {
    if (!this.skip(text)) this.refuse();
  }

  skipBlanks(): void {
    this.take(BLANKS);
  }

  atWordEnd(): boolean {
    return this.sees(WORD_END);
  }

  since(start: number): Span {
    return { start, end: this.at };
  }

  nest<T>(read: () => T): T {
    if (this.depth >= MAX_NESTING) this.refuse(TOO_DEEP);
    this.depth++;
    try {
      return read();
    } finally {
      this.depth--;
    }
  }

  /** Gives up on the statement being read, blaming the rest of the line. */
  refuse(reason = MISREAD): never {
    const start = Math.max(0, Math.min(this.at, this.source.trimEnd().length - 1));
    const newline = this.source.indexOf("\n", start + 1);
    throw new Unproven(reason, { start, end: newline < 0 ? this.source.length : newline });
  }

  /** Records that the text just read is unproven, and reads on. */
  doubt(start: number, reason: string): void {
    this.doubts.push({ span: this.since(start), reason });
  }

  /** Records syntax that another shell would read differently. */
  bashOnly(start: number): void {
    if (this.dialect !== "bash") this.doubt(start, "this syntax needs bash, and the shell that runs it may be another");
  }
}
