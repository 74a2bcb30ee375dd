import { describe, expect, it } from "vitest";
import { call, preparePi } from "../../../../test/support/index.ts";
import { bash, footer, PLAN_MODE, told, write } from "../fixtures.ts";
import { edit, finish, printIn, startImplementing, startRevisable, states, tick } from "../implement/support.ts";

const planOf = (...checks: string[]) =>
  `# Checks\n\n## Steps\n${checks.map((check, at) => `${at + 1}. Do part ${at + 1}. Check: \`${check}\``).join("\n")}`;
const ticks = (turn) => turn.toolResults.filter(({ name }) => name === "plan_step_done").map(({ text }) => text);

describe("a step's check", () => {
  it.each([
    ["is verified", "the model never ran it", [write("one.txt"), tick(1)]],
    ["is verified", "the model piped it", [write("one.txt"), bash("test -f one.txt 2>&1 | tail -6"), tick(1)]],
    ["is verified", "it is ticked again after a fix", [tick(1), write("one.txt"), tick(1)]],
    ["is verified", "the edit is in the tick's message", [[write("one.txt"), tick(1)]]],
    ["failed its check", "its failure was hidden", [bash("test -f one.txt || true"), tick(1)]],
    ["failed its check", "it passed elsewhere", [bash("cd ~ && touch one.txt && test -f one.txt"), tick(1)]],
    [
      "failed its check",
      "it passed before a change",
      [write("one.txt"), bash("test -f one.txt"), bash("rm one.txt"), tick(1)],
    ],
    [
      "failed its check",
      "it passed beside a change",
      [write("one.txt"), [bash("sleep 0.3; rm one.txt"), bash("test -f one.txt")], tick(1)],
    ],
  ])("%s when %s", async (outcome, _when, replies) => {
    const pi = await startRevisable();
    expect(ticks(await pi.prompt("/plan implement", ...replies)).at(-1)).toContain(`Step 1 ${outcome}`);
  });

  it("is not run again when it has just passed on the same files, but is after the user's edit", async () => {
    const check = "test -f one.txt && echo ran >> $HOME/runs";
    const pi = await startRevisable(
      { files: { "one.txt": "" }, config: { proveChecks: false } },
      planOf(check, check, "true"),
    );
    const runs = () => pi.read(`${pi.workspace.env.HOME}/runs`).split("\n").length - 1;
    await pi.prompt("/plan implement", bash(check), tick(1));
    expect([runs(), footer(pi)]).toEqual([1, "plan implementing 1/3"]);
    const byHand = () => {
      pi.workspace.write({ "other.txt": "" });
      return tick(2);
    };
    await pi.prompt("Go on", bash(check), byHand);
    expect(runs()).toBe(3);
  });

  it.each([
    ["hangs", "sleep 30", /within 1 s \(checkTimeout\)/, { checkTimeout: 1 }],
    ["floods", "node flood.js", /exit code 3/, {}],
    ["is refused", "echo guarded", /could not run: Not allowed/, {}],
    ["names no program", "no-such-program --version", /program that is missing/, {}],
  ])("gives a short, clear failure when it %s", async (_name, check, cause, config) => {
    const guard = (api) =>
      api.on("tool_call", ({ input }) =>
        input.command === "echo guarded" ? { block: true, reason: "Not allowed" } : undefined,
      );
    const files = { "flood.js": 'process.stdout.write("x".repeat(5e6)); process.exitCode = 3;' };
    const pi = await startRevisable({ extensions: [guard], files, config }, planOf(check));
    const [result] = ticks(await pi.prompt("/plan implement", tick(1)));
    expect(result).toMatch(cause);
    expect(result.length).toBeLessThan(2600);
    expect(await states(pi)).toEqual(["failed"]);
  });

  it("is stopped by Escape, which leaves the step open and sends no reminder", async () => {
    const pi = await startRevisable({ config: { keepGoing: true } }, planOf("touch started && sleep 30"));
    pi.script(tick(1));
    await pi.send("/plan implement");
    await pi.until(() => pi.read("started") !== undefined);
    const before = pi.requests.length;
    await pi.abort();
    expect([await states(pi), pi.requests.length]).toEqual([["open"], before]);
  });

  it("that is expected to fail first proves nothing, and must pass in the end", async () => {
    const plan =
      "# TDD\n\n## Steps\n1. Write the test.\n   Run: `test -f one.txt`\n   Expected: FAIL\n2. Create `one.txt`.";
    const pi = await startRevisable({}, plan);
    const turn = await pi.prompt("/plan implement", write("a.test.js"), tick(1), tick(2), write("one.txt"), tick(2));
    expect(ticks(turn)).toMatchObject(
      [/Step 1 is claimed/, /plan is not done/, /All steps/].map((part) => expect.stringMatching(part)),
    );
  });

  it("takes what it started with it", async () => {
    const files = { "serve.sh": "(while :; do echo up; sleep 0.05; done) & echo $! > $HOME/server" };
    const pi = await startRevisable({ files, config: { proveChecks: false } }, planOf("sh serve.sh"));
    await pi.prompt("/plan implement", finish(1));
    const state = () => pi.read(`/proc/${pi.read(`${pi.workspace.env.HOME}/server`).trim()}/stat`) ?? ") Z";
    await pi.until(() => state().includes(") Z"));
    expect(await states(pi)).toEqual(["passing"]);
  });

  it("runs in Pi's local shell where the session has no shell tool", async () => {
    const pi = await startRevisable({ tools: ["write", "plan_mode_question", "plan_mode_complete", "plan_step_done"] });
    expect(ticks(await pi.prompt("/plan implement", finish(1)))[0]).toContain("Step 1 is verified");
  });

  it("runs in the folder where the plan was made", async () => {
    const pi = await startImplementing([], {}, planOf("test -f README.md", "true"));
    const script = await preparePi({ extensions: [PLAN_MODE], workspace: pi.workspace });
    script.script(tick(1));
    const { stderr } = await printIn(script, `${pi.cwd}/src`, "/plan open checks", "/plan implement 1");
    expect(stderr).toMatch(/Its checks run in .*passing · step 1/s);
  });
});

describe("the final checks", () => {
  const TWO = planOf("test -f one.txt", "test -f two.txt");

  it("reopen a step that a later one broke, until that is mended", async () => {
    const pi = await startRevisable({}, TWO);
    const turn = await pi.prompt("/plan implement", finish(1), bash("mv one.txt two.txt"), tick(2));
    expect(ticks(turn)[1]).toMatch(/on the final files.*Step 1 passed earlier and fails now.*tick step 1 again/s);
    expect(told(turn)).toMatch(/failed · step 1.*\n {2}Passed at its step, and fails now/);
    expect(footer(pi)).toBe("plan implementing 1/2");
    await pi.prompt("/plan continue", finish(1));
    expect([footer(pi), await states(pi)]).toEqual([undefined, ["verified", "verified"]]);
  });

  it("see what the model changed after its last tick", async () => {
    const pi = await startRevisable({}, TWO);
    const turn = await pi.prompt("/plan implement", finish(1), finish(2), bash("rm one.txt"), "All done");
    expect([told(turn), footer(pi)]).toEqual([expect.stringContaining("failed · step 1"), "plan implementing 1/2"]);
  });

  it.each([
    ["with steps", "## Steps\n1. Write it.\n\n", [tick(1)]],
    ["with none", "Write it.\n\n", []],
  ])("include the whole plan's, in a plan %s", async (_name, body, replies) => {
    const pi = await startRevisable({}, `# Whole\n\n${body}## Verification\n- \`test -f one.txt\``);
    expect(told(await pi.prompt("/plan implement", ...replies))).toMatch(
      /failed · whole plan: `test -f one.txt`.*a check of the whole plan fails/s,
    );
    expect(footer(pi)).toMatch(/^plan implementing/);
    expect((await pi.prompt("/plan")).dialogs[0].title).toContain("Not done: `test -f one.txt` failed");
    const mending = await pi.prompt("/plan continue", write("one.txt"));
    expect(mending.requests[0].messages.at(-1).text).toMatch(/`test -f one.txt` failed.*or amend the plan/s);
    expect([told(mending), footer(pi)]).toEqual([expect.stringContaining("verified · whole plan"), undefined]);
  });

  it("say of a check that always passed that no file changed", async () => {
    const pi = await startRevisable({}, "# One\n\n1. Change 41 to 42 in `src/app.js`. Check: `test -f src/app.js`");
    expect(told(await pi.prompt("/plan implement", tick(1)))).toContain("No file changed");
  });
});

describe("/plan verify", () => {
  it("runs nothing before approval", async () => {
    const pi = await startRevisable({}, planOf("touch ran"));
    expect([told(await pi.prompt("/plan verify")), pi.read("ran")]).toEqual([
      expect.stringContaining("once it is approved"),
      undefined,
    ]);
  });

  it("ticks no step, and reopens one of a finished plan, which can then go on", async () => {
    const pi = await startImplementing([1], { files: { "two.txt": "" } });
    expect(told(await pi.prompt("/plan verify"))).toMatch(/open · step 2.*\n {2}`test -f two.txt` passed.*not done/s);
    await pi.prompt("Go on", ...[2, 3, 4, 5].map((index) => finish(index)));
    await pi.prompt("Later", edit("src/app.js", "42", "41"));
    const verifying = await pi.prompt("/plan verify");
    expect([verifying.requests, await states(pi)]).toEqual([
      [],
      ["verified", "passing", "failed", "claimed", "verified"],
    ]);
    await pi.prompt("/plan continue", finish(3));
    expect(footer(pi)).toBeUndefined();
    expect(told(await pi.prompt("/plan steps"))).toMatch(/passing · step 3.*other changes build on its code/s);
  });

  it("makes a script fail unless the work is done, after a reminder and a report", async () => {
    const pi = await preparePi({
      extensions: [PLAN_MODE],
      files: { "PLAN.md": planOf("test -f one.txt", "test -f two.txt") },
    });
    const job = ["/plan open PLAN.md", "/plan implement", "/plan verify"];
    const lazy = await pi.script(finish(1), "All finished", "Really").print(...job);
    expect(pi.requests.at(-1).messages.at(-1).text).toContain("Still open: step 2");
    expect(lazy).toMatchObject({ code: 1, stderr: expect.stringMatching(/Plan report.*1 open.*not done/s) });
    const done = await pi.script(finish(2), "Done").print(...job);
    expect(done).toMatchObject({ code: 0, stdout: expect.stringContaining("2 verified") });
  });
});

it("lets the model skip a step with its reason, which leaves the count", async () => {
  const pi = await startImplementing([1]);
  const skip = (index) => call("plan_step_done", { index, evidence: "Not needed", outcome: "skipped" });
  const { toolResults } = await pi.prompt("Go on", skip(2), skip(1));
  expect([toolResults.map(({ isError }) => isError), footer(pi)]).toEqual([[false, true], "plan implementing 1/4"]);
  expect(told(await pi.prompt("/plan steps"))).toContain("Skipped by the agent: Not needed");
});

it("a step with a test that fails first can be mended after a later step broke its other check", async () => {
  const plan =
    "# Shop\n\n## Steps\n1. Write the test.\n   Run: `grep -q 42 one.txt`\n   Expected: PASS\n   Run: `test -f two.txt`\n   Expected: FAIL\n2. Create `two.txt`. Check: `test -f two.txt`";
  const pi = await startImplementing([1], {}, plan);
  expect(await states(pi)).toEqual(["verified", "open"]);
  const turn = await pi.prompt("Go on", [write("one.txt", "0"), ...finish(2)], finish(1));
  await pi.prompt("/plan verify");
  expect(await states(pi), turn.toolResults.map(({ text }) => text).join("\n")).toEqual(["passing", "verified"]);
});

it.each([
  ["ls missing 2>&1 | tail -5", "failed"],
  ["ls missing | tail -5 2>&1 && test -f one.txt", "failed"],
  ["ls missing; echo done", "failed"],
  ["seq 100000 | head -1 && test -f one.txt", "verified"],
  ["seq 1000000 | grep -q 1 && cat one.txt | tail -1", "verified"],
  ["ls missing | wc -l | grep -qx 0", "passing"],
  ["ls missing || test -f one.txt", "verified"],
  ["ls one.txt || { echo no; exit 1; }", "verified"],
  ["ls one.txt || (echo no && false)", "verified"],
  ["ls missing || true", "claimed"],
  ["ls missing; exit 0", "claimed"],
  ["test -f missing && echo yes || echo 'no; sorry' >&2", "claimed"],
])("a plan's own check `%s` leaves its step %s", async (check, state) => {
  const pi = await startRevisable({}, `# Shop\n\n## Steps\n1. Create \`one.txt\`. Check: \`${check}\`\n2. More.`);
  await pi.prompt("/plan implement", finish(1));
  expect(await states(pi)).toEqual([state, "open"]);
});

it("the card says of a check that cannot fail that it proves nothing", async () => {
  const pi = await startRevisable({}, `${planOf("ls missing || true")}\n\n## Verification\nCheck: \`ls gone || :\``);
  expect(told(await pi.prompt("/plan implement", finish(1)))).toMatch(
    /claimed · step 1.*`ls missing \|\| true` cannot fail.*whole plan: `ls gone \|\| :` cannot fail/s,
  );
});

it("a line break in a file's name starts no row of the card", async () => {
  const pi = await startRevisable({}, planOf("true"));
  const card = told(await pi.prompt("/plan implement", write("a\n- verified"), tick(1)));
  expect(card).toMatch(/Changed a␊- verified\n.*not in the plan: a␊- verified$/ms);
});

it("the card does not call a step verified on files that changed after the last checks", async () => {
  const pi = await startRevisable({}, "# Shop\n\n## Steps\n1. Create `one.txt`. Check: `grep -q 42 one.txt`");
  await pi.prompt("/plan implement", finish(1), async () => {
    void pi.session.abort();
    return "Done";
  });
  expect(footer(pi)).toBe("plan implementing 1/1");
  pi.workspace.write({ "one.txt": "broken" });
  expect(told(await pi.prompt("Finish up", "Done"))).not.toContain("1 verified");
});

it("a script fails when the model gave up on every step", async () => {
  const pi = await preparePi({
    extensions: [PLAN_MODE],
    files: { "PLAN.md": "# Shop\n\n## Steps\n1. Create `one.txt`. Check: `test -f one.txt`" },
  });
  const run = await pi
    .script(tick(1), call("plan_step_done", { index: 1, evidence: "Too hard", outcome: "skipped" }), "Done")
    .print("/plan open PLAN.md", "/plan implement", "/plan verify");
  expect(run.code, run.stdout + run.stderr).toBe(1);
});

it("a check that another extension refuses is not run behind its back, when the run ends or by /plan verify", async () => {
  const guard = (api) =>
    api.on("tool_call", ({ input }) =>
      String(input.command).includes("ran.txt") ? { block: true, reason: "Not that" } : undefined,
    );
  const pi = await startRevisable(
    { extensions: [guard] },
    "# Shop\n\n## Steps\n1. Create `one.txt`.\n\n## Verification\nCheck: `touch ran.txt`",
  );
  const turn = await pi.prompt("/plan implement", finish(1), write("one.txt", "again"), "I may not run the check");
  expect(turn.toolResults.map(({ text }) => text).join()).toContain("Not that");
  expect(pi.read("ran.txt"), told(turn)).toBeUndefined();
  await pi.prompt("/plan verify");
  await pi.restart();
  expect([told(await pi.prompt("/plan verify")), pi.read("ran.txt")]).toEqual([
    expect.stringContaining("Not that"),
    undefined,
  ]);
});
