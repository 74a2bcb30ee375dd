import type { SessionEntry } from "@earendil-works/pi-coding-agent";

export const isEntry = (entry: SessionEntry, type: string): entry is Extract<SessionEntry, { type: "custom" }> =>
  entry.type === "custom" && entry.customType === type;
