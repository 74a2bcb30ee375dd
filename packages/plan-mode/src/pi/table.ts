import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Card, CardRow } from "./card.ts";
import { ENTRY } from "./names.ts";
import { output } from "./output.ts";

type Table = Pick<Card, "title" | "summary"> & { rows: readonly (CardRow & { label: string })[] };

/** A card in a terminal, where a notification is dim and the next one replaces it; aligned text elsewhere. */
export async function showTable({ pi, ctx }: { pi: ExtensionAPI; ctx: ExtensionContext }, table: Table): Promise<void> {
  const column = Math.max(...table.rows.map(({ label }) => label.length)) + 1;
  if (ctx.mode === "tui") pi.appendEntry<Card>(ENTRY.card, { version: 1, ...table });
  else await output(ctx, table.rows.map(({ label, text }) => label.padEnd(column) + text).join("\n"));
}
