import { chmodSync, existsSync, readdirSync, renameSync, rmSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, it } from "vitest";
import { sectionsOf } from "../../src/workspace/sections.ts";
import { filesFor } from "../../src/workspace/undo.ts";
import { storyOf } from "./story.ts";
import { checkpointed, contentsOf, lines } from "./support.ts";

it.each([true, false])(
  "undo keeps later steps and the user's edits to the same file (in git: %s)",
  async (repository) => {
    const project = checkpointed({ a: lines(), gone: "gone" }, { repository });
    chmodSync(project.at("a"), 0o640);
    await project.step(1, () => {
      project.write({ a: lines({ 1: "one" }), "new/deep/file": "" });
      rmSync(project.at("gone"));
    });
    await project.step(2, () => project.write({ a: lines({ 1: "one", 5: "two" }) }));
    project.write({ a: lines({ 1: "one", 5: "two", 9: "mine" }) });
    const before = contentsOf(project.cwd);
    await project.undo(1);
    expect([project.read("a"), project.read("gone")]).toEqual([lines({ 5: "two", 9: "mine" }), "gone"]);
    expect([existsSync(project.at("new")), statSync(project.at("a")).mode & 0o777]).toEqual([false, 0o640]);
    await project.redo();
    expect(contentsOf(project.cwd)).toEqual(before);
  },
);

it("an undone step's lines do not come back with the undo of the step that removed them", async () => {
  const project = checkpointed({ a: lines() });
  await project.step(1, () => project.write({ a: `${lines({ 1: "one" })}extra\n` }));
  await project.step(2, () => project.write({ a: lines({ 1: "one", 5: "two" }) }));
  await project.undo(1);
  await project.undo(2);
  expect(project.read("a")).toBe(lines());
});

it("refuses to remove a moved ignored file whose place is taken", async () => {
  const project = checkpointed({ ".gitignore": ".env\n" });
  project.write({ ".env": "secret" });
  await project.take();
  await project.recorder.begin({ command: "mv .env old", targets: [project.at(".env")] });
  renameSync(project.at(".env"), project.at("old"));
  await project.recorder.end();
  project.tick(1);
  await project.recorder.begin({ file: project.at(".env") });
  project.write({ ".env": "new" });
  await project.recorder.end();
  expect(await project.undo(1)).toMatchObject({ isDone: false, conflicts: [".env"] });
});

it("refuses, naming each file, when later work or an ignored file is in the way", async () => {
  const project = checkpointed({ same: lines(), fine: "", was: "file", ".gitignore": "*.log\n" });
  await project.step(1, () => {
    rmSync(project.at("was"));
    project.write({ same: lines({ 1: "one" }), fine: "one", added: "one", "was/file": "" });
  });
  project.write({ same: lines({ 1: "mine" }), added: "mine", "was/precious.log": "" });
  const before = contentsOf(project.cwd, { times: true });
  expect(await project.undo(1)).toMatchObject({ isDone: false, conflicts: ["added", "same", "was"] });
  expect(contentsOf(project.cwd, { times: true })).toEqual(before);
});

it("never removes a file that only came into view, or one too large to record", async () => {
  const project = checkpointed({ ".gitignore": ".env\n" }, { limits: { fileBytes: 100 } });
  project.write({ ".env": "secret", shrunk: "x".repeat(101) });
  await sleep(40);
  await project.step(1, () => project.write({ ".gitignore": "", shrunk: "x", added: "" }));
  expect(await project.undo(1)).toMatchObject({ isDone: true, unrecorded: [".env", "shrunk"] });
  expect(Object.keys(contentsOf(project.cwd))).toEqual([".env", ".gitignore", "shrunk"]);
});

it("restores files in a submodule, with CRLF, tracked though ignored, and with a name that is not UTF-8", async () => {
  const project = checkpointed({ "kept.log": "log", dos: lines({}, "\r\n") });
  project.addSubmodule("lib", { "a.c": "1\n" });
  project.git("config", "core.autocrlf", "true");
  project.write({ ".gitignore": "*.log\n" });
  const odd = Buffer.concat([Buffer.from(project.at("odd")), Buffer.from(process.platform === "linux" ? [0xe9] : [])]);
  const before = contentsOf(project.cwd);
  await project.step(1, () => {
    project.write({ "lib/a.c": "2\n", dos: lines() });
    rmSync(project.at("kept.log"));
    writeFileSync(odd, "");
  });
  await project.undo(1);
  expect(contentsOf(project.cwd)).toEqual(before);
  await project.redo();
  expect([project.read("lib/a.c"), existsSync(odd), existsSync(project.at("kept.log"))]).toEqual(["2\n", true, false]);
});

it("changes nothing when a file cannot be written halfway through", async () => {
  const project = checkpointed({ a: "old", "z/b": "old" });
  await project.step(1, () => project.write({ a: "new", "z/b": "new", added: "" }));
  const before = contentsOf(project.cwd);
  project.write({ "z/.pi-plan-restoring": "" });
  await expect(project.undo(1)).rejects.toThrow(/^Cannot write z\/b: .* No file was changed\.$/);
  expect(contentsOf(project.cwd)).toEqual(before);
  expect(readdirSync(`${project.agentDir}/checkpoints/pending`)).toEqual([]);
});

it("gives each file its own patch, and a huge or binary one a note", async () => {
  const project = checkpointed({ moved: lines(), link: "file\n", text: "a\n", run: "run" });
  await project.step(1, () => {
    for (const name of ["moved", "link"]) rmSync(project.at(name));
    symlinkSync("text", project.at("link"));
    chmodSync(project.at("run"), 0o755);
    project.write({ "to\n": lines({ 5: "five" }), text: "\rdiff --git a b\n", bin: "\0", huge: "x".repeat(3 << 20) });
  });
  const [{ files }] = await sectionsOf(project.place, project.plan);
  expect(files).toMatchObject([
    { path: "bin", status: "added", note: "binary" },
    { path: "huge", status: "added", note: "too large: 3 MiB" },
    { path: "link", status: "modified", note: "symbolic link", patch: expect.stringMatching(/-file\n.*\+text/s) },
    { path: "run", status: "modified", note: "now executable" },
    { path: "text", patch: expect.stringMatching(/\n-a\n\+\rdiff --git a b\n$/) },
    { path: "to\n", status: "renamed", oldPath: "moved", patch: expect.stringContaining("-line 5\n+five\n") },
  ]);
});

it("spells out a byte that is not UTF-8, and shows what is in an ignored file to the user alone", async () => {
  const project = checkpointed({ menu: Buffer.from("caf\xe9\n", "latin1"), ".gitignore": ".env\n" });
  await project.step(1, () => project.write({ menu: "caf\uFFFD\n" }));
  await project.step(1, () => project.write({ ".env": "KEY=1\n" }), { file: ".env" });
  const [{ files }] = await sectionsOf(project.place, project.plan);
  expect(files).toEqual([
    expect.objectContaining({ path: ".env", note: "ignored by git, so not shown" }),
    expect.objectContaining({ patch: expect.stringContaining("\n-caf\\xE9\n+caf\uFFFD\n") }),
  ]);
  expect(JSON.stringify(files)).not.toContain("KEY");
  expect(JSON.stringify(await sectionsOf(project.place, project.plan, { isPrivate: true }))).toContain("+KEY=1");
});

it("takes back lines right next to the user's, and keeps a plain copy of what it took away", async () => {
  const project = checkpointed({ a: "first\n" });
  await project.run(1, "echo step >> a; echo new > new");
  project.sh("echo mine >> a");
  await project.undo(1);
  expect(project.read("a")).toBe("first\nmine\n");
  const copies = join((await project.store()).folder, "copies", String(project.plan.checkpoints.length - 1));
  expect([project.read(relative(project.cwd, `${copies}/a`)), readdirSync(copies)]).toEqual([
    "first\nstep\nmine\n",
    ["a", "new"],
  ]);
});

it("refuses to undo a step whose file a later step has moved", async () => {
  const project = checkpointed({ a: "" });
  await project.run(1, "echo one > b");
  await project.run(2, "mv b c");
  expect(await project.undo(1)).toMatchObject({ isDone: false, conflicts: ["b"] });
  expect([(await project.undo([1, 2])).isDone, Object.keys(contentsOf(project.cwd))]).toEqual([true, ["a"]]);
});

it.each([true, false])("gives files and folders their permissions back (just written: %s)", async (isRecent) => {
  const project = checkpointed({ key: "key", "private/deep/file": "", script: "", "open/file": "" });
  project.sh("chmod 600 key; chmod 700 private; chmod 640 script; git update-index -q --refresh");
  if (!isRecent) await sleep(2_200);
  const modes = () => project.sh("ls -ld key private private/deep script open | cut -c1-10");
  const before = modes();
  await project.run(1, "rm -r key private; chmod 666 script; chmod 777 open");
  project.restart();
  await project.undo(1);
  expect(modes()).toBe(before);
});

it.each([
  "git mv a b",
  "echo new > b; git add b",
  "echo x >> a; git add a; echo y >> a",
  "git rm a",
  "git add mine",
  "git reset -q",
  "echo x >> staged; git add -A",
])("puts the index back as it was after: %s", async (command) => {
  const project = checkpointed({ a: "a\n", staged: "" });
  project.sh("echo 1 > staged; git add staged; echo 2 >> staged; echo mine > mine");
  const state = () => project.sh("git status --porcelain; git ls-files --stage");
  const before = state();
  await project.run(1, command);
  const after = state();
  await project.undo(1);
  expect(state()).toBe(before);
  await project.redo();
  expect(state()).toBe(after);
});

it("stages nothing when the step's work has been committed since", async () => {
  const project = checkpointed({ a: "a\n" });
  await project.run(1, "echo step >> a; git add a");
  project.git("commit", "-m", "Mine");
  await project.undo(1);
  expect(project.git("status", "--porcelain")).toBe(" M a\n");
});

it("undoes in a linked work tree, with what the step staged there", async () => {
  const project = checkpointed({ a: "a\n" });
  project.git("worktree", "add", "../linked");
  const linked = storyOf({ ...project.place, cwd: join(project.base, "linked") });
  await linked.step(1, () => project.sh("cd ../linked; git mv a b; echo more >> b"));
  await linked.undo(1);
  expect([project.sh("git -C ../linked status --porcelain"), project.read("../linked/a")]).toEqual(["", "a\n"]);
});

it("gives a proof the files of a tick without a step's code, or says why it cannot", async () => {
  const project = checkpointed({ code: lines(), test: "old\n" });
  await project.step(1, () => project.write({ code: lines({ 1: "one" }), test: "new\n", added: "" }));
  const tree = await project.take();
  await project.step(2, () => project.write({ code: lines({ 1: "two" }), later: "" }));
  const store = await project.store();
  const laid = async (wanted) => {
    const files = await filesFor(store, project.plan, wanted);
    return typeof files === "string"
      ? files
      : Object.fromEntries(files.map(({ path, content }) => [path, content?.toString()]));
  };
  expect(await laid({ tree, without: [] })).toStrictEqual({ code: lines({ 1: "one" }), later: undefined });
  expect(await laid({ tree, without: [1], only: (path) => path !== "test" })).toStrictEqual({
    added: undefined,
    code: lines(),
    later: undefined,
  });
  expect(await laid({ tree: await project.take(), without: [1] })).toBe("other changes build on its code in code");
  expect(await laid({ tree: await project.take(), without: "all" })).toMatchObject({ code: lines(), test: "old\n" });
});
