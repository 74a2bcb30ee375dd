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
export class Commenting {
  comments: readonly AnyComment[];
  readonly #subject: Pick<Subject, "blankComment" | "linesOf">;
  readonly #controls: Controls;
  readonly #onComments: ShowOptions["onComments"];
  /** The comment that was deleted last, until it is brought back. */
  #deleted: AnyComment | undefined;

  constructor(
    comments: readonly AnyComment[],
    subject: Pick<Subject, "blankComment" | "linesOf">,
    controls: Controls,
    onComments: ShowOptions["onComments"],
  ) {
    this.comments = comments;
    this.#subject = subject;
    this.#controls = controls;
    this.#onComments = onComments;
  }

  key({ name, text }: Key): boolean {
    if (text === "c") this.write();
    else if (text === "x" || name === "delete") this.#delete(this.#atCursor());
    else if (text === "y" && this.#suggestions().length > 0) this.#keep(this.#atCursor());
    else if (text === "u" && this.#deleted) {
      this.#set(withAdded(this.comments, this.#deleted));
      this.#deleted = undefined;
    } else if (text === "!") this.toNextRemark();
    else return false;
    return true;
  }

  toNextRemark(): void {
    const { reader, notify } = this.#controls;
    if (!reader.goTo(({ remark }) => remark === "comment" || remark === "hint"))
      notify("No comments, and no more hints.");
  }

  /** The keys that matter where the cursor is. */
  hints(): Hint[] {
    const comment = this.#controls.reader.row?.comment;
    if (!comment) return [["c", "comment"]];
    return comment.suggested
      ? [
          ["y", "keep"],
          ["x", "drop"],
          ["c", "edit"],
        ]
      : [
          ["c", "edit"],
          ["x", "delete"],
        ];
  }

  /** For the banner. */
  warnings(): string[] {
    const { length } = this.#suggestions();
    return length > 0
      ? [`${counted(length, "comment")} marked ?: y keeps one, x drops it. Only those kept are sent.`]
      : [];
  }

  write(): void {
    const { host, reader, notify, dock } = this.#controls;
    const chosen = reader.selecting ? undefined : reader.row?.comment;
    const blank = chosen ?? this.#subject.blankComment(reader.range);
    if (typeof blank === "string") {
      notify(blank);
      return;
    }
    const target = chosen ?? commentToWrite(this.comments, blank);
    const field = textField(host, {
      title: `Comment on ${passageLabel(target)}`,
      // Two comments can share their lines, and each has its own unsent text.
      id: JSON.stringify(target),
      text: target.text,
      onSubmit: (text) => {
        this.#set(withComment(this.comments, target, text));
        dock();
      },
      onCancel: () => dock(),
    });
    dock({
      render: field.render,
      key(key) {
        field.key(key);
        return true;
      },
      writing: () => true,
    });
  }

  checkpoint(): () => void {
    const [comments, deleted] = [this.comments, this.#deleted];
    return () => {
      if (comments !== this.comments) this.#set(comments);
      this.#deleted = deleted;
    };
  }

  #suggestions(): AnyComment[] {
    return this.comments.filter(({ suggested }) => suggested);
  }

  #atCursor(): AnyComment | undefined {
    const { row, range } = this.#controls.reader;
    const touches = (comment: AnyComment) => {
      const lines = this.#subject.linesOf(comment);
      return covers(lines, range?.from) || covers(range, lines?.from);
    };
    return row?.comment ?? this.comments.findLast(touches);
  }

  #keep(target: AnyComment | undefined): void {
    if (!target?.suggested) {
      this.#controls.notify("Move to a comment marked ? first: ! goes to the next one.");
      return;
    }
    this.#toNextSuggestion(target);
    this.#set(withComment(this.comments, target, target.text));
  }

  #delete(target: AnyComment | undefined): void {
    if (!target) {
      this.#controls.notify("No comment on this line.");
      return;
    }
    if (target.suggested) this.#toNextSuggestion(target);
    this.#set(withComment(this.comments, target, ""));
    this.#deleted = target;
    this.#controls.notify(`Comment ${target.suggested ? "dropped" : "deleted"}; u brings it back.`);
  }

  #toNextSuggestion(decided: AnyComment): void {
    this.#controls.reader.goTo(({ comment }) => comment?.suggested === true && comment !== decided);
  }

  #set(comments: readonly AnyComment[]): void {
    this.#controls.reader.clearSelection();
    this.comments = comments;
    this.#onComments?.(comments);
  }
}
