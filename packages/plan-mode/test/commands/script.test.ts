import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { call, providerError } from "../../../../test/support/index.ts";
import { footer, greet, PLAN, propose, QUESTION, startPlanMode, write } from "../fixtures.ts";
import { fileIn, prepare, shell } from "./print-mode.ts";

describe("a script", () => {
  it("plans in one run, and implements the file as it was edited in another", async () => {
    const pi = await prepare();
    const before = pi.snapshot();
    const ask = call("plan_mode_question", { questions: [QUESTION] });
    const planned = await pi.script(ask, write(), propose()).print("/plan add a greeting");
    expect(planned).toMatchObject({ code: 0, stdout: `${PLAN}\n` });
    expect(pi.requests[1].text).toContain("ui_unavailable");
    expect([pi.requests.length, pi.snapshot()]).toEqual([3, before]);

    const edited = `${PLAN}\n3. Wave.`;
    pi.workspace.write({ [fileIn(planned.stderr)]: edited });
    const built = await pi.script(write(), "Stopping", "Done").print("-c", "/plan implement");
    expect(built).toMatchObject({ code: 0, stdout: "Done\n" });
    expect([pi.requests[3].text.includes(edited), pi.read("hello.txt")]).toEqual([true, "hello\n"]);

    expect(await pi.print("-c", "/plan show")).toMatchObject({ code: 0, stdout: `${edited}\n` });
  });

  it("finds only JSON on stdout in JSON mode, with the plan in it", async () => {
    const pi = await prepare();
    const { code, stdout, stderr } = await pi.script(propose()).print("--mode", "json", "/plan add a greeting");
    const events = stdout
      .trimEnd()
      .split("\n")
      .map((line) => JSON.parse(line));
    const texts = events.filter(
      ({ type, entry }) => type === "entry_appended" && entry.customType === "plan-mode-text",
    );
    expect([code, texts.at(-1).entry.data.text, pi.read(fileIn(stderr))]).toEqual([0, PLAN, `${PLAN}\n`]);
  });

  it("of the manual's CI job plans in one checkout, and builds in another", async () => {
    const manual = readFileSync(new URL("../../../../docs/scripting.md", import.meta.url), "utf8");
    const [plan, build] = [...manual.matchAll(/run: (pi -p .*)/g)].map(([, line]) => line);
    const [planner, builder] = [await prepare({ env: { TASK: "add a greeting" } }), await prepare()];
    await shell(planner.script(propose()), plan);
    builder.workspace.write({ "PLAN.md": planner.read("PLAN.md") });
    await shell(builder.script(greet(1), greet(2), "Done"), build);
    expect(planner.requests[0].messages.at(-1).text).toBe("Please add a greeting");
    expect([builder.requests[0].text.includes(PLAN), builder.read("hello.txt")]).toEqual([true, "hello\n"]);
  });
});

describe("a /plan that Pi takes for a prompt", () => {
  it("is planned in a session too, where a mention of /plan is left alone", async () => {
    const pi = await startPlanMode();
    await pi.prompt("Explain\n/plan to me");
    await pi.prompt("/planets are round");
    expect([pi.requests.length, footer(pi)]).toEqual([2, undefined]);
    await pi.prompt("/plan\nadd a greeting", write(), propose());
    expect([pi.read("hello.txt"), footer(pi)]).toEqual([undefined, "plan ready"]);
  });
});

describe("the exit code", () => {
  async function exitCode(prompts: string[], ...replies) {
    const pi = await startPlanMode({ mode: "json" });
    pi.script(...replies);
    try {
      for (const prompt of prompts) await pi.prompt(prompt);
      await pi.stop();
      return process.exitCode ?? 0;
    } finally {
      process.exitCode = undefined;
    }
  }

  it.each([
    "/plan",
    "/plan tools",
    "/plan settings",
    "/plan implement",
    "/plan open nothing",
    "/plan implment",
    "/plan start",
  ])("is 1 after %s", async (command) => expect(await exitCode([command])).toBe(1));

  it.each([
    ["a plan that is put aside", ["/plan a greeting", "/plan save"], [propose()], 0],
    ["planning that ends in prose", ["/plan a greeting"], ["Some thoughts"], 1],
    ["the typed approval", ["/plan a greeting", "implement the plan"], [propose(), "Done"], 0],
    [
      "a turn that fails while building",
      ["/plan a greeting", "/plan implement"],
      [propose(), providerError("Down")],
      1,
    ],
    ["a revision that never comes", ["/plan a greeting", "/plan finalize"], [propose(), "No", "No"], 1],
    ["an isolated planner that fails", ["/plan --isolated a greeting", "/plan exit"], [providerError("Down")], 1],
    ["an export onto an existing file", ["/plan a greeting", "/plan export README.md"], [propose()], 1],
  ])("follows %s", async (_name, prompts, replies, code) => expect(await exitCode(prompts, ...replies)).toBe(code));
});
