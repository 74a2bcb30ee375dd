import type { EntryRenderer, ExtensionAPI, ExtensionContext, Theme } from "@earendil-works/pi-coding-agent";
import { Box, type Component, Spacer, truncateToWidth, visibleWidth, wrapTextWithAnsi } from "@earendil-works/pi-tui";
import { sanitize, transcriptRow } from "@pi-plan/ui/rows";
import { ENTRY } from "./names.ts";
import { output } from "./output.ts";

/** A line of a report. Its text is plain, and without a label it takes the whole width. */
export interface CardRow {
  label?: string;
  text: string;
  /** Quieter lines below the text. */
  details?: readonly string[];
  /** Left out while the card is folded. */
  isExtra?: boolean;
  tone?: "accent" | "success" | "warning" | "error" | "muted";
}

/** A transcript entry that the model never reads: a stored plan, collapsed, or a report, whose details may be folded. */
export type Card = { version: 1; title: string; summary: string } & (
  | { textId: string }
  | { rows: readonly CardRow[]; isFolded?: boolean }
);

/** Labels get a column of their own, or the row above their text where that would take over half the width. */
function table(rows: readonly CardRow[], theme: Theme, isFolded: boolean): Component {
  const column = rows.reduce((widest, { label = "" }) => Math.max(widest, visibleWidth(label)), 0) + 2;
  const draw = ({ label, text, details = [], tone }: CardRow, width: number): string[] => {
    if (!label) return wrapTextWithAnsi(theme.fg(tone ?? "text", sanitize(text)), width);
    const name = theme.fg(tone ?? "muted", sanitize(label));
    if (isFolded) return [truncateToWidth(name + " ".repeat(column - visibleWidth(name)) + sanitize(text), width, "…")];
    const indent = column <= width / 2 ? column : 2;
    const parts = [sanitize(text), ...details.map((detail) => theme.fg("muted", sanitize(detail)))];
    const lines = parts.flatMap((part) => wrapTextWithAnsi(part, Math.max(2, width - indent)));
    const indented = lines.map((line) => " ".repeat(indent) + line);
    if (indent !== column) return [...wrapTextWithAnsi(name, width), ...indented];
    return indented.with(0, name + " ".repeat(column - visibleWidth(name)) + lines[0]);
  };
  let last: { width: number; lines: string[] } | undefined;
  return {
    render(width) {
      if (last?.width !== width) last = { width, lines: rows.flatMap((row) => draw(row, width)) };
      return last.lines;
    },
    invalidate() {
      last = undefined;
    },
  };
}

export const renderCard =
  (textOf: (id: string) => string | undefined): EntryRenderer<Card> =>
  ({ data: card }, { expanded, keyHint }, theme) => {
    if (card?.version !== 1) return undefined;
    const box = new Box(1, 0);
    const heading = (...more: string[]) =>
      [theme.fg("accent", theme.bold(sanitize(card.title))), sanitize(card.summary), ...more].join(
        theme.fg("muted", " · "),
      );
    if ("rows" in card) {
      const isFolded = !!card.isFolded && !expanded;
      const summary = isFolded ? heading(keyHint("app.tools.expand", "for more")) : heading();
      box.addChild(transcriptRow({ summary, expanded: !isFolded }));
      if (!isFolded) box.addChild(new Spacer(1));
      box.addChild(
        table(
          card.rows.filter(({ isExtra }) => !isExtra || !isFolded),
          theme,
          isFolded,
        ),
      );
      return box;
    }

    let open = expanded;
    const draw = () => {
      const summary = open ? heading() : heading(keyHint("app.tools.expand", "to expand"));
      box.clear();
      box.addChild(transcriptRow({ summary, detail: textOf(card.textId), expanded: open }));
    };
    draw();
    // Pi expands a tool's row on a click, but not an entry's.
    return {
      render: (width) => box.render(width),
      invalidate: () => box.invalidate(),
      handleMouse({ type, button }) {
        if (type !== "click" || button !== "left") return undefined;
        open = !open;
        draw();
        return { handled: true };
      },
    };
  };

type Table = Pick<Card, "title" | "summary"> & { rows: readonly (CardRow & { label: string })[]; isFolded?: boolean };

/** A card in a terminal, where a notification is dim and the next one replaces it; aligned text elsewhere. */
export async function showTable({ pi, ctx }: { pi: ExtensionAPI; ctx: ExtensionContext }, table: Table): Promise<void> {
  const column = Math.max(...table.rows.map(({ label }) => label.length)) + 1;
  if (ctx.mode === "tui") pi.appendEntry<Card>(ENTRY.card, { version: 1, ...table });
  else await output(ctx, table.rows.map(({ label, text }) => label.padEnd(column) + text).join("\n"));
}
