import type { SessionEntry } from "@earendil-works/pi-coding-agent";

/** After this long the user may have turned to something else. */
const LONG_RUN_MS = 30_000;
/** A screen that opens later than this after the model's last word was asked for. */
const JUST_ENDED_MS = 5_000;

const roleOf = (entry: SessionEntry) => (entry.type === "message" ? entry.message.role : undefined);

/** Whether the model has just stopped, after working for long with no word from the user. */
export function followsLongRun(branch: readonly SessionEntry[], lastAnswered: number, now: number): boolean {
  const end = branch.findLastIndex((entry) => roleOf(entry) === "assistant" || roleOf(entry) === "toolResult");
  // An extension's message can start a run too.
  const start = branch.findLast(
    (entry, index) => index < end && (roleOf(entry) === "user" || entry.type === "custom_message"),
  );
  const age = (entry: SessionEntry | undefined) => now - Date.parse(entry?.timestamp ?? "");
  return age(branch[end]) < JUST_ENDED_MS && Math.min(age(start), now - lastAnswered) >= LONG_RUN_MS;
}
