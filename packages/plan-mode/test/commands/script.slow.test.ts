// Each of these is about Pi's command line or its streams, and so starts a process.
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { call, providerError } from "../../../../test/support/index.ts";
import { PLAN, propose, write } from "../fixtures.ts";
import { fileIn, prepare, shell } from "./print-mode.ts";

describe("a script", () => {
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
