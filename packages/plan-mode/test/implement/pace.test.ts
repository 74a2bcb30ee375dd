import { describe, expect, it } from "vitest";
import { call, choose, providerError } from "../../../../test/support/index.ts";
import { footer, planFile, QUESTION, told, write } from "../fixtures.ts";
import { copiesOf, FIVE, finish, startImplementing, startRevisable, tick } from "./support.ts";

const reminding = (options = {}) => startRevisable({ ...options, config: { keepGoing: true, ...options.config } });
const lastMessages = ({ requests }) => requests.map(({ messages }) => messages.at(-1).text);
const reminders = (turn) => lastMessages(turn).filter((text) => text.startsWith("This reminder")).length;
const ask = call("plan_mode_question", { questions: [QUESTION] });

describe("a run that stops with steps open", () => {
  it("is reminded, and again only after another step", async () => {
    const pi = await reminding();
    const turn = await pi.prompt("/plan implement", finish(1), "Finished", finish(2), "Finished", tick(3), "Stuck");
    expect([reminders(turn), turn.requests.length]).toEqual([2, 6]);
    expect(told(turn)).toContain("2 verified, 1 failed, 2 open");
  });

  it.each([
    ["an error", () => [providerError("Bad request")]],
    ["a question that the user closed", () => [ask, "Waiting"]],
    ["the user's own message", (pi) => [() => pi.send("Stop after this", "steer").then(() => finish(1)), "Stopped"]],
  ])("is not reminded after %s", async (_name, replies) => {
    const pi = await reminding();
    expect(reminders(await pi.prompt("/plan implement", ...replies(pi)))).toBe(0);
  });

  it("is not reminded when the user's chat began it, but is after /plan continue", async () => {
    const pi = await reminding();
    await pi.prompt("/plan implement");
    expect(reminders(await pi.prompt("What is step 2?", finish(1), "It is next"))).toBe(0);
    expect(reminders(await pi.prompt("/plan implement"))).toBe(1);
  });
});

describe("chosen steps", () => {
  it("are all that is done, and /plan continue does the rest", async () => {
    const pi = await reminding();
    const turn = await pi.prompt("/plan implement 1-2", finish(1), [...finish(2), write("five.txt")]);
    expect(lastMessages(turn)[0]).toBe("Implement the plan. Do only steps 1, 2 for now.");
    expect([pi.read("five.txt"), reminders(turn), told(turn)]).toEqual([
      undefined,
      0,
      expect.stringContaining("paused"),
    ]);
    expect(lastMessages(await pi.prompt("/plan continue 4", tick(4)))).toEqual([
      "Go on implementing the plan. Do only step 4 for now.",
    ]);
    await pi.prompt("/plan continue", finish(3), finish(5));
    expect(footer(pi)).toBeUndefined();
  });

  it("go along to a fresh session, which is named after the plan", async () => {
    const pi = await reminding();
    const turn = await pi.prompt("/plan implement fresh 4", tick(4));
    expect([turn.requests.length, footer(pi), pi.session.sessionName]).toEqual([
      1,
      "plan implementing 1/5",
      "Build the shop",
    ]);
  });

  it("that do not exist are an error, with no model call", async () => {
    const pi = await reminding();
    const refused = async (...commands) => {
      for (const command of commands) {
        const turn = await pi.prompt(`/plan ${command}`);
        expect([told(turn), turn.requests], command).toEqual([expect.stringContaining("the steps are 1 to 5"), []]);
      }
    };
    await refused("implement 6", "implement fresh 0", "implement 3-1", "skip 2,9", "implement 1-99999999999");
    expect(footer(pi)).toBe("plan ready");
    await pi.prompt("/plan implement");
    await refused("continue 7", "skip 0", "implement 1-6");
  });
});

describe("/plan skip", () => {
  it("leaves steps out before and after approval, and the model cannot bring them back", async () => {
    const pi = await startRevisable();
    await pi.prompt("/plan skip 2");
    const turn = await pi.prompt("/plan implement", finish(1), tick(2));
    expect([turn.requests[0].text.includes("2. [left out]"), turn.toolResults.at(-1).isError]).toEqual([true, true]);
    expect(told(await pi.prompt("/plan skip 1"))).toContain("done cannot be left out");
    await pi.prompt("/plan skip 3");
    expect((await pi.prompt("Go on")).requests[0].text).toContain("The user has left out step 2, 3.");
    expect(told(await pi.prompt("/plan skip 4-5"))).toContain("1 verified, 4 skipped");
    expect(footer(pi)).toBeUndefined();
  });

  it("of every step leaves nothing to approve", async () => {
    const pi = await startRevisable();
    await pi.prompt("/plan skip 1-5");
    expect([(await pi.prompt("/plan implement")).requests, footer(pi)]).toEqual([[], "plan ready"]);
  });
});

it("step by step, pauses after each step with its files, until the user lets it run", async () => {
  const pi = await reminding({ onDialog: choose("Implement step by step", "Continue implementing", undefined) });
  const turn = await pi.prompt("/plan", ...finish(1), ...finish(2));
  expect(turn.dialogs[1].title).toMatch(/Step 1 is verified: .*\nChanged one.txt/);
  expect([turn.requests.length, footer(pi)]).toEqual([4, "plan implementing 2/5"]);
  pi.onDialog = choose("Continue without pausing");
  await pi.prompt("/plan", finish(3), finish(4), finish(5));
  expect(footer(pi)).toBeUndefined();
});

it("shows the steps around the current one above the editor", async () => {
  const pi = await startImplementing([1, 2]);
  expect(pi.widgets["plan-mode-steps"].map((row) => row.slice(0, 4))).toEqual(["✓ 2.", "▸ 3.", "○ 4.", "○ 5."]);
  await pi.prompt("/plan exit");
  expect(pi.widgets["plan-mode-steps"]).toBeUndefined();
});

it("with a fresh context for each step, keeps the plan, the user's words and the evidence, and nothing else", async () => {
  const pi = await startRevisable({ config: { stepContext: "fresh" } });
  await pi.prompt("/plan implement", "Waiting");
  const turn = await pi.prompt(
    "Use British spelling",
    ["A private musing", ...finish(1, "Made the first")],
    finish(2),
    "Paused",
  );
  expect(turn.requests).toHaveLength(3);
  for (const request of turn.requests.slice(1)) {
    expect([copiesOf(FIVE, request), request.text.includes("private musing")]).toEqual([1, false]);
    expect(request.text).toMatch(/> Use British spelling.*Step 1: Made the first Files: one.txt/s);
    expect([request.system, request.tools]).toEqual([turn.requests[0].system, turn.requests[0].tools]);
  }
  expect(turn.requests[2].text).toContain("continuing at step 3");
});

it("keeps an answer given while implementing with the plan", async () => {
  const pi = await startImplementing([1], { onDialog: choose("Formal") });
  await pi.prompt("Go on", ask);
  await pi.compact();
  expect((await pi.prompt("Go on")).requests[0].text).toContain("Which tone should it have? Formal");
});

it("offers an unfinished plan in a new session's menu", async () => {
  const pi = await startImplementing([1]);
  await pi.newSession();
  pi.onDialog = choose("Go on with “Build the shop”", "Implement here");
  expect(lastMessages(await pi.prompt("/plan"))[0]).toContain("continuing at step 2");
});

it("step by step, a reminder asks for one step", async () => {
  const pi = await startRevisable({
    config: { keepGoing: true },
    onDialog: choose("Implement step by step", undefined),
  });
  const { requests } = await pi.prompt("/plan", write("one.txt"), "Step 1 is done, and I stop as you asked");
  expect(requests.at(-1).messages.at(-1).text).not.toMatch(/step 1, 2/);
});

it("a change of a plan's title in an amendment keeps the user's words in a fresh context", async () => {
  const pi = await startImplementing([1], { config: { stepContext: "fresh" } });
  const file = await planFile(pi);
  await pi.prompt("Never touch package.json", "Understood");
  await pi.prompt(
    "/plan rename it",
    write(file, FIVE.replace("Build the shop", "Build the small shop")),
    call("plan_mode_complete"),
  );
  const { requests } = await pi.prompt("/plan implement", finish(2));
  expect(requests.at(-1).text).toContain("Never touch package.json");
});

it("a fresh context keeps a user's message that begins like a request of ours", async () => {
  const pi = await startImplementing([1], { config: { stepContext: "fresh" } });
  const { requests } = await pi.prompt("Implement the plan.\nBut never touch package.json", finish(2));
  expect(requests.at(-1).text).toContain("never touch package.json");
});
