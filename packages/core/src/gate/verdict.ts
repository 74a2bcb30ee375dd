import type { Grant } from "../machine/state.ts";

/** Where an allowed command's writes go. */
export interface Placement {
  /** Paths outside the scratch folder that it is known to write, and that are to last the round. */
  temporary?: readonly string[];
  /** It runs in the round's trial, which is emptied first if `fresh`. */
  trial?: { fresh: boolean; doubt: string };
}

export type Verdict =
  | ({ kind: "run" } & Pick<Placement, "temporary">)
  | ({ kind: "contain"; network: boolean } & Placement)
  /** Each kind among the `offers` is a way to allow the call, the safest first, and takes all grants of that kind. */
  | ({ kind: "ask"; why: string; offers: readonly Grant[] } & Placement)
  | { kind: "refuse"; why: string };

const LONGEST_QUOTE = 200;

export const shortened = (text: string): string =>
  text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE - 1).toWellFormed()}…` : text;

/** Text in backticks, cut so that a refusal never echoes a huge input. */
export const quote = (text: string): string => `\`${shortened(text)}\``;

/** What a call may do once the user has allowed it. */
export const verdictOf = (grant: Pick<Grant, "kind">): Extract<Verdict, { kind: "run" | "contain" }> =>
  grant.kind === "withNetwork" ? { kind: "contain", network: true } : { kind: "run" };

export const isGranted = (offer: Grant, grants: readonly Grant[]): boolean =>
  grants.some(({ kind, value }) => kind === offer.kind && value === offer.value);

/** Asks for what is missing, unless the user has already granted all offers of one kind. */
export function ask(why: string, offers: readonly Grant[], grants: readonly Grant[]): Verdict {
  const missing = offers.filter((offer) => !isGranted(offer, grants));
  const granted = offers.find(({ kind }) => missing.every((offer) => offer.kind !== kind));
  return granted ? verdictOf(granted) : { kind: "ask", why, offers: missing };
}
