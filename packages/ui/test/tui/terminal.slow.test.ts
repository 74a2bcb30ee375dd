import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { afterTest, call, extensionOf, needs } from "../../../../test/support/index.ts";
import { pageThrough } from "../support/pressing.ts";
import { numberedPlan, review, SCOPE, TESTS } from "../support/samples.ts";
import { startTerminal } from "../support/stage.ts";

// The cases at each size of terminal are in plan-mode, on the whole product.
type Terminal = Awaited<ReturnType<typeof startTerminal>>;
const OPEN = "Plan review";
const PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";

/** Starts an X server of the test's own with an image on its clipboard, and returns its display. */
async function displayWithImage(): Promise<string> {
  const server = spawn("Xvfb", ["-displayfd", "1", "-nolisten", "tcp"], { stdio: ["ignore", "pipe", "ignore"] });
  afterTest(() => void server.kill());
  const display = `:${Number.parseInt(String(await once(server.stdout, "data")), 10)}`;
  // It holds the clipboard until the server ends, and says when it has begun to.
  const owner = spawn("xclip", ["-display", display, "-quiet", "-selection", "clipboard", "-t", "image/png"]);
  owner.stdin.end(Buffer.from(PIXEL, "base64"));
  await once(owner.stderr, "data");
  return display;
}

describe.runIf(needs("tmux")).each(["fullscreen", "regular"])("in %s mode", (mode) => {
  let terminal: Terminal;
  beforeAll(async () => {
    terminal = await startTerminal({ mode, extensions: [extensionOf("ui")] });
  });
  afterAll(() => terminal.dispose());

  it("an aborted review closes with no answer", async () => {
    terminal.load({ ...review(), abortAfterMs: 200 });
    await terminal.tui.keys("C-M-o");
    expect(await terminal.answer()).toBeNull();
    await terminal.tui.waitForGone(OPEN);
  });

  it.each([
    ["changes the text", `printf '\\357\\273\\277new\\r\\n' >`, { text: "new" }],
    ["only adds a final newline", "sleep 2; echo >>", { text: "old" }],
    ["fails", "false", null],
  ])("an external editor that %s", async (_name, command, expected) => {
    terminal.load({ kind: "editor", title: "Edit", text: "old", command });
    await terminal.tui.keys("C-M-o");
    expect(await terminal.answer()).toEqual(expected);
    if (!expected) await terminal.tui.waitFor('"false" ended with 1');
    expect(readdirSync(terminal.pi.workspace.tmp).filter((name) => name.includes("edit"))).toEqual([]);
  });

  it("an external editor that returns at once keeps its file, and what is saved there later is taken", async () => {
    const { tui, pi, open, answer } = terminal;
    await open(
      { kind: "editor", title: "Edit", text: "old", command: "true" },
      /returned at once.*--wait.*Press\s*Enter/s,
    );
    const [folder] = readdirSync(pi.workspace.tmp).filter((name) => name.includes("edit"));
    writeFileSync(join(pi.workspace.tmp, folder, "plan.md"), "later\n");
    await tui.keys("Enter");
    expect(await answer()).toEqual({ text: "later" });
    expect(readdirSync(join(pi.workspace.tmp, folder))).toEqual(["plan.md"]);
  });

  it("the text above a question can be read by keyboard", async () => {
    const { tui } = terminal;
    const lines = mode === "regular" ? 12 : 40;
    const explanation = numberedPlan(lines, (n) => `- w${n}.`);
    await tui.submit("Limit it", [explanation, call("ask_user", { questions: [SCOPE] })], "Thanks");
    await tui.waitForGuarded(SCOPE.question);
    await tui.keys("PPage");
    await tui.waitFor("enter back");
    expect((await pageThrough(tui, "PPage", 1)).size).toBe(lines);
    await tui.keys("Enter");
    await tui.waitFor(SCOPE.question);
    await tui.keys("Up");
    await tui.type("20 min\r");
    await tui.waitFor(/Scope → 20 min.*Thanks/s);
  });
});

describe.runIf(needs("tmux"))("in a terminal", () => {
  it("a diagram stays source when Pi's Mermaid is off", async () => {
    const { open } = await startTerminal({ settings: { markdown: { mermaid: "off" } } });
    const screen = await open(review({ plan: "```mermaid\nflowchart LR\nA --> B\n```" }), OPEN);
    expect(screen).toMatch(/```mermaid.*A --> B/s);
    expect(screen).not.toContain("▶");
  });

  it("the mouse scrolls, selects lines and runs actions", async () => {
    const { tui, open, answer } = await startTerminal();
    await open(review({ plan: numberedPlan(100) }), OPEN);
    await tui.wheel("down", { times: 3 });
    await tui.waitForGone("Step 1 of");
    await tui.wheel("up", { times: 9 });
    await tui.waitFor("Step 1 of");
    await tui.type("\x1b[<0;10;4M\x1b[<32;10;6M\x1b[<0;10;6m");
    await tui.waitFor("Selected lines 3-5");
    await tui.keys("c", "Dragged", "Enter");
    await tui.waitFor("You, lines 3-5");
    await tui.click("Step 9 of");
    await tui.keys("c", "Clicked", "Enter");
    await tui.waitFor("2 comments");
    await tui.click("More…");
    await tui.click("Save for later");
    expect(await answer()).toMatchObject({
      choice: { action: "save" },
      comments: [
        { from: 3, to: 5 },
        { from: 9, to: 9 },
      ],
    });

    await open({ kind: "questions", questions: [SCOPE, TESTS] }, SCOPE.question);
    for (const [target, next] of [
      ["Tests", TESTS.question],
      ["Full", "✓ Tests"],
      ["○ Scope", SCOPE.question],
      ["Everything", "✓ Scope"],
      ["Review", "enter submit"],
    ]) {
      await tui.click(target);
      await tui.waitFor(next);
    }
    await tui.keys("Enter");
    expect(await answer()).toMatchObject({ answers: [{ answer: "Everything" }, { answer: "Full" }] });
  });

  it("a field completes paths, opens the external editor, and leaves unsent text in the prompt", async () => {
    const { tui, pi, open, answer } = await startTerminal({
      files: { "limits.ts": "" },
      // Pi lists the files for `@` with fd, and looks for that here first.
      agentFiles: { "bin/fd": "#!/bin/sh\necho src/app.js" },
      env: { VISUAL: "echo ' and more' >>" },
    });
    chmodSync(join(pi.agentDir, "bin/fd"), 0o755);
    await open({ kind: "input", title: "What should change?", multiline: true }, "What should change?");
    await tui.type("/sh @ap");
    await tui.waitFor("→ app.js");
    await tui.keys("Enter");
    await tui.paste("80\n443 ");
    await tui.type("lim\t");
    await tui.waitFor("443 limits.ts");
    await tui.keys("C-g");
    await tui.waitFor(/What should change.*limits.ts +and more/s);
    await tui.keys("C-v");
    await tui.waitFor("No clipboard here");
    await tui.keys("Escape");
    await tui.waitFor("did not send is in the prompt");
    expect(await answer()).toBeNull();
    await tui.waitFor(
      (screen) => !screen.includes("What should") && /\/sh @?src\/app.js 80 *\n *443 limits.ts +and more/.test(screen),
    );
  });

  it.runIf(process.platform === "linux" && needs("Xvfb", "xclip"))(
    "a pasted image reaches the answer, however soon Enter follows",
    async () => {
      const { tui, open, answer } = await startTerminal({ env: { DISPLAY: await displayWithImage() } });
      await open({ kind: "questions", questions: [SCOPE] }, SCOPE.question);
      await tui.type("like\x16\r");
      await tui.waitFor(/pi-clipboard.*Send it again/s);
      await tui.keys("this", "Enter");
      const [first, file, last] = (await answer()).answers[0].answer.split(" ");
      expect([first, readFileSync(file, "latin1").slice(1, 4), last]).toEqual(["like", "PNG", "this"]);
    },
  );

  it("ask_user writes in the user's own editor, and leaves a row that expands", async () => {
    const { tui } = await startTerminal({ rows: 40, extensions: [extensionOf("ui")] });
    await tui.submit("/shouting-editor");
    await tui.waitFor("Shouting");
    await tui.submit("Limit it", call("ask_user", { questions: [SCOPE] }), "Thanks");
    expect(await tui.waitForGuarded(SCOPE.question)).toContain("ask user · Scope");
    await tui.keys("C-v");
    await tui.waitFor(/Your answer.*No clipboard here/s);
    await tui.keys("ad");
    await tui.keys("Escape");
    await tui.waitForGone("Your answer");
    await tui.keys("min", "Enter");
    expect(await tui.waitFor("Thanks")).toMatch(/\n *\n ask user · Scope → ADMIN *\n *\n/);
    await tui.keys("C-o");
    await tui.waitFor(/Everything: Also the dashboard.*✓ ADMIN/s);
  });
});
