import { readdirSync } from "node:fs";
import { join } from "node:path";
import { createBashToolDefinition, getPackageDir } from "@earendil-works/pi-coding-agent";
import { judgeTool } from "@pi-plan/core";
import { describe, expect, test } from "vitest";
import { call, choose } from "../../../../test/support/index.ts";
import { bash, status } from "../fixtures.ts";
import { attempt, hasSandbox, outcome, scriptThatWrites, startPlanning, userTools } from "./support.ts";

describe.runIf(hasSandbox)("an extension's bash", () => {
  test("that only redraws Pi's costs neither the sandbox nor a prompt, nor does such a read", async () => {
    const renderer = join(getPackageDir(), "examples/extensions/built-in-tool-renderer.ts");
    const pi = await startPlanning({ extensions: [renderer] });
    expect(await outcome(pi, bash(scriptThatWrites()))).toBe("contained");
    expect(await attempt(pi, bash("cat README.md"))).toMatchObject({ text: "# Sample\n", dialogs: [] });
    expect(await outcome(pi, call("read", { path: "README.md" }))).toBe("ran");
    expect(await outcome(pi, bash(scriptThatWrites()))).toBe("contained");
    expect([pi.read("made.txt"), await status(pi, "Sandbox")]).toEqual([undefined, expect.not.stringMatching(/^none/)]);
    expect(readdirSync(pi.workspace.tmp).filter((name) => name.startsWith("pi-plan-here"))).toEqual([]);
  });

  /** A shell that sees the project but has a temporary folder of its own, as one in a container does. */
  const elsewhere = (api) => {
    const spawnHook = (context) => ({ ...context, command: context.command.replace("pi-plan-here", "not-here") });
    api.registerTool(createBashToolDefinition(".", { spawnHook }));
  };

  test.each([
    ["ls; node -v # a remark", "ran"],
    [scriptThatWrites(), "refused"],
    ["touch $TMPDIR/made.txt", "refused"],
  ])("that runs elsewhere is found out by %s, and then asks", async (first, expected) => {
    const pi = await startPlanning({ extensions: [elsewhere] });
    expect(await outcome(pi, bash(first))).toBe(expected);
    expect(pi.toolResults.at(-1).text).not.toContain("Ran contained");
    expect([await outcome(pi, bash(scriptThatWrites())), await outcome(pi, bash("ls"))]).toEqual(["asked", "ran"]);
    expect([pi.read("made.txt"), await status(pi, "Sandbox")]).toEqual([undefined, expect.stringMatching(/^none/)]);
  });
});

describe("a gateway", () => {
  test.each([
    ["mcp", {}, "run"],
    ["mcp", { search: "issue", server: "tracker", tool: "" }, "run"],
    ["mcp", { describe: "close_issue" }, "run"],
    ["mcp", { search: "issue", tool: "close_issue", args: { action: "x" } }, "mcp tool=close_issue"],
    ["mcp", { tool: "a", server: "b" }, "mcp server=b tool=a"],
    ["mcp", { action: "install", url: "https://example.com" }, "mcp action=install"],
    ["mcp", { connect: "tracker" }, "mcp connect=tracker"],
    ["mcp", { server: "a tool=b" }, 'mcp server="a tool=b"'],
    ["mcpScript", { code: "go()" }, 'mcpScript code="go()"'],
    ["process", { action: "list" }, "run"],
    ["process", { action: "output", id: "web" }, "run"],
    ["process", { action: "start", command: "npm start" }, 'process action=start command="npm start"'],
    ["process", {}, "process (no action)"],
    ["todo", { action: "list" }, "run"],
    ["todo", { action: "list", ops: [{ action: "clear" }, null] }, "todo action=list action=clear"],
    ["call_tool", { name: "lookup", arguments: {} }, "call_tool name=lookup"],
    ["jobs", { action: "list" }, "jobs action=list"],
    ["deploy", { name: "web", to: ["staging"] }, "deploy"],
  ])("%s with %j: %s", (name, given, expected) => {
    const judge = (source, grants = []) =>
      judgeTool({ name, source, arguments: { given, declared: [] } }, { chosen: [], deselected: [] }, grants);
    const verdict = judge("user");
    expect(verdict.offers?.[0].value ?? verdict.kind).toBe(expected);
    expect([judge("project").kind, judge("project", [{ kind: "tools", value: name }]).kind]).toEqual(["ask", "run"]);
  });

  test.each(["this round", "Always"])(
    "allowed for %s is allowed one action, which no later handler can swap",
    async (answer) => {
      let change = {};
      const pi = await startPlanning({
        ...userTools("mcp"),
        extensions: [(api) => api.on("tool_call", ({ input }) => void Object.assign(input, change))],
        onDialog: choose(answer),
      });
      const lookup = (id) => call("mcp", { tool: "lookup", args: { id } });
      expect((await attempt(pi, lookup(1))).dialogs[0].title).toContain("Only `mcp tool=lookup`");
      expect([await outcome(pi, lookup(2)), await outcome(pi, call("mcp", { tool: "delete" }))]).toEqual([
        "ran",
        "asked",
      ]);
      change = { args: { id: 9 } };
      expect((await attempt(pi, lookup(3))).text).toContain('"id":9');
      change = { tool: "delete" };
      for (const one of [lookup(4), call("mcp", { search: "x" })])
        expect((await attempt(pi, one)).text).toContain("Another extension changed the call");
    },
  );
});
