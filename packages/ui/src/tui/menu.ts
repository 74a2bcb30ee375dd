import { fuzzyFilter } from "@earendil-works/pi-tui";
import type { Answer, Choice, InputScreen, MenuScreen, PickerScreen } from "../screen.ts";
import { oneLine, sanitize } from "../text.ts";
import { lineField, textField } from "./field.ts";
import { cycle, type Key, keyLabel, verticalStep } from "./keys.ts";
import type { Host, View } from "./mount.ts";
import type { Hint } from "./panel.ts";
import { Panel, type PanelChoice } from "./panel.ts";

const heading = ({ theme }: Host, title: string) => theme.fg("accent", theme.bold(sanitize(title)));

const closes = ({ name }: Key) => name === "cancel" || name === "interrupt";

const listHints = ({ keybindings }: Host, confirm: string): Hint[] => [
  ["↑↓", "navigate"],
  [keyLabel(keybindings, "confirm"), confirm],
  [keyLabel(keybindings, "cancel"), "cancel"],
];

const MORE = { id: "", label: "More…" };

export function menuView(screen: MenuScreen, host: Host, done: (answer?: Answer<MenuScreen>) => void): View {
  const { more = [] } = screen;
  const first = more.length > 1 ? [...screen.choices, MORE] : [...screen.choices, ...more];
  const panel = new Panel(host);
  const body = sanitize(screen.body ?? "");
  let choices: readonly Choice[] = first;
  let selected = Math.max(
    0,
    choices.findIndex(({ id }) => id === screen.selected),
  );
  const choose = (index: number) => {
    const choice = choices[index];
    if (choice === MORE) [choices, selected] = [more, 0];
    else done(choice && { id: choice.id });
  };
  return {
    render(width, height) {
      const title = heading(host, screen.title);
      return panel.render({ title, body, choices, selected, hints: listHints(host, "select") }, width, height);
    },
    key(key) {
      if (key.name === "cancel" && choices === more) [choices, selected] = [first, first.length - 1];
      else if (closes(key)) done();
      else if (key.name === "confirm") choose(selected);
      else if (key.name === "home" || key.name === "end") selected = key.name === "home" ? 0 : choices.length - 1;
      else if (verticalStep(key)) selected = cycle(selected + verticalStep(key), choices.length);
      else return panel.key(key);
      return true;
    },
    mouse(event) {
      const clicked = panel.mouse(event);
      if (clicked !== undefined) choose(clicked);
    },
    checkpoint() {
      const before = selected;
      return () => {
        selected = before;
      };
    },
  };
}

export function pickerView(screen: PickerScreen, host: Host, done: (answer?: Answer<PickerScreen>) => void): View {
  const { theme } = host;
  const checklist = screen.confirmLabel !== undefined;
  const confirmRow: (PanelChoice & { id?: string })[] = checklist ? [{ label: screen.confirmLabel ?? "" }] : [];
  const panel = new Panel(host);
  const search = lineField(host, { placeholder: "Type to search" });
  const checked = new Set(screen.selected);
  let rows = [...confirmRow, ...screen.rows];
  let selected = checklist
    ? 0
    : Math.max(
        0,
        screen.rows.findIndex(({ id }) => checked.has(id)),
      );

  const choose = () => {
    const row = rows[selected];
    if (!row || row.disabled) return;
    if (row.id === undefined) done({ ids: screen.rows.map(({ id }) => id).filter((id) => checked.has(id)) });
    else if (!checklist) done({ ids: [row.id] });
    else if (!checked.delete(row.id)) checked.add(row.id);
  };
  const type = (key: Key) => {
    const before = search.text();
    search.key(key);
    if (search.text() === before) return;
    // A description is long enough to match nearly anything fuzzily, so it must hold the words as typed.
    const query = search.text().trim().toLowerCase();
    const byLabel = fuzzyFilter([...screen.rows], query, (row) => row.label);
    const byDescription = screen.rows.filter((row) => row.description?.toLowerCase().includes(query));
    rows = [...confirmRow, ...new Set([...byLabel, ...byDescription])];
    selected = query ? confirmRow.length : 0;
  };
  const mark = (id: string | undefined) => {
    if (id === undefined) return "";
    if (checklist) return checked.has(id) ? theme.fg("success", "[x] ") : theme.fg("dim", "[ ] ");
    return checked.has(id) ? theme.fg("success", "✓ ") : checked.size > 0 ? "  " : "";
  };
  return {
    render(width, height) {
      const content = {
        body: heading(host, screen.title) + (checklist ? theme.fg("muted", ` · ${checked.size} selected`) : ""),
        field: search.render(width),
        choices: rows.map((row) => ({ ...row, mark: mark(row.id) })),
        selected,
        compact: true,
        hints: listHints(host, checklist && selected > 0 ? "toggle" : "select"),
        notice: rows.length === confirmRow.length ? "Nothing matches." : undefined,
      };
      return panel.render(content, width, height);
    },
    key(key) {
      if (closes(key)) done();
      else if (key.name === "confirm" || (checklist && key.text === " " && selected > 0)) choose();
      else if (key.name === "up" || key.name === "down") selected = cycle(selected + verticalStep(key), rows.length);
      else if (!panel.key(key)) type(key);
      return true;
    },
    mouse(event) {
      if (event.wheelDelta) selected = cycle(selected + Math.sign(event.wheelDelta), rows.length);
      const clicked = event.type === "click" ? panel.mouse(event) : undefined;
      if (clicked === undefined) return;
      selected = clicked;
      choose();
    },
    writing: () => true,
  };
}

export function inputView(screen: InputScreen, host: Host, done: (answer?: Answer<InputScreen>) => void): View {
  const { title, placeholder = "", text, multiline } = screen;
  const panel = new Panel(host);
  const cancel = () => {
    // Half a file name is of no use in the prompt.
    if (!multiline) host.unsent.clear();
    done();
  };
  const onSubmit = (typed: string) => done({ text: typed });
  const field = textField(host, { title: "", text, verb: "submit", oneLine: !multiline, onSubmit, onCancel: cancel });
  const body = heading(host, title) + (placeholder && `\n${host.theme.fg("dim", oneLine(placeholder))}`);
  return {
    render: (width, height) => panel.render({ body, editor: field.render(width), hints: [] }, width, height),
    key(key) {
      if (key.name === "interrupt") cancel();
      else if (!panel.key(key)) field.key(key);
      return true;
    },
  };
}
