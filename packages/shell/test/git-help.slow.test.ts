import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { loadClassifier } from "../src/index.ts";
import { GIT_COMMANDS } from "../src/programs/git.ts";
import { names } from "../src/programs/spec.ts";
import { contentsOf, writeProject } from "./queries/projects.ts";

test("wherever git's -h is a read, the real git prints its usage and changes nothing", async () => {
  const cwd = mkdtempSync(join(tmpdir(), "shell-git-help-"));
  onTestFinished(() => rmSync(cwd, { recursive: true, force: true }));
  const env = { PATH: process.env.PATH, HOME: cwd, FILTER_BRANCH_SQUELCH_WARNING: "1" };
  const git = (line: string) => spawnSync("git", line.split(" "), { cwd, env, encoding: "utf8" });
  writeProject(cwd, { a: "one", ".gitconfig": "[user]\nname=a\nemail=a@example.com\n" });
  // Newer versions of git would go on with maintenance in the background after a commit.
  for (const line of ["init", "config maintenance.auto false", "add .", "commit -m first"])
    expect(git(line).status).toBe(0);
  writeProject(cwd, { a: "two", b: "new" });
  const before = contentsOf(cwd);

  const classify = await loadClassifier();
  const lines = Object.entries(GIT_COMMANDS)
    .flatMap(([key, { subcommands = {}, shortHelp }]) =>
      names(key).flatMap((name) => [
        name,
        ...(shortHelp ? Object.keys(subcommands).flatMap(names) : []).map((inner) => `${name} ${inner}`),
      ]),
    )
    .map((line) => `${line} -h`)
    .filter((line) => classify(`git ${line}`).effect === "read");
  expect(lines).toEqual(expect.arrayContaining(["commit -h", "push -h", "worktree add -h"]));
  const printed = (line: string) => git(line).output.join("");
  expect(lines.filter((line) => !/usage:|is not a git command/i.test(printed(line)))).toEqual([]);
  expect(contentsOf(cwd)).toEqual(before);
});
