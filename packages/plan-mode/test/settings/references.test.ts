// What the manuals of the five plan modes show, and docs/switching.md says still works.
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { call } from "../../../../test/support/index.ts";
import { profile, used } from "../agents/support.ts";
import { bash, canWrite, footer, PLAN, propose, startPlanMode, startReady, told } from "../fixtures.ts";
import { EXAMPLES } from "./examples.ts";

describe.each(["pi-plan-mode.json", "plan-mode.json"])("in %s", (name) => {
  it.each(EXAMPLES)("%s: Pi starts quietly, plans, and leaves the file alone", async (_name, settings) => {
    const text = JSON.stringify(settings);
    const pi = await startPlanMode({ agentFiles: { [name]: text } });
    expect(pi.notifications).toEqual([]);
    await pi.prompt("/plan add a greeting", propose());
    expect([footer(pi), await canWrite(pi), pi.read(join(pi.agentDir, name))]).toEqual(["plan ready", false, text]);
  });
});

it.each([
  ["profiles", { profiles: { work: profile("other:high", "third:low") } }, ["other:high", "third:low"]],
  ["plan and build", profile("other:high", "third:low"), ["other:high", "third:low"]],
  ["provider and model", { provider: "scripted", model: "other" }, ["other:medium", "main:medium"]],
])("plan-mode.json with %s chooses the models", async (_name, settings, models) => {
  const pi = await startReady({ agentFiles: { "plan-mode.json": settings } });
  await pi.prompt("/plan implement");
  expect(used(pi)).toEqual(models);
});

it("runs their examples of reading commands, with no dialog and no sandbox", async () => {
  const commands = [
    "pwd && ls -la",
    "find . -type f -name '*.js'",
    "grep -n '.*;$' src/app.js | head -5 && git status --short --branch",
    'grep -rn "=>" src || true',
    'git --no-pager log --format="%h > %s"',
    "git -C src grep -i ANSWER",
    "cd src && git status",
    "env FOO=1 cat README.md",
    "printenv HOME",
    "node --version",
  ];
  const pi = await startPlanMode({ config: { sandbox: "off" } });
  const { toolResults, dialogs } = await pi.prompt("/plan look around", commands.map(bash));
  expect([toolResults.map(({ isError }) => isError), dialogs]).toEqual([commands.map(() => false), []]);
});

it("runs a third party's tool that allowedTools names, and Pify's readers", async () => {
  const names = ["ask_user_question", "memory_read", "goal_status"];
  const pi = await startPlanMode({ agentFiles: { "plan-mode.json": { allowedTools: ["ask_user_question"] } } });
  pi.workspace.write({
    [join(pi.agentDir, "extensions/suite.js")]: `export default (pi) => ${JSON.stringify(names)}.forEach((name) =>
      pi.registerTool({ name, label: name, description: name, parameters: { type: "object" },
        execute: async () => ({ content: [{ type: "text", text: name }] }) }));`,
  });
  await pi.reload();
  const calls = names.map((name) => call(name));
  const { toolResults, dialogs } = await pi.prompt("/plan look around", calls);
  expect([toolResults.map(({ text }) => text), dialogs]).toEqual([names, []]);
});

it.each([
  ["Pify's", () => ".pi/plans/2026-01-05-oauth-login.md"],
  ["pixelsnis's", () => ".git/implementation-plans/oauth-login.md"],
  ["fradser's", (pi) => join(pi.agentDir, "plans/oauth-login.md")],
])("opens and implements %s stored plan", async (_name, path) => {
  const pi = await startPlanMode();
  pi.workspace.write({ [path(pi)]: PLAN });
  await pi.prompt("/plan open oauth");
  expect((await pi.prompt("/plan implement")).requests[0].text).toContain(PLAN);
});

it("sends none of their subcommands to the model", async () => {
  const pi = await startReady();
  const commands = "show diff review status steps list model settings tools export save off start exit".split(" ");
  for (const command of commands) await pi.prompt(`/plan ${command}`);
  expect([pi.requests.length, pi.errors]).toEqual([1, []]);
  expect(told(pi)).not.toContain("Did you mean");
});
