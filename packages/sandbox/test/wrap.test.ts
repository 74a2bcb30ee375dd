import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { describe, expect, it, onTestFinished } from "vitest";
import { probeSandbox, removeScratch, scratchPath } from "../src/index.ts";
import { Host, hasBubblewrap } from "./host.ts";

async function start() {
  const host = new Host();
  const options = { cwd: host.cwd, scratch: scratchPath() };
  onTestFinished(() => removeScratch(options.scratch));
  const sandbox = await probeSandbox(host.cwd);
  const wrap = await sandbox.prepare(options);
  const run = (text, more) => spawnSync("bash", ["-c", text], { env: host.env, encoding: "utf8", ...more });
  return { host, options, sandbox, wrap, run };
}

// Prints the text that the shell was given, and runs none of what follows.
const ECHO_SELF = 'printf %s "$BASH_EXECUTION_STRING"; exit\n';

describe.runIf(hasBubblewrap)("wrapped text", () => {
  it("hands the shell exactly the command", async () => {
    const { wrap, run } = await start();
    const unit = fc.constantFrom(..."'\"\\$`\n\r\t (){}!#;a\u0001\u007fé执😀", "\nEND_\n", "\\\n");
    const arrives = (tail) => run(wrap(ECHO_SELF + tail)).stdout === ECHO_SELF + tail;
    await fc.assert(fc.property(fc.string({ unit, maxLength: 60, size: "max" }), arrives), { seed: 1, numRuns: 40 });
    expect(["'".repeat(110_000), "执".repeat(36_000), wrap("true")].map(arrives)).toEqual([true, true, true]);
  });

  it.each([
    ["is too long", `echo ran #${"x".repeat(200_000)}`, /bytes too long.*scratch/],
    ["holds a NUL", "echo ran\0", /NUL/],
  ])("refuses a command that %s", async (_, command, reason) => {
    const { wrap, run } = await start();
    expect(run(wrap(command))).toMatchObject({ status: 126, stdout: "", stderr: expect.stringMatching(reason) });
  });

  it("fails without running the command when the sandbox cannot start", async () => {
    const { host, options, wrap, run } = await start();
    removeScratch(options.scratch);
    expect(run(`shopt -s execfail\n${wrap("touch new")}`, { cwd: host.cwd }).status).toBe(1);
    expect(host.read("new")).toBeUndefined();
  });

  it("passes on the environment and exported functions, but no open file", async () => {
    const { host, wrap, run } = await start();
    const file = fs.openSync(join(host.cwd, "README.md"), "a");
    onTestFinished(() => fs.closeSync(file));
    const prefix = "export NAME=world; greet() { echo hello $NAME; }; export -f greet\n";
    const result = run(prefix + wrap("greet; cat; echo x >&3"), { stdio: ["ignore", "pipe", "pipe", file] });
    expect([result.stdout, host.read("README.md")]).toEqual(["hello world\n", "# Sample\n"]);
  });

  it.each([0, 600])("cannot write through a hard link that came into scratch, among %i other files", async (count) => {
    const { host, options, wrap, run } = await start();
    for (let n = 0; n < count; n++) fs.writeFileSync(join(options.scratch, `${n}`), "");
    fs.linkSync(join(host.cwd, "README.md"), join(options.scratch, "a\nlink"));
    const result = run(wrap('cd "$TMPDIR"; echo more >>a*link; cat a*link'));
    expect([result.stdout, host.read("README.md")]).toEqual(["# Sample\nmore\n", "# Sample\n"]);
  });

  it("names the option that cannot be used", async () => {
    const { host, options, sandbox } = await start();
    await expect(sandbox.prepare({ ...options, cwd: "/no/cwd" })).rejects.toThrow("/no/cwd");
    await expect(sandbox.prepare({ ...options, shell: "/no/shell" })).rejects.toThrow("/no/shell");
    await expect(sandbox.prepare({ ...options, scratch: host.cwd })).rejects.toThrow("cannot be the scratch folder");
  });
});
