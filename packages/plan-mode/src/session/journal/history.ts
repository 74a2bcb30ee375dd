// What earlier snapshots say of a plan. The state forgets that when a round ends.

import type { SessionEntry } from "@earendil-works/pi-coding-agent";
import type { Plan } from "@pi-plan/core";
import { digest, field } from "../../base/values.ts";
import { isEntry } from "../../pi/entries.ts";
import { ENTRY } from "../../pi/names.ts";
import type { Journal } from "./journal.ts";
import { readSnapshot } from "./read.ts";

const partOf = (entry: SessionEntry, name: "round" | "revision" | "plan" | "saved"): unknown =>
  isEntry(entry, ENTRY.state) ? field(field(entry.data, "state"), name) : undefined;

interface FileRecord {
  roundId: unknown;
  written: unknown;
  draft: boolean;
}

/** What the rounds among `entries` noted of a plan file, oldest first. */
export function recordsOf(file: string, entries: readonly SessionEntry[]): FileRecord[] {
  return entries.flatMap((entry) => {
    const round = partOf(entry, "round");
    if (field(round, "file") !== file) return [];
    return { roundId: field(round, "id"), written: field(round, "written"), draft: field(round, "draft") === true };
  });
}

/** The plan files that a session has made or opened, without those of the session that it was forked from. */
export function filesOfSession(sessionId: string, entries: readonly SessionEntry[]): string[] {
  const isOwn = (entry: SessionEntry) => field(field(entry, "data"), "sessionId") === sessionId;
  const filesIn = (entry: SessionEntry) =>
    (["round", "plan", "saved"] as const).map((name) => field(partOf(entry, name), "file"));
  const inherited = new Set(entries.filter((entry) => !isOwn(entry)).flatMap(filesIn));
  const own = new Set(entries.filter(isOwn).flatMap(filesIn));
  return [...own].filter((file): file is string => typeof file === "string" && !inherited.has(file));
}

/** A plan is known by its file, and by its text in case it had none. */
function isAbout({ file, text }: Plan): (entry: SessionEntry) => boolean {
  const id = digest(text);
  return (entry) =>
    (["round", "revision", "plan"] as const)
      .map((name) => partOf(entry, name))
      .some((part) => field(part, "text") === id || (file !== undefined && field(part, "file") === file));
}

/** Whether the plan was opened from the library, and has not been approved since. */
export function wasOpened(plan: Plan, branch: readonly SessionEntry[]): boolean {
  const last = branch.findLast(isAbout(plan));
  return last !== undefined && field(partOf(last, "round"), "origin") === "stored";
}

/** The plan as the branch last implemented it, with the progress that it had reached. */
export function lastImplemented(plan: Plan, branch: readonly SessionEntry[], journal: Journal): Plan | undefined {
  const isAboutPlan = isAbout(plan);
  const start = branch.findLastIndex((entry) => partOf(entry, "plan") !== undefined && isAboutPlan(entry));
  if (start === -1) return undefined;
  const end = branch.findIndex((entry, at) => at > start && isEntry(entry, ENTRY.state));
  const stored = readSnapshot(branch.slice(start, end === -1 ? undefined : end), journal);
  return "state" in stored && stored.state.phase === "implementing" ? stored.state.plan : undefined;
}
