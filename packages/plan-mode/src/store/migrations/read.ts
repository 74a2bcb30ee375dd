// The one way in for stored state: whichever version wrote it, it comes out as the present one.

import type { SessionEntry } from "@earendil-works/pi-coding-agent";
import type { Round } from "@pi-plan/core/internal";
import { stateSchema } from "@pi-plan/core/internal";
import { field } from "../../base/values.ts";
import { isEntry } from "../../pi/entries.ts";
import { ENTRY } from "../../pi/names.ts";
import type { Journal } from "../../session/journal.ts";
import { STATE_VERSION } from "../../session/journal.ts";
import { migratePeerState } from "./peer.ts";
import { readV1 } from "./session-v1.ts";
import type { Stored } from "./snapshot.ts";
import { INCOMPLETE, invalid, NEWER, snapshotOf } from "./snapshot.ts";
import { recordFromV2, stateFromV2 } from "./v2.ts";

const snapshot = snapshotOf(stateSchema);

/** The state at the end of a history, from its last snapshot. */
export function readState(
  history: readonly SessionEntry[],
  journal: Journal,
  newRound: () => Round,
): (Stored & { version?: number }) | undefined {
  const at = history.findLastIndex((entry) => isEntry(entry, ENTRY.state));
  const entry = history[at];
  if (entry?.type !== "custom") return undefined;

  const { data } = entry;
  const version = field(data, "version");
  switch (version) {
    case undefined: {
      const state = migratePeerState(data, history, at, newRound());
      return state ? { state, writer: undefined, version } : { damage: "it has no known format" };
    }
    case 1:
      return { ...readV1(history, at, journal), version };
    case 2: {
      const state = journal.resolve(field(data, "state"), (record) => recordFromV2(record, field(data, "sessionId")));
      return { ...validated(data, state && stateFromV2(state)), version };
    }
    case STATE_VERSION:
      return { ...validated(data, journal.resolve(field(data, "state"))), version };
    default:
      return Number(version) > STATE_VERSION ? NEWER : { damage: "its version is not valid" };
  }
}

function validated(stored: unknown, state: object | undefined): Stored {
  if (!state) return INCOMPLETE;
  const { data, error } = snapshot.safeParse({ ...Object(stored), state });
  return data ? { state: data.state, writer: data.sessionId } : invalid(error);
}
