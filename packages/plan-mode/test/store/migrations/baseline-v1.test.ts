import { execFileSync } from "node:child_process";
import { rmSync, statSync } from "node:fs";
import { expect, test } from "vitest";
import { contentDigest } from "../../../src/base/files.ts";
import { changedSince } from "../../../src/store/migrations/baseline-v1.ts";
import { makeProject } from "../project.ts";

const FILES = { "a.ts": "a", "b.ts": "b", "src/c.ts": "c", "src/d.ts": "d" };
const digests = (at, paths) => Object.fromEntries(paths.map((path) => [path, contentDigest(at(path))]));
const headOf = (cwd) => execFileSync("git", ["rev-parse", "HEAD"], { cwd, encoding: "utf8" }).trim();

test("what was dirty before counts only if it changed again, whatever is committed meanwhile", async () => {
  const { cwd, at, write, commit } = makeProject(FILES);
  const dirty = { "a.ts": "dirty", "b.ts": "dirty", "src/d.ts": "dirty", "untracked.ts": "" };
  write(dirty);
  const baseline = { version: 1, git: { head: headOf(cwd) }, files: digests(at, Object.keys(dirty)) };
  write({ "b.ts": "dirtier", "src/c.ts": "x", "src/d.ts": "d", ".pi/plans/p.md": "" });
  expect(await changedSince(baseline, cwd)).toEqual(["b.ts", "src/c.ts", "src/d.ts"]);
  commit();
  expect(await changedSince(baseline, at("src"))).toEqual(["../b.ts", "c.ts", "d.ts"]);
  rmSync(at(".git"), { recursive: true });
  await expect(changedSince(baseline, cwd)).rejects.toThrow(/git status failed/);
});

test("outside git, files that it has no digest of are judged by their time", async () => {
  const { cwd, at, write } = makeProject(FILES, { repository: false });
  const baseline = { version: 1, files: digests(at, ["a.ts", "b.ts"]) };
  write({ "a.ts": "x" });
  const since = (othersUntil) => changedSince({ ...baseline, othersUntil }, cwd);
  expect(await since(statSync(at("a.ts")).ctimeMs + 1)).toEqual(["a.ts"]);
  expect(await since(0)).toEqual(["a.ts", "src/c.ts", "src/d.ts"]);
});
