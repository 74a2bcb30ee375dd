import { describe, expect, it } from "vitest";
import { call, choose, spawnPi } from "../../../test/support/index.ts";
import { planning } from "../src/briefing/briefs.ts";
import {
  bash,
  canWrite,
  footer,
  greet,
  PLAN,
  PLAN_MODE,
  planFileText,
  propose,
  QUESTION,
  startPlanMode,
  startReady,
  told,
  write,
} from "./fixtures.ts";

const ask = call("plan_mode_question", { questions: [QUESTION] });
const tick = (index: number) => call("plan_step_done", { index, evidence: "done" });

describe("the loop", () => {
  it("explores, asks, proposes, and writes only after approval", async () => {
    const pi = await startPlanMode({ onDialog: choose("Warm", undefined), listen: ["pi-plan-mode:plan-approved"] });
    const before = pi.snapshot();
    const planning = await pi.prompt("/plan add a greeting", bash("ls && cat README.md"), write(), ask, propose());
    expect(planning.toolResults.map(({ isError }) => isError)).toEqual([false, true, false, false]);
    expect(planning.dialogs[1]?.title).toContain(PLAN);
    expect(pi.snapshot()).toEqual(before);
    expect(footer(pi)).toBe("plan ready");
    expect(await planFileText(pi)).toBe(PLAN);

    pi.onDialog = choose("Implement here");
    const building = await pi.prompt("/plan", write(), bash("test -f hello.txt"), tick(1), "Half done");
    expect(building.requests[0]?.messages.at(-1)?.text).toBe("Implement the plan.");
    expect(building.toolResults.at(-1)?.text).toContain("Step 1 is verified");
    expect(building.busEvents).toMatchObject([{ data: { version: 1, plan: PLAN, sessionId: pi.session.sessionId } }]);
    expect(pi.read("hello.txt")).toBe("hello\n");
    expect(footer(pi)).toBe("plan implementing 1/2");

    expect(told(await pi.prompt("Go on", greet(2), "Done"))).toContain("2 verified");
    expect(footer(pi)).toBeUndefined();
    expect(pi.errors).toEqual([]);
  });

  it("keeps the tools, the system prompt and every earlier message through all phases", async () => {
    const pi = await spawnPi({ extensions: [PLAN_MODE], onDialog: choose("Implement here") });
    await pi.prompt("Hello", "Hi");
    await pi.prompt("/plan add a greeting", bash("ls"), propose(), write(), tick(1), greet(2), "Done");
    await pi.until(() => told(pi).includes("Plan report"));
    await pi.settle();
    await pi.prompt("Thanks", "Welcome");
    await pi.prompt("/plan start");
    await pi.prompt("And now?", "Nothing");
    await pi.prompt("/plan exit");
    await pi.restart();
    await pi.prompt("Bye", "Bye");
    expect(pi.requests).toHaveLength(10);
    for (const [at, { raw }] of pi.requests.slice(1).entries()) {
      const earlier = pi.requests[at].raw;
      expect(raw.tools).toEqual(earlier.tools);
      expect(raw.messages.slice(0, earlier.messages.length)).toEqual(earlier.messages);
    }
  });

  it("hands off to a fresh session from the review that opened by itself after pi --plan", async () => {
    const pi = await spawnPi({
      extensions: [PLAN_MODE],
      flags: { plan: true },
      onDialog: choose("Formal", "Start fresh"),
    });
    await pi.rpc("set_model", { provider: "scripted", modelId: "other" });
    const source = pi.sessionFile;
    await pi.prompt("Add a greeting", bash("echo exploration"), ask, propose(), write(), "Done");
    // Pi is silent while it replaces the session, for longer than `prompt` waits on a busy machine.
    await pi.until(() => pi.requests.length > 4);
    await pi.settle();
    const first = pi.requests[3];
    expect(first.model).toBe("other");
    expect(first.text).toContain(PLAN);
    expect(first.text).toContain("Which tone should it have? Formal");
    expect(first.text).not.toMatch(/exploration|Plan mode is on/);
    expect(pi.read("hello.txt")).toBe("hello\n");
    expect(footer(pi)).toBe("plan implementing 0/2");

    await pi.resume(source);
    expect(footer(pi)).toBe("plan ready");
  });

  it("is closed after a crash before approval, and open after one that follows it", async () => {
    const pi = await spawnPi({ extensions: [PLAN_MODE] });
    await pi.prompt("/plan add a greeting", propose());
    await pi.kill();
    const restored = await pi.restart();
    expect([restored.dialogs, restored.requests]).toEqual([[], []]);
    expect(await canWrite(pi)).toBe(false);
    await pi.prompt("/plan implement", "Starting");
    await pi.kill();
    await pi.restart();
    expect(await canWrite(pi)).toBe(true);
  });

  it("keeps the plan when another extension cancels the fresh session", async () => {
    const pi = await startReady({ extensions: [(api) => api.on("session_before_switch", () => ({ cancel: true }))] });
    const attempt = await pi.prompt("/plan implement fresh");
    expect(told(attempt)).toContain("the plan is kept");
    expect([attempt.requests, footer(pi), await canWrite(pi)]).toEqual([[], "plan ready", false]);
  });

  it("changes nothing while another workflow holds the mutex", async () => {
    const pi = await startPlanMode({
      extensions: [(api) => api.events.on("workflow:mutex:v1", (ask) => void Object.assign(ask, { busy: true }))],
    });
    const entries = pi.entries();
    const attempt = await pi.prompt("/plan add a greeting");
    expect(told(attempt)).toContain("Another workflow is active");
    expect([attempt.requests, pi.entries(), footer(pi)]).toEqual([[], entries, undefined]);
  });

  it.each([
    ["an empty plan", propose(" \n"), /empty/],
    ["the path of another file", propose("README.md"), /Markdown itself/],
    ["an oversized plan", propose("x".repeat(300_000)), /200 KiB/],
    [
      "a plan beside a mistyped argument",
      call("plan_mode_complete", { plan: "x".repeat(9_000), alternatives: 3 }),
      /alternatives/,
    ],
    ["no questions", call("plan_mode_question", {}), /no question. Send/],
    ["nine questions", call("plan_mode_question", { questions: Array(9).fill(QUESTION) }), /at most 8/],
    [
      "a question without text",
      call("plan_mode_question", { questions: [{ id: "x".repeat(9_000) }] }),
      /needs a question/,
    ],
  ])("answers %s with a short error", async (_name, mistake, cause) => {
    const pi = await startPlanMode();
    const { toolResults, dialogs } = await pi.prompt("/plan add a greeting", mistake);
    expect(toolResults).toMatchObject([{ isError: true, text: expect.stringMatching(cause) }]);
    expect(toolResults[0].text.length).toBeLessThan(420);
    expect([dialogs, footer(pi)]).toEqual([[], "plan active"]);
  });

  it("briefs the model once, in under 2,500 bytes", async () => {
    const pi = await startPlanMode();
    await pi.prompt("/plan add a greeting", bash("ls"), "Looked");
    const { requests } = await pi.prompt("And the tests?");
    const briefs = requests[0].messages.filter(({ text }) => text.includes(planning()));
    expect(briefs).toHaveLength(1);
    expect(Buffer.byteLength(briefs[0].text)).toBeLessThan(2_500);
  });
});
