import type { Theme } from "@earendil-works/pi-coding-agent";
import { visibleWidth } from "@earendil-works/pi-tui";
import { oneLine } from "../../sanitize.ts";
import { clip, wrap } from "../../width.ts";
import { rule } from "../chrome.ts";

const MIN_TITLE = 14;
const NARROW = 60;

export const paintSummary = (summary: string, theme: Theme): string =>
  summary
    .replace(/\+\d+/, (added) => theme.fg("toolDiffAdded", added))
    .replace(/−\d+/, (removed) => theme.fg("toolDiffRemoved", removed));

/** A long title gives way to the facts. */
export function titleRule(theme: Theme, width: number, title: string, facts: readonly string[]): string {
  const right = facts.filter(Boolean).join(theme.fg("dim", " · "));
  const room = Math.max(MIN_TITLE, width - visibleWidth(right) - 7);
  return rule(theme, width, clip(theme.fg("accent", theme.bold(oneLine(title))), room), right);
}

/** What the user should know but might not scroll to: whole if it fits, and else a row each, with the key for the rest. */
export function bannerOf(warnings: readonly string[], width: number, maxRows: number, theme: Theme) {
  // Only what can be shown is measured, however much there is.
  const limit = width * (maxRows + 1);
  const texts = warnings.slice(0, maxRows).map((warning) => oneLine(warning.slice(0, limit)));
  const whole = texts.flatMap((text) => wrap(text, width - 1, " ! "));
  const hidden = warnings.length - texts.length;
  const isWhole = hidden === 0 && whole.length <= maxRows && warnings.every(({ length }) => length <= limit);
  if (isWhole) return { isWhole, rows: whole.map((row) => theme.fg("warning", row)) };
  const pointer = width < NARROW ? " press !" : ` · ${hidden > 0 ? `${hidden} more` : "more"}: press !`;
  const rows = texts.map((text, index) => {
    const end = index === texts.length - 1 ? pointer : "";
    return clip(theme.fg("warning", ` ! ${text}`), width - 1 - end.length) + theme.fg("muted", end);
  });
  return { isWhole, rows };
}
