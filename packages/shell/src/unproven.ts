import type { Span } from "./types.ts";

/** Unwinds a reader that has met text it cannot account for. It always ends as a `run` finding. */
export class Unproven extends Error {
  readonly span: Span;

  constructor(reason: string, span: Span) {
    super(reason);
    this.span = span;
  }
}
