import { describe, expect, it } from "vitest";
import { call, choose, LEAVE_OPEN, spawnPi } from "../../../../test/support/index.ts";
import { PLAN, PLAN_MODE, planFile, propose, startReady } from "../fixtures.ts";
import { comment, editByHand, editFile, lastPrompt, longPlan, REVISED } from "./steps.ts";

const THREE = [...comment("4", "First"), ...comment("6-7", "Second"), ...comment("9", "Third")];
const QUOTED = [
  "On line 4:\n> 1. Do w1.\n\nFirst",
  "On lines 6-7:\n> 3. Do w3.\n> 4. Do w4.\n\nSecond",
  "On line 9:\n> 6. Do w6.\n\nThird",
].join("\n\n");

describe("comments reach the model in one message, each with its quoted text", () => {
  it.each([
    ["Revise", /^Revise the plan/],
    ["Implement here", /^Implement the plan/],
    ["Start fresh", /^Implement the plan/],
  ])("by %s", async (action, start) => {
    const pi = await startReady({ onDialog: choose(...THREE, action) }, longPlan(8));
    const { requests } = await pi.prompt("/plan");
    expect(requests).toHaveLength(1);
    expect(lastPrompt(requests[0], start)).toContain(QUOTED);
  });

  it.each([
    ["a command", ["/plan implement"]],
    ["the typed phrase", ["implement the plan"]],
    ["a plan that was put aside", ["/plan save", "/plan implement fresh"]],
    ["a plan that was put aside and reviewed again", ["/plan save", "/plan review", "/plan implement"]],
  ])("by %s", async (_name, prompts) => {
    const pi = await startReady({ onDialog: choose(...THREE, "Stay") }, longPlan(8));
    for (const prompt of ["/plan", ...prompts]) await pi.prompt(prompt);
    expect(lastPrompt(pi.requests.at(-1), /^Implement the plan/)).toContain(QUOTED);
  });
});

describe("comments are kept", () => {
  it.each(["Stay in Plan mode", undefined])("by closing the review with %s, and by a restart", async (closing) => {
    const pi = await startReady({ onDialog: choose(...comment("5", "Which section?"), closing) });
    await pi.prompt("/plan");
    await pi.restart();
    expect(pi.widgets["plan-mode-plan"]).toEqual(["Plan ready · /plan to review · 1 comment · Add a greeting"]);
    expect((await pi.prompt("/plan")).dialogs[0].title).toContain("Comment on line 5: Which section?");
  });

  it("by a crash with the review open", async () => {
    const pi = await spawnPi({ extensions: [PLAN_MODE], onDialog: choose(...comment("5", "Where?"), LEAVE_OPEN) });
    await pi.prompt("/plan add a greeting", propose());
    await pi.until(() => pi.openDialog);
    await pi.kill();
    await pi.restart();
    expect((await pi.prompt("/plan")).dialogs[0].title).toContain("Comment on line 5: Where?");
  });

  it.each([
    ["answers in prose", "Which one do you mean?"],
    ["proposes the same text", propose()],
  ])("when the model %s", async (_name, reply) => {
    const pi = await startReady({ onDialog: choose(...comment("5", "Where?"), "Revise") });
    await pi.prompt("/plan", reply);
    expect((await pi.prompt("/plan")).dialogs[0].title).toContain("Comment on line 5: Where?");
  });

  it("when a revision comes that was never told of them", async () => {
    const pi = await startReady({ onDialog: choose(...comment("4", "Why?"), "Stay") });
    await pi.prompt("/plan");
    expect((await pi.prompt("/plan finalize", propose(REVISED))).dialogs[0].title).toContain("Comment on line 4: Why?");
  });

  it("with their passage when a hand edit moves it", async () => {
    const pi = await startReady({ onDialog: choose(...comment("5", "Where?")) });
    await pi.prompt("/plan");
    await editByHand(pi, () => PLAN.replace("## Steps", "A goal.\n\n## Steps"));
    expect((await pi.prompt("/plan")).dialogs[0].title).toContain("Comment on line 7: Where?");
  });
});

it("sends a comment as it was last edited, and not one that was deleted", async () => {
  const edits = ["Edit a comment", "First", "Better", "Edit a comment", "Second", ""];
  const pi = await startReady({ onDialog: choose(...THREE, ...edits, "Revise") }, longPlan(8));
  const sent = lastPrompt((await pi.prompt("/plan")).requests[0], /^Revise the plan/);
  expect(sent.match(/First|Better|Second|Third/g)).toEqual(["Better", "Third"]);
});

it("opens a revision on just its changes, and marks the comment that was ignored", async () => {
  const remarks = [...comment("53", "Split this"), ...comment("153", "Drop this")];
  const pi = await startReady({ onDialog: choose(...remarks, "Revise", "View plan changes") }, longPlan(200));
  const file = await planFile(pi);
  const { dialogs } = await pi.prompt(
    "/plan",
    editFile(file, "Do w50.", "Do half of w50."),
    editFile(file, "# Long plan", "# Longer plan"),
    call("plan_mode_complete"),
  );
  const [review, diff] = dialogs.slice(7);
  expect(review.title).toMatch(/^Longer plan · \+2 −2/);
  expect(review.title).toContain("(addressed): Split this");
  expect(review.title).toContain("(unchanged): Drop this");
  expect(diff.prefill?.match(/^[+-].*/gm)).toEqual([
    "-# Long plan",
    "+# Longer plan",
    "-50. Do w50.",
    "+50. Do half of w50.",
  ]);
});
