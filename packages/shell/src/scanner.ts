import { MAX_NESTING, TOO_DEEP } from "./limits.ts";
import type { Span } from "./types.ts";

/** A position in a text that moves over what sticky patterns match. */
export class Scanner {
  readonly source: string;
  at = 0;
  depth = 0;
  readonly #defaultReason: string;

  constructor(source: string, defaultReason = "this cannot be proven") {
    this.source = source;
    this.#defaultReason = defaultReason;
  }

  get done(): boolean {
    return this.at >= this.source.length;
  }

  /** Whether the next character is one of these. It spares the paths that every word takes a slower pattern. */
  isAt(characters: string): boolean {
    return !this.done && characters.includes(this.source.charAt(this.at));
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

  /** Gives up, blaming the rest of the line. */
  refuse(reason = this.#defaultReason): never {
    const start = Math.max(0, Math.min(this.at, this.source.trimEnd().length - 1));
    const newline = this.source.indexOf("\n", start + 1);
    throw new Unproven(reason, { start, end: newline < 0 ? this.source.length : newline });
  }
}

/** Unwinds a reader that has met text it cannot account for. It always ends as a `run` finding. */
export class Unproven extends Error {
  readonly span: Span;

  constructor(reason: string, span: Span) {
    super(reason);
    this.span = span;
  }
}
