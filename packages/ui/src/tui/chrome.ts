import type { Theme } from "@earendil-works/pi-coding-agent";
import { visibleWidth } from "@earendil-works/pi-tui";
import { clip } from "../width.ts";
import type { Host } from "./mount.ts";

export type Hint = readonly [key: string, meaning: string];

/** A border with text set into it. The text on the right gives way when the left would lose over half the row. */
export function rule(theme: Theme, width: number, left = "", right = ""): string {
  const line = (length: number) => theme.fg("border", "─".repeat(Math.max(0, length)));
  const rightRoom = width - 6 - Math.min(visibleWidth(left), Math.floor(width / 2));
  const end = right ? ` ${clip(right, rightRoom - 1)} ${line(1)}` : "";
  const start = left ? `${line(1)} ${clip(left, width - visibleWidth(end) - 4)} ` : "";
  return start + line(width - visibleWidth(start) - visibleWidth(end)) + end;
}

/** The row of keys, or a notice in its place. Hints that do not fit are dropped from the end, but the last one stays. */
export function hintRow(host: Host, hints: readonly Hint[], width: number, notice?: string): string {
  const { theme } = host;
  if (host.holding()) return theme.fg("warning", " Typing goes to your draft. Pause first.");
  if (notice) return ` ${theme.fg("warning", notice)}`;
  const parts = hints.map(([key, meaning]) => theme.fg("dim", key) + theme.fg("muted", ` ${meaning}`));
  while (parts.length > 1 && visibleWidth(parts.join("  ")) >= width) parts.splice(-2, 1);
  return ` ${parts.join("  ")}`;
}
