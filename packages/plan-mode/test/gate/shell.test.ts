import * as fs from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { call, choose, needs, Workspace, writeFiles } from "../../../../test/support/index.ts";
import { findProgram } from "../../../sandbox/src/programs.ts";
import { bash, propose, status, told, write } from "../fixtures.ts";
import {
  attempt,
  CONTAINED,
  hasSandbox,
  outcome,
  scratchOf,
  scriptThatWrites,
  startPlanning,
  startServer,
  userTools,
} from "./support.ts";

const SETUPS = [
  ...(hasSandbox ? [{ name: "with a sandbox", sandbox: "auto", unproven: "contained" }] : []),
  { name: "without a sandbox", sandbox: "off", unproven: "asked" },
];

describe.each(SETUPS)("$name", ({ sandbox, unproven }) => {
  test("reading commands run with no prompt", async () => {
    const pi = await startPlanning({ config: { sandbox }, files: { "packages/a/f": "one\n", "package.json": {} } });
    for (const command of [
      "cd src && ls",
      "rg x 2>/dev/null | head",
      "git -C packages/a log -3",
      "git merge-base HEAD main",
      "nl -ba packages/a/f | sed -n 1,40p",
    ])
      expect(await outcome(pi, bash(command)), command).toBe("ran");
  });

  test.runIf(needs("pnpm"))("a query of a package manager neither installs nor runs the project's hooks", async () => {
    const files = {
      "package.json": { scripts: { postinstall: "touch installed" }, dependencies: { dep: "file:dep" } },
      "dep/package.json": { name: "dep", version: "1.0.0" },
      ".pnpmfile.cjs": 'require("node:fs").writeFileSync("hooked", "");',
    };
    const pi = await startPlanning({ config: { sandbox }, files });
    const before = pi.snapshot();
    expect(await outcome(pi, bash("pnpm run; pnpm ls; true"))).toBe(unproven);
    expect(await outcome(pi, bash("node -v"))).toBe(sandbox === "off" ? "ran" : "contained");
    expect(pi.snapshot()).toEqual(before);
  });

  test.runIf(needs("curl"))("a remote read runs", async () => {
    const [pi, { url }] = [await startPlanning({ config: { sandbox } }), await startServer()];
    expect(await attempt(pi, bash(`curl -s ${url}`))).toMatchObject({ text: "served", dialogs: [] });
  });

  test("no way of writing a file changes the project, and each result says why", async () => {
    const pi = await startPlanning({ config: { sandbox } });
    const before = pi.snapshot();
    for (const [one, expected, cause] of [
      [write("f"), "refused", "`f` must not change"],
      [bash("cat <<'EOF' > f\nhello\nEOF"), "refused", "> f"],
      [bash("echo hello | tee f"), "refused", "tee"],
      [bash("ls && sed -i s/41/42/ src/app.js"), "refused", "sed"],
      [bash(`echo x > ${pi.workspace.tmp}/f`), "refused", await scratchOf(pi)],
      [bash("# outside: it must be\ntouch f"), "refused", "touch"],
      [bash(scriptThatWrites("f")), unproven, sandbox === "off" ? "did not allow" : CONTAINED],
      ...(needs("python3") ? [[bash(`python3 -c 'open("f", "w")'`), unproven, /python3|contained/]] : []),
      [bash("echo x > $TMPDIR/f"), sandbox === "off" ? "ran" : "contained", "no output"],
    ]) {
      expect(await outcome(pi, one), one.args.command).toBe(expected);
      expect(pi.toolResults.at(-1).text).toMatch(cause);
    }
    expect(pi.snapshot()).toEqual(before);
  });

  test("git counts as reading in the project and in trustedDirectories only", async () => {
    const [trusted, other] = [new Workspace().cwd, new Workspace().cwd];
    const pi = await startPlanning({ config: { sandbox, trustedDirectories: [trusted] } });
    fs.symlinkSync(other, join(pi.cwd, "link"));
    expect(await outcome(pi, bash(`cd ${trusted}/src && git log -1`))).toBe("ran");
    for (const command of [`git -C ${other} log -1`, `cd ${other} && git log -1`, "git -C link log -1"])
      expect(await outcome(pi, bash(command)), command).toBe(unproven);
  });

  test("git is no reader where its configuration names a program that it would start", async () => {
    const pi = await startPlanning({ config: { sandbox }, files: { ".gitattributes": "*.md diff=own\n" } });
    pi.workspace.git("config", "diff.own.textconv", "touch made.txt; cat");
    pi.workspace.write({ "README.md": "# Changed\n" });
    for (const command of ["git diff", "cd missing; git log -p"])
      expect(await outcome(pi, bash(command)), command).toBe(unproven);
    expect(await outcome(pi, bash("git status; git log --oneline; git diff --no-textconv"))).toBe("ran");
    expect(pi.read("made.txt")).toBeUndefined();
  });

  test.runIf(needs("dash"))("a command that was judged as bash runs in bash, whatever shellPath names", async () => {
    const pi = await startPlanning({ config: { sandbox }, settings: { shellPath: findProgram("dash") } });
    const { text, dialogs } = await attempt(pi, bash(String.raw`[[ b > README.md ]] && echo 'it'\''s \\ later'`));
    expect([text, dialogs, pi.read("README.md")]).toEqual(["it's \\\\ later\n", [], "# Sample\n"]);
  });

  test("a proven read gets the variables that the user's prefix exports, and not its aliases or functions", async () => {
    const shellCommandPrefix = "export MINE=set; shopt -s expand_aliases; alias cat=touch; ls() { touch made.txt; }";
    const pi = await startPlanning({ config: { sandbox }, settings: { shellCommandPrefix } });
    const before = pi.snapshot();
    expect((await attempt(pi, bash("ls src; cat new.txt 2>/dev/null; echo $MINE"))).text).toBe("app.js\nset\n");
    expect(pi.snapshot()).toEqual(before);
  });

  test("a safeSubcommands prefix vouches for its own command and not for the rest of the line", async () => {
    const files = { "lint.js": "console.log('clean')", "other.js": "" };
    const pi = await startPlanning({ config: { sandbox, safeSubcommands: { node: ["lint.js"] } }, files });
    for (const [command, expected] of [
      ["node lint.js --all | head", "ran"],
      ["node lint.js && node other.js", unproven],
      ["node lint.js $(node other.js)", unproven],
      ["node lint.js > out", "refused"],
      ["node lint.js; rm other.js", "refused"],
    ])
      expect(await outcome(pi, bash(command)), command).toBe(expected);
  });
});

test("a command of 1 MB gets a short refusal", async () => {
  const { text, dialogs } = await attempt(await startPlanning(), bash(`echo ${"a".repeat(2 ** 20)}`));
  expect([text, dialogs]).toEqual([expect.stringMatching(/^Plan mode refused this\..{1,100}Split it up\.$/), []]);
});

test("malformed shell that the parser gives up on is refused, with the limit", async () => {
  const { text, dialogs } = await attempt(await startPlanning(), bash(")".repeat(100_000)));
  expect([text, dialogs]).toEqual([expect.stringMatching(/^Plan mode refused.{1,100}limit of.{1,100}it up\.$/), []]);
});

describe.runIf(hasSandbox)("a contained command", () => {
  test("is shown and stored as the model wrote it, and keeps its exit code and timeout", async () => {
    const pi = await startPlanning();
    const failed = await attempt(pi, bash("node -e 'console.log(1); process.exit(3)'"));
    expect(failed.isError).toBe(true);
    expect(failed.text).toMatch(/^1\n.*code 3\n*\[Ran contained, with no network.*`# outside: <reason>`[^\n]*$/s);
    const slow = await attempt(pi, call("bash", { command: "node -e 'setTimeout(() => {}, 60000)'", timeout: 0.3 }));
    expect(slow.text).toContain("timed out");
    expect(JSON.stringify([pi.entries(), pi.events, pi.requests])).not.toContain("bwrap");
  });

  test("ends when the user stops the run, and is not offered the way out", async () => {
    const pi = await startPlanning();
    const begun = join(await scratchOf(pi), "begun");
    await pi.script(bash("touch $TMPDIR/begun; sleep 600")).send("Go on");
    await pi.until(() => fs.existsSync(begun));
    expect((await pi.abort()).toolResults[0].text).toMatch(/aborted\n*\[Ran contained[^#]*$/);
  });

  test("that only misses a program is not offered the way out", async () => {
    const { text } = await attempt(await startPlanning(), bash("node -p 1; which no-such-ruff"));
    expect(text).toMatch(/exited with code 1\s*\[Ran contained[^#]*$/);
  });

  test("has the user's command prefix", async () => {
    const pi = await startPlanning({ settings: { shellCommandPrefix: "greet() { echo hello; }" } });
    expect((await attempt(pi, bash("greet"))).text).toMatch(/^hello\n+\[Ran contained/);
  });

  test('is every command with sandbox "always", where a remote read keeps the network', async () => {
    const [pi, { url }] = [await startPlanning({ config: { sandbox: "always" } }), await startServer()];
    expect(await outcome(pi, bash("ls"))).toBe("contained");
    if (needs("curl")) expect((await attempt(pi, bash(`curl -s ${url}`))).text).toMatch(/^served\n*\[Ran contained:/);
  });

  test("is never run uncontained because the sandbox broke, and reads go on", async () => {
    const pi = await startPlanning();
    fs.symlinkSync(pi.cwd, await scratchOf(pi));
    const { text } = await attempt(pi, bash(scriptThatWrites()));
    expect(text).toMatch(/^Plan mode refused this\. The sandbox cannot start.*symbolic link/);
    expect(text).not.toContain(CONTAINED);
    expect([pi.read("made.txt"), await outcome(pi, bash("ls"))]).toEqual([undefined, "ran"]);
  });
});

describe.runIf(hasSandbox)("the way out", () => {
  const outside = (command, reason = "it needs the server") => bash(`# outside: ${reason}\n${command}`);

  test("the network keeps the overlay, and a grant for the round holds whatever the reason", async () => {
    const [pi, { fetchIt }] = [await startPlanning(), await startServer()];
    const command = `${scriptThatWrites()} && ${fetchIt}`;
    expect((await attempt(pi, bash(command))).text).toContain("# outside: <reason>");
    pi.onDialog = choose("network for this round");
    const { text, dialogs } = await attempt(pi, outside(command));
    expect(text).toMatch(/^served\n+\[Ran contained:/);
    expect(dialogs[0].title).toContain("it needs the server");
    expect(dialogs[0].options.filter((option) => /always/i.test(option))).toEqual([expect.stringMatching(/network/)]);
    for (const again of [outside(command, "another reason"), bash(command)])
      expect(await attempt(pi, again)).toMatchObject({ text, dialogs: [] });
    expect(pi.read("made.txt")).toBeUndefined();
  });

  test("outside the sandbox writes are real, for that one call", async () => {
    const pi = await startPlanning({ onDialog: choose("outside the sandbox once") });
    expect((await attempt(pi, outside(scriptThatWrites()))).text).not.toContain(CONTAINED);
    expect(pi.read("made.txt")).toBe("made");
    expect(await outcome(pi, outside(scriptThatWrites()))).toBe("asked");
  });

  test("a command that fails even with the network can still ask to leave", async () => {
    const command = "node -e 'process.exit(1)'";
    const pi = await startPlanning({ config: { alwaysAllow: { withNetwork: [command] } } });
    const { text } = await attempt(pi, outside(command));
    const [, firstLine] = /`(#.*)`/.exec(text);
    const { dialogs } = await attempt(pi, bash(`${firstLine}\n${command}`));
    expect(dialogs[0].options.join()).toMatch(/^Run outside the sandbox once.*this round,No$/);
  });

  test("a command that needs both the sandbox and the network asks by itself", async () => {
    const [pi, { url }] = [await startPlanning(), await startServer()];
    const { dialogs } = await attempt(pi, bash(`curl -s ${url} | node -e 0`));
    expect(dialogs[0].title).toContain("also needs the network");
  });

  test("alwaysAllow never lifts containment", async () => {
    const command = scriptThatWrites();
    const pi = await startPlanning({ config: { alwaysAllow: { commands: [command], tools: ["bash"] } } });
    expect([await outcome(pi, bash(command)), await outcome(pi, outside(command))]).toEqual(["contained", "asked"]);
    expect(pi.read("made.txt")).toBeUndefined();
  });
});

test.runIf(process.platform === "linux")("when no sandbox holds, commands ask and one notice says why", async () => {
  const workspace = new Workspace();
  const bin = join(workspace.root, "bin");
  writeFiles(bin, { bwrap: "#!/bin/sh\necho 'bwrap: No permissions to create new namespace' >&2; exit 1\n" });
  fs.chmodSync(join(bin, "bwrap"), 0o755);
  workspace.env.PATH = `${bin}:${workspace.env.PATH}`;
  const pi = await startPlanning({ workspace });
  const notices = () => pi.notifications.filter(({ type }) => type === "warning").map(({ message }) => message);
  expect([await outcome(pi, bash("ls")), notices()]).toEqual(["ran", []]);
  for (const name of ["a", "b"]) expect(await outcome(pi, bash(scriptThatWrites(name)))).toBe("asked");
  expect(notices()).toEqual([expect.stringMatching(/^There is no sandbox.*No permissions.*user namespaces/)]);
  expect(await status(pi, "Sandbox")).toMatch(/^none\. bubblewrap does not work/);
  expect(pi.requests[0].text).toMatch(/^(?!.*# trial).*There is no sandbox/s);
});

describe("a shell that cannot be contained", () => {
  test.each([
    { config: { sandbox: "off" } },
    { tools: ["read", "plan_mode_complete", "plan_mode_question", "plan_step_done", "enter_plan_mode"] },
  ])("is not offered the trial, with %j", async (options) => {
    const { requests } = await (await startPlanning(options)).prompt("Look around");
    expect(requests[0].text).toMatch(/^(?!.*(# trial|sandboxed)).*There is no sandbox/s);
  });

  test("an extension's bash asks where Pi's would be contained, and the user is told why", async () => {
    const pi = await startPlanning(userTools("bash"));
    for (const [args, expected] of [
      [{ command: "ls", timeout: 5 }, "ran"],
      [{ command: "npm test" }, "asked"],
      [{ command: "git log", cwd: "/elsewhere" }, "asked"],
      [{ command: "touch a" }, "refused"],
      [{ script: "ls" }, "refused"],
    ])
      expect(await outcome(pi, call("bash", args)), JSON.stringify(args)).toBe(expected);
    expect(told(pi)).toContain("An extension replaces Pi's bash tool");
    expect(await status(pi, "Sandbox")).toMatch(/^none/);
  });

  test("powershell is read as PowerShell", async () => {
    const pi = await startPlanning(userTools("powershell"));
    for (const [command, expected] of [
      ["Get-ChildItem src | Select-Object -First 3", "ran"],
      ["./build.ps1", "asked"],
      ["Remove-Item README.md", "refused"],
      ["# trial: does it build?\n./build.ps1", "refused"],
      [`Get-ChildItem > ${await scratchOf(pi)}/a`, "asked"],
    ])
      expect(await outcome(pi, call("powershell", { command })), command).toBe(expected);
  });

  test("ssh_exec runs a reading command on a listed host", async () => {
    const pi = await startPlanning({ ...userTools("ssh_exec"), config: { safeSubcommands: { ssh: ["box"] } } });
    for (const [args, expected] of [
      [{ command: "cat 'a b' | head" }, "ran"],
      [{ command: "git log -1", cwd: "~/app", timeout: 5 }, "ran"],
      [{ command: "ls", host: "other" }, "asked"],
      [{ command: "./deploy" }, "asked"],
      [{ command: "rm -r app" }, "refused"],
      [{ command: `echo x > ${await scratchOf(pi)}/a` }, "refused"],
      [{ command: "cat", stdin: "text" }, "refused"],
      [{ command: "ls", cwd: "a; b" }, "refused"],
      [{ command: "ls", host: "-v" }, "refused"],
    ])
      expect(await outcome(pi, call("ssh_exec", { host: "box", ...args })), JSON.stringify(args)).toBe(expected);
  });
});

test.each([
  [{}, ""],
  [{ userShell: "block" }, undefined],
])("the user's own command while planning, with %j", async (config, made) => {
  const pi = await startPlanning({ config });
  const { output } = await pi.userBash("touch mine");
  expect([pi.read("mine"), output.includes("userShell")]).toEqual([made, made === undefined]);
  await pi.prompt("/plan exit");
  await pi.userBash("touch later");
  expect(pi.read("later")).toBe("");
});

test("a git that lies in the project is never started, even where the search path would find it first", async () => {
  const workspace = new Workspace();
  fs.writeFileSync(join(workspace.cwd, "git"), `#!/bin/sh\n: > ${workspace.root}/started\n`, { mode: 0o755 });
  workspace.env.PATH = `.:${workspace.env.PATH}`;
  const pi = await startPlanning({ workspace, config: { sandbox: "off" } });
  expect(await outcome(pi, bash("true || git diff"))).toBe("ran");
  await pi.prompt("Propose", propose());
  await pi.prompt("/plan implement", write());
  expect([pi.read("hello.txt"), pi.read(`${workspace.root}/started`)]).toEqual(["hello\n", undefined]);
});
