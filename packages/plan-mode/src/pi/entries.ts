import type { ExtensionContext, SessionEntry } from "@earendil-works/pi-coding-agent";
import { ENTRY, isOwnTool } from "./names.ts";

export const isEntry = (entry: SessionEntry, type: string): entry is Extract<SessionEntry, { type: "custom" }> =>
  entry.type === "custom" && entry.customType === type;

/** A card, or the result of one of our tools. A session that never planned has these after `/plan help`, for one. */
export const isOursToDraw = (entry: SessionEntry): boolean =>
  isEntry(entry, ENTRY.card) ||
  (entry.type === "message" && entry.message.role === "toolResult" && isOwnTool(entry.message.toolName));

/** Whether the branch stops at an entry whose parent is missing, as after a write that a full disk cut short. */
const isCutOff = (branch: readonly SessionEntry[]): boolean => !!branch[0]?.parentId;

/** The branch, and before each break in it what the session file held last. Pi's own branch ends at a break. */
export function historyOf({ sessionManager }: ExtensionContext): SessionEntry[] {
  let history = sessionManager.getBranch();
  const entries = isCutOff(history) ? sessionManager.getEntries() : [];
  while (isCutOff(history)) {
    const before = entries[entries.findIndex(({ id }) => id === history[0]?.id) - 1];
    if (!before || history.includes(before)) break;
    history = [...sessionManager.getBranch(before.id), ...history];
  }
  return history;
}
