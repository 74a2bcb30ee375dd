import { getSelectListTheme } from "@earendil-works/pi-coding-agent";
import { Editor, type EditorComponent, Input, isFocusable, stripTerminalSequences } from "@earendil-works/pi-tui";
import { lengthProblem } from "../questions.ts";
import { sanitize } from "../sanitize.ts";
import { type Hint, hintRow, rule } from "./chrome.ts";
import { asPaste, type Key, keyLabel } from "./keys.ts";
import type { Host } from "./mount.ts";

/** Pi's fields drop pasted C0 controls, but draw these. */
const mask = (line: string) => line.replace(/[\u0080-\u009F\p{Bidi_Control}]/gu, "\uFFFD");

export function lineField(host: Host, { text = "", placeholder = "", prompt = "> " } = {}) {
  const placeholderStyle = (hint: string) => host.theme.fg("dim", hint);
  const input = new Input({ prompt, placeholder: sanitize(placeholder).replaceAll("\n", " "), placeholderStyle });
  if (text) input.handleInput(asPaste(sanitize(text).replaceAll("\n", " ")));
  return {
    text: () => input.getValue(),
    key: (key: Key) => input.handleInput(key.data),
    render(width: number): string {
      input.focused = host.focused();
      return ` ${mask(input.render(Math.max(4, width - 1))[0] ?? "")}`;
    },
  };
}

export interface TextField {
  text(): string;
  key(key: Key): void;
  /** The editor between its borders, then its keys. */
  render(width: number): string[];
}

interface TextFieldOptions {
  title: string;
  text?: string;
  onSubmit(text: string): void;
  onCancel(): void;
}

/** A second instance of the editor that the user writes prompts in, with the limit on length. */
export function textField(host: Host, { title, text = "", onSubmit, onCancel }: TextFieldOptions): TextField {
  const { tui, theme, keybindings } = host;
  const look = { borderColor: (line: string) => theme.fg("border", line), selectList: getSelectListTheme() };
  const custom = host.customEditor?.(tui, look, keybindings);
  const editor: EditorComponent = custom ?? new Editor(tui, look, { paddingX: 1 });
  let problem: string | undefined;
  editor.setText(sanitize(text));
  editor.onSubmit = (typed) => {
    problem = lengthProblem(typed);
    if (problem) editor.setText(typed);
    else onSubmit(typed);
  };
  // A modal editor keeps Escape for itself, and calls this when it has no use for it.
  if (custom) Object.assign(custom, { onEscape: onCancel });
  const hints: Hint[] = [
    [keybindings.getKeys("tui.input.submit")[0] ?? "", "save"],
    [keybindings.getKeys("tui.input.newLine")[0] ?? "", "new line"],
    [keyLabel(keybindings, "cancel"), "back"],
  ];
  return {
    text: () => editor.getExpandedText?.() ?? editor.getText(),
    key(key) {
      problem = undefined;
      if (key.name === "cancel" && !custom) onCancel();
      else editor.handleInput(key.data);
    },
    render(width) {
      if (isFocusable(editor)) editor.focused = host.focused();
      const lines = editor.render(Math.max(8, width)).map(mask);
      // The title takes the place of a plain top border; a custom editor may have none, or one with a meaning.
      const bordered = /^─+$/.test(stripTerminalSequences(lines[0] ?? ""));
      return [
        rule(theme, width, theme.fg("accent", title)),
        ...lines.slice(bordered ? 1 : 0),
        hintRow(host, hints, width, problem),
      ];
    },
  };
}
