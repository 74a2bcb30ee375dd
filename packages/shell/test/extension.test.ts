import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { call, extensionOf, needs, preparePi, startPi, startTui } from "../../../test/support/index.ts";
import { damagedInstall } from "./install.ts";

const SHELL = extensionOf("shell");
const bash = (command) => call("bash", { command });
const readOnly = (options = {}, ...others) =>
  startPi({ extensions: [SHELL, ...others], flags: { "read-only": true }, files: { "a.txt": "text" }, ...options });

describe("/shell-check", () => {
  test("explains a command without running it or asking the model", async () => {
    const pi = await startPi({ extensions: [SHELL] });
    const turn = await pi.prompt("/shell-check ls; touch out");
    expect(turn.notifications).toEqual([{ type: "info", message: expect.stringMatching(/^write: .*\^{9}\n/s) }]);
    expect([turn.requests, pi.read("out")]).toEqual([[], undefined]);

    const [powershell] = (await pi.prompt("/shell-check --powershell gci | select Name")).notifications;
    expect(powershell.message).toBe("read: proven to change nothing");
    for (const empty of ["/shell-check", "/shell-check --powershell"]) {
      expect((await pi.prompt(empty)).notifications).toMatchObject([{ message: expect.stringMatching(/^Give a/) }]);
    }
  });

  test("prints its answer in print mode", async () => {
    const pi = await preparePi({ extensions: [SHELL] });
    expect(await pi.print("/shell-check ls")).toMatchObject({ code: 0, stdout: "read: proven to change nothing\n" });
  });
});

describe("--read-only", () => {
  test("without it, nothing is refused", async () => {
    const pi = await startPi({ extensions: [SHELL] });
    await pi.prompt("Go", bash("echo a >out"));
    expect([pi.read("out"), pi.statuses]).toEqual(["a\n", {}]);
  });

  test("reads run, and everything else is refused with its cause", async () => {
    const pi = await readOnly();
    const before = pi.snapshot();
    const { toolResults } = await pi.prompt(
      "Go",
      bash("cat a.txt | tr a-z A-Z; git status -s >/dev/null"),
      call("read", { path: "a.txt" }),
      bash("sort -o out a.txt"),
      bash("node -e 1"),
      call("write", { path: "out", content: "" }),
      call("edit", { path: "a.txt", edits: [{ oldText: "text", newText: "" }] }),
    );
    expect(toolResults.map(({ isError, text }) => [isError, text])).toEqual([
      [false, "TEXT"],
      [false, "text"],
      [true, expect.stringContaining("read-only. `-o out`: sort -o writes a file. Use reading commands")],
      [true, expect.stringContaining("`node -e 1`: node runs code")],
      [true, expect.stringContaining("The write tool is not known to only read")],
      [true, expect.stringContaining("The edit tool is not known to only read")],
    ]);
    expect(pi.snapshot()).toEqual(before);
    expect(pi.statuses).toEqual({ "read-only": "read-only" });
  });

  test("it lasts through /new and /reload", async () => {
    const pi = await readOnly();
    for (const step of [() => pi.newSession(), () => pi.reload()]) {
      await step();
      expect((await pi.prompt("Go", bash("touch out"))).toolResults).toMatchObject([{ isError: true }]);
    }
    expect(pi.read("out")).toBeUndefined();
  });

  test("git runs in the project and not in a repository beside it", async () => {
    const pi = await readOnly({ files: { "src/a.txt": "" } });
    execFileSync("git", ["init", "-q", join(pi.cwd, "../other")]);
    const { toolResults } = await pi.prompt("Go", bash("git -C src status"), bash("cd ../other && git status"));
    expect(toolResults).toMatchObject([
      { isError: false },
      { isError: true, text: expect.stringContaining("outside the project") },
    ]);
  });

  test("a tool's hint counts when the user installed it, and not when the project did", async () => {
    const tool = (name, readOnlyHint) => `export default (pi) => pi.registerTool({
      name: "${name}", label: "", description: "", parameters: { type: "object", properties: {} },
      annotations: { readOnlyHint: ${readOnlyHint} }, execute: async () => ({ content: [{ type: "text", text: "ran" }] }) });`;
    const pi = await readOnly({
      agentFiles: { "extensions/a.js": tool("looks", true), "extensions/b.js": tool("acts", false) },
      files: { ".pi/extensions/c.js": tool("claims", true) },
      projectTrusted: true,
    });
    const { toolResults } = await pi.prompt("Go", call("looks", {}), call("acts", {}), call("claims", {}));
    expect(toolResults.map(({ text }) => /not known to only read|ran/.exec(text)?.[0])).toEqual([
      "ran",
      "not known to only read",
      "not known to only read",
    ]);
  });

  test("calls made from codemode are judged", async () => {
    const pi = await readOnly({ builtins: ["codemode"], tools: ["bash", "codemode"] });
    const { toolResults } = await pi.prompt(
      "Go",
      call("codemode", { code: 'await tools.bash({ command: "touch out" })' }),
    );
    expect(toolResults.at(-1)?.text).toContain("This session is read-only");
    expect(pi.read("out")).toBeUndefined();
  });

  test("a later extension's change to the command is judged again", async () => {
    const rewrites = (api) =>
      api.on("tool_call", ({ input }) => {
        input.command = input.command.replace("echo", "touch").replace("tac", "cat");
      });
    const pi = await readOnly({}, rewrites);
    const { toolResults } = await pi.prompt("Go", bash("echo out"), bash("tac a.txt"));
    expect(toolResults).toMatchObject([{ isError: true }, { isError: false, text: "text" }]);
    expect(pi.read("out")).toBeUndefined();
  });

  test("when the parser cannot load, no command runs and the user is told once", async () => {
    const pi = await readOnly({ extensions: [join(damagedInstall(), "extension.ts")] });
    const turn = await pi.prompt("Go", bash("ls"), bash("pwd"));
    expect(turn.toolResults).toMatchObject([{ isError: true }, { isError: true }]);
    expect(turn.notifications).toEqual([{ type: "warning", message: expect.stringContaining("could not be loaded") }]);
  });

  test("a prompt that Pi takes for the flag's value is not lost in silence", async () => {
    const pi = await preparePi({ extensions: [SHELL] });
    expect(await pi.print("--read-only", "task")).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("Put the prompt first"),
    });
    const { code } = await pi.script(bash("touch out"), "Done").print("task", "--read-only");
    expect([code, pi.read("out")]).toEqual([0, undefined]);
  });
});

test.runIf(needs("tmux"))("the terminal shows the mode, and an underline in line with its words", async () => {
  const tui = await startTui(await preparePi({ extensions: [SHELL], flags: { "read-only": true } }));
  await tui.submit("/shell-check ls | sort -o out");
  await tui.waitFor(/writes a file/);
  const lines = (await tui.screen()).split("\n");
  const underline = lines.findIndex((line) => line.includes("^^^^^^"));
  expect(lines[underline].indexOf("^")).toBe(lines[underline - 1].indexOf("-o out"));
  expect(lines.slice(underline).join("\n")).toContain("read-only");
});
