import { spawnSync } from "node:child_process";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { needs } from "../../../../test/support/needs.ts";
import { storyOf } from "./story.ts";
import { checkpointed, contentsOf, lines } from "./support.ts";

const hasReftable = spawnSync("git", ["init", "-h"], { encoding: "utf8" }).stdout.includes("ref-format");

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
  expect(project.log()).toEqual(["Step 1: a", "Step 2: a new old"]);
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

it.each(["dirty", "staged", "between", "later"])(
  "leaves out the user's line right next to the step's: %s",
  async (how) => {
    const project = checkpointed({ shared: lines() });
    const change = (line: string, text: string) =>
      project.write({ shared: project.read("shared").replace(line, text) });
    if (how === "dirty" || how === "staged") change("line 2", "mine");
    if (how === "staged") project.git("add", "shared");
    await project.step(1, () => change("line 1", "one"));
    if (how === "between") change("line 2", "mine");
    await project.step(2, () => change("line 3", "three"));
    if (how === "later") change("line 2", "mine");
    await project.commit();
    expect([project.log(), project.git("show", "HEAD:shared")]).toEqual([
      ["Step 1: shared", "Step 2: shared"],
      lines({ 1: "one", 3: "three" }),
    ]);
    expect(
      project
        .git("diff", "-U0", ...(how === "staged" ? ["--cached"] : []))
        .split(/^@@.*\n/m)
        .slice(1),
    ).toEqual(["-line 2\n+mine\n"]);
    await project.step(3, () => change("three", "3"));
    await project.commit();
    expect([project.log().length, project.git("show", "HEAD:shared")]).toEqual([3, lines({ 1: "one", 3: "3" })]);
  },
);

it.each([
  ["the step rewrote the user's line", "echo mine >> a", "sed s/mine/step/ a > x; mv x a", "true"],
  ["the step added to the user's untracked file", "echo mine > b", "echo step >> b", "true"],
  ["the step copied the user's uncommitted line", "echo mine >> a", "cp a b", "git checkout -q a"],
  ["the user rewrote the step's line", "true", "echo token >> a", "sed s/token/mine/ a > x; mv x a"],
])("stops where %s, until the user includes the file", async (_, before, step, after) => {
  const project = checkpointed({ a: lines() });
  await project.run(1, "touch own");
  project.sh(before);
  await project.run(2, step);
  project.sh(after);
  const { stop } = await project.commit();
  expect([stop?.steps, project.log()]).toEqual([[2], ["Step 1: own"]]);
  await project.commit(stop?.paths);
  expect([project.git("status", "--porcelain"), project.git("log", "-p").includes("token")]).toEqual(["", false]);
});

it("commits no earlier version of a file that the user has included", async () => {
  const project = checkpointed({ a: lines() });
  await project.run(1, "echo token >> a");
  await project.run(2, "echo two >> a");
  project.sh("sed s/token/mine/ a > x; mv x a");
  await project.commit((await project.commit()).stop?.paths);
  expect([project.log(), project.git("log", "-p").includes("token")]).toEqual([["Step 2: a"], false]);
});

it("never commits what the user has since removed, nor a file that they had kept out of git", async () => {
  const project = checkpointed({ a: lines(), kept: "kept\n", b: "b\n", ".gitignore": ".env\n" });
  project.write({ ".env": "token", notes: "token too" });
  await project.run(
    1,
    "echo token > debug.txt; printf 'one\\ntoken\\ntwo\\n' >> a; rm kept; echo token > b; mv .env env; mv notes doc",
  );
  await project.run(2, "echo three >> a");
  project.sh("rm debug.txt; grep -v token a > x; mv x a; git checkout -q kept b; echo mine >> b");
  await project.commit();
  expect([project.log(), project.git("show", "HEAD:a")]).toEqual([
    ["Step 1: a", "Step 2: a"],
    `${lines()}one\ntwo\nthree\n`,
  ]);
  expect(project.git("log", "-p")).not.toContain("token");
});

it("commits nothing on a branch whose folder lacks the work", async () => {
  const project = checkpointed({ a: lines() });
  project.git("checkout", "-b", "work");
  await project.run(1, "echo step >> a; echo step > new");
  await project.commit();
  project.sh("git checkout -q -; echo mine >> a");
  expect((await project.commit()).commits).toEqual([]);
});

it("leaves out a colleague's commit that a step pulled, also after an undo", async () => {
  const project = checkpointed({ a: lines(), b: "" });
  project.sh(
    "git checkout -qb other; echo theirs >> a; git commit -qam Theirs --author='Bo <bo@example.test>'; git checkout -q -",
  );
  await project.run(1, "git merge -q other; echo step > b");
  await project.commit();
  await project.undo(1);
  await project.commit();
  expect(project.log()).toEqual(["Step 1: b", "Undo 1: b"]);
});

it.each(["git mv run.sh go.sh", "mv run.sh go.sh", "git mv run.sh go.sh; echo more >> go.sh"])(
  "keeps the executable bit where the disk has none: %s",
  async (command) => {
    const project = checkpointed({ "run.sh": "run\n" });
    project.sh("git config core.filemode false; git update-index --chmod=+x run.sh; git commit -qm Run");
    await project.run(1, `${command}; echo text > plain; chmod +x plain`);
    await project.commit();
    expect(project.git("ls-tree", "HEAD").replace(/ .*\t/g, " ")).toBe("100755 go.sh\n100644 plain\n");
  },
);

describe("a pre-commit hook", () => {
  const STRIP =
    "for f in $(git diff --cached --name-only); do sed 's/ *$//' $f > .git/x; cmp -s $f .git/x || { cat .git/x > $f; fixed=1; }; done";
  async function start(hook: string) {
    const project = checkpointed({ a: lines(), other: "" });
    await project.step(1, () => project.write({ a: lines({ 1: "one  " }) }));
    await project.step(2, () => project.write({ a: lines({ 1: "one  ", 5: "five  " }), b: "b\n" }));
    project.write({ a: lines({ 1: "one  ", 5: "five  ", 9: "mine" }), other: "mine", notes: "mine" });
    project.hook("pre-commit", hook);
    return project;
  }

  it.each([
    ["fixes and fails", `${STRIP}; test -z "$fixed"`],
    ["fixes and stages", `${STRIP}; git add $(git diff --cached --name-only)`],
    ["stages everything", `${STRIP}; git add -A`],
    ["leaves a job running", `${STRIP}; (while test -d .git; do sleep 0.2; done) &`],
  ])("that %s gets its fix in, as the step's, and nothing else", async (_, hook) => {
    const project = await start(hook);
    await project.commit();
    expect([project.log(), project.git("show", "HEAD~:a"), project.git("show", "HEAD:a")]).toEqual([
      ["Step 1: a", "Step 2: a b"],
      lines({ 1: "one" }),
      lines({ 1: "one", 5: "five" }),
    ]);
    expect([project.read("a"), project.git("status", "--porcelain")]).toEqual([
      lines({ 1: "one", 5: "five", 9: "mine" }),
      " M a\n M other\n?? notes\n",
    ]);
    expect((await project.commit()).commits).toEqual([]);
    await project.undo("all");
    expect(project.read("a")).toBe(lines({ 9: "mine" }));
  });

  it("may add a file of its own making, and the other hooks still run", async () => {
    const project = await start("git diff --cached --name-only > list; git add list");
    project.hook("commit-msg", 'grep -q "Step 1" "$1"');
    await expect(project.commit()).rejects.toThrow(/git commit failed/);
    expect(project.log()).toEqual(["Step 1: a list"]);
  });

  it("that fails for good leaves the user's lines, and the commit goes on once it is mended", async () => {
    const project = await start(`${STRIP}; ! test -f b || ! git diff --cached --name-only | grep -x b`);
    await expect(project.commit()).rejects.toThrow(/pre-commit failed: b/);
    expect([project.log(), project.read("a")]).toEqual([["Step 1: a"], lines({ 1: "one", 5: "five", 9: "mine" })]);
    project.hook("pre-commit", STRIP);
    await project.commit();
    expect([project.log(), project.git("show", "HEAD:a")]).toEqual([
      ["Step 1: a", "Step 2: a b"],
      lines({ 1: "one", 5: "five" }),
    ]);
  });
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
  await expect(project.commit()).rejects.toThrow("git pre-commit failed: bad");
  expect([project.log(), project.git("status", "--porcelain")]).toEqual([["Step 1: a"], "?? bad\n"]);
  project.hook("pre-commit", "echo formatted > bad; git add bad");
  await project.commit();
  expect((await project.commit()).commits).toEqual([]);
  expect([project.log(), project.git("status", "--porcelain")]).toEqual([["Step 1: a", "Step 2: bad"], ""]);
});

it("says why it cannot commit in a merge, or where jj has the working copy", async () => {
  const project = checkpointed({ a: "" });
  project.sh("git checkout -q --detach; mkdir .jj");
  await expect(project.commit()).rejects.toThrow(/Use jj commit/);
  project.write({ ".git/MERGE_HEAD": project.git("rev-parse", "HEAD") });
  await expect(project.commit()).rejects.toThrow(/A merge is in progress/);
});

it.each(hasReftable ? ["files", "reftable"] : ["files"])(
  "refuses in the middle of a cherry-pick (%s)",
  async (format) => {
    const project = checkpointed({ a: "a\n" }, { repository: false });
    project.sh(`GIT_DEFAULT_REF_FORMAT=${format} git init -q; git add a; git commit -qm Start; git switch -qc other`);
    project.sh("echo theirs > a; git commit -qam Theirs; git switch -q -; echo mine > a; git commit -qam Mine");
    await project.run(1, "touch b");
    project.sh("git cherry-pick other || git add a");
    await expect(project.commit()).rejects.toThrow(/A cherry-pick is in progress/);
  },
);

it.each(["sha1", "sha256"])("makes a repository's first commit, without what became ignored (%s)", async (format) => {
  const project = checkpointed({}, { repository: false });
  project.git("init", `--object-format=${format}`);
  await project.step(1, () => project.write({ a: "a", b: "b", "dist/out": "" }));
  await project.step(2, () => project.write({ ".gitignore": "dist\n" }));
  await project.commit();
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
