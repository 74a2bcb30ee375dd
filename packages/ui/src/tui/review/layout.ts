import type { Theme } from "@earendil-works/pi-coding-agent";
import type { Diff, DiffLine } from "../../diff.ts";
import { counted, type EarlierComment } from "../../review.ts";
import { oneLine } from "../../sanitize.ts";
import type { Comment, ReviewScreen } from "../../screen.ts";
import { diffRows, planRows, type Row, withRemarks } from "./document.ts";

interface Shown {
  width: number;
  /** Absent for the whole plan. */
  diff: Diff | undefined;
  comments: readonly Comment[];
}

/** Returns a function for a review's rows, which lays them out again only when what is shown has changed. */
export function reviewLayout({ plan, hints = [] }: ReviewScreen, earlier: readonly EarlierComment[], theme: Theme) {
  let whole: { width: number; rows: Row[] } | undefined;
  let last: (Shown & { rows: Row[] }) | undefined;
  const wholePlan = (width: number) => {
    if (whole?.width !== width) whole = { width, rows: planRows(plan, width) };
    return whole.rows;
  };
  return ({ width, diff, comments }: Shown): Row[] => {
    if (last?.width === width && last.diff === diff && last.comments === comments) return last.rows;
    const commented = ({ after }: DiffLine) =>
      comments.some(({ from, to }) => from <= after && after <= to) || earlier.some(({ line }) => line === after);
    const rows = diff ? diffRows(diff, width, theme, commented) : wholePlan(width);
    last = { width, diff, comments, rows: withRemarks(rows, { comments, earlier, hints }, width, theme) };
    return last.rows;
  };
}

/** One line for what the user should know but might not scroll to. */
export function bannerText({ hints = [] }: ReviewScreen, earlier: readonly EarlierComment[]): string {
  const unchanged = earlier.filter(({ status }) => status === "unchanged").length;
  return [
    unchanged > 0 ? `${unchanged} of ${counted(earlier.length, "earlier comment")} unchanged` : "",
    hints.length > 1 ? `${hints.length} hints` : "",
    oneLine(hints[0] ?? ""),
  ]
    .filter(Boolean)
    .join(" · ");
}
