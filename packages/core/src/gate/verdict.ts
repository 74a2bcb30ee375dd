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
  /** `offers` are the ways in which the user may allow the call, the safest first. */
  | ({ kind: "ask"; why: string; offers: readonly Grant[] } & Placement)
  | { kind: "refuse"; why: string };

const LONGEST_QUOTE = 200;

export const shortened = (text: string): string =>
  text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE - 1).toWellFormed()}…` : text;

/** The guilty words, short enough that a refusal never echoes a huge input. */
export const quote = (text: string): string => `\`${shortened(text)}\``;

/** What a call may do once the user has allowed it. */
export const verdictOf = (grant: Grant): Extract<Verdict, { kind: "run" | "contain" }> =>
  grant.kind === "withNetwork" ? { kind: "contain", network: true } : { kind: "run" };

export const isGranted = (offer: Grant, grants: readonly Grant[]): boolean =>
  grants.some(({ kind, value }) => kind === offer.kind && value === offer.value);

/** Asks, unless the user has already granted one of the offers. */
export function ask(why: string, offers: readonly Grant[], grants: readonly Grant[]): Verdict {
  const granted = offers.find((offer) => isGranted(offer, grants));
  return granted ? verdictOf(granted) : { kind: "ask", why, offers };
}
