import { join } from "node:path";
import { type BinaryOptions, type Client, preparePi, startTui } from "../../../../test/support/index.ts";
import type { Screen } from "../../src/index.ts";

export const SHOW_EXTENSION = join(import.meta.dirname, "show-extension.ts");
type Staged = Screen & { abortAfterMs?: number };

/** Hands screens to the extension, and reads back what it logs. */
export function stage(pi: Client) {
  const logged = (key: string) =>
    (pi.read("log.jsonl") ?? "")
      .split("\n")
      // The last line is empty, or still being written.
      .slice(0, -1)
      .map((line) => JSON.parse(line))
      .filter((record) => key in record)
      .map((record) => record[key]);
  return {
    load: (...screens: Staged[]) => pi.workspace.write({ "screens.json": screens, "log.jsonl": "" }),
    logged,
    answers: () => logged("answer"),
    commentChanges: () => logged("comments"),
    /** Null stands for a cancelled screen. */
    async answer() {
      await pi.until(() => logged("answer").length > 0);
      return logged("answer")[0];
    },
  };
}

export async function startTerminal({
  columns = 80,
  rows = 24,
  mode = "fullscreen",
  ...options
}: BinaryOptions & { columns?: number; rows?: number; mode?: string } = {}) {
  const pi = await preparePi({ ...options, extensions: [SHOW_EXTENSION, ...(options.extensions ?? [])] });
  const tui = await startTui(pi, { columns, rows, args: ["--tui-mode", mode] });
  const staged = stage(pi);
  /** Returns once the screen shows `text` and takes keys. */
  const open = async (screen: Staged, text: string | RegExp) => {
    // The last screen is logged as answered before it is wiped.
    await tui.waitForGone(text);
    staged.load(screen);
    await tui.keys("C-M-o");
    return ["review", "changes", "questions"].includes(screen.kind) ? tui.waitForGuarded(text) : tui.waitFor(text);
  };
  const dispose = async () => {
    await tui.stop();
    await pi.dispose();
  };
  return { pi, tui, ...staged, open, dispose };
}
