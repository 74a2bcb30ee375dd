import { describe, expect, test } from "vitest";
import { call, choose, writeFiles } from "../../../../test/support/index.ts";
import { bash, canWrite, footer, startPlanMode, told, write } from "../fixtures.ts";
import { attempt, hinted, outcome, projectTools, startPlanning, userTools } from "./support.ts";

const READ = call("read", { path: "README.md" });
const outcomes = async (pi, ...calls) => {
  const found = [];
  for (const one of calls) found.push(await outcome(pi, typeof one === "string" ? call(one) : one));
  return found;
};

test("Pi's readers run", async () => {
  const pi = await startPlanning({ settings: { defaultTools: ["read", "grep", "find", "ls"] } });
  for (const reader of [READ, call("ls"), call("grep", { pattern: "x" }), call("find", { pattern: "*" })]) {
    // grep and find fail where rg or fd is missing, which is no business of the gate.
    expect(await outcome(pi, reader)).toMatch(/^(ran|failed)/);
  }
  expect((await attempt(pi, READ)).text).toBe("# Sample\n");
});

test.each([
  ["the user's", userTools, ["ran", "ran", "asked", "ran"]],
  ["the project's", projectTools, ["asked", "asked", "asked", "asked"]],
])("a hinted tool, a known reader, another tool and a replaced reader of %s extension", async (_, from, expected) => {
  const pi = await startPlanning(from(hinted("lookup"), "web_search", "deploy", "read"));
  expect(await outcomes(pi, "lookup", "web_search", "deploy", "read")).toEqual(expected);
});

test("allowedTools unlocks a tool, but never writing, patches, the shell or delegation", async () => {
  const allowedTools = ["deploy", "write", "bash", "apply_patch", "update_plan", "workflow"];
  const pi = await startPlanning({
    config: { allowedTools },
    ...userTools("deploy", hinted("apply_patch"), "update_plan", hinted("workflow")),
  });
  expect(told(pi)).toContain("allowedTools names write, bash, apply_patch, update_plan, workflow");
  expect(await outcome(pi, call("deploy"))).toBe("ran");
  const guarded = await outcomes(pi, write(), bash("touch a"), "apply_patch", "update_plan", "workflow");
  expect(guarded).toEqual(Array(5).fill("refused"));
});

test("defaultPlanTools limits the built-in tools, and allowedTools adds to it", async () => {
  const pi = await startPlanning({
    config: { defaultPlanTools: ["deploy"], allowedTools: ["read"] },
    ...userTools("deploy", "other", hinted("lookup")),
  });
  expect(await outcomes(pi, READ, "deploy", "lookup", "other")).toEqual(["ran", "ran", "ran", "asked"]);
  expect((await attempt(pi, bash("ls"))).text).toContain("`bash` is not in the user's defaultPlanTools");
});

test("an invalid defaultPlanTools leaves Pi's readers, and unlocks no tool of the same name", async () => {
  const pi = await startPlanning({ config: { defaultPlanTools: "read" }, ...projectTools("grep") });
  expect(await outcomes(pi, READ, bash("ls"), "grep")).toEqual(["ran", "refused", "asked"]);
});

test("a round keeps the tools that it began with", async () => {
  const pi = await startPlanning(userTools("deploy"));
  writeFiles(pi.agentDir, { "pi-plan-mode.json": { allowedTools: ["deploy"] } });
  await pi.reload();
  expect(await outcome(pi, call("deploy"))).toBe("asked");
  await pi.prompt("/plan exit");
  await pi.prompt("/plan start");
  expect(await outcome(pi, call("deploy"))).toBe("ran");
});

describe("delegation", () => {
  const agent = (tools) => `---\ndescription: An agent\ntools: ${tools}\n---\nLook.\n`;
  const start = () =>
    startPlanning({
      agentFiles: {
        ...userTools("subagent", "swarm_run").agentFiles,
        "agents/reader.md": agent("read, grep"),
        "agents/scout.md": agent("read, bash"),
      },
      onDialog: () => "Allow once",
    });
  const delegate = (name) => call("subagent", { agent: name, task: "Survey" });

  test("passes neither on an earlier answer nor on the agent's name", async () => {
    const pi = await start();
    pi.onDialog = choose("Allow once");
    const first = await attempt(pi, delegate("reader"));
    expect([first.text, first.dialogs[0].options.length]).toEqual([expect.stringContaining("got"), 2]);
    const gated = call("swarm_run", { agent: "reader", items: ["Survey"], gate: "touch a" });
    const later = await outcomes(pi, delegate("worker"), delegate("scout"), gated, delegate("reader"));
    expect(later).toEqual(["refused", "refused", "refused", "asked"]);
  });
});

describe("/plan tools", () => {
  const start = (options) =>
    startPlanMode({ ...userTools("deploy", hinted("lookup")), ...projectTools(hinted("peek")), ...options });

  test("shows each tool's source and availability; cancelling starts nothing", async () => {
    const pi = await start({ config: { allowedTools: ["later"] } });
    const { dialogs } = await pi.prompt("/plan tools");
    const shown = dialogs[0].title;
    for (const row of [
      /read.*built-in · active/,
      /grep.*built-in · inactive in Pi/,
      /bash.*each command is judged/,
      /write.*plan and scratch files only/,
      /deploy.*mine\.js · active · asks unless ticked/,
      /peek.*project · active · asks unless ticked/,
      /later.*not registered yet/,
    ])
      expect(shown).toMatch(row);
    expect(shown).not.toContain("plan_mode_complete");
    expect(footer(pi)).toBeUndefined();
  });

  test("a ticked tool runs and an unticked one is refused, for that round and through a restart", async () => {
    const pi = await start({ onDialog: choose("deploy", "lookup", /\bbash\b/, "Done") });
    await pi.prompt("/plan tools");
    await pi.prompt("Look around");
    await pi.restart();
    const calls = ["deploy", "lookup", bash("ls"), "peek", READ];
    expect(await outcomes(pi, ...calls)).toEqual(["ran", "refused", "refused", "asked", "ran"]);
    expect(told(await pi.prompt("/plan tools"))).toContain("fixed");
    await pi.prompt("/plan exit");
    await pi.prompt("/plan start");
    expect(await outcomes(pi, ...calls)).toEqual(["asked", "ran", "ran", "asked", "ran"]);
  });
});

describe("enter_plan_mode", () => {
  const ENTER = call("enter_plan_mode", { reason: "It is a large change" });

  test("closes the gate before a write in the same message, and tells the user and the model", async () => {
    const pi = await startPlanMode();
    const turn = await pi.prompt("Rename everything", [ENTER, write()]);
    expect(turn.toolResults.map(({ isError }) => isError)).toEqual([false, true]);
    expect([pi.read("hello.txt"), footer(pi)]).toEqual([undefined, "plan active"]);
    expect(told(turn)).toContain("It is a large change");
    expect(turn.requests.at(-1).text).toContain("Your job is a plan");
    expect((await attempt(pi, ENTER)).text).toBe("Plan mode is already on.");
  });

  test.each([
    [{ mode: "print" }, "nobody to review"],
    [{ config: { agentCanStart: false } }, "Only the user"],
    [{ tools: ["write", "enter_plan_mode"] }, "tool list leaves out"],
  ])("is refused with %j", async (options, cause) => {
    const pi = await startPlanMode(options);
    expect(await attempt(pi, ENTER)).toMatchObject({ isError: true, text: expect.stringContaining(cause) });
    expect(await canWrite(pi)).toBe(true);
  });
});
