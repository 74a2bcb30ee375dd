import {
  type AnyComment,
  commentToWrite,
  counted,
  covers,
  passageLabel,
  withAdded,
  withComment,
} from "../../review.ts";
import type { ShowOptions } from "../../screen.ts";
import { textField } from "../field.ts";
import type { Key } from "../keys.ts";
import type { Hint } from "../panel.ts";
import type { Controls, Subject } from "./view.ts";

/** A review's comments, and the keys that change them. */
export function commenting(
  given: readonly AnyComment[],
  { blankComment, linesOf }: Subject,
  { host, reader, notify, dock }: Controls,
  onComments: ShowOptions["onComments"],
) {
  let comments = given;
  /** The comment that was deleted last, until it is brought back. */
  let deleted: AnyComment | undefined;

  const set = (next: readonly AnyComment[]) => {
    reader.clearSelection();
    comments = next;
    onComments?.(next);
  };
  const undecided = () => comments.filter(({ suggested }) => suggested).length;
  const atCursor = () => {
    const { row, range } = reader;
    const touches = (lines: typeof range) => covers(lines, range?.from) || covers(range, lines?.from);
    return row?.comment ?? comments.findLast((comment) => touches(linesOf(comment)));
  };
  /** After a second opinion's comment is kept or dropped, the cursor goes to the next. */
  const save = (target: AnyComment, text: string) => {
    if (target.suggested) reader.goTo(({ comment }) => comment?.suggested === true && comment !== target);
    set(withComment(comments, target, text));
  };
  const keep = (target: AnyComment | undefined) =>
    target?.suggested ? save(target, target.text) : notify("Move to a comment marked ? first: ! goes to the next one.");
  const remove = (target: AnyComment | undefined) => {
    if (!target) return notify("No comment on this line.");
    save(target, "");
    deleted = target;
    notify(`Comment ${target.suggested ? "dropped" : "deleted"}; u brings it back.`);
  };
  const write = () => {
    const chosen = reader.selecting ? undefined : reader.row?.comment;
    const blank = chosen ?? blankComment?.(reader.range) ?? "This is only to be read.";
    if (typeof blank === "string") return notify(blank);
    const target = chosen ?? commentToWrite(comments, blank);
    const onSubmit = (text: string) => {
      save(target, text);
      dock();
    };
    // Two comments can share their lines, and each has its own unsent text.
    const id = JSON.stringify(target);
    const title = `Comment on ${passageLabel(target)}`;
    dock(textField(host, { title, id, text: target.text, onSubmit, onCancel: () => dock() }));
  };
  const toNextRemark = () =>
    reader.goTo(({ remark }) => remark === "comment" || remark === "hint") || notify("No comments, and no more hints.");

  return {
    list: () => comments,
    write,
    toNextRemark,
    key({ name, text }: Key): boolean {
      if (text === "c") write();
      else if (text === "x" || name === "delete") remove(atCursor());
      else if (text === "y" && undecided() > 0) keep(atCursor());
      else if (text === "u" && deleted) {
        set(withAdded(comments, deleted));
        deleted = undefined;
      } else if (text === "!") toNextRemark();
      else return false;
      return true;
    },
    /** The keys that matter where the cursor is. */
    hints(): Hint[] {
      const comment = reader.row?.comment;
      if (!comment) return blankComment ? [["c", "comment"]] : [];
      const keeping: Hint[] = comment.suggested ? [["y", "keep"]] : [];
      return [...keeping, ["x", comment.suggested ? "drop" : "delete"], ["c", "edit"]];
    },
    warnings: () =>
      undecided() > 0
        ? [`${counted(undecided(), "comment")} marked ?: y keeps one, x drops it. Only those kept are sent.`]
        : [],
    checkpoint() {
      const before = { comments, deleted };
      return () => {
        if (before.comments !== comments) set(before.comments);
        deleted = before.deleted;
      };
    },
  };
}
