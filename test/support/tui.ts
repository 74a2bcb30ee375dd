import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type BinaryPi, piCommand } from "./binary.ts";
import { afterTest } from "./cleanup.ts";
import { Launcher } from "./launcher.ts";
import type { Reply } from "./script.ts";
import { writeFiles } from "./workspace.ts";

export interface TuiOptions {
  columns?: number;
  rows?: number;
  /** More arguments for Pi, such as `--tui-mode regular`. */
  args?: string[];
}

const TMUX_CONF = `
set -g remain-on-exit on
set -g status off
set -s escape-time 0
set -s extended-keys on
`;

/**
 * Pi draws its editor before it loads extensions, so this one, last among the -e paths, marks when it is ready. It also
 * has each frame set tmux's `pane_path`: to "drawing" at its start, and to its size at its end.
 */
const probe = (ready: string) => String.raw`import { writeFileSync } from "node:fs";
const { stdout } = process;
const tell = (path) => "$&\x1b]7;" + path + "\x07";
const marked = (text) =>
  text.replaceAll("\x1b[?2026h", tell("drawing")).replaceAll("\x1b[?2026l", tell(stdout.columns + "x" + stdout.rows));
stdout.plainWrite ??= stdout.write;
stdout.write = (data, ...rest) => stdout.plainWrite(typeof data === "string" ? marked(data) : data, ...rest);
export default (pi) => pi.on("session_start", () => writeFileSync(${JSON.stringify(ready)}, "ready"));`;

/** True between frames, once Pi has drawn at the terminal's size. A pane with no probe is always taken as it is. */
const FRAME_IS_WHOLE = "#{||:#{pane_dead},#{||:#{==:#{pane_path},},#{==:#{pane_path},#{pane_width}x#{pane_height}}}}";
/** Escape as the Kitty protocol reports it. A busy Pi would read the plain byte and the next key as Alt and that key. */
const ESCAPE = "\x1b[27u";
/** A little over the pause that a review, a question or a permission dialog needs before it takes keys. */
const GUARD_MS = 520;

/** Starts Pi's terminal interface in a tmux server of its own, and waits until it takes input. */
export async function startTui(pi: BinaryPi, options: TuiOptions = {}): Promise<Tui> {
  const tui = new Tui(pi);
  afterTest(() => tui.stop());
  const ready = join(pi.workspace.root, `ready-${randomUUID()}`);
  writeFiles(pi.workspace.root, { [`${ready}.mjs`]: probe(ready) });
  await tui.launch([...piCommand(), ...pi.args("-e", `${ready}.mjs`, ...(options.args ?? []))], options);
  await tui.waitFor(() => pi.read(ready) !== undefined);
  await tui.stable();
  return tui;
}

export class Tui {
  readonly #pi: BinaryPi;
  readonly #socket: string;
  readonly #launcher: Launcher;

  constructor(pi: BinaryPi) {
    this.#pi = pi;
    this.#launcher = new Launcher(pi.workspace.env);
    this.#socket = join(pi.workspace.root, `tmux-${randomUUID().slice(0, 8)}`);
  }

  tmux(...args: string[]): Promise<string> {
    // tmux reads a final ";" as the end of a command.
    return this.#run(...args.map((arg) => arg.replace(/;$/, "\\;")));
  }

  async launch(command: string[], { columns = 100, rows = 32 }: TuiOptions = {}): Promise<void> {
    writeFiles(this.#pi.workspace.root, { "tmux.conf": TMUX_CONF });
    const size = ["-x", String(columns), "-y", String(rows)];
    await this.tmux(
      "new-session",
      "-d",
      ...size,
      "-c",
      this.#pi.cwd,
      "env",
      "-u",
      "TMUX",
      "TERM=xterm-256color",
      ...command,
    );
  }

  /** The visible text, never of a frame that is half drawn; with `colours`, its escape sequences too. */
  async screen({ colours = false } = {}): Promise<string> {
    const capture = ["capture-pane", "-p", ...(colours ? ["-e"] : [])];
    let printed = "";
    await this.#pi.until(
      async () => {
        printed = await this.#run("display-message", "-p", FRAME_IS_WHOLE, ";", ...capture);
        return printed.startsWith("1\n");
      },
      () => `a whole frame:\n${printed}`,
    );
    return printed.slice("1\n".length);
  }

  /** Polls until the screen contains, matches or satisfies `expected`, and returns it. */
  async waitFor(expected: string | RegExp | ((screen: string) => boolean)): Promise<string> {
    let screen = "";
    await this.#pi.until(
      async () => {
        screen = await this.screen();
        if (typeof expected === "function" ? expected(screen) : shows(screen, expected)) return true;
        if (screen.includes("Pane is dead")) throw new Error(`Pi ended before showing ${expected}:\n${screen}`);
        return sleep(30, false);
      },
      () => `${expected} on this screen:\n${screen}`,
    );
    return screen;
  }

  /**
   * Waits for a screen that holds keys back at first, and then until it takes them. The pause began before the screen
   * could be seen, so a slow machine cannot make this too short, unless an earlier screen matches too.
   */
  async waitForGuarded(expected: string | RegExp): Promise<string> {
    const screen = await this.waitFor(expected);
    await sleep(GUARD_MS);
    return screen;
  }

  waitForGone(unwanted: string | RegExp): Promise<string> {
    return this.waitFor((screen) => !shows(screen, unwanted));
  }

  /** Waits until the screen has not changed for `ms`, and returns it. */
  stable(ms = 250): Promise<string> {
    let last = { screen: "", since: Date.now() };
    return this.waitFor((screen) => {
      if (screen !== last.screen) last = { screen, since: Date.now() };
      return Date.now() - last.since >= ms;
    });
  }

  /** Presses keys by their tmux names: Enter, Escape, Down, NPage, C-g, C-M-p. */
  async keys(...names: string[]): Promise<void> {
    await this.tmux("send-keys", ...names.map((name) => (name === "Escape" ? ESCAPE : name)));
  }

  /** Sends text as keystrokes, escape sequences included. */
  async type(text: string): Promise<void> {
    await this.tmux("send-keys", "-l", "--", text);
  }

  async paste(text: string): Promise<void> {
    const file = `${this.#socket}.paste`;
    writeFiles(this.#pi.workspace.root, { [file]: text });
    await this.tmux("load-buffer", file);
    await this.tmux("paste-buffer", "-p", "-d");
  }

  /** Queues the model's replies and submits a line. It is pasted, since typing opens completion, which takes Enter. */
  async submit(text: string, ...replies: Reply[]): Promise<void> {
    this.#pi.script(...replies);
    await this.paste(text);
    await this.keys("Enter");
  }

  /** Clicks a cell, counted from 0, or the last place that shows this text. */
  async click(target: string | { column: number; row: number }): Promise<void> {
    const { column, row } = typeof target === "string" ? await this.#find(target) : target;
    const cell = `0;${column + 1};${row + 1}`;
    await this.type(`\x1b[<${cell}M\x1b[<${cell}m`);
  }

  async wheel(direction: "up" | "down", { column = 10, row = 5, times = 1 } = {}): Promise<void> {
    await this.type(`\x1b[<${direction === "up" ? 64 : 65};${column + 1};${row + 1}M`.repeat(times));
  }

  async resize(columns: number, rows: number): Promise<void> {
    await this.tmux("resize-window", "-x", String(columns), "-y", String(rows));
  }

  async isRunning(): Promise<boolean> {
    return (await this.tmux("display-message", "-p", "#{pane_dead}").catch(() => "")).trim() === "0";
  }

  /** Ends Pi with `signal` and closes the terminal. */
  async stop(signal: NodeJS.Signals = "SIGTERM"): Promise<void> {
    try {
      if (!(await this.isRunning())) return;
      process.kill(Number(await this.tmux("display-message", "-p", "#{pane_pid}")), signal);
      await this.#pi.until(async () => !(await this.isRunning()));
    } finally {
      await this.tmux("kill-server").catch(() => {});
      this.#launcher.close();
    }
  }

  #run(...args: string[]): Promise<string> {
    const conf = join(this.#pi.workspace.root, "tmux.conf");
    return this.#launcher.run("tmux", "-u", "-S", this.#socket, "-f", conf, ...args);
  }

  async #find(text: string): Promise<{ column: number; row: number }> {
    const lines = (await this.waitFor(text)).split("\n");
    const row = lines.findLastIndex((line) => line.includes(text));
    return { row, column: lines[row]?.indexOf(text) ?? 0 };
  }
}

const shows = (screen: string, pattern: string | RegExp) =>
  typeof pattern === "string" ? screen.includes(pattern) : pattern.test(screen);
