import { Scanner } from "../scanner.ts";
import type { Dialect } from "../site.ts";
import type { Span } from "../types.ts";
import type { Doubt, Link, Redirect, Statement } from "./ast.ts";

/** A here-document whose body starts after the next newline. */
export interface PendingHeredoc {
  redirect: Redirect;
  delimiter: string;
  quoted: boolean;
}

/** Reads the commands inside a word, for which the syntax tree is needed. */
interface Nested {
  /** At `$(`, `<(` or `>(`; reads past the closing parenthesis. */
  substitution(): Statement;
  /** The text between a pair of backticks. */
  script(span: Span): Statement;
}

const MISREAD = "this is not valid bash, or not a form that can be proven";

// A line continuation counts as a blank only where it cannot join two tokens into one.
const BLANKS = /(?:[ \t]|(?<=[ \t\n])\\\n|\\\n(?=[ \t]))*/y;
const CONTINUATION_AS_BLANK = /\\\n[ \t]/y;

/**
 * The audit's position in the source. It only moves over text that has been read by bash's own lexical rules, so
 * reaching the end proves that the syntax tree hid nothing.
 */
export class Cursor extends Scanner {
  readonly dialect: Dialect;
  readonly doubts: Doubt[];
  readonly nested: Nested;
  readonly links: Link[] = [];
  substitutionDepth = 0;
  heredocs: PendingHeredoc[] = [];

  constructor(source: string, dialect: Dialect, doubts: Doubt[], nested: Nested) {
    super(source, MISREAD);
    this.dialect = dialect;
    this.doubts = doubts;
    this.nested = nested;
  }

  skipBlanks(): void {
    if (this.isAt(" \t\\")) this.take(BLANKS);
  }

  atWordEnd(): boolean {
    return this.done || this.isAt(" \t\n;&|()<>") || (this.isAt("\\") && this.sees(CONTINUATION_AS_BLANK));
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
