import type { AnyComment, LineRange } from "../../review.ts";
import type { ReviewAnswer } from "../../screen.ts";
import type { Hint } from "../chrome.ts";
import type { Key } from "../keys.ts";
import type { Host, View } from "../mount.ts";
import type { Button } from "./action-bar.ts";
import type { Reader } from "./reader.ts";
import type { Remark } from "./remarks.ts";
import type { Row } from "./row.ts";

export type Action = Button & { id?: string; run(): void };

/** What the review lends to its parts. */
export interface Controls {
  host: Host;
  reader: Reader;
  /** Says this in place of the keys, until the next key. */
  notify(notice: string): void;
  /** Puts a view in place of the actions; with none, brings those back. */
  dock(view?: View): void;
  finish(choice: ReviewAnswer["choice"]): void;
}

/** What is under review: a plan, or code. Its lines are those of `Row.line`. */
export interface Subject {
  /** The largest number in the gutter. */
  lastNumber: number;
  /** The columns that `draw` puts before each row. */
  margin: number;
  /** These two return the same array for as long as nothing in it has changed. */
  rows(width: number, comments: readonly AnyComment[]): readonly Row[];
  remarks(rows: readonly Row[]): readonly Remark[];
  draw(row: Row): string;
  /** The row to open on, if not the usual one. */
  opensAt?(row: Row): boolean;
  /** Themed, for the title's row. */
  facts(): string[];
  /** A themed row under the title that says where the cursor is. */
  whereabouts?(width: number): string;
  /** For the banner, before the hints. */
  warnings: readonly string[];
  actions(): Action[];
  key(key: Key): boolean;
  /** Its keys that matter where the cursor is, and all of them. */
  hints(): Hint[];
  help: readonly Hint[];
  /** What a comment on these lines starts as, or why there can be none. */
  blankComment(range: LineRange | undefined): AnyComment | string;
  linesOf(comment: AnyComment): LineRange | undefined;
  /** What the answer says beside the choice and the comments. */
  answer?(): object;
  checkpoint(): () => void;
  /** Forgets what was drawn in the old theme. */
  invalidate(): void;
  dispose?(): void;
}
