// What the session's earlier snapshots say of plan files, on all its branches.

import type { SessionEntry } from "@earendil-works/pi-coding-agent";
import { SLOTS } from "@pi-plan/core/internal";
import { field } from "../base/values.ts";
import { isEntry } from "../pi/entries.ts";
import { ENTRY } from "../pi/names.ts";

const stateOf = (entry: SessionEntry): unknown =>
  isEntry(entry, ENTRY.state) ? field(entry.data, "state") : undefined;

/** In version 1 the round held the file. */
const holdersIn = (entry: SessionEntry): unknown[] => ["round", ...SLOTS].map((key) => field(stateOf(entry), key));

interface FileNote {
  roundId: unknown;
  written: unknown;
  draft: boolean;
}

/** What the snapshots among `entries` noted of a plan file, oldest first. */
export function notesOn(file: string, entries: readonly SessionEntry[]): FileNote[] {
  return entries.flatMap((entry) => {
    const holder = holdersIn(entry).find((holder) => field(holder, "file") === file);
    const round = field(stateOf(entry), "round");
    return holder
      ? { roundId: field(round, "id"), written: field(holder, "written"), draft: field(round, "draft") === true }
      : [];
  });
}

/** The plan files that a session has made or opened, without those of the session that it was forked from. */
export function filesOfSession(sessionId: string, entries: readonly SessionEntry[]): string[] {
  const isOwn = (entry: SessionEntry) => field(field(entry, "data"), "sessionId") === sessionId;
  const filesIn = (entry: SessionEntry) => holdersIn(entry).map((holder) => field(holder, "file"));
  const inherited = new Set(entries.filter((entry) => !isOwn(entry)).flatMap(filesIn));
  const own = new Set(entries.filter(isOwn).flatMap(filesIn));
  return [...own].filter((file): file is string => typeof file === "string" && !inherited.has(file));
}

/** The file of the last plan that a snapshot names, however damaged the rest of it is. */
export function lastPlanFile(entries: readonly SessionEntry[]): string | undefined {
  const file = entries
    .flatMap((entry) => holdersIn(entry).toReversed())
    .map((holder) => field(holder, "file"))
    .findLast(Boolean);
  return typeof file === "string" ? file : undefined;
}
