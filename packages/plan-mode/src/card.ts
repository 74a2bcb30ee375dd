import type { EntryRenderer } from "@earendil-works/pi-coding-agent";
import { Box } from "@earendil-works/pi-tui";
import { sanitize, transcriptRow } from "@pi-plan/ui/rows";

/** A transcript entry that the model never reads: a stored plan, collapsed, or a short report, always open. */
export type Card = { version: 1; title: string; summary: string } & ({ textId: string } | { body: string });

export const renderCard =
  (textOf: (id: string) => string | undefined): EntryRenderer<Card> =>
  ({ data: card }, { expanded, keyHint }, theme) => {
    if (card?.version !== 1) return undefined;
    const open = expanded || "body" in card;
    const summary = [
      theme.fg("accent", theme.bold(sanitize(card.title))),
      sanitize(card.summary),
      ...(open ? [] : [keyHint("app.tools.expand", "to expand")]),
    ].join(theme.fg("muted", " · "));
    const box = new Box(1, 0);
    box.addChild(transcriptRow({ summary, detail: "body" in card ? card.body : textOf(card.textId), expanded: open }));
    return box;
  };
