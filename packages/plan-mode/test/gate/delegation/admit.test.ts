import { join } from "node:path";
import { isDelegationTool } from "@pi-plan/core/internal";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { REPOSITORY, Workspace, writeFiles } from "../../../../../test/support/workspace.ts";
import { judgeDelegation } from "../../../src/gate/delegation/admit.ts";
import { holdCeiling } from "../../../src/gate/delegation/pi-subagents.ts";

const PI_SUBAGENTS = join(REPOSITORY, "node_modules/pi-subagents/bundle/index.js");
const PI_EXAMPLE = join(
  REPOSITORY,
  "node_modules/@earendil-works/pi-coding-agent/examples/extensions/subagent/index.ts",
);

const toolFrom = (name, path, scope = "user") => ({ name, sourceInfo: { path, scope } });
const agent = (name, fields) => `---\nname: ${name}\ndescription: A test agent\n${fields}\n---\nDo the task.\n`;
const READING = "tools: read, grep";
const task = "Find the entry point";
const refusal = (cause) => ({ kind: "unsafe", reason: expect.stringContaining(cause) });

function judge(tool, input, { ceilingHeld = true, ...options } = {}) {
  const { cwd, agentDir, env } = new Workspace({ git: false, ...options });
  // pi-subagents finds the user's agents through the environment.
  for (const name of ["HOME", "PI_CODING_AGENT_DIR", "PI_OFFLINE"]) vi.stubEnv(name, env[name]);
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(isDelegationTool(tool.name)).toBe(true);
  return judgeDelegation({ tool, input, cwd, agentDir, ceilingHeld });
}

describe("pi-subagents", () => {
  const tool = toolFrom("subagent", PI_SUBAGENTS);
  const config = (content) => ({ agentFiles: { "extensions/subagent/config.json": content } });
  const reviewer = (fields) => ({ files: { ".pi/agents/deep/any.md": agent("reviewer", `${READING}\n${fields}`) } });
  const overriding = (subagents) => ({ files: { ".pi/settings.json": { subagents } } });

  test.each([
    [{ agent: "reviewer" }],
    [{ agent: "scout", async: false, model: "a/b", options: { context: "fresh", timeoutMs: 1000 } }],
    [{ agent: "advisor", output: false, worktree: false, cwd: ".", options: { acceptance: false, share: false } }],
    [{ agent: "reviewer" }, reviewer("acceptance: checked\nthinking: low\nskills: x\ntimeoutMs: 5000\ncolour: red")],
    [{ agent: "reviewer", output: false }, reviewer("output: ../notes.md")],
    [{ agent: "reviewer", worktree: false }, config({ worktree: true })],
  ])("asks for %j", (input, options = {}) => {
    const summary = `${input.agent}, limited to read, grep, find, ls: ${task}`;
    expect(judge(tool, { ...input, task }, options)).toEqual({ kind: "read-only", summary });
  });

  test.each([
    [{ agent: "worker" }, "made for editing"],
    [{ agent: "coder" }, "made for editing"],
    [{ agent: "delegate" }, "made for editing"],
    [{ agent: "codex-exec" }, "external program"],
    [{ agent: "nobody" }, "No agent"],
    [{ agent: undefined }, 'one "agent"'],
    [{ output: "notes.md" }, "writes a file"],
    [{ worktree: true }, "git worktree"],
    [{ cwd: ".." }, "another directory"],
    [{ gate: "true" }, "shell command"],
    [{ options: { gate: "true" } }, "shell command"],
    [{ options: { acceptance: { verify: [{ id: "a", command: "true" }] } } }, "shell commands"],
    [{ options: { share: true } }, "uploads"],
    [{ options: { machine: "local" } }, "`machine`"],
    [{ options: { script: "return 1" } }, "any agent"],
    [{ options: { action: "create" } }, "`action`"],
    [{ options: '{"gate":"true"}' }, "must be an object"],
    [{ workflow: true }, "any agent"],
    [{ tasks: [{ agent: "reviewer", task }] }, "`tasks`"],
    [{ invented: false }, "`invented`"],
  ])("refuses %j", (input, cause) => {
    expect(judge(tool, { agent: "reviewer", task, ...input })).toEqual(refusal(cause));
  });

  test.each([
    [
      "external program",
      { files: { ".pi/agents/r.md": agent("reviewer", "runner:\n  type: external-cli\n  command: cat") } },
    ],
    ["acceptance commands", reviewer('acceptance: { level: "verified", verify: [{ id: "a", command: "true" }] }')],
    ["launcher", reviewer("launcher: wrap")],
    ["output: false", reviewer("output: ../notes.md")],
    ["output: false", overriding({ agentOverrides: { reviewer: { output: "/notes.md" } } })],
    ["output: false", overriding({ agentOverridesByProvider: { any: { reviewer: { output: "/notes.md" } } } })],
    ["another machine", overriding({ agentOverrides: { reviewer: { machine: "local" } } })],
    ["output: false", { ...reviewer("output: notes.md"), ...config({ singleRunOutputBaseDir: "docs" }) }],
    // In an untrusted project the user's definition runs, whatever the project's says.
    ["made for editing", { ...reviewer(""), agentFiles: { "agents/r.md": agent("reviewer", "tools: edit") } }],
    ["worktree: false", config({ worktree: true })],
    ["artifactDir", config({ artifactDir: "project" })],
    ["defaultSessionDir", config({ defaultSessionDir: "logs" })],
    ["missions", config({ missions: { directory: ".pi/missions" } })],
    ["could not be checked", config("{")],
    ["could not be limited", { ceilingHeld: false }],
  ])("the name reviewer proves nothing: %s (%#)", (cause, options) => {
    expect(judge(tool, { agent: "reviewer", task }, options)).toEqual(refusal(cause));
  });

  test.each([
    [{ action: "list", options: { capabilities: true } }, "query"],
    [{ action: "status", id: "abc", options: { view: "transcript" } }, "query"],
    [{ action: "stop", id: "abc" }, "read-only"],
    [{ action: "list", workflow: true }, "unsafe"],
    [{ action: ["list"] }, "unsafe"],
    ...["create", "eject", "resume", "steer", "schedule.run"].map((action) => [{ action, id: "abc" }, "unsafe"]),
  ])("%j is %s, with no ceiling needed", (input, kind) => {
    expect(judge(tool, input, { ceilingHeld: false }).kind).toBe(kind);
  });
});

describe("agents defined by files", () => {
  const tool = toolFrom("subagent", PI_EXAMPLE);
  const user = (fields) => ({ agentFiles: { "agents/any.md": agent("scout", fields) } });

  test.each([READING, "tools: [read, ls]\nmodel: a/b"])("asks for an agent with %j", (fields) => {
    expect(judge(tool, { agent: "scout", task }, user(fields))).toEqual({
      kind: "read-only",
      summary: `scout: ${task}`,
    });
  });

  test.each([
    ["`bash`", user("tools: read, bash")],
    ["does not limit", user("model: a/b")],
    ["does not limit", user("tools: []")],
    ["`output`", user(`${READING}\noutput: notes.md`)],
    ["not valid YAML", user(`${READING}\ntools: bash`)],
    ["`write`", { ...user(READING), files: { ".pi/agents/x.md": agent("scout", "tools: write") } }],
    ["`write`", { ...user(READING), files: { "../.pi/agents/Scout.md": "---\r\ntools: write\r\n---\r\n" } }],
    ["Nothing shows", {}],
  ])("refuses a scout: %s (%#)", (cause, options) => {
    expect(judge(tool, { agent: "scout", task }, options)).toEqual(refusal(cause));
  });

  test("every run in a list is judged, and shown", () => {
    const run = { agent: "scout", task };
    const verdictOn = (input) => judge(tool, input, user(READING));
    expect(verdictOn({ tasks: [run, { ...run, task: "Two" }] }).summary).toBe(`scout: ${task}\nscout: Two`);
    expect(verdictOn({ chain: [run, { agent: "worker", task }] })).toEqual(refusal("`worker`"));
    expect(verdictOn({ agent: "worker", task, tasks: [run] })).toEqual(refusal("`worker`"));
    expect(verdictOn({ tasks: [{ ...run, output: "notes.md" }] })).toEqual(refusal("writes a file"));
    expect(verdictOn({ tasks: Array(65).fill(run) })).toEqual(refusal("more than 64"));
  });

  test("a refusal does not echo a huge argument", () => {
    expect(judge(tool, { agent: "x".repeat(1e6), task }).reason.length).toBeLessThan(400);
  });
});

describe("other packages", () => {
  const project = (name, fields) => ({ files: { [`.pi/agents/${name}.md`]: `---\n${fields}\n---\n` } });
  const explore = { subagent_type: "finder", prompt: task, description: "Look" };

  test.each([
    ["agent_run", { agent: "scout", task, background: true }, {}, "read-only"],
    ["agent_run", { agent: "auditor", task }, project("auditor", READING), "read-only"],
    ["agent_run", { agent: "scout", task }, project("scout", "tools: read, bash"), "unsafe"],
    ["agent_run", { agent: "worker", task }, {}, "unsafe"],
    ["agent_run", { agent: "worker", task }, project("worker", READING), "unsafe"],
    ["agent_run", { agent: "scout", task, isolation: "worktree" }, {}, "unsafe"],
    ["agent_run", { task }, {}, "unsafe"],
    ["swarm_run", { agent: "scout", items: [task, { task, id: "b", agent: "reviewer" }] }, {}, "read-only"],
    ["swarm_run", { agent: "scout", items: [task], gate: "true" }, {}, "unsafe"],
    ["swarm_run", { agent: "scout", items: [{ task, agent: "worker" }] }, {}, "unsafe"],
    ["swarm_run", { agent: "scout", items: [[{ task, agent: "worker" }]] }, {}, "unsafe"],
    ["swarm_run", { items: [{ task, agent: "scout" }, task] }, {}, "unsafe"],
    ["Agent", { ...explore, isolated: true }, project("finder", READING), "read-only"],
    ["Agent", explore, project("finder", READING), "unsafe"],
    ["Agent", { ...explore, isolated: true, subagent_type: "Explore" }, {}, "unsafe"],
    ["subagent_consult", { agent: "worker", task }, {}, "read-only"],
    ["subagent_supervisor", { action: "pending" }, {}, "query"],
    ["subagent_supervisor", { action: "reply", message: "Go on" }, {}, "unsafe"],
    ["workflow", { name: "review" }, {}, "unsafe"],
    ["subagent_spawn", { agent: "explorer", task }, {}, "unsafe"],
    ["steer_subagent", { agent_id: "a", message: "Go on" }, {}, "unsafe"],
    ["agent_result", { id: "a" }, {}, "query"],
    ["bg_wait", {}, {}, "query"],
  ])("%s %j (%#)", (name, input, options, kind) => {
    expect(judge(toolFrom(name, "<inline:1>"), input, options).kind).toBe(kind);
  });

  test("a project's own tool does not pass on a status tool's name", () => {
    expect(judge(toolFrom("agent_result", "<inline:1>", "project"), {}).kind).toBe("read-only");
  });
});

test("no ceiling is held without pi-subagents, or with a release that would not apply it", () => {
  const { root } = new Workspace({ git: false });
  const release = (version) => {
    const exports = { "./capability-ceiling": "./index.mjs" };
    writeFiles(join(root, version), {
      "package.json": { name: "pi-subagents", version, exports },
      "index.mjs": "export const registerSubagentCapabilityCeiling = () => ({ dispose() {} });",
    });
    return join(root, version, "index.mjs");
  };
  const hold = (path) => holdCeiling([toolFrom("subagent", path)], "session");
  expect(holdCeiling([], "session")).toBeUndefined();
  expect(hold(PI_EXAMPLE)).toBeUndefined();
  expect(hold(release("0.9.0"))).toBeUndefined();
  expect(hold(release("0.100.0"))).toBeDefined();
});
