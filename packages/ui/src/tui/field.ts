import { randomUUID } from "node:crypto";
import { writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { convertToPng, getSelectListTheme } from "@earendil-works/pi-coding-agent";
import {
  type AutocompleteProvider,
  Editor,
  type EditorComponent,
  getNativeClipboard,
  Input,
  isFocusable,
  stripTerminalSequences,
} from "@earendil-works/pi-tui";
import { lengthProblem } from "../questions.ts";
import { sanitize } from "../text.ts";
import { editText } from "./external-editor.ts";
import { asPaste, type Key, keyLabel } from "./keys.ts";
import type { Host } from "./mount.ts";
import { type Hint, hintRow, rule } from "./panel.ts";

/** These stay in the text, where right-to-left writing needs some of them, but must not reach the terminal. */
const mask = (line: string) => line.replace(/[\u007F-\u009F\p{Bidi_Control}]/gu, "\uFFFD");

/** Pi's editor filters what is pasted into it, but draws text that is set as it stands. */
const spellControls = (text: string) => text.replace(/[^\P{Cc}\t\r\n\u007F-\u009F]/gu, sanitize);

/** A field of one row, for a search. */
export function lineField(host: Host, { placeholder = "", prompt = "> " } = {}) {
  const placeholderStyle = (hint: string) => host.theme.fg("dim", hint);
  const input = new Input({ prompt, placeholder, placeholderStyle });
  return {
    text: () => input.getValue(),
    // Pi's input would run pasted lines together.
    key: (key: Key) => input.handleInput(key.pasted ? asPaste(key.text.replace(/\n+/g, " ")) : key.data),
    render(width: number): string {
      input.focused = host.focused();
      return ` ${mask(input.render(Math.max(4, width - 1))[0] ?? "")}`;
    },
  };
}

/** The prompt's completions without its commands: in a field, a leading `/` begins a path. */
function withoutCommands(provider: AutocompleteProvider): AutocompleteProvider {
  return {
    triggerCharacters: provider.triggerCharacters,
    async getSuggestions(lines, line, column, options) {
      const typed = (lines[line] ?? "").slice(0, column);
      const asCommand = !options.force && typed.trimStart().startsWith("/") && !/\s@\S*$/.test(typed);
      return asCommand ? null : provider.getSuggestions(lines, line, column, options);
    },
    applyCompletion: (...args) => provider.applyCompletion(...args),
    shouldTriggerFileCompletion: (...args) => provider.shouldTriggerFileCompletion?.(...args) ?? true,
  };
}

interface TextFieldOptions {
  title: string;
  /** Names the field in `host.unsent`; by default its title. */
  id?: string;
  text?: string;
  /** What Enter does, for the row of keys. */
  verb?: string;
  /** Refuses text of several lines. */
  oneLine?: boolean;
  onSubmit(text: string): void;
  onCancel(): void;
}

/** A second instance of the editor that the user writes prompts in. Text that is not submitted waits in `host.unsent`. */
export function textField(host: Host, options: TextFieldOptions) {
  const { title, id = title, text: saved = "", verb = "save", oneLine, onSubmit, onCancel } = options;
  const { tui, theme, keybindings, unsent } = host;
  const look = { borderColor: (line: string) => theme.fg("border", line), selectList: getSelectListTheme() };
  const custom = host.customEditor?.(tui, look, keybindings);
  const editor: EditorComponent = custom ?? new Editor(tui, look, { paddingX: 1 });
  const text = () => editor.getExpandedText?.() ?? editor.getText();
  let problem: string | undefined;
  let pastesUnderWay = 0;

  editor.setText(spellControls(unsent.get(id) ?? saved));
  const completions = host.completions?.();
  if (completions) editor.setAutocompleteProvider?.(withoutCommands(completions));
  editor.onChange = () => {
    if (text().trim() === "") unsent.delete(id);
    else unsent.set(id, text());
  };
  editor.onSubmit = (typed) => {
    problem = oneLine && typed.includes("\n") ? "This takes one line only." : lengthProblem(typed);
    if (pastesUnderWay > 0) problem = "The clipboard was still being read. Send it again.";
    if (problem) return editor.setText(typed);
    unsent.delete(id);
    onSubmit(typed);
  };
  // A modal editor keeps Escape for itself, and calls this when it has no use for it.
  if (custom) Object.assign(custom, { onEscape: onCancel });

  const inBackground = (work: Promise<void>) =>
    work
      .catch((error: Error) => {
        problem = sanitize(error.message);
      })
      .finally(() => tui.requestRender());
  const pasteClipboard = async () => {
    pastesUnderWay++;
    editor.handleInput(asPaste(await clipboardAsText().finally(() => pastesUnderWay--)));
  };
  const editOutside = async () => {
    const edit = await editText(tui, { text: text(), command: host.settings?.externalEditor }, host.signal);
    if (edit.text !== undefined) editor.setText(spellControls(edit.text));
    if (!edit.warning) return;
    problem = edit.warning;
    host.warn?.(edit.warning);
  };

  const newLine: Hint[] = oneLine ? [] : [[keybindings.getKeys("tui.input.newLine")[0] ?? "", "new line"]];
  const hints: Hint[] = [
    [keybindings.getKeys("tui.input.submit")[0] ?? "", verb],
    ...newLine,
    [keyLabel(keybindings, "externalEditor"), "editor"],
    [keyLabel(keybindings, "cancel"), "back"],
  ];
  return {
    writing: () => true,
    key({ name, text: typed, data }: Key) {
      problem = undefined;
      const ownsEscape = custom !== undefined || (editor instanceof Editor && editor.isShowingAutocomplete());
      // A letter is text here, whatever it is bound to in a list.
      if (typed) editor.handleInput(data);
      else if (name === "cancel" && !ownsEscape) onCancel();
      else if (name === "externalEditor") inBackground(editOutside());
      else if (keybindings.matches(data, "app.clipboard.pasteImage")) inBackground(pasteClipboard());
      else editor.handleInput(data);
      return true;
    },
    /** The editor between its borders, then its keys. */
    render(width: number) {
      if (isFocusable(editor)) editor.focused = host.focused();
      const lines = editor.render(Math.max(8, width)).map(mask);
      // The title takes the place of a plain top border; a custom editor may have none, or one with a meaning.
      const bordered = /^─+$/.test(stripTerminalSequences(lines[0] ?? ""));
      return [
        rule(theme, width, title && theme.fg("accent", title)),
        ...lines.slice(bordered ? 1 : 0),
        hintRow(host, hints, width, problem),
      ];
    },
  };
}

/** What Pi's prompt takes from the clipboard: the paths of copied files, the path of an image that it saves, or text. */
async function clipboardAsText(): Promise<string> {
  const clipboard = getNativeClipboard();
  const files = await clipboard?.getFilePaths?.();
  if (files?.length) return files.join("\n");
  const image = await clipboard?.getImage();
  if (image?.length) {
    const png = await convertToPng(Buffer.from(image).toString("base64"), "application/octet-stream");
    if (!png) throw new Error("The clipboard's image cannot be read. Save it, and paste its path.");
    const file = join(tmpdir(), `pi-clipboard-${randomUUID()}.png`);
    await writeFile(file, png.data, { encoding: "base64", mode: 0o600 });
    return `${file} `;
  }
  const text = await clipboard?.getText();
  if (text) return text;
  throw new Error(
    text === undefined ? "No clipboard here. Use the terminal's paste, or a file's path." : "The clipboard is empty.",
  );
}
