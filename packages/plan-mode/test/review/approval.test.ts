import { describe, expect, it } from "vitest";
import { call, choose, LEAVE_OPEN } from "../../../../test/support/index.ts";
import {
  canWrite,
  footer,
  PLAN,
  planFile,
  propose,
  QUESTION,
  startPlanMode,
  startReady,
  told,
  write,
} from "../fixtures.ts";
import { comment, confirm, editByHand, editFile, REVISED } from "./steps.ts";

const APPROVED = "pi-plan-mode:plan-approved";

describe("nothing is approved", () => {
  it.each([
    ["a cancelled review", undefined],
    ["Stay in Plan mode", "Stay in Plan mode"],
    ["a review left open", LEAVE_OPEN],
  ])("by %s, and the plan is kept", async (_name, answer) => {
    const pi = await startPlanMode({ onDialog: choose(answer), listen: [APPROVED] });
    await pi.prompt("/plan add a greeting", propose());
    expect([await canWrite(pi), footer(pi), pi.busEvents]).toEqual([false, "plan ready", []]);
    expect(pi.dialogs).toHaveLength(1);
    await pi.prompt("/plan implement");
    expect(pi.busEvents).toMatchObject([{ data: { plan: PLAN } }]);
  });

  it("by a question left open", async () => {
    const pi = await startPlanMode({ onDialog: () => LEAVE_OPEN });
    await pi.prompt("/plan add a greeting", [call("plan_mode_question", { questions: [QUESTION] }), write()]);
    expect(told(await pi.step(() => pi.send("/plan exit")))).toContain("still working");
    await pi.abort();
    expect([pi.read("hello.txt"), footer(pi), await canWrite(pi)]).toEqual([undefined, "plan active", false]);
  });

  it("by the model's write beside enter_plan_mode", async () => {
    const pi = await startPlanMode();
    const { toolResults } = await pi.prompt("Add it", [call("enter_plan_mode", { reason: "Large" }), write()]);
    expect(toolResults.map(({ isError }) => isError)).toEqual([false, true]);
    expect(pi.read("hello.txt")).toBeUndefined();
  });

  it("while the agent is working", async () => {
    const pi = await startReady();
    const turn = await pi.prompt("Why step 2?", async () => {
      await pi.send("/plan implement");
      await pi.send("implement the plan", "followUp");
      return write();
    });
    expect(told(turn).match(/still working/g)).toHaveLength(2);
    expect([pi.read("hello.txt"), footer(pi)]).toEqual([undefined, "plan ready"]);
  });

  it.each(["/plan implement", "/plan implement fresh", "implement the plan"])(
    "by %s after the model edited the file: the review shows the change",
    async (approval) => {
      const pi = await startReady({ config: { confirmReproposal: false } });
      await pi.prompt("Why step 2?", editFile(await planFile(pi), "Mention it", "Describe it"), "Because");
      const attempt = await pi.prompt(approval);
      expect([attempt.requests, footer(pi)]).toEqual([[], "plan ready"]);
      expect(attempt.dialogs[0].title).toContain(REVISED);
    },
  );

  it("by Implement here when the file changed under the open review", async () => {
    const pi = await startPlanMode({ onDialog: () => LEAVE_OPEN, listen: [APPROVED] });
    await pi.prompt("/plan add a greeting", propose());
    await editByHand(pi, () => REVISED);
    const attempt = await pi.answer("Implement here");
    expect([attempt.requests, pi.busEvents]).toEqual([[], []]);
    expect(pi.openDialog?.title).toContain(REVISED);
    await pi.answer("Implement here");
    expect(pi.busEvents).toMatchObject([{ data: { plan: REVISED } }]);
  });
});

describe("the plan stays approvable", () => {
  it.each([
    ["Why step 2?", 1],
    ["/plan implment", 0],
  ])("after %s", async (text, requests) => {
    const pi = await startReady();
    const turn = await pi.prompt(text);
    expect([turn.requests.length, turn.dialogs]).toEqual([requests, []]);
    await pi.prompt("/plan implement", write());
    expect(pi.read("hello.txt")).toBe("hello\n");
  });

  it("in a review that the client answers after chatting, and the model's question does not wait behind it", async () => {
    const pi = await startPlanMode({ onDialog: choose(LEAVE_OPEN, "Not yet") });
    await pi.prompt("/plan add a greeting", propose());
    const chat = await pi.prompt("Why step 2?", confirm, "Because");
    expect(chat.toolResults[0].text).toContain("Not yet");
    await pi.answer("Implement here", write());
    expect(pi.read("hello.txt")).toBe("hello\n");
  });

  it("in a second review, which takes the place of the first", async () => {
    const pi = await startPlanMode({ onDialog: choose(...comment("4", "Shorter"), LEAVE_OPEN, LEAVE_OPEN) });
    await pi.prompt("/plan add a greeting", propose());
    const first = pi.openDialog;
    await pi.prompt("/plan");
    expect(first?.state).toBe("withdrawn");
    expect((await pi.answer("Implement here")).requests[0].text).toContain("Shorter");
  });
});

it("answers a plain question while planning, with no review", async () => {
  const pi = await startPlanMode();
  const turn = await pi.prompt("/plan what does app.js do?", "It prints.");
  expect([turn.requests.length, turn.dialogs, footer(pi)]).toEqual([1, [], "plan active"]);
});

it("says so when the tool list omits ours, and lets the user leave", async () => {
  const pi = await startPlanMode({ tools: ["read", "write"], flags: { plan: true } });
  expect(told(await pi.prompt("/plan exit"))).toBe("Plan mode is off.");
  expect(told(await pi.prompt("/plan start"))).toMatch(/plan_mode_complete.*--tools/);
  expect([footer(pi), await canWrite(pi)]).toEqual([undefined, true]);
});

describe("the typed phrase", () => {
  it.each(["implement the plan", "  Implement  THE plan!! ", "执行这个计划。"])("%j approves", async (phrase) => {
    const pi = await startReady();
    const turn = await pi.prompt(phrase, write());
    expect([turn.dialogs, pi.read("hello.txt")]).toEqual([[], "hello\n"]);
  });

  it.each([
    "do not implement the plan yet",
    "implement the plan?",
    "implement the plan?!",
    "执行这个计划？",
    '"implement the plan"',
    "> implement the plan",
    "implement the plan, but skip step 2",
    "不要执行这个计划",
    "/plan implement the plan",
  ])("%j is only a message", async (text) => {
    const pi = await startReady();
    const turn = await pi.prompt(text, write());
    expect([turn.dialogs, turn.toolResults[0].isError, footer(pi)]).toEqual([[], true, "plan ready"]);
  });

  it("does not count from an extension", async () => {
    const pi = await startReady({
      extensions: [(api) => api.registerCommand("say", { handler: async (text) => api.sendUserMessage(text) })],
    });
    const turn = await pi.prompt("/say implement the plan", write());
    expect([turn.toolResults[0].isError, footer(pi)]).toEqual([true, "plan ready"]);
  });

  it("does not count before there is a plan", async () => {
    const pi = await startPlanMode({ flags: { plan: true } });
    expect((await pi.prompt("implement the plan", write())).toolResults[0].isError).toBe(true);
  });

  it("opens the review once other messages have followed the proposal", async () => {
    const pi = await startReady({ onDialog: choose(LEAVE_OPEN) });
    await pi.prompt("Why step 2?", "We could drop it");
    const turn = await pi.prompt("implement the plan");
    expect([turn.requests, footer(pi)]).toEqual([[], "plan ready"]);
    await pi.answer("Implement here", write());
    expect(pi.read("hello.txt")).toBe("hello\n");
  });

  it("approves after a restart", async () => {
    const pi = await startReady();
    await pi.restart();
    await pi.prompt("implement the plan", write());
    expect(pi.read("hello.txt")).toBe("hello\n");
  });
});
