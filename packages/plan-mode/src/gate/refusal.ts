import type { Verdict } from "@pi-plan/core";

export const refusal = (why: string): string => `Plan mode refused this. ${why}`;

/** A later handler cannot wait for a dialog, so whatever would ask is refused. */
export function rejectRewrite(verdict: Extract<Verdict, { why: string }>): never {
  throw new Error(refusal(`Another extension changed the call after it was allowed. ${verdict.why}`));
}
