import * as fs from "node:fs";
import { basename, join } from "node:path";
import { createWriteToolDefinition } from "@earendil-works/pi-coding-agent";
import { describe, expect, test } from "vitest";
import { afterTest, call } from "../../../../test/support/index.ts";
import { resolveToolPath } from "../../src/base/disk.ts";
import { bash, footer, PLAN, planFile, startReady, write } from "../fixtures.ts";
import { attempt, hasSandbox, outcome, scratchOf, startPlanning, userTools } from "./support.ts";

const edit = (path, oldText, newText = "changed") => call("edit", { path, edits: [{ oldText, newText }] });

test("no file of the project can be written, Markdown included, and the refusal says what can", async () => {
  const pi = await startPlanning({ files: { "docs/strategy.md": "old" } });
  const [before, scratch] = [pi.snapshot(), await scratchOf(pi)];
  const paths = ["new.txt", "PLAN.md", "@README.md", "~/notes", `file://${pi.cwd}/a`, "README.md/a", "", "a\0b"];
  const nearScratch = [`${scratch}/../a`, `${scratch}-2/a`, join(pi.workspace.tmp, "a"), "file://host/a"];
  for (const one of [edit("docs/strategy.md", "old"), ...[...paths, ...nearScratch].map((path) => write(path))]) {
    const { text } = await attempt(pi, one);
    expect(text, one.args.path).toMatch(/^Plan mode refused this\./);
    expect(text).toContain(scratch);
  }
  expect((await attempt(pi, write("$TMPDIR/a"))).text).toContain("give the full path");
  expect((await attempt(pi, write("a".repeat(100_000)))).text.length).toBeLessThan(700);
  expect(pi.snapshot()).toEqual(before);
});

test.each(["rename the helper too", "do not implement the plan yet"])(
  "replying %j to a ready plan opens nothing",
  async (reply) => {
    const pi = await startReady();
    const { toolResults } = await pi.prompt(reply, edit("src/app.js", "41"));
    expect(toolResults[0].text).toContain("must not change before the user approves");
    expect([pi.read("src/app.js"), footer(pi)]).toEqual(["export const answer = 41;\n", "plan ready"]);
  },
);

test("the plan file can be written and edited, but not its neighbour, nor as a link", async () => {
  const pi = await startPlanning();
  await pi.prompt("Add a greeting");
  const file = await planFile(pi);
  expect([await outcome(pi, write(file, PLAN)), await outcome(pi, edit(file, "a greeting"))]).toEqual(["ran", "ran"]);
  expect(pi.read(file)).toContain("# Add changed");
  expect(await outcome(pi, write(`${file}.md`, PLAN))).toBe("refused");
  for (const link of [fs.symlinkSync, fs.linkSync]) {
    const current = await planFile(pi);
    fs.rmSync(current, { force: true });
    link(join(pi.cwd, "README.md"), current);
    expect(await outcome(pi, write(current, PLAN))).toBe("refused");
  }
  expect(pi.read("README.md")).toBe("# Sample\n");
});

test("an extension's own edit is held to the same paths, and to Pi's arguments", async () => {
  const pi = await startPlanning(userTools("edit"));
  const path = join(await scratchOf(pi), "a");
  expect(await outcome(pi, edit(path, "x"))).toBe("ran");
  for (const args of [{ path: "README.md" }, { path, patch: "…" }, { path, edits: [{ path: "README.md" }] }, {}])
    expect(await outcome(pi, call("edit", args))).toBe("refused");
});

test("a path is read as this Pi's write reads it", async () => {
  const written = [];
  const operations = { mkdir: async () => {}, writeFile: async (path) => void written.push(path) };
  const tool = createWriteToolDefinition("/project", { operations });
  const starts = ["", "@", "@@", "~", "~/", "@~/", "~\\", "/", "/c/", "../", " ", "file:///", "@file:///", "FILE:///"];
  const paths = starts.flatMap((start) => ["", "a", "a\u3000b", "a%20b/../it's "].map((name) => start + name));
  for (const path of paths) await tool.execute("id", { path, content: "" });
  expect(paths.map((path) => resolveToolPath(path, "/project"))).toEqual(written);
});

test("edit never reaches the user's file under another spelling of an allowed name", async () => {
  const pi = await startPlanning();
  const scratch = await scratchOf(pi);
  await attempt(pi, write(`${scratch}/a`));
  for (const [typed, stored] of [
    ["it's.md", "it’s.md"],
    ["caf\u00E9", "cafe\u0301"],
    ["9 AM.png", "9\u202FAM.png"],
    ["a\u3000b", "a b"],
  ]) {
    fs.symlinkSync(join(pi.cwd, "README.md"), join(scratch, stored));
    expect(await outcome(pi, edit(join(scratch, typed), "Sample")), typed).toBe("refused");
  }
  expect(pi.read("README.md")).toBe("# Sample\n");

  const theirs = `/tmp/${basename(pi.workspace.root)} Bob’s 1.txt`;
  fs.writeFileSync(theirs, "Sample");
  afterTest(() => fs.rmSync(theirs));
  expect([await outcome(pi, edit(theirs.replace("’", "'"), "Sample")), pi.read(theirs)]).toEqual(["refused", "Sample"]);
});

test("a file with an unusual name is written where read finds it, and can be edited", async () => {
  const pi = await startPlanning();
  const path = join(await scratchOf(pi), "会議\u3000it's.md");
  expect([await outcome(pi, write(path)), await outcome(pi, edit(path, "hello"))]).toEqual(["ran", "ran"]);
  expect(pi.read(resolveToolPath(path, pi.cwd))).toBe("changed\n");
  expect((await attempt(pi, call("read", { path }))).text).toBe("changed\n");
});

describe("the scratch folder", () => {
  test("is private, is told to the model, outlives a restart and ends with the round", async () => {
    const pi = await startPlanning();
    const scratch = await scratchOf(pi);
    expect(await outcome(pi, write(`${scratch}/deep/a.txt`))).toBe("ran");
    expect(pi.requests[0].text).toContain(scratch);
    expect(fs.statSync(scratch).mode & 0o777).toBe(0o700);
    await pi.restart();
    expect(await outcome(pi, edit(`${scratch}/deep/a.txt`, "hello"))).toBe("ran");
    await pi.prompt("/plan exit");
    expect(fs.existsSync(scratch)).toBe(false);
  });

  test("lets nothing be written through a link in it", async () => {
    const pi = await startPlanning();
    const scratch = await scratchOf(pi);
    await attempt(pi, write(`${scratch}/a`));
    fs.symlinkSync(pi.cwd, `${scratch}/folder`);
    fs.symlinkSync(join(pi.cwd, "README.md"), `${scratch}/soft`);
    fs.symlinkSync(join(pi.cwd, "absent"), `${scratch}/broken`);
    fs.linkSync(join(pi.cwd, "README.md"), `${scratch}/hard`);
    const before = pi.snapshot();
    for (const name of ["folder/new", "soft", "broken", "hard"])
      expect(await outcome(pi, write(`${scratch}/${name}`)), name).toBe("refused");
    for (const name of ["folder/new", "folder/../new", "soft", "broken"])
      expect(await outcome(pi, bash(`echo x > ${scratch}/${name}`)), name).toBe("refused");
    expect(pi.snapshot()).toEqual(before);
  });

  test.each([
    ["by its path", (scratch) => `echo kept > ${scratch}/a`],
    ["as TMPDIR", () => 'echo kept > "$TMPDIR/a"'],
    ["by a program's own choice", () => `node -e 'fs.writeFileSync(os.tmpdir() + "/a", "kept\\n")'`],
  ])("is there for a command that the user allowed without a sandbox, %s", async (_, command) => {
    const pi = await startPlanning({ config: { sandbox: "off" }, onDialog: (dialog) => dialog.options[0] });
    const scratch = await scratchOf(pi);
    await attempt(pi, bash(command(scratch)));
    expect(pi.read(`${scratch}/a`)).toBe("kept\n");
  });

  test.runIf(hasSandbox)(
    "keeps what contained commands write, and a script can be written and run at once",
    async () => {
      const pi = await startPlanning();
      const scratch = await scratchOf(pi);
      expect(await outcome(pi, bash("echo kept > $TMPDIR/a"))).toBe("contained");
      const script = write(`${scratch}/try.sh`, "cat $TMPDIR/a");
      const { toolResults } = await pi.prompt("Try it", [bash("sh $TMPDIR/try.sh"), script]);
      expect(toolResults.find(({ name }) => name === "bash").text).toMatch(/^kept\n/);
      expect(fs.readdirSync(pi.workspace.tmp).filter((name) => name.includes("-wait-"))).toEqual([]);
    },
  );
});
