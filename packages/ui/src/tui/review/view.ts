import type { TuiMouseEvent } from "@earendil-works/pi-tui";
import { summarize } from "../../diff.ts";
import {
  alternativeLabel,
  blankComment,
  compareRevisions,
  counted,
  ownComment,
  rangeLabel,
  VIEW_ALTERNATIVES,
  VIEW_CHANGES,
  withComment,
} from "../../review.ts";
import { sourceLines } from "../../sanitize.ts";
import type { Comment, ReviewAction, ReviewAnswer, ReviewScreen, ShowOptions } from "../../screen.ts";
import { hintRow, rule } from "../chrome.ts";
import { textField } from "../field.ts";
import { clamp, cycle, horizontalStep, type Key } from "../keys.ts";
import { menuView } from "../menu.ts";
import type { Host, View } from "../mount.ts";
import { type ActionBar, actionBar, type Button, captionRows } from "./action-bar.ts";
import { paintSummary, titleRule } from "./diff-view.ts";
import { helpView, keyHints } from "./help.ts";
import { bannerText, reviewLayout } from "./layout.ts";
import { Reader } from "./reader.ts";

interface State {
  comments: readonly Comment[];
  showsDiff: boolean;
  /** The button that Enter runs, once the user has picked one. */
  picked?: number;
  notice?: string;
  /** The comment that was deleted last, until it is brought back. */
  deleted?: Comment;
}

/** An `instant` button changes nothing, so its letter needs no Enter. */
type Action = Button & { id?: string; run(): void; instant?: boolean };

export class ReviewView implements View {
  readonly #screen: ReviewScreen;
  readonly #host: Host;
  readonly #done: (answer: ReviewAnswer) => void;
  readonly #onComments: ShowOptions["onComments"];
  readonly #revisions: ReturnType<typeof compareRevisions>;
  readonly #summary: string;
  readonly #reader: Reader;
  #layout: ReturnType<typeof reviewLayout>;
  #state: State;
  /** What stands in place of the actions: a comment being written, the alternatives or the keys. */
  #dock: View | undefined;
  /** Text that was left with Escape comes back when the same lines are commented on again. */
  readonly #unsaved = new Map<Comment | string, string>();
  #drawn: { readerTop: number; dockTop: number; barTop: number; bar?: ActionBar } = {
    readerTop: 1,
    dockTop: 1,
    barTop: 1,
  };

  constructor(
    screen: ReviewScreen,
    host: Host,
    done: (answer: ReviewAnswer) => void,
    onComments: ShowOptions["onComments"],
  ) {
    this.#screen = screen;
    this.#host = host;
    this.#done = done;
    this.#onComments = onComments;
    this.#revisions = compareRevisions(screen);
    const { diff, earlier } = this.#revisions;
    this.#summary = diff ? summarize(diff) : "";
    this.#reader = new Reader(host, sourceLines(screen.plan).length);
    this.#layout = reviewLayout(screen, earlier, host.theme);
    this.#state = { comments: screen.comments ?? [], showsDiff: diff !== undefined };
  }

  invalidate(): void {
    this.#layout = reviewLayout(this.#screen, this.#revisions.earlier, this.#host.theme);
  }

  writing(): boolean {
    return this.#reader.searching || this.#dock?.writing?.() === true;
  }

  checkpoint(): () => void {
    const [state, dock, restoreReader] = [this.#state, this.#dock, this.#reader.checkpoint()];
    return () => {
      this.#setComments(state.comments);
      [this.#state, this.#dock] = [state, dock];
      restoreReader();
    };
  }

  render(width: number, height: number): string[] {
    const { theme } = this.#host;
    const { comments, showsDiff } = this.#state;
    const reader = this.#reader;
    const warning = bannerText(this.#screen, this.#revisions.earlier);
    const banner = warning ? [theme.fg("warning", ` ! ${warning}`)] : [];
    const readerTop = 1 + banner.length;
    const other = this.#dock?.render(width, height - readerTop - 1) ?? reader.renderSearch(width);
    const maxRows = clamp(Math.floor(height / 6), 1, 4);
    const bar = other ? undefined : actionBar(this.#actions(), this.#selected(), { width, maxRows, theme });
    const caption = this.#caption(width);
    const dock = other ?? [
      ...caption,
      ...(bar?.rows ?? []),
      hintRow(this.#host, keyHints(this.#host, reader), width, this.#state.notice),
    ];
    const rows = this.#layout({
      width: reader.textWidth(width),
      diff: showsDiff ? this.#revisions.diff : undefined,
      comments,
    });
    const room = Math.max(1, height - readerTop - dock.length);
    reader.setPage({ rows, height: room });
    this.#drawn = { readerTop, dockTop: readerTop + room, barTop: readerTop + room + caption.length, bar };
    const facts = [
      paintSummary(this.#summary, theme),
      comments.length > 0 ? theme.fg("accent", counted(comments.length, "comment")) : "",
      reader.progress && theme.fg("muted", reader.progress),
    ];
    return [titleRule(theme, width, this.#screen.title, facts), ...banner, ...reader.render(width, comments), ...dock];
  }

  key(key: Key): boolean {
    this.#update({ notice: undefined });
    if (key.name === "interrupt") this.#finish("closed");
    else if (this.#dock) return this.#dock.key(key);
    else if (this.#reader.searching) return this.#reader.key(key);
    else return this.#letterKey(key) || this.#reader.key(key) || this.#reviewKey(key);
    return true;
  }

  mouse(event: TuiMouseEvent): void {
    const { readerTop, dockTop, barTop, bar } = this.#drawn;
    const { type, x, y } = event;
    if (this.#dock && y >= dockTop) this.#dock.mouse?.({ ...event, y: y - dockTop });
    else if (type === "wheel") this.#reader.mouse(event, y - readerTop);
    else if (this.#dock) return;
    else if (y >= dockTop) {
      const clicked = type === "click" ? bar?.buttonAt(x, y - barTop) : undefined;
      if (clicked !== undefined) this.#actions()[clicked]?.run();
    } else if (y < readerTop) {
      if (type === "click" && y > 0) this.#nextRemark();
    } else if (type === "click" && event.clickCount === 2) this.#writeComment();
    else this.#reader.mouse(event, y - readerTop);
  }

  #letterKey({ text }: Key): boolean {
    const actions = this.#actions();
    const index = actions.findIndex(({ key }) => key !== undefined && key.toLowerCase() === text.toLowerCase());
    if (actions[index]?.instant) actions[index].run();
    else if (index >= 0) this.#update({ picked: index });
    return index >= 0;
  }

  #reviewKey(key: Key): boolean {
    const { name, text } = key;
    const actions = this.#actions();
    const selected = this.#selected();
    const [edit, dismiss] = [this.#withRole("edit"), this.#withRole("dismiss")];
    const step = horizontalStep(key);
    if (name === "cancel") this.#finish(dismiss ? { action: dismiss.id } : "closed");
    else if (name === "externalEditor" && edit) this.#finish({ action: edit.id });
    else if (name === "confirm" && selected !== undefined) actions[selected]?.run();
    else if (name === "confirm") this.#update({ notice: "Select an action first: its letter, or ←→." });
    else if (step) this.#update({ picked: cycle((selected ?? (step > 0 ? -1 : 0)) + step, actions.length) });
    else if (text === "c") this.#writeComment();
    else if (text === "x" || name === "delete") this.#deleteComment();
    else if (text === "u" && this.#state.deleted) this.#restoreComment(this.#state.deleted);
    else if (text === "!") this.#nextRemark();
    else if (text === "?") this.#dock = helpView(this.#host, actions, edit !== undefined, this.#closeDock);
    else return false;
    return true;
  }

  #actions(): Action[] {
    const { actions, alternatives = [] } = this.#screen;
    const { showsDiff } = this.#state;
    const free = (key: string) => (actions.some((action) => action.key?.toLowerCase() === key) ? undefined : key);
    const given: Action[] = actions.map((action) => ({
      ...action,
      key: action.key ?? (action.role === "edit" ? free("e") : undefined),
      run: () => this.#finish({ action: action.id }),
    }));
    const own: Action[] = [];
    if (this.#revisions.diff) {
      const run = () => this.#update({ showsDiff: !showsDiff });
      own.push({ label: showsDiff ? "View whole plan" : VIEW_CHANGES, key: free("d"), run, instant: true });
    }
    if (alternatives.length > 0) {
      own.push({ label: VIEW_ALTERNATIVES, key: free("a"), run: () => this.#showAlternatives(), instant: true });
    }
    return given.toSpliced(actions.findIndex(({ role }) => role === "edit") + 1 || actions.length, 0, ...own);
  }

  /** The caller's preselection is withheld from someone with a prompt half written, whose next Enter may be for that. */
  #selected(): number | undefined {
    if (this.#state.picked !== undefined || this.#host.hasDraft()) return this.#state.picked;
    const index = this.#actions().findIndex(({ id }) => id !== undefined && id === this.#screen.selected);
    return index < 0 ? undefined : index;
  }

  #withRole(role: ReviewAction["role"]): ReviewAction | undefined {
    return this.#screen.actions.find((action) => action.role === role);
  }

  #caption(width: number): string[] {
    const { theme } = this.#host;
    const { range, selecting } = this.#reader;
    if (selecting && range) return [rule(theme, width, theme.fg("accent", `Selected ${rangeLabel(range)}`))];
    return captionRows(this.#actions(), this.#selected(), width, theme);
  }

  #writeComment(): void {
    const reader = this.#reader;
    const blank = reader.range && blankComment(this.#screen.plan, reader.range);
    const target =
      (reader.selecting ? undefined : reader.row?.comment) ??
      (blank && (ownComment(this.#state.comments, blank) ?? blank));
    if (!target) {
      this.#update({ notice: "Move to a numbered line to comment." });
      return;
    }
    const label = target === blank ? rangeLabel(target) : target;
    const field = textField(this.#host, {
      title: `Comment on ${rangeLabel(target)}`,
      text: this.#unsaved.get(label) ?? target.text,
      onSubmit: (text) => {
        this.#unsaved.delete(label);
        this.#setComment(target, text);
        this.#closeDock();
      },
      onCancel: () => {
        if (field.text().trim()) this.#unsaved.set(label, field.text());
        this.#closeDock();
      },
    });
    this.#dock = {
      render: field.render,
      key(key) {
        field.key(key);
        return true;
      },
      writing: () => true,
    };
  }

  #deleteComment(): void {
    const { comment, line = 0 } = this.#reader.row ?? {};
    const target = comment ?? this.#state.comments.findLast(({ from, to }) => from <= line && line <= to);
    if (!target) {
      this.#update({ notice: "No comment on this line." });
      return;
    }
    this.#setComment(target, "");
    this.#update({ deleted: target, notice: "Comment deleted; u brings it back." });
  }

  #restoreComment(deleted: Comment): void {
    this.#setComments([...this.#state.comments, deleted].sort((a, b) => a.from - b.from || a.to - b.to));
    this.#update({ deleted: undefined });
  }

  #nextRemark(): void {
    if (!this.#reader.jumpTo((row) => row.remark !== undefined)) this.#update({ notice: "No comments or hints." });
  }

  #showAlternatives(): void {
    const alternatives = this.#screen.alternatives ?? [];
    const choices = alternatives.map((one, index) => ({
      id: `${index}`,
      label: alternativeLabel(one),
      description: one.summary,
    }));
    const selected = `${alternatives.findIndex((one) => one.recommended)}`;
    const title = "Alternatives: another approach asks for a revision";
    this.#dock = menuView({ kind: "menu", title, choices, selected }, this.#host, (answer) => {
      const alternative = Number(answer?.id);
      if (answer && !alternatives[alternative]?.recommended) this.#finish({ alternative });
      else this.#closeDock();
    });
  }

  readonly #closeDock = (): void => {
    this.#dock = undefined;
  };

  #setComment(target: Comment, text: string): void {
    this.#reader.clearSelection();
    this.#setComments(withComment(this.#state.comments, target, text));
  }

  #setComments(comments: readonly Comment[]): void {
    if (comments === this.#state.comments) return;
    this.#update({ comments });
    this.#onComments?.(comments);
  }

  #update(change: Partial<State>): void {
    this.#state = { ...this.#state, ...change };
  }

  #finish(choice: ReviewAnswer["choice"]): void {
    this.#done({ choice, comments: this.#state.comments });
  }
}
