import { readdirSync, renameSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { baselineSchema, changedSince, takeBaseline } from "../../src/project/changes.ts";
import { makeProject } from "./project.ts";

const FILES = { "a.ts": "a", "b.ts": "b", "src/c.ts": "c", "src/d.ts": "d", ".gitignore": "node_modules" };
const stored = async (cwd) => baselineSchema.parse(JSON.parse(JSON.stringify(await takeBaseline(cwd))));

describe.each([true, false])("in a repository: %s", (repository) => {
  test("edits, new files, deletions and renames are found", async () => {
    const { cwd, at, write } = makeProject(FILES, { repository });
    const baseline = await stored(cwd);
    expect(await changedSince(baseline, cwd)).toEqual([]);
    write({ "a.ts": "x", "b.ts": "b", 'new/é "q".ts': "", "node_modules/x.js": "", ".pi/plans/p.md": "" });
    rmSync(at("src/c.ts"));
    renameSync(at("src/d.ts"), at("src/e.ts"));
    expect(await changedSince(baseline, cwd)).toEqual(["a.ts", 'new/é "q".ts', "src/c.ts", "src/d.ts", "src/e.ts"]);
  });

  test("thousands of untracked files keep the baseline small, and changes are still found", async () => {
    const { cwd, write } = makeProject(FILES, { repository });
    write(Object.fromEntries(Array.from({ length: 2000 }, (_, n) => [`data/${n}.txt`, ""])));
    const baseline = await stored(cwd);
    expect(JSON.stringify(baseline).length).toBeLessThan(10_000);
    write({ "data/0.txt": "x", "data/1999.txt": "x", "a.ts": "x", "z.ts": "" });
    expect(await changedSince(baseline, cwd)).toEqual(["a.ts", "data/0.txt", "data/1999.txt", "z.ts"]);
  });
});

test("what was dirty before counts only if it changed again, whatever is committed meanwhile", async () => {
  const { cwd, write, commit } = makeProject(FILES);
  write({ "a.ts": "dirty", "b.ts": "dirty", "src/d.ts": "dirty", "untracked.ts": "" });
  const baseline = await stored(cwd);
  write({ "b.ts": "dirtier", "src/c.ts": "x", "src/d.ts": "d" });
  const expected = ["b.ts", "src/c.ts", "src/d.ts"];
  expect(await changedSince(baseline, cwd)).toEqual(expected);
  commit();
  expect(await changedSince(baseline, cwd)).toEqual(expected);
});

test("the first commit may come after the baseline", async () => {
  const { cwd, write, commit } = makeProject();
  write({ "old.ts": "" });
  const baseline = await stored(cwd);
  write({ "new.ts": "" });
  commit();
  expect(await changedSince(baseline, cwd)).toEqual(["new.ts"]);
});

test("paths are relative to a working directory below the root", async () => {
  const { at, write } = makeProject(FILES);
  const baseline = await stored(at("src"));
  write({ "a.ts": "x", "src/c.ts": "x" });
  expect(await changedSince(baseline, at("src"))).toEqual(["../a.ts", "c.ts"]);
});

test("nothing is written, not even git's index", async () => {
  const { cwd, write } = makeProject(FILES);
  write({ "a.ts": "a", "b.ts": "dirty" });
  const times = () => readdirSync(cwd, { recursive: true }).map((name) => [name, statSync(join(cwd, name)).ctimeMs]);
  const before = times();
  await changedSince(await takeBaseline(cwd), cwd);
  expect(times()).toEqual(before);
});

test("a repository that is gone is an error, not an empty list", async () => {
  const { cwd, at } = makeProject(FILES);
  const baseline = await stored(cwd);
  rmSync(at(".git"), { recursive: true });
  await expect(changedSince(baseline, cwd)).rejects.toThrow(/git status failed/);
});
