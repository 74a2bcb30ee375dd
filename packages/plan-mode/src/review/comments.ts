import { randomUUID } from "node:crypto";
import type { Comment } from "@pi-plan/core/internal";
import type { Comment as ShownComment } from "@pi-plan/ui";
import type { Dispatcher } from "../session/ports.ts";

/** The screen names every author but the user. */
export const shownComment = ({ author, approved: _approved, ...comment }: Comment): ShownComment =>
  author === "user" ? comment : { ...comment, author };

export const shownSuggestion = (comment: Comment): ShownComment => ({ ...shownComment(comment), suggested: true });

/** The screen reports its whole list at each change, and the record takes one comment at a time. */
export function commentRecorder(rt: Dispatcher): (comments: readonly ShownComment[]) => void {
  // A comment has no id on the screen where it was written.
  const newIds = new WeakMap<ShownComment, string>();
  // Suggestions that arrive later are not on this screen, and so are not dropped by it.
  const offered = new Set(rt.state.phase === "ready" ? rt.state.review.suggestions?.map(({ id }) => id) : []);
  return (comments) => {
    const known = rt.state.phase === "ready" ? rt.state.plan.notes : [];
    const idOf = (comment: ShownComment, at: number): string => {
      const edited = comments.length === known.length ? known[at] : undefined;
      const id = comment.id ?? newIds.get(comment) ?? edited?.id ?? randomUUID().slice(0, 8);
      newIds.set(comment, id);
      return id;
    };
    const shown = new Map(comments.map((comment, at) => [idOf(comment, at), comment]));
    for (const [id, { from, to, quote, text, author = "user", suggested }] of shown)
      if (!suggested && known.find((note) => note.id === id)?.text !== text)
        rt.dispatch({ type: "commentAdded", comment: { id, author, from, to, quote, text } });
    for (const { id } of known) if (!shown.has(id)) rt.dispatch({ type: "commentRemoved", id });
    for (const id of offered) if (!shown.has(id) && offered.delete(id)) rt.dispatch({ type: "commentRemoved", id });
  };
}
