import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { ExtensionUIContext } from "@earendil-works/pi-coding-agent";
import { Container, type TUI } from "@earendil-works/pi-tui";
import type { Answer, EditorScreen } from "../screen.ts";
import { oneLine, sourceLines } from "../text.ts";

/** An editor that ends this soon with nothing changed has probably handed the file to a window of its own. */
const AT_ONCE_MS = 2_000;

/** Returns the exit code. As in git, the command is shell text, while the file's name never is. */
async function runEditor(command: string, file: string): Promise<unknown> {
  process.stdout.write(`Launching external editor: ${oneLine(command)}\nPi will resume when the editor exits.\n`);
  const child =
    process.platform === "win32"
      ? spawn(`${command} "${file}"`, { stdio: "inherit", shell: true })
      : spawn("/bin/sh", ["-c", `${command} "$1"`, "editor", file], { stdio: "inherit" });
  const [code, signal] = await once(child, "close");
  return code ?? signal;
}

/** Also ends on Ctrl+C, Ctrl+D and the signal. */
async function untilEnter(message: string, signal: AbortSignal | undefined): Promise<void> {
  process.stdout.write(`\n${message}\n`);
  const reader = createInterface({ input: process.stdin, output: process.stdout, signal });
  await once(
    reader.once("line", () => reader.close()),
    "close",
  );
}

/** With no `text`, the edit failed. The file is deleted only when nobody can still need it. */
export async function editText(
  tui: TUI,
  { text: original, command: chosen, name = "text.md" }: { text: string; command?: string; name?: string },
  signal?: AbortSignal,
): Promise<{ text?: string; warning?: string }> {
  const fallback = process.platform === "win32" ? "notepad" : "nano";
  const command = chosen?.trim() || process.env.VISUAL || process.env.EDITOR || fallback;
  const quoted = `"${oneLine(command)}"`;
  const atOnce = `${quoted} returned at once. An editor with its own window needs a flag to wait, as in "code --wait".`;
  const folder = await mkdtemp(join(tmpdir(), "pi-plan-edit-"));
  const file = join(folder, name);
  const edited = async () => {
    const text = sourceLines(await readFile(file, "utf8").catch(() => original)).join("\n");
    return text === sourceLines(original).join("\n") ? undefined : text + (original.endsWith("\n") ? "\n" : "");
  };
  let keep = false;
  tui.stop();
  try {
    await writeFile(file, original);
    const started = performance.now();
    const code = await runEditor(command, file);
    const detached = code === 0 && performance.now() - started < AT_ONCE_MS && (await edited()) === undefined;
    if (detached) await untilEnter(`${atOnce}\nIf it is still open, save ${file} first. Press Enter to go on.`, signal);
    const text = await edited();
    if (code === 0 && !signal?.aborted) {
      keep = detached;
      return {
        text: text ?? original,
        warning: detached && !text ? `${atOnce} Its file stays at ${file}.` : undefined,
      };
    }
    keep = detached || text !== undefined;
    const cause = code === 0 ? "The text was replaced while you edited it" : `${quoted} ended with ${code}`;
    const advice = keep ? `Your version is in ${file}.` : "Set $VISUAL or Pi's externalEditor to choose the editor.";
    return code !== 0 || keep ? { warning: `${cause}, so nothing was changed. ${advice}` } : {};
  } finally {
    tui.start();
    tui.requestRender(true);
    if (!keep) await rm(folder, { recursive: true, force: true });
  }
}

export async function editExternally(
  screen: EditorScreen,
  ui: ExtensionUIContext,
  signal: AbortSignal,
): Promise<Answer<EditorScreen> | undefined> {
  // Pi hands out its TUI only to a component's factory.
  const tui = await ui.custom<TUI>(
    (instance, _theme, _keybindings, done) => {
      done(instance);
      return new Container();
    },
    { overlay: true },
  );
  const { text, warning } = await editText(tui, { ...screen, name: "plan.md" }, signal);
  if (warning) ui.notify(warning, "warning");
  return text === undefined ? undefined : { text };
}
