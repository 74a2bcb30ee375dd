import { readdirSync } from "node:fs";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { call, extensionOf, needs } from "../../../test/support/index.ts";
import { pressUntil, untilReviewListens } from "./support/pressing.ts";
import { numberedPlan, review, SCOPE, TESTS } from "./support/samples.ts";
import { startTerminal } from "./support/stage.ts";

// The cases at each size of terminal are in plan-mode, on the whole product.
type Terminal = Awaited<ReturnType<typeof startTerminal>>;
const OPEN = "Plan review";

describe.runIf(needs("tmux")).each(["fullscreen", "regular"])("in %s mode", (mode) => {
  let terminal: Terminal;
  beforeAll(async () => {
    terminal = await startTerminal({ mode });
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
    ["only adds a final newline", "echo >>", { text: "old" }],
    ["fails", "false", null],
  ])("an external editor that %s", async (_name, command, expected) => {
    terminal.load({ kind: "editor", title: "Edit", text: "old", command });
    await terminal.tui.keys("C-M-o");
    expect(await terminal.answer()).toEqual(expected);
    if (!expected) await terminal.tui.waitFor('"false" ended with 1');
    expect(readdirSync(terminal.pi.workspace.tmp).filter((name) => name.includes("edit"))).toEqual([]);
  });
});

describe.runIf(needs("tmux"))("in a terminal", () => {
  it("the mouse scrolls, selects lines and runs actions", async () => {
    const { tui, open, answer } = await startTerminal();
    await open(review({ plan: numberedPlan(100) }), OPEN);
    await untilReviewListens(tui);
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
    await tui.click("Save for later");
    expect(await answer()).toMatchObject({
      choice: { action: "save" },
      comments: [
        { from: 3, to: 5 },
        { from: 9, to: 9 },
      ],
    });

    await open({ kind: "questions", questions: [SCOPE, TESTS] }, SCOPE.question);
    await pressUntil(tui, "Down", (screen) => /→ [23]/.test(screen));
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

  it("ask_user writes in the user's own editor, and leaves a row that expands", async () => {
    const { tui } = await startTerminal({ rows: 40, extensions: [extensionOf("ui")] });
    await tui.submit("/shouting-editor");
    await tui.waitFor("Shouting");
    await tui.submit("Limit it", call("ask_user", { questions: [SCOPE] }), "Thanks");
    expect(await tui.waitFor(SCOPE.question)).toContain("ask user · Scope");
    await pressUntil(tui, "Down", (screen) => /→ [23]/.test(screen));
    await tui.keys("3");
    await tui.waitFor("Your answer");
    await tui.keys("Escape");
    await tui.waitForGone("Your answer");
    await tui.keys("3", "admin", "Enter");
    expect(await tui.waitFor("Thanks")).toMatch(/\n *\n ask user · Scope → ADMIN *\n *\n/);
    await tui.keys("C-o");
    await tui.waitFor(/Everything: Also the dashboard.*✓ ADMIN/s);
  });
});
