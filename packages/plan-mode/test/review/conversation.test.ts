import { describe, expect, it } from "vitest";
import { call, choose } from "../../../../test/support/index.ts";
import { bash, footer, PLAN, propose, QUESTION, QUIET, startPlanMode, startReady, told, write } from "../fixtures.ts";
import { hasSandbox } from "../gate/support.ts";
import { REVISED } from "./steps.ts";

describe("at a ready plan", () => {
  it("words of agreement open the review, approve nothing and call no model", async () => {
    const pi = await startReady();
    for (const text of [
      "looks good, go ahead",
      "LGTM!",
      "ok",
      "Sounds great! Go ahead with the implementation",
      "Yes please, let’s do it.",
      "好的，开始吧",
      "👍",
    ]) {
      const { dialogs, requests } = await pi.prompt(text);
      expect([dialogs[0]?.title, requests], text).toEqual([expect.stringContaining("Not approved yet"), []]);
    }
    expect(footer(pi)).toBe("plan ready");
  });

  it("anything more, and a yes to the model's question, is for the model", async () => {
    const pi = await startReady();
    for (const text of ["looks good?", "don't go ahead", "looks good, but drop step 2", "the plan", "yes"]) {
      const { dialogs, requests } = await pi.prompt(text, "Should it be in French?");
      expect([dialogs, requests.length], text).toEqual([[], 1]);
    }
  });

  it("a model that takes a message for an approval writes nothing, and opens no review", async () => {
    const pi = await startReady();
    const { dialogs } = await pi.prompt("Noch nicht umsetzen", write(), "I may not write yet.");
    expect([dialogs, pi.read("hello.txt"), footer(pi)]).toEqual([[], undefined, "plan ready"]);
  });

  it("feedback goes in the chat where the client cancels text dialogs", async () => {
    const pi = await startReady({ onDialog: choose("Revise") });
    const turn = await pi.prompt("/plan");
    expect([turn.dialogs.length, told(turn)]).toEqual([2, expect.stringContaining("what should change")]);
    expect((await pi.prompt("Shorter", propose(REVISED))).toolResults).toMatchObject([{ isError: false }]);
  });
});

it("a question whose text dialog the client cancels can be asked in the chat", async () => {
  const pi = await startReady({ onDialog: choose("Other…") });
  const { toolResults } = await pi.prompt("Which?", call("plan_mode_question", { questions: [QUESTION] }));
  expect(toolResults[0].text).toContain("ask in your reply");
});

it("the review warns of a check that cannot work, and one that is left out never runs", async () => {
  const plan = PLAN.replace("grep -q hello README.md", "touch ran || true");
  const pi = await startReady({}, plan);
  if (footer(pi) !== "plan ready") await pi.prompt("Again", propose(plan));
  pi.onDialog = choose("Leave a check out…", "touch ran", undefined);
  expect((await pi.prompt("/plan")).dialogs[0].title).toMatch(/touch ran \|\| true · `touch ran` changes things/);
  await pi.restart();
  pi.onDialog = choose("Implement here");
  expect((await pi.prompt("/plan")).dialogs[0].title).toMatch(/1 check.*Left out \(line 5\)/s);
  await pi.prompt("/plan verify");
  expect(pi.read("ran")).toBeUndefined();
});

it("with no sandbox the review says that the checks were not tried", async () => {
  const pi = await startReady({ config: { sandbox: "off", tryChecks: true } });
  await pi.prompt("/plan steps");
  expect((await pi.prompt("/plan")).dialogs[0].title).toContain("test -f hello.txt · not tried: no sandbox");
});

it.runIf(hasSandbox)("the trial's changes come with the doubts that they were for", async () => {
  const pi = await startPlanMode({ config: QUIET, onDialog: choose("View the trial's changes", "Read the changes") });
  const { dialogs } = await pi.prompt("/plan greet", bash("# trial: is it read?\necho >> README.md"), propose());
  expect(dialogs[1].title).not.toContain("is it read?");
  expect(dialogs[2].prefill).toContain("Tried while planning\n\n- is it read?");
});
