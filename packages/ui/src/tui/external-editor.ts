import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { ExtensionUIContext } from "@earendil-works/pi-coding-agent";
import { Container, type TUI } from "@earendil-works/pi-tui";
import { oneLine, sourceLines } from "../sanitize.ts";
import type { Answer, EditorScreen } from "../screen.ts";

/** Returns the exit code. As in git, the command is shell text, while the file's name never is. */
async function runEditor(tui: TUI, command: string, file: string): Promise<unknown> {
  tui.stop();
  try {
    process.stdout.write(`Launching external editor: ${oneLine(command)}\nPi will resume when the editor exits.\n`);
    const child =
      process.platform === "win32"
        ? spawn(`${command} "${file}"`, { stdio: "inherit", shell: true })
        : spawn("/bin/sh", ["-c", `${command} "$1"`, "editor", file], { stdio: "inherit" });
    const [code, signal] = await once(child, "close");
    return code ?? signal;
  } finally {
    tui.start();
    tui.requestRender(true);
  }
}

export async function editExternally(
  screen: EditorScreen,
  ui: ExtensionUIContext,
  signal: AbortSignal,
): Promise<Answer<EditorScreen> | undefined> {
  const fallback = process.platform === "win32" ? "notepad" : "nano";
  const command = screen.command?.trim() || process.env.VISUAL || process.env.EDITOR || fallback;
  // Pi hands out its TUI only to a component's factory.
  const tui = await ui.custom<TUI>(
    (instance, _theme, _keybindings, done) => {
      done(instance);
      return new Container();
    },
    { overlay: true },
  );
  const folder = await mkdtemp(join(tmpdir(), "pi-plan-edit-"));
  const file = join(folder, "plan.md");
  let keep = false;
  try {
    await writeFile(file, screen.text);
    const code = await runEditor(tui, command, file);
    const text = sourceLines(await readFile(file, "utf8").catch(() => screen.text)).join("\n");
    const changed = text !== sourceLines(screen.text).join("\n");
    if (code === 0 && !signal.aborted)
      return { text: changed ? text + (screen.text.endsWith("\n") ? "\n" : "") : screen.text };
    keep = changed;
    const cause = code === 0 ? "The text was replaced while you edited it" : `"${oneLine(command)}" ended with ${code}`;
    const advice = keep ? `Your version is in ${file}.` : "Set $VISUAL or Pi's externalEditor to choose the editor.";
    if (code !== 0 || keep) ui.notify(`${cause}, so nothing was changed. ${advice}`, "warning");
    return undefined;
  } finally {
    if (!keep) await rm(folder, { recursive: true, force: true });
  }
}
