import { randomBytes } from "node:crypto";
import { chmodSync, existsSync, readdirSync, renameSync, rmSync, symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { blankPlan } from "@pi-plan/core/internal";
import { describe, expect, it, vi } from "vitest";
import { needs } from "../../../../test/support/needs.ts";
import { git, gitSync } from "../../src/base/git.ts";
import { GONE, pruneStores, Store, storeFolder } from "../../src/workspace/store.ts";
import { entryAt } from "../../src/workspace/trees.ts";
import { PLAN, storyOf } from "./story.ts";
import { changedBy, checkpointed, contentsOf, settle } from "./support.ts";

const FILES = { "a.txt": "a\n", "src/b.txt": "b\n", ".gitignore": "*.log\n" };

/** A file of a checkpoint, as git reads it. */
async function stored(place, tree: string, path: string) {
  return String(await (await Store.open(place, PLAN)).git(["cat-file", "blob", `${tree}:${path}`]));
}

const otherPlan = (place, id: string) => storyOf(place, blankPlan(id));

describe("a checkpoint", () => {
  it.each([true, false])("sees every kind of change, and no other (in git: %s)", async (repository) => {
    const project = checkpointed(
      { ...FILES, "run.sh": "", gone: "x", "to/link": "x", "to-folder": "x" },
      { repository },
    );
    project.write({ "dirty.txt": "already\n" });
    settle();
    const changed = await changedBy(project, () => {
      for (const name of ["gone", "to", "to-folder"]) rmSync(project.at(name), { recursive: true });
      project.write({ "a.txt": "longer\n", '-n *\n"é': "", "to-folder/c": "", "x.log": "", "src/.pi/plans/p.md": "" });
      project.write({ "src/b.txt": "b\n", "src/link": "not the one in to/" });
      chmodSync(project.at("run.sh"), 0o755);
      symlinkSync("src", project.at("to"));
    });
    const expected = ['-n *\n"é', "a.txt", "gone", "run.sh", "src/link", "to", "to-folder", "to-folder/c", "to/link"];
    expect(changed).toEqual(expected);
  });

  it("is the same tree for the same files, whatever was committed or staged", async () => {
    const project = checkpointed(FILES);
    const first = await project.take();
    project.write({ "a.txt": "other\n", "new.txt": "" });
    const second = await project.take();
    project.commitAll();
    expect(await project.take()).toBe(second);
    project.write(FILES);
    rmSync(project.at("new.txt"));
    expect(await project.take()).toBe(first);
    expect(await otherPlan(project.place, "another").take()).toBe(first);
  });

  it("leaves the repository as it was, to the times of its files, and runs no hook or filter", async () => {
    const project = checkpointed({ ...FILES, ".gitattributes": "*.txt filter=mark\n" });
    const marker = join(project.base, "ran");
    project.hook("post-index-change", `touch ${marker}`);
    project.git("config", "--global", "core.hooksPath", project.at(".git/hooks"));
    project.git("config", "--global", "filter.mark.clean", `touch ${marker}; cat`);
    settle();
    vi.stubEnv("GIT_INDEX_FILE", project.at(".git/index"));
    const before = contentsOf(project.at(".git"), { times: true });
    expect(await changedBy(project, () => project.write({ "a.txt": "b\n", "c.txt": "c\n" }))).toEqual([
      "a.txt",
      "c.txt",
    ]);
    expect(contentsOf(project.at(".git"), { times: true })).toEqual(before);
    expect(existsSync(marker)).toBe(false);
  });

  it.each([
    ["assume-unchanged", ["update-index", "--assume-unchanged", "a.txt"]],
    ["skip-worktree", ["update-index", "--skip-worktree", "a.txt"]],
    ["a split index", ["update-index", "--split-index"]],
    ["a sparse index", ["sparse-checkout", "set", "--sparse-index", "docs"]],
    ["a tracked file that is ignored", ["config", "core.excludesFile", "a.txt"]],
  ])("sees an edit under %s", async (_, args) => {
    const project = checkpointed({ ...FILES, "a.txt": "a.txt\n" });
    project.git(...args);
    settle();
    expect(await changedBy(project, () => project.write({ "a.txt": "a.txt\nmore\n" }))).toEqual(["a.txt"]);
  });

  it("works in a merge with conflicts, before the first commit, and with SHA-256", async () => {
    const merging = checkpointed(FILES);
    for (const branch of ["one", "two"]) {
      merging.git("checkout", "-b", branch, branch === "two" ? "HEAD~" : "HEAD");
      merging.write({ "a.txt": branch });
      merging.commitAll();
    }
    expect(() => merging.git("merge", "one")).toThrow();
    const long = checkpointed(FILES, { repository: false });
    long.git("init", "--object-format=sha256");
    long.commitAll();
    for (const project of [merging, checkpointed(), long]) {
      expect(await changedBy(project, () => project.write({ "a.txt": "settled" }))).toEqual(["a.txt"]);
    }
  });

  it("follows the user's own ignore rules, and leaves out an agent directory in the project", async () => {
    const project = checkpointed({ ...FILES, "[agent]/settings.json": "{}" });
    project.write({ ".git/info/exclude": "secret\n" });
    const story = storyOf({ cwd: project.at("src"), agentDir: project.at("[agent]") });
    const work = () => project.write({ secret: "", "[agent]/settings.json": "", "a.txt": "", "src/c": "" });
    expect(await changedBy(story, work)).toEqual(["../a.txt", "c"]);
  });

  it("takes a folder that its repository ignores for a project of its own", async () => {
    const project = checkpointed({ ".gitignore": "work/\n" });
    project.write({ "work/a": "" });
    const work = () => project.write({ "work/a": "a", "work/node_modules/m": "", elsewhere: "" });
    expect(await changedBy(storyOf({ ...project.place, cwd: project.at("work") }), work)).toEqual(["a"]);
  });

  it("names files in submodules and nested repositories by their own paths", async () => {
    const project = checkpointed(FILES);
    project.addSubmodule("libs/core", { "clean.c": "1\n", "dirty.c": "1\n", "same.c": "1\n" });
    project.write({ "libs/core/dirty.c": "2\n", "libs/core/untracked.c": "" });
    const before = await project.take();
    const changed = await changedBy(project, () => {
      project.write({ "libs/core/clean.c": "3\n", "libs/core/dirty.c": "3\n", "new/a": "", "new/deep/b": "" });
      for (const folder of ["new", "new/deep"]) project.git("init", folder);
    });
    expect(changed).toEqual(["libs/core/clean.c", "libs/core/dirty.c", "new/a", "new/deep/b"]);
    expect(await stored(project, before, "libs/core/clean.c")).toBe("1\n");
  });

  it("goes on after git init in the project, and stops after one above it", async () => {
    const project = checkpointed({ ...FILES, "node_modules/m": "" }, { repository: false });
    expect(await changedBy(project, () => project.git("init"))).toEqual([]);
    rmSync(project.at(".git"), { recursive: true });
    project.git("init", "..");
    await expect(project.take()).rejects.toThrow(/root was .*shop when the plan began/);
  });

  it("works in a linked work tree", async () => {
    const project = checkpointed(FILES);
    const cwd = join(project.base, "linked");
    project.git("worktree", "add", cwd);
    const work = () => project.write({ "../linked/a.txt": "linked", "src/b.txt": "main" });
    expect(await changedBy(storyOf({ ...project.place, cwd }), work)).toEqual(["a.txt"]);
  });

  it("holds the bytes on disk where git would convert them", async () => {
    const project = checkpointed();
    project.git("config", "core.autocrlf", "true");
    project.git("config", "filter.shout.clean", "tr a A");
    const files = { "dos.txt": "a\r\n", "unix.txt": "a\n", filtered: "a", ".gitattributes": "filtered filter=shout" };
    project.write(files);
    for (const name of Object.keys(files)) utimesSync(project.at(name), 1e9, 1e9);
    project.commitAll();
    settle();
    const tree = await project.take();
    for (const [name, text] of Object.entries(files)) expect(await stored(project, tree, name)).toBe(text);
  });

  it.runIf(needs("git-lfs"))("holds an LFS file, not its pointer", async () => {
    const project = checkpointed();
    project.git("lfs", "install", "--local");
    project.write({ ".gitattributes": "*.bin filter=lfs -text\n", "a.bin": "picture" });
    utimesSync(project.at("a.bin"), 1e9, 1e9);
    project.commitAll();
    settle();
    expect(await stored(project, await project.take(), "a.bin")).toBe("picture");
  });
});

describe("the store", () => {
  it("keeps what changed through a new history, a gc and a renamed folder", async () => {
    const project = checkpointed(FILES);
    const before = await project.take();
    project.write({ "a.txt": "after\n" });
    const after = await project.take();
    project.git("commit", "-a", "--amend", "-m", "Rewritten");
    project.git("reflog", "expire", "--expire=now", "--all");
    project.git("gc", "--prune=now");
    const place = { ...project.place, cwd: join(project.base, "renamed") };
    renameSync(project.cwd, place.cwd);
    expect(await stored(place, before, "a.txt")).toBe("a\n");
    expect(await storyOf(place, project.plan).take()).toBe(after);
  });

  it("does not copy what git has, even when every file's time is new", async () => {
    const files = Object.fromEntries(Array.from({ length: 80 }, (_, at) => [`f${at}`, `file ${at}`]));
    const project = checkpointed(files);
    settle();
    await project.take();
    project.write({ ...files, f1: "changed" });
    await project.take();
    const objects = contentsOf(join(storeFolder(project.agentDir, PLAN), "objects"));
    expect(Object.keys(objects), "two trees, and two versions of f1").toHaveLength(4);
  });

  it("can be used by several at once", async () => {
    const project = checkpointed(FILES);
    project.write({ "new.txt": "new" });
    for (let round = 0; round < 10; round++)
      expect(new Set(await Promise.all(Array.from({ length: 8 }, () => storyOf(project.place).take()))).size).toBe(1);
  });

  it("leaves out a large file and says so, yet notices that it changed", async () => {
    const project = checkpointed(FILES, { limits: { fileBytes: 100 } });
    project.write({ "big.dat": "x".repeat(101), "still.dat": "x".repeat(101) });
    const changed = await changedBy(project, () =>
      project.write({ "big.dat": "x".repeat(102), "a.txt": "x".repeat(101) }),
    );
    expect(changed).toEqual(["a.txt", "big.dat"]);
    expect(project.recorder.leftOut.sort()).toEqual(["a.txt", "big.dat", "still.dat"]);
    project.write(FILES);
    await project.take();
    expect(project.recorder.leftOut.sort()).toEqual(["big.dat", "still.dat"]);
  });

  it("refuses a plan past its limit, and works again once the files are ignored", async () => {
    const project = checkpointed(FILES, { limits: { planBytes: 2 ** 19 } });
    await project.take();
    project.write({ "out/data": randomBytes(2 ** 19) });
    await expect(project.take()).rejects.toThrow(/limit of 0.5 MiB for one plan. Add .* to .gitignore/);
    project.write({ "out/.gitignore": "*\n" });
    await expect(project.take()).resolves.toMatch(/^[\da-f]{40}$/);
  });

  it("prunes by age and then by size, and says that a tree is gone", async () => {
    const project = checkpointed(FILES, { limits: { totalBytes: 150_000 } });
    const first = await project.take();
    project.write({ data: randomBytes(100_000) });
    await project.take();
    const ageInDays = { [PLAN]: 2, recent: 1, ancient: 31 };
    for (const [plan, days] of Object.entries(ageInDays)) {
      await otherPlan(project.place, plan).take();
      const time = new Date(Date.now() - days * 86_400_000);
      utimesSync(storeFolder(project.agentDir, plan), time, time);
    }
    const left = () => Object.keys(ageInDays).filter((plan) => existsSync(storeFolder(project.agentDir, plan)));
    await pruneStores({ cwd: project.cwd, agentDir: project.agentDir });
    expect(left()).toEqual([PLAN, "recent"]);
    await pruneStores(project.place);
    expect(left()).toEqual(["recent"]);
    await project.take();
    const store = await project.store();
    expect(() => entryAt(store, first, "a.txt")).toThrow(GONE);
  });

  it("says that git is missing, and stores nothing", async () => {
    const project = checkpointed(FILES);
    vi.stubEnv("PATH", project.tmp);
    await expect(project.take()).rejects.toThrow(/^git is not installed/);
    expect(readdirSync(project.home)).toEqual([".gitconfig"]);
  });
});

it("git reports a failure, and tells it from a folder that is no repository", async () => {
  const project = checkpointed(FILES);
  await expect(git(["cat-file", "-p", "nothing"], project)).rejects.toThrow(/git cat-file failed: .*nothing/);
  expect(gitSync(project.tmp, "rev-parse", "--git-dir")).toBeUndefined();
  project.write({ ".git/index": "damaged" });
  expect(() => gitSync(project.cwd, "ls-files")).toThrow(/git ls-files failed: .*index/);
});
