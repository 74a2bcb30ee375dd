import type { SessionEntry } from "@earendil-works/pi-coding-agent";
import { ENTRY } from "../names.ts";
import { field, isEntry } from "./journal.ts";

/** What a snapshot says of its round's file. */
export interface FileRecord {
  roundId: unknown;
  /** The round reviewed a plan from the library. */
  opened: boolean;
  written: unknown;
  draft: boolean;
}

/** What the snapshots among `entries` say of a plan file, oldest first. The state forgets that when a round ends. */
export function recordsOf(file: string, entries: readonly SessionEntry[]): FileRecord[] {
  return entries.flatMap((entry) => {
    const round = isEntry(entry, ENTRY.state) ? field(field(entry.data, "state"), "round") : undefined;
    if (field(round, "file") !== file) return [];
    return {
      roundId: field(round, "id"),
      opened: field(round, "origin") === "stored",
      written: field(round, "written"),
      draft: field(round, "draft") === true,
    };
  });
}
