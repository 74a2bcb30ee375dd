import type { TuiMouseEvent } from "@earendil-works/pi-tui";
import { type AnyComment, counted, type LineRange, passageLabel } from "../../review.ts";
import type { ChangesScreen, ReviewAnswer, ReviewScreen, ShowOptions } from "../../screen.ts";
import { cycle, horizontalStep, type Key } from "../keys.ts";
import { menuView } from "../menu.ts";
import type { Host, View } from "../mount.ts";
import { type Hint, hintRow, rule } from "../panel.ts";
import { Commenting } from "./commenting.ts";
import {
  type ActionBar,
  actionBar,
  type Button,
  bannerOf,
  captionRows,
  helpView,
  keyHints,
  titleRule,
} from "./frame.ts";
import { Reader } from "./reader.ts";
import { commentRemark, hintRemark, lastResult, type Remark, type Row, remarkPlacer } from "./rows.ts";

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

interface ReviewOptions extends Pick<ShowOptions, "onComments" | "bookmark"> {
  host: Host;
  done(answer: ReviewAnswer): void;
}

/** Below this width the actions get a second row, and below this height the banner gets only one. */
const [NARROW, SHORT] = [72, 22];
const HEAD_ROWS = 4;
const NONE = -1;

/** The review's frame: title, banner, document, actions and keys. Its subject supplies the document. */
export class ReviewView implements View {
  readonly #screen: ReviewScreen | ChangesScreen;
  readonly #controls: Controls;
  readonly #subject: Subject;
  readonly #commenting: Commenting;
  #layout: (width: number, withHints: boolean) => readonly Row[];
  /** The index of the action that Enter runs, once the user has picked one. */
  #picked: number | undefined;
  #notice: string | undefined;
  /** What stands in place of the actions: a comment being written, a list or the keys. */
  #dock: View | undefined;
  #drawn: { readerTop: number; dockTop: number; barTop: number; bar?: ActionBar<Action> } = {
    readerTop: 1,
    dockTop: 1,
    barTop: 1,
  };

  constructor(
    screen: ReviewScreen | ChangesScreen,
    createSubject: (controls: Controls) => Subject,
    { host, done, onComments, bookmark }: ReviewOptions,
  ) {
    this.#screen = screen;
    this.#controls = {
      host,
      reader: new Reader(host, bookmark),
      notify: (notice) => {
        this.#notice = notice;
      },
      dock: (view) => {
        this.#dock = view;
      },
      finish: (choice) => done({ choice, comments: this.#commenting.comments, ...this.#subject.answer?.() }),
    };
    this.#subject = createSubject(this.#controls);
    this.#controls.reader.fitGutter(this.#subject.lastNumber);
    this.#commenting = new Commenting(screen.comments ?? [], this.#subject, this.#controls, onComments);
    this.#layout = this.#newLayout();
  }

  invalidate(): void {
    this.#subject.invalidate();
    this.#layout = this.#newLayout();
  }

  dispose(): void {
    this.#subject.dispose?.();
  }

  writing(): boolean {
    return this.#controls.reader.searching || this.#dock?.writing?.() === true;
  }

  checkpoint(): () => void {
    const [picked, dock] = [this.#picked, this.#dock];
    const restores = [this.#commenting, this.#subject, this.#controls.reader].map((part) => part.checkpoint());
    return () => {
      [this.#picked, this.#dock, this.#notice] = [picked, dock, undefined];
      for (const restore of restores) restore();
    };
  }

  render(width: number, height: number): string[] {
    const { host, reader } = this.#controls;
    const { theme } = host;
    const subject = this.#subject;
    const { comments } = this.#commenting;
    const fixedRows = subject.whereabouts ? 2 : 1;
    const warnings = [...this.#commenting.warnings(), ...subject.warnings, ...(this.#screen.hints ?? [])];
    const banner = bannerOf(warnings, width, height < SHORT ? 1 : HEAD_ROWS - fixedRows, theme);
    const readerTop = fixedRows + banner.rows.length;
    const other = this.#dock?.render(width, height - readerTop - 1) ?? reader.renderSearch(width);
    const { dock, bar } = other ? { dock: other, bar: undefined } : this.#actionRows(width, height);
    const room = Math.max(1, height - readerTop - dock.length - (bar ? 1 : 0));
    const suggests = comments.some(({ suggested }) => suggested);
    const rows = this.#layout(Math.max(2, reader.textWidth(width) - subject.margin), !banner.isWhole);
    reader.setPage({ rows, height: room }, suggests ? (row) => row.comment?.suggested : subject.opensAt);
    const dockTop = readerTop + room;
    this.#drawn = { readerTop, dockTop, barTop: dockTop + dock.length - (bar?.rows.length ?? 0), bar };
    const kept = comments.filter(({ suggested }) => !suggested).length;
    const facts = [
      ...subject.facts(),
      kept > 0 ? theme.fg("accent", counted(kept, "comment")) : "",
      reader.progress && theme.fg("muted", reader.progress),
    ];
    const commented = comments.flatMap((comment) => subject.linesOf(comment) ?? []);
    return [
      titleRule(theme, width, this.#screen.title, facts),
      ...banner.rows,
      ...(subject.whereabouts ? [subject.whereabouts(width)] : []),
      ...reader.render(width, commented, subject.draw),
      ...dock,
      ...(bar ? [this.#keyRow(bar, width)] : []),
    ];
  }

  key(key: Key): boolean {
    const { reader, finish } = this.#controls;
    this.#notice = undefined;
    if (key.name === "interrupt") finish("closed");
    else if (this.#dock) return this.#dock.key(key);
    else if (reader.searching) {
      // Enter ends the search, and one Enter too many must not run an action.
      this.#picked = NONE;
      return reader.key(key);
    } else {
      const parts = [reader, this.#commenting, this.#subject];
      return this.#letterKey(key) || parts.some((part) => part.key(key)) || this.#actionKey(key);
    }
    return true;
  }

  mouse(event: TuiMouseEvent): void {
    const { reader } = this.#controls;
    const { readerTop, dockTop, barTop, bar } = this.#drawn;
    const { type, x, y } = event;
    if (this.#dock && y >= dockTop) this.#dock.mouse?.({ ...event, y: y - dockTop });
    else if (type === "wheel") reader.mouse(event, y - readerTop);
    else if (this.#dock) return;
    else if (y >= dockTop) {
      if (type === "click") bar?.buttonAt(x, y - barTop)?.run();
    } else if (y < readerTop) {
      if (type === "click" && y > 0) this.#commenting.toNextRemark();
    } else if (type === "click" && event.clickCount === 2) this.#commenting.write();
    else reader.mouse(event, y - readerTop);
  }

  #newLayout(): (width: number, withHints: boolean) => readonly Row[] {
    const subject = this.#subject;
    const hints = (this.#screen.hints ?? []).map(hintRemark);
    const placer = lastResult((width: number) => remarkPlacer(width, this.#controls.host.theme));
    const place = lastResult(
      (
        width: number,
        rows: readonly Row[],
        remarks: readonly Remark[],
        comments: readonly AnyComment[],
        withHints: boolean,
      ) => {
        const written = comments.map((comment) => commentRemark(comment, subject.linesOf(comment)?.to));
        return placer(width)(rows, [...remarks, ...written, ...(withHints ? hints : [])]);
      },
    );
    return (width, withHints) => {
      const { comments } = this.#commenting;
      const rows = subject.rows(width, comments);
      return place(width, rows, subject.remarks(rows), comments, withHints);
    };
  }

  #actionRows(width: number, height: number): { dock: string[]; bar: ActionBar<Action> } {
    const { host, reader } = this.#controls;
    const { theme } = host;
    const buttons = this.#actions();
    const selected = buttons[this.#selected() ?? -1];
    const maxRows = width < NARROW && height >= 12 ? 2 : 1;
    const bar = actionBar({ buttons, selected, more: this.#more() }, { width, maxRows, theme });
    const passage = reader.selecting ? this.#subject.blankComment(reader.range) : undefined;
    const selection = typeof passage === "object" ? `Selected ${passageLabel(passage)}` : passage;
    const caption = selection
      ? [rule(theme, width, theme.fg("accent", selection))]
      : captionRows(buttons, selected, width, theme);
    return { bar, dock: [...caption, ...bar.rows] };
  }

  #keyRow(bar: ActionBar<Action>, width: number): string {
    const { host, reader } = this.#controls;
    const unseen = bar.hidden.flatMap(({ key, hint }): Hint[] => (key && hint ? [[key, hint]] : []));
    const particular = [...this.#commenting.hints(), ...this.#subject.hints(), ...unseen];
    const hints = keyHints(host, reader.selecting, particular, this.#screen.actions.length > 0);
    return hintRow(host, hints, width, this.#notice);
  }

  #letterKey({ text }: Key): boolean {
    const actions = this.#withMore();
    const index = actions.findIndex(({ key }) => key !== undefined && key.toLowerCase() === text.toLowerCase());
    if (index < 0) return false;
    // Only the caller's actions have an id. The others change nothing, so their letter needs no Enter.
    if (actions[index]?.id === undefined) actions[index]?.run();
    else this.#picked = index;
    return true;
  }

  #actionKey(key: Key): boolean {
    const { host, finish, notify, dock } = this.#controls;
    const { name, text } = key;
    const actions = this.#actions();
    const selected = this.#selected();
    const [edit, dismiss] = ["edit", "dismiss"].map((role) => this.#screen.actions.find((one) => one.role === role));
    const step = horizontalStep(key);
    if (name === "cancel") finish(dismiss ? { action: dismiss.id } : "closed");
    else if (name === "externalEditor" && edit) finish({ action: edit.id });
    else if (name === "confirm" && selected !== undefined) actions[selected]?.run();
    else if (name === "confirm") notify("Select an action first: its letter, or ←→.");
    else if (step) this.#picked = cycle((selected ?? (step > 0 ? -1 : 0)) + step, actions.length);
    else if (text === "?") {
      const keys = { own: this.#subject.help, buttons: this.#withMore(), canEdit: edit !== undefined };
      dock(helpView(host, keys, () => dock()));
    } else return false;
    return true;
  }

  /** The caller's letters come before the review's own. */
  #free(key: string | undefined): string | undefined {
    return this.#screen.actions.some((action) => action.key?.toLowerCase() === key) ? undefined : key;
  }

  #actions(): Action[] {
    const { actions } = this.#screen;
    const given: Action[] = actions.map((action) => ({
      ...action,
      key: action.key ?? (action.role === "edit" ? this.#free("e") : undefined),
      run: () => this.#controls.finish({ action: action.id }),
    }));
    const own = this.#subject.actions().map((action) => ({ ...action, key: this.#free(action.key) }));
    return given.toSpliced(actions.findIndex(({ role }) => role === "edit") + 1 || actions.length, 0, ...own);
  }

  #withMore(): Action[] {
    return [...this.#actions(), ...(this.#drawn.bar?.hidden.length ? [this.#more()] : [])];
  }

  #more(): Action {
    const { host, dock } = this.#controls;
    const run = () => {
      const hidden = this.#drawn.bar?.hidden ?? [];
      const choices = hidden.map(({ label, description }, index) => ({ id: `${index}`, label, description }));
      dock(
        menuView({ kind: "menu", title: "More actions", choices }, host, (answer) => {
          dock();
          if (answer) hidden[Number(answer.id)]?.run();
        }),
      );
    };
    return { label: "More…", key: this.#free("m"), run };
  }

  /** The caller's preselection is withheld from someone with a prompt half written, whose next Enter may be for that. */
  #selected(): number | undefined {
    const given = () => this.#actions().findIndex(({ id }) => id !== undefined && id === this.#screen.selected);
    const index = this.#picked ?? (this.#controls.host.hasDraft() ? NONE : given());
    return index === NONE ? undefined : index;
  }
}
