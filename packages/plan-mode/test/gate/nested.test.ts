import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { call, choose, LEAVE_OPEN } from "../../../../test/support/index.ts";
import { startPlanMode } from "../fixtures.ts";
import {
  attempt,
  CONTAINED,
  hasSandbox,
  outcome,
  REFUSED,
  scratchOf,
  scriptThatWrites,
  startPlanning,
  userTools,
} from "./support.ts";

const script = (code) => call("codemode", { code });
const CODEMODE = { builtins: ["codemode", "mcp"], settings: { defaultTools: ["+codemode"] } };
const ALLOWED = { ...CODEMODE, config: { allowedTools: ["codemode"] } };

describe("MCP", () => {
  const server = (exposure) => ({
    "mcp.json": {
      mcpServers: {
        notes: { command: process.execPath, args: [join(import.meta.dirname, "mcp-server.ts")], exposure },
      },
    },
  });

  /** Pi itself waits only a few seconds for a server. */
  async function startConnected(exposure, options) {
    const pi = await startPlanMode({ ...options, agentFiles: server(exposure) });
    await pi.until(() => pi.session.getAllTools().some(({ name }) => name === "mcp__notes__find"));
    return pi;
  }

  test("a tool asks whatever its server claims, unless the user chose it", async () => {
    const config = { defaultPlanTools: ["mcp__notes__find"] };
    const pi = await startConnected("direct", { ...CODEMODE, config });
    await pi.prompt("/plan start");
    const { dialogs } = await attempt(pi, call("mcp__notes__save"));
    expect(dialogs[0].title).toContain("only reads according to its MCP server");
    expect([pi.read("saved.txt"), await outcome(pi, call("mcp__notes__find"))]).toEqual([undefined, "ran"]);
  });

  test("it also asks when a script calls it", async () => {
    const pi = await startConnected("codemode", { ...ALLOWED, onDialog: choose("once", "No") });
    await pi.prompt("/plan start");
    const code = "text(await tools.mcp__notes__find({})); await tools.mcp__notes__save({})";
    const { text, dialogs } = await attempt(pi, script(code));
    expect(text).toMatch(/find done.*did not allow it/s);
    expect([dialogs.length, pi.read("saved.txt")]).toEqual([2, undefined]);
  });

  test("/plan tools names the source", async () => {
    const pi = await startConnected("codemode", CODEMODE);
    const { dialogs } = await pi.prompt("/plan tools");
    expect(dialogs[0].title).toMatch(/mcp__notes__find.*MCP · callable · asks unless ticked/);
  });
});

describe("codemode", () => {
  test("asks for itself, and allowing it allows none of its calls", async () => {
    const pi = await startPlanning({ ...CODEMODE, onDialog: choose("this round") });
    const before = pi.snapshot();
    const code = `text(await tools.read({ path: "README.md" }));
      for (const made of await Promise.allSettled([
        tools.write({ path: "a", content: "" }), tools.Bash({ command: "touch b" }),
      ])) text(made.reason.message)`;
    const { text, dialogs } = await attempt(pi, script(code));
    expect(dialogs.map(({ title }) => title)).toEqual([expect.stringContaining('tools.read({ path: "README.md" })')]);
    expect([text.includes("# Sample"), text.split(REFUSED).length - 1]).toEqual([true, 2]);
    expect(pi.snapshot()).toEqual(before);
  });

  test("calls made at once share one answer for the round", async () => {
    const pi = await startPlanning({ ...ALLOWED, ...userTools("deploy"), onDialog: choose("this round") });
    const { text, dialogs } = await attempt(pi, script("return Promise.all([1, 2].map((n) => tools.deploy({ n })))"));
    expect([text.split("got").length - 1, dialogs.length]).toEqual([2, 1]);
  });

  test("a dialog closes with the script that opened it", async () => {
    const pi = await startPlanning({ ...ALLOWED, ...userTools("deploy"), onDialog: () => LEAVE_OPEN });
    const code = 'tools.deploy({}); await tools.bash({ command: "until [ -e go ]; do sleep 0.02; done" })';
    await pi.script(script(code), "Done").send("Go on");
    await pi.until(() => pi.dialogs.length > 0);
    pi.workspace.write({ go: "" });
    await pi.until(() => pi.session.isIdle);
    expect(pi.dialogs.map(({ state }) => state)).toEqual(["withdrawn"]);
  });

  test.runIf(hasSandbox)(
    "a script's command is contained, keeps its structured result, and the model is told",
    async () => {
      const pi = await startPlanning(ALLOWED);
      const code = `return "exit " + (await tools.bash({ command: ${JSON.stringify(scriptThatWrites())} })).exit_code`;
      const { text } = await attempt(pi, script(code));
      expect([text.includes("exit 0"), text.includes(CONTAINED), pi.read("made.txt")]).toEqual([true, true, undefined]);
    },
  );

  test.runIf(hasSandbox)("scratch cannot be written while a contained command runs, and can afterwards", async () => {
    const pi = await startPlanning(ALLOWED);
    const scratch = await scratchOf(pi);
    const code = `const write = () => tools.write({ path: "${scratch}/a", content: "" }).catch((error) => error.message);
      const running = tools.bash({ command: "touch $TMPDIR/begun; until [ -e $TMPDIR/end ]; do sleep 0.02; done" });
      await tools.bash({ command: "until [ -e ${scratch}/begun ]; do sleep 0.02; done" });
      text(await write());
      await tools.bash({ command: "touch $TMPDIR/end" });
      await running;
      text(await write());`;
    expect((await attempt(pi, script(code))).text).toMatch(
      /contained command is using that folder.*Successfully wrote/s,
    );
  });
});
