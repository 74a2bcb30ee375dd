import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { call, choose, LEAVE_OPEN } from "../../../../test/support/index.ts";
import { bash, footer, status, told } from "../fixtures.ts";
import { attempt, outcome, startPlanning, userTools } from "./support.ts";

const COMMAND = "node -e 'console.log(\"got it\")'";

describe.each([
  {
    list: "tools",
    value: "deploy",
    one: call("deploy", { to: "staging" }),
    shows: "to: staging",
    other: call("other"),
  },
  { list: "commands", value: COMMAND, one: bash(COMMAND), shows: COMMAND, other: bash(`${COMMAND} more`) },
])("asking about $list", ({ list, value, one, shows, other }) => {
  const start = (options) => startPlanning({ ...userTools("deploy", "other"), config: { sandbox: "off" }, ...options });
  const saved = (pi) => JSON.parse(pi.read(join(pi.agentDir, "pi-plan-mode.json"))).alwaysAllow;

  test.each([
    // The answer, whether the call runs, the next call, and the same call in the next round.
    ["Allow once", true, "asked", "asked"],
    ["Allow for this round", true, "ran", "asked"],
    ["Always allow", true, "ran", "ran"],
    ["No", false, "asked", "asked"],
    [undefined, false, "asked", "asked"],
  ])("%s", async (answer, runs, next, nextRound) => {
    const pi = await start({ onDialog: choose(answer) });
    const { text, dialogs } = await attempt(pi, one);
    expect(dialogs[0].title).toContain(shows);
    expect(dialogs[0].title).toContain(`alwaysAllow.${list}`);
    expect(text).toMatch(runs ? /^got/ : /The user did not allow it/);
    expect(saved(pi)).toEqual(nextRound === "ran" ? { [list]: [value] } : undefined);
    await pi.restart();
    expect([await outcome(pi, one), await outcome(pi, other)]).toEqual([next, "asked"]);
    expect((await status(pi, "Grants")).includes(value)).toBe(next === "ran");
    await pi.prompt("/plan exit");
    await pi.prompt("/plan start");
    expect(await outcome(pi, one)).toBe(nextRound);
  });

  test("with no UI it refuses, unless alwaysAllow names the call", async () => {
    const pi = await start({ mode: "print", config: { sandbox: "off", alwaysAllow: { [list]: [value] } } });
    expect((await attempt(pi, other)).text).toContain("There is nobody to allow it");
    expect(await outcome(pi, one)).toBe("ran");
    // Otherwise Pi would end as a script that got no plan.
    await pi.prompt("/plan exit");
  });

  test("an answer for the round settles the other calls of the message", async () => {
    const pi = await start({ onDialog: choose("this round") });
    const { dialogs, toolResults } = await pi.prompt("Go on", [one, one]);
    expect([dialogs.length, ...toolResults.map(({ isError }) => isError)]).toEqual([1, false, false]);
  });

  test("stopping the run closes the dialog and runs nothing", async () => {
    const pi = await start({ onDialog: () => LEAVE_OPEN });
    await pi.prompt("Go on", one);
    const { toolResults } = await pi.abort();
    expect([pi.dialogs[0].state, toolResults[0].isError, footer(pi)]).toEqual(["withdrawn", true, "plan active"]);
  });
});

test("an always that cannot be saved holds for the round, and says so", async () => {
  const broken = { ...userTools("deploy").agentFiles, "pi-plan-mode.json": "{ broken" };
  const pi = await startPlanning({ agentFiles: broken, onDialog: choose("Always") });
  expect(told(await pi.prompt("Go on", call("deploy")))).toContain("for this round only");
  expect(await outcome(pi, call("deploy"))).toBe("ran");
  expect(pi.read(join(pi.agentDir, "pi-plan-mode.json"))).toBe("{ broken");
});

test("without a sandbox, nine ordinary commands ask twice, each time about the doubtful part", async () => {
  const files = { "test.js": "console.log('pass')", "lint.js": "console.log('clean')" };
  const pi = await startPlanning({ files, config: { sandbox: "off" }, onDialog: choose("Always", "Always") });
  const commands = [
    "git log --oneline | head -5",
    "node test.js 2>&1 | tail -12",
    "node test.js 2>&1 | tail -30",
    `cd ${pi.cwd} && node test.js`,
    "grep -rn answer src",
    'node test.js > "$TMPDIR/log" 2>&1; grep -c pass "$TMPDIR/log"',
    "node test.js && node lint.js | head",
    'node lint.js; echo "exit $?"',
    "git status --short && node test.js | grep -E 'pass|fail'",
  ];
  const { dialogs, toolResults } = await pi.prompt("Explore", ...commands.map(bash));
  expect(toolResults.map(({ isError }) => isError)).toEqual(commands.map(() => false));
  expect(dialogs.map(({ title }) => /Saves (.*) to/.exec(title)[1])).toEqual(["`node test.js`", "`node lint.js`"]);
});

test("a grant covers the doubtful part of a PowerShell command too", async () => {
  const pi = await startPlanning({ ...userTools("powershell"), config: { alwaysAllow: { commands: ["npm test"] } } });
  for (const [command, expected] of [
    ["npm test 2>&1 | Select-Object -Last 12", "ran"],
    ["'y' | npm test", "asked"],
    ["npm test $more", "asked"],
  ])
    expect(await outcome(pi, call("powershell", { command })), command).toBe(expected);
});
