import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { needs } from "../../../../test/support/needs.ts";
import { storyOf } from "./story.ts";
import { checkpointed, contentsOf, lines } from "./support.ts";

it("commits each step once, and leaves the user's dirty, staged and later work as it was", async () => {
  const project = checkpointed({ a: lines(), dirty: "", staged: "", old: "old" });
  project.write({ dirty: "mine", staged: "mine", untracked: "" });
  project.git("add", "staged");
  await project.step(1, () => project.write({ a: lines({ 1: "one" }), scaffold: "" }));
  await project.step(2, () => {
    project.git("mv", "old", "new");
    project.write({ a: lines({ 1: "two" }), new: "new" });
    rmSync(project.at("scaffold"));
  });
  project.write({ a: lines({ 1: "two", 9: "mine" }) });
  const before = contentsOf(project.cwd, { times: true });
  await project.commit();
  expect((await project.commit()).commits).toEqual([]);
  expect(project.log()).toEqual(["Step 1: a scaffold", "Step 2: a new old scaffold"]);
  expect(project.git("show", "HEAD:a")).toBe(lines({ 1: "two" }));
  expect(project.git("status", "--porcelain")).toBe(" M a\n M dirty\nM  staged\n?? untracked\n");
  expect(contentsOf(project.cwd, { times: true })).toEqual(before);
});

it("leaves a step that the agent committed, and commits again after a reset", async () => {
  const project = checkpointed({ a: lines() });
  await project.step(1, () => {
    project.write({ a: lines({ 1: "one" }) });
    project.commitAll();
  });
  await project.step(2, () => project.write({ a: lines({ 1: "two" }) }));
  await project.commit();
  project.git("reset", "HEAD~");
  await project.commit();
  expect(project.log()).toEqual(["Step 2: a"]);
});

it.each(["dirty", "staged", "between"])("stops at a file that the user had changed: %s", async (how) => {
  const project = checkpointed({ shared: lines() });
  const edit = () => project.write({ shared: lines({ 9: "mine" }) });
  if (how !== "between") edit();
  if (how === "staged") {
    project.git("add", "shared");
    project.write({ shared: lines() });
  }
  await project.step(1, () => project.write({ own: "" }));
  if (how === "between") edit();
  await project.step(2, () => project.write({ shared: project.read("shared").replace("line 1", "two") }));
  expect((await project.commit()).stop).toMatchObject({ stretch: { step: 2 }, paths: ["shared"], sharedWith: "user" });
  expect(project.log()).toEqual(["Step 1: own"]);
});

it("skips undone work, and takes back work that was committed before its undo", async () => {
  const project = checkpointed({ a: lines() });
  await project.step(1, () => project.write({ a: lines({ 1: "one" }) }));
  await project.step(2, () => project.write({ a: lines({ 1: "one", 5: "two" }) }));
  await project.undo(1);
  await project.commit();
  expect(project.git("show", "HEAD:a")).toBe(lines({ 5: "two" }));
  await project.redo();
  await project.commit();
  await project.undo(2);
  await project.commit();
  expect(project.log()).toEqual(["Step 2: a", "Step 1: a", "Undo 2: a"]);
  expect(project.git("status", "--porcelain")).toBe("");
});

it("runs the user's hooks and signing; a failure keeps the commits before it and loses nothing", async () => {
  const project = checkpointed({ a: "" });
  await project.step(1, () => project.write({ a: "one" }));
  await project.step(2, () => project.write({ bad: "" }));
  project.git("config", "commit.gpgSign", "true");
  project.git("config", "gpg.program", "false");
  await expect(project.commit()).rejects.toThrow(/failed to sign/);
  project.git("config", "commit.gpgSign", "false");
  project.hook("pre-commit", "! git diff --cached --name-only | grep bad");
  await expect(project.commit()).rejects.toThrow("git commit failed: bad");
  expect([project.log(), project.git("status", "--porcelain")]).toEqual([["Step 1: a"], "?? bad\n"]);
  project.hook("pre-commit", "echo formatted > bad; git add bad");
  await project.commit();
  expect((await project.commit()).commits).toEqual([]);
  expect([project.log(), project.git("status", "--porcelain")]).toEqual([["Step 1: a", "Step 2: bad"], ""]);
});

it("says why it cannot commit outside git, in a merge, or on no branch", async () => {
  await expect(checkpointed({ a: "" }, { repository: false }).commit()).rejects.toThrow(/not in a git repository/);
  const project = checkpointed({ a: "" });
  project.git("checkout", "--detach");
  await expect(project.commit()).rejects.toThrow(/No branch is checked out/);
  project.write({ ".git/MERGE_HEAD": project.git("rev-parse", "HEAD") });
  await expect(project.commit()).rejects.toThrow(/A merge is in progress/);
});

it.each(["sha1", "sha256"])("makes a repository's first commit, without what became ignored (%s)", async (format) => {
  const project = checkpointed({}, { repository: false });
  project.git("init", `--object-format=${format}`);
  await project.step(1, () => project.write({ a: "a", b: "b", "dist/out": "" }));
  await project.step(2, () => project.write({ ".gitignore": "dist\n" }));
  await project.step(3, () => rmSync(project.at("b")));
  await project.commit();
  expect(project.log()).toEqual(["Step 1: a b", "Step 2: .gitignore", "Step 3: b"]);
  expect(project.git("status", "--porcelain")).toBe("");
});

it("converts line endings as git add would, and leaves a submodule's files to the submodule", async () => {
  const project = checkpointed({ unix: lines(), dos: lines({}, "\r\n") });
  project.addSubmodule("lib", { "a.c": "1\n" });
  project.git("config", "core.autocrlf", "true");
  rmSync(project.at("unix"));
  project.git("checkout", "unix");
  const text = lines({ 1: "one" }, "\r\n");
  await project.step(1, () => project.write({ unix: text, dos: text, "lib/a.c": "2\n" }));
  expect((await project.commit()).leftOut.nested).toEqual(["lib/a.c"]);
  expect([project.git("show", "HEAD:unix"), project.git("show", "HEAD:dos")]).toEqual([lines({ 1: "one" }), text]);
  expect(project.git("status", "--porcelain")).toBe(" M lib\n");
});

it.runIf(needs("git-lfs"))("undoes an LFS file to its content, and commits it as a pointer", async () => {
  const project = checkpointed();
  project.git("lfs", "install", "--local");
  project.write({ ".gitattributes": "*.bin filter=lfs -text\n", "a.bin": "first" });
  project.git("add", "-A");
  project.git("commit", "-m", "Start");
  await project.step(1, () => project.write({ "a.bin": "second" }));
  await project.undo(1);
  expect(project.read("a.bin")).toBe("first");
  await project.redo();
  await project.commit();
  expect(project.git("show", "HEAD:a.bin")).toMatch(/^version .*git-lfs.*size 6\n$/s);
  expect(project.git("cat-file", "--filters", "HEAD:a.bin")).toBe("second");
});

it("commits to a linked work tree's own branch", async () => {
  const project = checkpointed({ a: "" });
  const cwd = join(project.base, "linked");
  project.git("worktree", "add", cwd);
  const linked = storyOf({ ...project.place, cwd });
  await linked.step(1, () => writeFileSync(join(cwd, "a"), "one"));
  await linked.commit();
  expect([project.log(), project.git("show", "linked:a"), project.git("-C", cwd, "status", "-s")]).toEqual([
    [],
    "one",
    "",
  ]);
});
