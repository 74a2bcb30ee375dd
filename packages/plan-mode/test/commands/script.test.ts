import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { describe, expect, it } from "vitest";
import { call, piCommand, preparePi, providerError } from "../../../../test/support/index.ts";
import { footer, PLAN, PLAN_MODE, propose, QUESTION, startPlanMode, write } from "../fixtures.ts";

const prepare = (options = {}) => preparePi({ extensions: [PLAN_MODE], ...options });
const fileIn = (stderr: string) => /^Plan file: (.*)$/m.exec(stderr)?.[1] ?? "";

/** Runs a line of bash in which `pi` is Pi with plan mode. */
function shell(pi, line: string) {
  const script = `set -o pipefail; command=("$@"); pi() { "\${command[@]}" "$@"; }; exec </dev/null; ${line}`;
  return promisify(execFile)("bash", ["-c", script, "bash", ...piCommand(), ...pi.args()], {
    cwd: pi.cwd,
    env: pi.workspace.env,
  });
}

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

  it("takes an isolated plan to a fresh session by its name, and fails with that session's turn", async () => {
    const pi = await prepare();
    const planned = await pi.script(call("ls"), PLAN).print("/plan --isolated add a greeting");
    expect(planned).toMatchObject({ code: 0, stdout: `${PLAN}\n` });
    expect(pi.read(fileIn(planned.stderr))).toBe(`${PLAN}\n`);
    expect(planned.stderr).toContain("-c will not find the plan");

    pi.script(write(), providerError("The provider is down"));
    const built = await pi.print("--mode", "json", "/plan open greeting", "/plan implement fresh");
    expect(built).toMatchObject({ code: 1, stderr: expect.stringContaining("The provider is down") });
    expect([pi.requests[2].text.includes(PLAN), pi.read("hello.txt")]).toEqual([true, "hello\n"]);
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

  it("gets a plan of 200 KiB whole through a slow pipe", async () => {
    const plan = "# Long\n".padEnd(200 * 1024 - 3, "A line of the plan.\n").concat("終");
    const pi = await prepare();
    pi.script(propose(plan));
    const { stdout } = await shell(pi, 'pi -p "/plan a long one" | { dd bs=1 count=1 2>/dev/null; sleep 0.5; cat; }');
    expect(Buffer.byteLength(plan)).toBe(200 * 1024);
    expect(stdout === `${plan}\n`).toBe(true);
  });

  it("has every turn answered beside an extension that is slow to settle", async () => {
    const pi = await prepare();
    const slow = join(pi.workspace.root, "slow.mjs");
    pi.workspace.write({
      [slow]: 'export default (pi) => pi.on("agent_settled", () => new Promise((go) => setTimeout(go, 200)));',
    });
    pi.script("Some thoughts", propose(), write(), "Done");
    const { code } = await pi.print("-e", slow, "/plan add a greeting", "/plan finalize", "/plan implement");
    expect([code, pi.read("hello.txt")]).toEqual([0, "hello\n"]);
  });

  const rival = { "extensions/rival.js": 'export default (pi) => pi.registerCommand("plan", { handler() {} });' };
  it.each([
    ["/plan start", { tools: ["read", "write"] }],
    ["/plan strat", {}],
    ["/plan", {}],
    ["/plan tools", {}],
    ["/plan open missing.md", {}],
    ["/plan start", { agentFiles: rival }],
  ])("sends no later prompt when %s did not start planning: %j", async (command, options) => {
    const pi = await prepare(options);
    const exit = await pi.script(write()).print(command, "add a greeting");
    expect(exit).toMatchObject({ code: 1, stderr: expect.stringMatching(/not sent/i) });
    expect(pi.requests).toEqual([]);
  });

  it.each([
    [["/plan a greeting", "/plan implement"], {}, ["unlisted", "unlisted"]],
    [["/plan --isolated a greeting", "/plan implement fresh"], {}, ["unlisted", "unlisted"]],
    [["/plan a greeting", "/plan implement"], { provider: "scripted", model: "other" }, ["other", "unlisted"]],
  ])("runs %j on a --model that no catalogue lists, with settings %j", async (commands, config, models) => {
    const pi = await prepare({
      args: ["--model", "scripted/unlisted"],
      agentFiles: { "pi-plan-mode.json": { ...config, keepGoing: false } },
    });
    const { code } = await pi.script(`<proposed_plan>\n${PLAN}\n</proposed_plan>`, "Done").print(...commands);
    expect([code, pi.requests.map(({ model }) => model)]).toEqual([0, models]);
  });

  it("of the manual's CI job plans in one checkout, and builds in another", async () => {
    const manual = readFileSync(new URL("../../../../docs/scripting.md", import.meta.url), "utf8");
    const [plan, build] = [...manual.matchAll(/run: (pi -p .*)/g)].map(([, line]) => line);
    const [planner, builder] = [await prepare({ env: { TASK: "add a greeting" } }), await prepare()];
    await shell(planner.script(propose()), plan);
    builder.workspace.write({ "PLAN.md": planner.read("PLAN.md") });
    await shell(builder.script(write(), "Done"), build);
    expect(planner.requests[0].messages.at(-1).text).toBe("Please add a greeting");
    expect([builder.requests[0].text.includes(PLAN), builder.read("hello.txt")]).toEqual([true, "hello\n"]);
  });

  it("exits with 1 when planning ends in prose", async () => {
    const pi = await prepare();
    const exit = await pi.script("Some thoughts").print("/plan add a greeting");
    expect(exit).toEqual({ code: 1, stdout: "Some thoughts\n", stderr: expect.stringContaining("/plan finalize") });
  });
});

describe("a /plan that Pi takes for a prompt", () => {
  it.each([
    ['echo "The issue" | pi -p "/plan add a greeting"', /^The issue\n\nadd a greeting$/],
    ['pi -p @README.md "/plan add a greeting"', /# Sample.*\n\nadd a greeting$/s],
    ['pi -p "/Plan add a greeting"', /^add a greeting$/],
    ['echo "add a greeting" | pi -p /plan', /^add a greeting$/],
    ["pi -p $'/plan\\nadd a greeting'", /^add a greeting$/],
    ['echo "The issue" | pi -p " /plan --isolated add a greeting"', /^The issue\n\nadd a greeting$/],
  ])("is planned all the same: %s", async (line, prompt) => {
    const pi = await prepare();
    pi.script(write(), `<proposed_plan>\n${PLAN}\n</proposed_plan>`);
    const { stderr } = await shell(pi, line);
    expect(fileIn(stderr)).toMatch(/\d-add-a-greeting\.md$/);
    expect([pi.requests[0].messages.at(-1).text, pi.read("hello.txt")]).toEqual([
      expect.stringMatching(prompt),
      undefined,
    ]);
  });

  it("is refused if it is a subcommand, and so are the prompts after it", async () => {
    const pi = await prepare();
    const exit = await pi.print("@README.md", "/plan start", "add a greeting");
    expect([exit.code, exit.stderr, pi.requests]).toEqual([1, expect.stringContaining("no piped text or @file"), []]);
  });

  it("is planned in a session too, where a mention of /plan is left alone", async () => {
    const pi = await startPlanMode();
    await pi.prompt("Explain\n/plan to me");
    await pi.prompt("/planets are round");
    expect([pi.requests.length, footer(pi)]).toEqual([2, undefined]);
    await pi.prompt("/plan\nadd a greeting", write(), propose());
    expect([pi.read("hello.txt"), footer(pi)]).toEqual([undefined, "plan ready"]);
  });
});

describe("pi -p --plan", () => {
  it.each([
    ['pi -p --plan "add a greeting"', "add a greeting"],
    ['pi -p "add a greeting" --plan', "add a greeting"],
    ['pi -p --plan "/plan add a greeting"', "add a greeting"],
    ['echo "The issue" | pi -p --plan "add a greeting"', "The issue\n\nadd a greeting"],
  ])("plans the task: %s", async (line, prompt) => {
    const pi = await prepare();
    pi.script(write(), propose());
    expect((await shell(pi, line)).stdout).toBe(`${PLAN}\n`);
    expect([pi.requests[0].messages.at(-1).text, pi.read("hello.txt")]).toEqual([prompt, undefined]);
  });

  it("keeps the order of several prompts", async () => {
    const pi = await prepare();
    const exit = await pi.script("Some thoughts", propose()).print("--plan", "add a greeting", "/plan finalize");
    expect(exit).toMatchObject({ code: 0, stdout: `${PLAN}\n` });
    expect(pi.requests[0].messages.at(-1).text).toBe("add a greeting");
  });

  it("neither does the task nor drops it in silence when the resumed session has left planning", async () => {
    const pi = await prepare();
    await pi.script(propose()).print("/plan add a greeting", "/plan exit");
    const exit = await pi.script(write()).print("-c", "--plan", "add a greeting", "and hurry");
    expect(exit).toMatchObject({ code: 1, stderr: expect.stringContaining("Use /plan <task>") });
    expect(pi.requests).toHaveLength(1);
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
