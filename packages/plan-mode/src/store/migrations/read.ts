import type { SessionEntry } from "@earendil-works/pi-coding-agent";
import type { Round, State } from "@pi-plan/core/internal";
import { stateSchema } from "@pi-plan/core/internal";
import { field } from "../../base/values.ts";
import { isEntry } from "../../pi/entries.ts";
import { ENTRY } from "../../pi/names.ts";
import type { Journal } from "../../session/journal.ts";
import { STATE_VERSION } from "../../session/journal.ts";
import { migratePeerState } from "./peer.ts";
import type { StoredV1 } from "./session-v1.ts";
import { readV1 } from "./session-v1.ts";
import { INCOMPLETE, invalid, NEWER, snapshotOf } from "./snapshot.ts";

export type Stored =
  /** `writer` is the session that stored it: another one for a fork, none for another extension's. */
  { state: State; writer: string | undefined; ticks?: undefined } | StoredV1 | { damage: string };

const snapshot = snapshotOf(stateSchema);

/** The state at the end of a history, from its last snapshot. */
export function readState(
  history: readonly SessionEntry[],
  journal: Journal,
  newRound: () => Round,
): Stored | undefined {
  const at = history.findLastIndex((entry) => isEntry(entry, ENTRY.state));
  const entry = history[at];
  if (entry?.type !== "custom") return undefined;

  const version = field(entry.data, "version");
  if (version === undefined) {
    const state = migratePeerState(entry.data, history, at, newRound());
    return state ? { state, writer: undefined } : { damage: "it has no known format" };
  }
  if (version === 1) return readV1(history, at, journal);
  if (version !== STATE_VERSION)
    return Number(version) > STATE_VERSION ? NEWER : { damage: "its version is not valid" };

  const state = journal.resolve(field(entry.data, "state"));
  if (!state) return INCOMPLETE;
  const { data, error } = snapshot.safeParse({ ...Object(entry.data), state });
  return data ? { state: data.state, writer: data.sessionId } : invalid(error);
}
