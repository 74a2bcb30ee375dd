// The whole product in a real terminal. Every wait is for something that Pi shows or does.
import { join } from "node:path";
import { type BinaryOptions, preparePi, type Reply, startTui } from "../../../../test/support/index.ts";
import { PLAN, PLAN_MODE, propose, write } from "../fixtures.ts";

export const REVIEW = /Implement here.*c comment/s;
export type Terminal = Awaited<ReturnType<typeof startTerminal>>;

export async function startTerminal(mode: string, options: BinaryOptions = {}) {
  const pi = await preparePi({
    ...options,
    extensions: [PLAN_MODE, join(import.meta.dirname, "idle-marker.ts")],
    agentFiles: { "pi-plan-mode.json": { sandbox: "off" } },
    // The editor is a script that each test writes.
    env: { VISUAL: 'sh "$HOME/editor"' },
  });
  const launch = (...args: string[]) => startTui(pi, { columns: 80, rows: 24, args: ["--tui-mode", mode, ...args] });
  const inHome = (name: string) => join(pi.workspace.home, name);

  const terminal = {
    pi,
    tui: await launch(),
    async killAndResume() {
      await terminal.tui.stop("SIGKILL");
      terminal.tui = await launch("--continue");
    },
    /** The file that the model was last told of. */
    planFile: () =>
      pi.requests
        .at(-1)
        .text.match(/\/\S+add-a-greeting\S*?\.md/g)
        .at(-1),
    setEditor: (script: string) => pi.workspace.write({ [inHome("editor")]: script }),

    /** Waits until the model has given all its replies and the run has settled. Returns the last request. */
    async idle() {
      await pi.until(() => pi.model.queue.length === 0 && pi.read(inHome("running")) === undefined);
      return pi.requests.at(-1);
    },
    async say(text: string, ...replies: Reply[]) {
      await terminal.tui.submit(text, ...replies);
      return terminal.idle();
    },
    /** Waits until the footer says this, with no screen over it. */
    footer: (text: string) => terminal.tui.waitFor(new RegExp(`^${text} *$`, "m")),

    /** Waits for the review, and then until it takes keys. Returns it as it opened. */
    review: () => terminal.tui.waitForGuarded(REVIEW),
    async propose(plan = PLAN) {
      await terminal.tui.submit("/plan add a greeting", propose(plan));
      return terminal.review();
    },
    async close(key = "Escape") {
      await terminal.tui.keys(key);
      await terminal.footer("plan ready");
    },
    async comment(passage: string, text: string) {
      const { tui } = terminal;
      await tui.keys("/", passage);
      await tui.waitFor("1 of 1");
      await tui.keys("Escape");
      await tui.waitForGone("1 of 1");
      await tui.keys("c", text, "Enter");
      await tui.waitFor(new RegExp(`You, line \\d+: ${text}`));
    },
    /** Runs the action with this letter, and returns the model's last request. */
    async choose(letter: string, ...replies: Reply[]) {
      pi.script(...replies);
      await terminal.tui.keys(letter, "Enter");
      return terminal.idle();
    },
    async canWrite() {
      const path = `probe-${pi.requests.length}.txt`;
      await terminal.say("Write the probe", write(path), "Tried");
      return pi.read(path) !== undefined;
    },
    async exit() {
      await terminal.tui.submit("/plan exit");
      await terminal.tui.waitFor(
        (screen) => screen.includes("(auto)") && !/^plan (active|ready|saved|impl)/m.test(screen),
      );
    },
    async dispose() {
      await terminal.tui.stop();
      await pi.dispose();
    },
  };
  return terminal;
}
