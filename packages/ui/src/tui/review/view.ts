import { type AnyComment, counted, type LineRange, passageLabel } from "../../review.ts";
import type { ReviewAnswer, ReviewScreen, ShowOptions } from "../../screen.ts";
import { cycle, horizontalStep, type Key } from "../keys.ts";
import { menuView } from "../menu.ts";
import type { Host, View } from "../mount.ts";
import { type Hint, hintRow, rule } from "../panel.ts";
import { commenting } from "./commenting.ts";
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

type Action = Button & { id?: string; run(): void };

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
  rows(width: number, unfolded: boolean, comments: readonly AnyComment[]): readonly Row[];
  remarks?(rows: readonly Row[]): readonly Remark[];
  draw(row: Row): string;
  /** The row to open on, if not the usual one. */
  opensAt?(row: Row): boolean;
  /** Themed, for the title's row. */
  facts(): string[];
  /** A themed row under the title that says where the cursor is. */
  whereabouts?(width: number): string;
  /** For the banner, before the hints. */
  warnings?: readonly string[];
  actions(): Action[];
  key(key: Key): boolean;
  /** Its keys that matter where the cursor is, and all of them. */
  hints(): Hint[];
  help: readonly Hint[];
  /** What a comment on these lines starts as, or why there can be none. Absent where nothing takes comments. */
  blankComment?(range: LineRange | undefined): AnyComment | string;
  linesOf(comment: AnyComment): LineRange | undefined;
  /** What the answer says beside the choice and the comments. */
  answer?(): object;
  checkpoint?(): () => void;
  /** Forgets what was drawn in the old theme. */
  invalidate(): void;
  dispose?(): void;
}

/** Below this width the actions get a second row, and below this height the banner gets only one. */
const [NARROW, SHORT] = [72, 22];
const BANNER_ROWS = 3;
const NONE = -1;

type Frame = Pick<ReviewScreen, "title" | "comments" | "hints" | "actions" | "selected">;

/** The subject's rows with all that is said about them. They are laid out anew only when something has changed. */
function layoutOf(subject: Subject, hints: readonly string[], { theme }: Host) {
  const placer = lastResult((width: number) => remarkPlacer(width, theme));
  const place = lastResult(
    (
      width: number,
      rows: readonly Row[],
      comments: readonly AnyComment[],
      withHints: boolean,
      remarks?: readonly Remark[],
    ) => {
      const written = comments.map((comment) => commentRemark(comment, subject.linesOf(comment)?.to));
      return placer(width)(rows, [...(remarks ?? []), ...written, ...(withHints ? hints.map(hintRemark) : [])]);
    },
  );
  return (width: number, unfolded: boolean, comments: readonly AnyComment[], withHints: boolean) => {
    const rows = subject.rows(width, unfolded, comments);
    return place(width, rows, comments, withHints, subject.remarks?.(rows));
  };
}

/** The review's frame: title, banner, document, actions and keys. Its subject supplies the document. */
export function reviewView(
  screen: Frame,
  createSubject: (controls: Controls) => Subject,
  host: Host,
  done: (answer: ReviewAnswer) => void,
  { onComments, bookmark }: ShowOptions,
): View {
  const { theme } = host;
  const { hints = [] } = screen;
  /** `picked` is the index of the action that Enter runs, and `docked` what stands in place of the actions. */
  let state: { picked?: number; docked?: View; notice?: string; unfolded?: boolean } = {};
  let drawn: { readerTop: number; dockTop: number; barTop: number; bar?: ActionBar<Action> } | undefined;

  const update = (change: typeof state) => {
    state = { ...state, ...change };
  };
  const dock = (docked?: View) => update({ docked });
  const notify = (notice?: string) => update({ notice });
  const finish: Controls["finish"] = (choice) => done({ choice, comments: comments.list(), ...subject.answer?.() });
  const reader = new Reader(host, bookmark);
  const controls = { host, reader, notify, dock, finish };
  const subject = createSubject(controls);
  const comments = commenting(screen.comments ?? [], subject, controls, onComments);
  const [edit, dismiss] = ["edit", "dismiss"].map((role) => screen.actions.find((one) => one.role === role));
  let layout = layoutOf(subject, hints, host);
  reader.fitGutter(subject.lastNumber);

  /** The caller's letters come before the review's own. */
  const free = (key?: string) => (screen.actions.some((one) => one.key?.toLowerCase() === key) ? undefined : key);
  const actions = (): Action[] => {
    const given: Action[] = screen.actions.map((action) => ({
      ...action,
      key: action.key ?? (action === edit ? free("e") : undefined),
      run: () => finish({ action: action.id }),
    }));
    const own = subject.actions().map((action) => ({ ...action, key: free(action.key) }));
    return given.toSpliced(edit ? screen.actions.indexOf(edit) + 1 : given.length, 0, ...own);
  };
  const showMore = () => {
    const hidden = drawn?.bar?.hidden ?? [];
    const choices = hidden.map(({ label, description }, index) => ({ id: `${index}`, label, description }));
    dock(
      menuView({ kind: "menu", title: "More actions", choices }, host, (answer) => {
        dock();
        if (answer) hidden[Number(answer.id)]?.run();
      }),
    );
  };
  const more: Action = { label: "More…", key: free("m"), run: showMore };
  const withMore = () => [...actions(), ...(drawn?.bar?.hidden.length ? [more] : [])];
  /** The caller's preselection is withheld from someone with a prompt half written, whose next Enter may be for that. */
  const selected = () =>
    state.picked ??
    (host.hasDraft() || !screen.selected ? NONE : actions().findIndex(({ id }) => id === screen.selected));

  const actionRows = (width: number, height: number) => {
    const buttons = actions();
    const maxRows = width < NARROW && height >= 12 ? 2 : 1;
    const bar = actionBar({ buttons, selected: buttons[selected()], more }, { width, maxRows, theme });
    const passage = reader.selecting ? subject.blankComment?.(reader.range) : undefined;
    const selection = typeof passage === "object" ? `Selected ${passageLabel(passage)}` : passage;
    const caption = selection
      ? [rule(theme, width, theme.fg("accent", selection))]
      : captionRows(buttons, buttons[selected()], width, theme);
    return { bar, foot: [...caption, ...bar.rows] };
  };
  const keyRow = (bar: ActionBar<Action>, width: number) => {
    const unseen = bar.hidden.flatMap(({ key, hint }): Hint[] => (key && hint ? [[key, hint]] : []));
    const particular = [...comments.hints(), ...subject.hints(), ...unseen];
    return hintRow(host, keyHints(host, reader.selecting, particular, screen.actions.length > 0), width, state.notice);
  };

  const letterKey = ({ text }: Key): boolean => {
    const all = withMore();
    const picked = all.findIndex(({ key }) => key?.toLowerCase() === text.toLowerCase());
    // Only the caller's actions have an id. The others change nothing, so their letter needs no Enter.
    if (all[picked]?.id === undefined) all[picked]?.run();
    else update({ picked });
    return picked !== NONE;
  };
  const frameKey = (key: Key): boolean => {
    const { name, text } = key;
    const step = horizontalStep(key);
    if (name === "cancel") finish(dismiss ? { action: dismiss.id } : "closed");
    else if (name === "externalEditor" && edit) finish({ action: edit.id });
    else if (name === "confirm" && screen.actions.length === 0) finish("closed");
    else if (name === "confirm" && selected() === NONE) notify("Select an action first: its letter, or ←→.");
    else if (name === "confirm") actions()[selected()]?.run();
    else if (step) update({ picked: cycle(Math.max(selected(), step > 0 ? NONE : 0) + step, actions().length) });
    else if (text === "o") update({ unfolded: !state.unfolded });
    else if (text === "?")
      dock(helpView(host, { own: subject.help, buttons: withMore(), canEdit: !!edit }, () => dock()));
    else return false;
    return true;
  };

  return {
    render(width, height) {
      const list = comments.list();
      const place = subject.whereabouts ? 1 : 0;
      const warnings = [...comments.warnings(), ...(subject.warnings ?? []), ...hints];
      const banner = bannerOf(warnings, width, height < SHORT ? 1 : BANNER_ROWS - place, theme);
      const readerTop = 1 + place + banner.rows.length;
      const other = state.docked?.render(width, height - readerTop - 1) ?? reader.renderSearch(width);
      const { foot, bar } = other ? { foot: other, bar: undefined } : actionRows(width, height);
      const room = Math.max(1, height - readerTop - foot.length - (bar ? 1 : 0));
      const kept = list.filter(({ suggested }) => !suggested).length;
      const rows = layout(
        Math.max(2, reader.textWidth(width) - subject.margin),
        !!state.unfolded,
        list,
        !banner.isWhole,
      );
      reader.setPage(rows, room, kept < list.length ? (row) => row.comment?.suggested : subject.opensAt);
      const dockTop = readerTop + room;
      drawn = { readerTop, dockTop, barTop: dockTop + foot.length - (bar?.rows.length ?? 0), bar };
      const count = kept > 0 ? theme.fg("accent", counted(kept, "comment")) : "";
      const facts = [...subject.facts(), count, reader.progress && theme.fg("muted", reader.progress)];
      const commented = list.flatMap((comment) => subject.linesOf(comment) ?? []);
      return [
        titleRule(theme, width, screen.title, facts),
        ...banner.rows,
        ...(subject.whereabouts ? [subject.whereabouts(width)] : []),
        ...reader.render(width, commented, subject.draw),
        ...foot,
        ...(bar ? [keyRow(bar, width)] : []),
      ];
    },
    key(key) {
      notify();
      if (key.name === "interrupt") {
        finish("closed");
        return true;
      }
      if (state.docked) return state.docked.key(key);
      // Enter ends the search, and one Enter too many must not run an action.
      if (reader.searching) update({ picked: NONE });
      else if (letterKey(key)) return true;
      return reader.key(key) || comments.key(key) || subject.key(key) || frameKey(key);
    },
    mouse(event) {
      const { readerTop = 1, dockTop = 1, barTop = 1, bar } = drawn ?? {};
      const { type, x, y } = event;
      if (state.docked && y >= dockTop) state.docked.mouse?.({ ...event, y: y - dockTop });
      else if (type === "wheel") reader.mouse(event, y - readerTop);
      else if (state.docked) return;
      else if (y >= dockTop) {
        if (type === "click") bar?.buttonAt(x, y - barTop)?.run();
      } else if (y < readerTop) {
        if (type === "click" && y > 0) comments.toNextRemark();
      } else if (type === "click" && event.clickCount === 2) comments.write();
      else reader.mouse(event, y - readerTop);
    },
    writing: () => reader.searching || state.docked?.writing?.() === true,
    checkpoint() {
      const before = state;
      const restores = [comments.checkpoint(), subject.checkpoint?.(), reader.checkpoint()];
      return () => {
        state = { ...before, notice: undefined };
        for (const restore of restores) restore?.();
      };
    },
    invalidate() {
      subject.invalidate();
      layout = layoutOf(subject, hints, host);
    },
    dispose: subject.dispose,
  };
}
