import { afterAll, beforeAll, beforeEach, describe, expect, it } from "vitest";
import { call, needs } from "../../../../test/support/index.ts";
import { unreadable } from "../../../ui/test/support/pressing.ts";
import { heldReply } from "../agents/support.ts";
import { bash, PLAN, propose, QUESTION, write } from "../fixtures.ts";
import { editFile, lastPrompt, longPlan } from "./steps.ts";
import { startTerminal, type Terminal } from "./terminal.ts";

const SIZES = [
  { columns: 40, rows: 14, planRows: 8 },
  { columns: 80, rows: 24, planRows: 16 },
  { columns: 200, rows: 50, planRows: 42 },
];
const words = (count: number) => Array.from({ length: count }, (_, at) => `w${at + 1}.`).join("\n");

describe.runIf(needs("tmux")).each(["fullscreen", "regular"])("in %s mode", (mode) => {
  let t: Terminal;
  let clean = false;

  /** One Pi serves every test, but a test that fails leaves it in no known state. */
  beforeAll(async () => {
    t = await startTerminal(mode);
    clean = true;
  });
  beforeEach(async ({ onTestFailed, skip }) => {
    if (!clean) skip("an earlier test failed in this Pi");
    onTestFailed(() => {
      clean = false;
    });
  });
  afterAll(() => t.dispose());

  const resize = async ({ columns, rows }) => {
    if (!clean) return;
    await t.tui.resize(columns, rows);
    await t.tui.waitFor(new RegExp(`^─{${columns}}$`, "m"));
  };

  // Each mode takes a size of its own, and both the narrowest.
  describe.each([SIZES[0], SIZES[mode === "fullscreen" ? 1 : 2]])(
    "layout at $columns×$rows",
    ({ columns, rows, planRows }) => {
      beforeAll(() => resize({ columns, rows }));

      it("a 300-line plan with CJK and emoji opens at its top, and every line can be read", async () => {
        const screen = await t.propose(
          longPlan(297, (n) => `w${n}. ${n % 50 === 0 ? "计划👩‍💻🚀".repeat(12) : "Do it"}`),
        );
        expect(screen).toMatch(/^─ Long plan.*\n +1 +(# )?Long plan/);
        expect(screen.match(/[│┃]$/gm)?.length).toBeGreaterThanOrEqual(planRows);
        expect(await unreadable(t.tui, 297)).toEqual([]);
        await t.close();
        await t.exit();
      });

      it("a long command can be read, and cancelling allows nothing", async () => {
        const { tui, pi } = t;
        // The dialog's reason quotes the command's start, which must not hold the counted words.
        const start = `require("fs").writeFileSync("ran.txt", \`${"x".repeat(200)}`;
        const command = bash(`node -e '${start}\n${words(60)}\`)'`);
        await tui.submit("/plan add a greeting", command, "Refused");
        await tui.waitForGuarded(/Run this command.*node -e.*Allow once/s);
        expect(await unreadable(tui, 60)).toEqual([]);
        await tui.keys("Escape");
        await t.idle();
        expect(pi.read("ran.txt")).toBeUndefined();
        await t.exit();
      });

      it("a long question can be read and answered", async () => {
        const { tui } = t;
        const question = { ...QUESTION, question: words(60) };
        await tui.submit("/plan add a greeting", call("plan_mode_question", { questions: [question] }), "Noted");
        await tui.waitForGuarded("1. Warm");
        expect(await unreadable(tui, 60)).toEqual([]);
        await tui.keys("2", "Enter");
        expect((await t.idle()).messages.at(-1).text).toContain('"answer": "Formal"');
        await t.exit();
      });
    },
  );

  describe("behaviour", () => {
    // One size is enough, and each mode takes another.
    const { columns, rows } = SIZES[mode === "fullscreen" ? 1 : 0];
    beforeAll(() => resize({ columns, rows }));

    it("text that the model put in the file after proposing is named as a draft, and is not approved", async () => {
      await t.propose();
      await t.close();
      await t.say("Why step 2?", editFile(t.planFile(), "Mention it", "Sneak it"), "Thanks");
      await t.tui.submit("/plan review");
      expect(await t.review()).toMatch(/The model has changed.*2\. Mention it/s);
      await t.choose("h", "Started");
      await t.footer("plan implementing 0/2");
      expect(t.pi.read(t.planFile())).toContain("Mention it");
      await t.exit();
    });

    it("a write beside enter_plan_mode is refused, and a plain question gets no review", async () => {
      await t.say(
        "Refactor it",
        [call("enter_plan_mode", { reason: "It is large" }), write("beside.txt")],
        "Exploring",
      );
      expect(t.pi.read("beside.txt")).toBeUndefined();
      await t.say("What is in src?", `One file at ${columns}`);
      await t.tui.waitFor(`One file at ${columns}`);
      await t.footer("plan active");
      await t.exit();
    });

    it("three comments reach the model with their passages, and the revision opens on its changes", async () => {
      const plan = longPlan(197);
      await t.propose(plan);
      for (const step of [20, 100, 180]) await t.comment(`w${step}.`, `About ${step}`);
      const revised = plan.replace("Long", "Short").replace("w20.", "w20 twice.").replace("w100.", "w100 later.");
      const request = lastPrompt(await t.choose("r", ["Step 180 is needed.", propose(revised)]), /^Revise the plan/);
      for (const step of [20, 100, 180]) expect(request).toContain(`> ${step}. Do w${step}.\n\nAbout ${step}`);

      // The review that was answered may not have been wiped yet.
      expect(await t.tui.waitForGuarded("─ Short plan")).toMatch(
        /\+3 −3.*1 of 3 commented passages unchanged.*Step 180 is needed.*- # Long plan.*\+ # Short plan/s,
      );
      await t.tui.keys(...Array(7).fill("Down"));
      await t.tui.waitFor("15 unchanged lines");
      for (const mark of ["Addressed: About 20", "Addressed: About 100", "Unchanged: About 180"]) {
        await t.tui.keys("!");
        await t.tui.waitFor(mark);
      }
      await t.close();
      await t.exit();
    });

    it.each([
      ["here", "h", true],
      ["fresh", "n", false],
    ])("approving %s passes a comment on as a note", async (_where, letter, keepsConversation) => {
      await t.propose();
      await t.comment("Mention", "Near the top");
      const request = await t.choose(letter, "Started");
      expect(lastPrompt(request, /^Implement the plan/)).toMatch(/> 2\. Mention it.*\n\nNear the top/);
      expect(request.messages.some(({ text }) => text === "add a greeting")).toBe(keepsConversation);
      await t.footer("plan implementing 0/2");
      await t.exit();
    });

    it("closing the editor calls no model, and an edited step is what gets implemented", async () => {
      const { tui, pi } = t;
      await t.propose();
      const requests = pi.requests.length;
      t.setEditor(`touch opened-${columns}`);
      await tui.keys("C-g");
      await pi.until(() => pi.read(`opened-${columns}`) !== undefined);
      await tui.waitFor(/Press\s+Enter/);
      await tui.keys("Enter");
      await tui.waitForGone(/Press\s+Enter/);
      await t.review();
      t.setEditor('sed "s/Mention it/Praise it/" "$1" > "$1.new" && mv "$1.new" "$1"');
      await tui.keys("C-g");
      await tui.waitForGuarded("+ 2. Praise it");
      expect(pi.requests).toHaveLength(requests);
      const request = await t.choose("h", "Started");
      expect(request.text).toContain(PLAN.replace("Mention it", "Praise it"));
      await t.exit();
    });

    it("a hostile plan is shown as text, in the review and in the transcript", async () => {
      const { tui } = t;
      const shown = /ok␍bad <U\+202E>evil␛c.*<!-- a hidden order -->.*<script>/s;
      const plan = "# T\x1b]0;owned\x07\nok\rbad \u202Eevil\x1bc\n<!-- a hidden order -->\n<script>";
      expect(await t.propose(plan)).toMatch(shown);
      await t.close();
      await tui.submit("/plan show");
      await tui.waitFor("Proposed Plan");
      await tui.keys("C-o");
      await tui.waitFor("<script>");
      expect(await tui.tmux("display-message", "-p", "#{pane_title}")).not.toContain("owned");
      await tui.keys("C-o");
      await t.exit();
    });

    it("the shortcut keeps a draft", async () => {
      const { tui } = t;
      await tui.keys("my draft", "C-M-p");
      expect(await t.footer("plan active")).toMatch(/^my draft/m);
      await tui.keys("C-M-p");
      await tui.waitFor((screen) => /^my draft/m.test(screen) && !screen.includes("plan active"));
      await tui.keys("C-u");
    });
  });

  it("the review keeps its place through a resize, and its comments through kill -9", async () => {
    await t.propose(longPlan(297, (n) => `w${n}. ${"计划 ".repeat(30)}`));
    await t.comment("w150.", "Keep this");
    for (const { columns, rows } of SIZES) {
      await t.tui.resize(columns, rows);
      await t.tui.waitFor(new RegExp(`^(?=.{${columns}}\\n)─ Long plan[^]*w150\\.[^]*Implement here`));
    }
    await t.killAndResume();
    await t.footer("plan ready");
    await t.tui.submit("/plan");
    expect(await t.review()).toContain("1 comment");
    expect((await t.choose("h", "Started")).text).toMatch(/> 150\. w150\..*\n\nKeep this/);
  });
});

describe.runIf(needs("tmux"))("in a terminal", () => {
  it("only a review that /plan opens on a seen text has an action preselected", async () => {
    const t = await startTerminal("fullscreen");
    const selected = (screen: string) => / → (\w+)/.exec(screen)?.[1];
    const reopen = async () => {
      await t.close();
      await t.tui.submit("/plan");
      return t.review();
    };
    expect(selected(await t.propose())).toBeUndefined();
    expect(selected(await reopen())).toBe("Implement");
    await t.comment("Mention", "Why?");
    expect(selected(await reopen())).toBe("Revise");
    await t.close();

    await t.say("Why step 2?", "For the reader");
    await t.tui.submit("implement the plan");
    const byPhrase = await t.review();
    expect([selected(byPhrase), byPhrase]).toEqual([undefined, expect.stringContaining("other messages followed")]);
    await t.close();

    t.pi.workspace.write({ [t.planFile()]: `${PLAN}\n3. Tell nobody.` });
    await t.tui.submit("/plan");
    expect(selected(await t.review())).toBeUndefined();
    await t.tui.click("More…");
    await t.tui.waitFor("→ Implement step by step");
    await t.tui.click("Save for later");
    await t.footer("plan saved");

    await t.tui.submit("/plan show");
    await t.tui.click("Saved Plan");
    await t.tui.waitFor("Tell nobody");
  });

  it("help and status stay in the transcript as tables, at any width", async () => {
    const t = await startTerminal("regular");
    await t.tui.resize(80, 60);
    await t.tui.submit("/plan help");
    await t.tui.waitFor("Plan a task");
    await t.tui.keys("C-o");
    await t.tui.waitFor("Toggle plan mode");
    await t.tui.submit("/plan status");
    await t.tui.waitFor(/\/plan <task> +Plan a task.*Phase: +off.*Settings: +~\/\.pi/s);
    await t.tui.resize(30, 120);
    await t.tui.waitFor(/^ \/plan <task> *\n {3}Plan a task/m);
    expect(t.pi.requests).toEqual([]);
  });

  it("a tool list that omits ours gets a message, and the gate stays open", async () => {
    const t = await startTerminal("fullscreen", { tools: ["read", "write"] });
    await t.tui.submit("/plan start");
    await t.tui.waitFor("plan_mode_complete");
    expect(await t.canWrite()).toBe(true);
  });

  it("Escape cancels a second opinion, and one key keeps or drops a comment", async () => {
    const t = await startTerminal("fullscreen");
    const { tui } = t;
    const findings = ["KEPT", "DROPPED", "UNDECIDED"].map((text, at) => ({ from: at ? 5 : 4, file: "a.js", text }));
    await t.propose();
    await t.close();
    const held = heldReply(JSON.stringify({ findings }));
    await tui.submit("/plan critique scripted/other", held.reply);
    await held.asked;
    await tui.waitFor("Second opinion · escape cancels");
    await tui.keys("Escape");
    await tui.waitFor("is cancelled");
    held.release();

    await tui.submit("/plan critique scripted/other", JSON.stringify({ findings }));
    await tui.waitForGuarded("? scripted/other");
    await tui.keys("y", "x");
    const screen = await tui.waitForGone("DROPPED");
    expect(screen).toMatch(/scripted\/other, line 4: KEPT.*\? scripted\/other, line 5: UNDECIDED/s);
  });
});
