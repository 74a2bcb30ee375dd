import type { SessionEntry } from "@earendil-works/pi-coding-agent";
import type { DoneStep, Round, State } from "@pi-plan/core";
import { field } from "../../base/values.ts";
import { isEntry } from "../../pi/entries.ts";
import { ENTRY } from "../../pi/names.ts";
import { type Journal, mapTexts, VERSION } from "./journal.ts";
import { migratePeerState } from "./peer.ts";
import { snapshotEntry, stepEntry } from "./schema.ts";

/** `writer` is the session that stored the state: another one for a fork, none for another extension's. */
export type Stored = { state: State; writer: string | undefined } | { damage: string };

/** The state at the end of a branch: its last snapshot, and the steps ticked since. */
export function readState(
  branch: readonly SessionEntry[],
  journal: Journal,
  newRound: () => Round,
): Stored | undefined {
  const at = branch.findLastIndex((entry) => isEntry(entry, ENTRY.state));
  const entry = branch[at];
  if (entry?.type !== "custom") return undefined;

  if (field(entry.data, "version") !== undefined) return readSnapshot(branch.slice(at), journal);
  const state = migratePeerState(entry.data, branch, at, newRound());
  return state ? { state, writer: undefined } : { damage: "it has no known format" };
}

/** The state that a snapshot, the first of `entries`, and the steps after it add up to. */
export function readSnapshot(entries: readonly SessionEntry[], journal: Journal): Stored {
  if (entries.some(isFromNewerRelease)) return { damage: "a newer pi-plan wrote it, so update pi-plan" };
  const snapshot = snapshotEntry.safeParse(field(entries[0], "data"));
  if (!snapshot.success) return { damage: `its ${snapshot.error.issues[0]?.path.join(".")} is not valid` };

  let complete = true;
  const state = mapTexts(snapshot.data.state, (id) => {
    complete &&= journal.textOf(id) !== undefined;
    return journal.textOf(id) ?? "";
  });
  if (!complete) return { damage: "a plan's text is missing or altered" };
  return { state: withSteps(state, entries), writer: snapshot.data.sessionId };
}

const isFromNewerRelease = (entry: SessionEntry): boolean =>
  (isEntry(entry, ENTRY.state) || isEntry(entry, ENTRY.step)) && Number(field(entry.data, "version")) > VERSION;

function withSteps(state: State, entries: readonly SessionEntry[]): State {
  if (state.phase !== "implementing") return state;
  const done = new Map<number, DoneStep>(state.plan.done.map((step) => [step.index, step]));
  for (const entry of entries) {
    const step = isEntry(entry, ENTRY.step) ? stepEntry.safeParse(entry.data).data : undefined;
    if (step && step.index <= state.work.steps)
      done.set(step.index, { index: step.index, evidence: step.evidence, verified: step.verified });
  }
  return { ...state, plan: { ...state.plan, done: [...done.values()] } };
}
