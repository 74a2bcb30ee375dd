import { describe, expect, it } from "vitest";
import { call, choose, extensionOf, LEAVE_OPEN, startPi } from "../../../../test/support/index.ts";
import { changes, numberedPlan, PLAN, READING, review, SCOPE } from "../support/samples.ts";
import { SHOW_EXTENSION, stage } from "../support/stage.ts";

async function show(screens, options = {}) {
  const pi = await startPi({ extensions: [SHOW_EXTENSION], ...options });
  const staged = stage(pi);
  staged.load(...screens);
  await pi.prompt("/show");
  return { pi, ...staged };
}

const menu = (title) => ({ kind: "menu", title, choices: [{ id: "ok", label: "OK" }] });

describe("the review in dialogs", () => {
  it("shows the plan, its hints, the models and the earlier comments", async () => {
    const earlierComments = [{ from: 5, to: 5, quote: "## Steps", text: "Fewer" }];
    const screen = review({ plan: `${PLAN}\x1b[2J`, previous: PLAN, hints: ["No docs/api.md"], earlierComments });
    const { pi } = await show([screen], { onDialog: choose("View plan changes") });
    for (const text of [`${PLAN}␛[2J`, "+1 −0", "No docs/api.md", "scripted/other", "(unchanged): Fewer"]) {
      expect(pi.dialogs[0].title).toContain(text);
    }
    expect(pi.dialogs[0].options).toEqual(expect.arrayContaining(screen.actions.map(({ label }) => label)));
    expect(pi.dialogs[1].prefill).toContain("\n+␛[2J");
  });

  it("shows how the plan was read, leaves a step out, and lets the reply and long hints be read", async () => {
    const tried = [{ ...READING.checks[0], marks: ["passes already"] }];
    const hints = [numberedPlan(200), "The last hint"];
    const onDialog = choose("Leave a step out…", "Step 2", "Read the hints", "", "Implement here");
    const { pi, logged } = await show([{ ...review({ ...READING, hints, reply: "It is shared" }), tried }], {
      onDialog,
    });
    expect(pi.dialogs[0].title).toMatch(
      /4 steps · 1 check.*It is shared.*Runs \(line 7\): pnpm test bucket · passes already/s,
    );
    expect(pi.dialogs[2].title).toMatch(/3 of 4 steps.*Step 2 \(line 8, left out\): 2\. Call it/s);
    expect(pi.dialogs[3].prefill).toContain("The last hint");
    expect([logged("skip"), logged("unwatched")]).toEqual([[["s2", true]], [true]]);
  });

  it("leaves a check out", async () => {
    const onDialog = choose("Leave a check out…", "pnpm test bucket", "Implement here");
    const { pi, logged } = await show([review(READING)], { onDialog });
    expect(pi.dialogs[2].title).toMatch(/no checks.*Left out \(line 7\): pnpm test bucket/s);
    expect(logged("skip")).toEqual([["pnpm test bucket", true]]);
  });

  it("lists code by section, and answers with the one that was read", async () => {
    const onDialog = choose("Read one part…", "Step 2", "", "Undo this step");
    const { pi, answers } = await show([changes()], { onDialog });
    expect(pi.dialogs[0].title).toMatch(
      /Step 1: Add the bucket · verified.*Evidence: Six.*logo.png · binary · not in the plan/s,
    );
    expect(pi.dialogs[2].prefill).toMatch(/old 11 +- {2}const limit = 50;\n +11 +\+ {2}const limit = 100;/);
    expect(answers()).toEqual([{ choice: { action: "undo" }, comments: [], section: "s2" }]);
  });

  it("lets a long plan be read whole", async () => {
    const plan = numberedPlan(2000);
    const { pi } = await show([review({ plan })], { onDialog: choose("Read the plan") });
    expect(pi.dialogs[0].title.length).toBeLessThan(500);
    expect(pi.dialogs[1].prefill).toBe(plan);
  });

  it("reports a comment before the review ends, and asks again for one that is too long", async () => {
    const long = "a".repeat(100_001);
    const onDialog = choose("Add a comment…", "5", long, "Why?", LEAVE_OPEN);
    const { pi, answers, commentChanges } = await show([review()], { onDialog });
    expect(pi.dialogs[3]).toMatchObject({ title: expect.stringContaining("Too long"), prefill: long });
    expect(commentChanges()).toEqual([[{ from: 5, to: 5, quote: "## Steps", text: "Why?" }]]);
    expect(answers()).toEqual([]);
  });
});

describe("show", () => {
  it("opens concurrent screens one at a time, and drops one that aborts in the queue", async () => {
    const screens = [menu("First"), { ...menu("Dropped"), abortAfterMs: 1 }, menu("Third")];
    const { pi, answers, answer } = await show(screens, { onDialog: () => LEAVE_OPEN });
    expect(await answer()).toBeNull();
    expect(pi.dialogs.map(({ title }) => title)).toEqual(["First"]);
    await pi.answer("OK");
    await pi.answer("OK");
    expect(pi.dialogs.map(({ title }) => title)).toEqual(["First", "Third"]);
    expect(answers()).toEqual([null, { id: "ok" }, { id: "ok" }]);
  });

  it.each([review(), { kind: "editor", title: "Edit", text: "a" }])(
    "gives no answer to an aborted $kind",
    async (screen) => {
      const { pi, answer } = await show([screen], { onDialog: () => LEAVE_OPEN });
      await pi.prompt("/abort");
      expect(await answer()).toBeNull();
    },
  );

  it("says when there is nobody to ask", async () => {
    const { answer } = await show([review()], { mode: "print" });
    expect(await answer()).toBe("unavailable");
  });
});

describe("ask_user", () => {
  async function ask(questions, options = {}) {
    const pi = await startPi({ extensions: [extensionOf("ui")], ...options });
    const turn = await pi.prompt("Limit the API", call("ask_user", { questions }), "Done");
    expect(pi.errors).toEqual([]);
    return turn.toolResults[0];
  }

  it("gives the model the answers", async () => {
    const { text } = await ask([SCOPE], { onDialog: choose("Everything") });
    expect(JSON.parse(text)).toMatchObject({ cancelled: false, answers: [{ id: "scope", answer: "Everything" }] });
  });

  it("asks what a model sent loosely", async () => {
    const questions = JSON.stringify([{ question: "Where?", options: ["a", "b", "c", "d", "e"], multiple: true }]);
    const { text } = await ask(questions, { onDialog: choose(/^e$/, /^a$/, "Done") });
    expect(JSON.parse(text).answers).toMatchObject([{ id: "q1", answer: "a\ne", optionIndexes: [1, 5] }]);
  });

  it.each([
    ["rpc", "cancelled"],
    ["print", "ui_unavailable"],
  ])("in %s mode reports %s", async (mode, reason) => {
    expect(JSON.parse((await ask([SCOPE], { mode })).text)).toMatchObject({ cancelled: true, reason });
  });

  it("refuses a huge question without echoing it", async () => {
    const result = await ask([{ ...SCOPE, question: "?".repeat(50_000) }]);
    expect(result).toMatchObject({ isError: true, text: "questions[0].question must be at most 4000 characters." });
  });

  it("leaves the name to an extension that has it", async () => {
    const execute = async () => ({ content: [{ type: "text", text: "theirs" }], details: {} });
    const parameters = { type: "object", properties: {} };
    const rival = (pi) => pi.registerTool({ name: "ask_user", label: "Ask", description: "Ask", parameters, execute });
    expect((await ask([SCOPE], { extensions: [extensionOf("ui"), rival] })).text).toBe("theirs");
  });
});
