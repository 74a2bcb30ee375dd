import { readdirSync } from "node:fs";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { call, extensionOf, needs } from "../../../test/support/index.ts";
import { numberedPlan, review, SCOPE, TESTS } from "./support/samples.ts";
import { pause, startTerminal } from "./support/stage.ts";

type Terminal = Awaited<ReturnType<typeof startTerminal>>;
const SIZES = [
  [40, 14],
  [80, 24],
  [200, 50],
];
const OPEN = "Plan review";

const numbersOn = (screen: string) => [...screen.matchAll(/\bw(\d+)\./g)].map(([, number]) => Number(number));

/** Pages down to `last`, and returns the numbers of the words `w1.`, `w2.`… that were on screen. */
async function readAll({ tui }: Terminal, last: number): Promise<number[]> {
  const seen = new Set(numbersOn(await tui.screen()));
  while (!seen.has(last)) {
    const newest = Math.max(...seen);
    await tui.keys("NPage");
    // A frame that is caught half drawn ends with the old page's lines.
    const screen = await tui.waitFor((text) => (numbersOn(text).at(-1) ?? 0) > newest);
    for (const number of numbersOn(screen)) seen.add(number);
  }
  return [...seen].sort((a, b) => a - b);
}
const upTo = (last: number) => Array.from({ length: last }, (_, index) => index + 1);

describe.runIf(needs("tmux")).each(["fullscreen", "regular"])("in %s mode", (mode) => {
  let terminal: Terminal;
  beforeAll(async () => {
    terminal = await startTerminal({ mode });
  });
  afterAll(() => terminal.dispose());

  describe.each(SIZES)("at %i×%i", (columns, rows) => {
    beforeAll(async () => {
      await terminal.tui.resize(columns, rows);
      await terminal.tui.stable();
    });

    it("every line of a 300-line plan with CJK and emoji can be read", async () => {
      const plan = numberedPlan(300, (n) => `- w${n}. ${n % 25 === 0 ? "计划👩‍💻🚀".repeat(12) : "step"}`);
      const screen = await terminal.open(review({ plan }), OPEN);
      expect(screen).toMatch(/^─ Plan review.*\n +1 +- w1\./);
      expect(screen).toMatch(/Implement here.*c comment/s);
      expect(screen.match(/ - w\d+/g)?.length).toBeGreaterThanOrEqual({ 14: 8, 24: 16, 50: 40 }[rows]);
      expect(await readAll(terminal, 300)).toEqual(upTo(300));
      await terminal.tui.keys("Escape");
      expect(await terminal.answer()).toEqual({ choice: { action: "stay" }, comments: [] });
      await terminal.tui.waitForGone("w300");
    });

    it("a long command and a long question can be read", async () => {
      const body = numberedPlan(60, (n) => `w${n}.`);
      const menu = { kind: "menu", title: "Run this?", body, choices: [{ id: "no", label: "No" }] };
      for (const screen of [menu, { kind: "questions", questions: [{ ...SCOPE, question: body }, TESTS] }]) {
        expect(await terminal.open(screen, "esc cancel")).toMatch(/→ (No|1\. Public API)/);
        expect(await readAll(terminal, 60)).toEqual(upTo(60));
        await terminal.tui.keys("Escape");
        expect(await terminal.answer()).toBeNull();
      }
    });

    it("someone still typing approves nothing and keeps their draft", async () => {
      const { tui } = terminal;
      await tui.type("and t");
      await terminal.flash(review(), OPEN);
      await tui.type("hen\rh\rn\r");
      await tui.waitFor("Typing goes to your draft");
      await tui.waitFor("c comment");
      await tui.keys("Enter");
      await tui.waitFor("Select an action first");
      await tui.keys("C-c");
      expect(await terminal.answer()).toMatchObject({ choice: "closed" });
      await tui.waitFor(/and then *\n *h *\n *n/);
      await tui.keys(...Array(12).fill("BSpace"));
      await tui.waitForGone("and t");
    });

    it("comments on three steps carry their quoted text", async () => {
      await terminal.open(review({ plan: "1. *one*\n2. two\n\n3. 三" }), OPEN);
      for (const text of ["first", "second", "third"]) await terminal.tui.keys("c", text, "Enter", "Down", "Down");
      await terminal.tui.waitFor("3 comments");
      expect(terminal.commentChanges()).toHaveLength(3);
      await terminal.tui.keys("r", "Enter");
      const { comments } = await terminal.answer();
      expect(comments.map(({ from, quote, text }) => [from, quote, text])).toEqual([
        [1, "1. *one*", "first"],
        [2, "2. two", "second"],
        [4, "3. 三", "third"],
      ]);
    });

    it("a revision opens on its changes and marks the ignored comment", async () => {
      const previous = `# Old\n${numberedPlan(199, (n) => `- step ${n + 1}`)}`;
      const plan = previous.replace("Old", "New").replace("step 100", "step 100 again");
      const earlierComments = [100, 180].map((n) => ({ from: n, to: n, quote: `- step ${n}`, text: `About ${n}` }));
      const screen = await terminal.open(review({ plan, previous, earlierComments }), OPEN);
      expect(screen).toMatch(/\+2 −2.*1 of 2 earlier comments unchanged.*- # Old.*\+ # New.*92 unchanged lines/s);
      await terminal.tui.keys("!");
      await terminal.tui.waitFor(/step 100 again.*\n.*Addressed: About 100/);
      await terminal.tui.keys("!");
      await terminal.tui.waitFor(/step 180.*\n.*Unchanged: About 180/);
      await terminal.tui.keys("Escape");
      await terminal.answer();
    });

    it("a hostile plan is shown as text", async () => {
      const plan = "\x1b]0;owned\x07\x1bc\nok\rbad \u202Eevil\n<!-- a hidden order -->\n<script>";
      const screen = await terminal.open(review({ plan }), OPEN);
      expect(screen).toMatch(/␛]0;owned␇␛c.*ok␍bad <U\+202E>evil.*<!-- a hidden order -->.*<script>/s);
      expect(await terminal.tui.tmux("display-message", "-p", "#{pane_title}")).not.toContain("owned");
      await terminal.tui.keys("Escape");
      await terminal.answer();
    });
  });

  it("the review keeps its place through a resize", async () => {
    const { tui } = terminal;
    await terminal.open(review({ plan: numberedPlan(300, (n) => `- w${n}. ${"计划 ".repeat(30)}`) }), OPEN);
    await tui.keys("/", "w150.", "Escape");
    for (const [columns, rows] of SIZES.toReversed()) {
      await tui.resize(columns, rows);
      expect(await tui.stable()).toMatch(/^─ Plan review.*w150\..*Implement here/s);
    }
    await tui.resize(80, 24);
    await tui.keys("Escape");
    expect(await terminal.answer()).toMatchObject({ choice: { action: "stay" } });
  });

  it("an aborted review closes with no answer", async () => {
    await terminal.flash({ ...review(), abortAfterMs: 1000 }, OPEN);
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
    await tui.wheel("down", { times: 3 });
    await tui.waitForGone("Step 1 of");
    await tui.wheel("up", { times: 9 });
    await tui.waitFor("Step 1 of");
    await tui.type("\x1b[<0;10;4M\x1b[<32;10;6M\x1b[<0;10;6m");
    await tui.waitFor("Selected lines 3-5");
    await tui.keys("c", "Dragged", "Enter");
    await tui.waitFor("You, lines 3-5");
    await tui.stable(50);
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
    for (const target of ["Tests", "Full", "○ Scope", "Everything", "Review"]) {
      await tui.click(target);
      await tui.stable(100);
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
    await pause();
    await tui.keys("3", "Escape", "3", "admin", "Enter");
    expect(await tui.waitFor("Thanks")).toMatch(/\n *\n ask user · Scope → ADMIN *\n *\n/);
    await tui.keys("C-o");
    await tui.waitFor(/Everything: Also the dashboard.*✓ ADMIN/s);
  });
});
