import { spawnSync } from "node:child_process";
import { existsSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Workspace } from "../../../test/support/index.ts";
import { gitSettingsFrom, loadClassifier } from "../src/index.ts";

const classify = await loadClassifier();

const LISTINGS = ["log --oneline -5", "log --stat", "show --name-only", "branch -vv", "rev-parse HEAD", "stash list"];
const OTHERS = [
  ...["status", "status -vv", "diff", "diff --stat", "diff --name-only -w", "diff --no-textconv --no-ext-diff"],
  ...["show", "show HEAD:a.txt", "show :a.txt", "log -p", "log -Sone", "log -L1,1:a.txt", "log --stat -p", "reflog -p"],
  ...["blame a.txt", "stash show -p", "grep --textconv one", "ls-files -m", "describe --always --dirty"],
  ...[
    "format-patch -1 --stdout",
    "archive HEAD",
    "archive --format=own HEAD",
    "hash-object a.txt",
    "range-diff HEAD~..HEAD HEAD~..stash",
  ],
];

/** A repository with two commits, a stash and an edit, whose every file has the driver `own`. */
function repository() {
  const workspace = new Workspace({ files: { "a.txt": "one\n", ".gitattributes": "* diff=own filter=own\n" } });
  workspace.write({ "a.txt": "two\n" });
  workspace.git("commit", "-qam", "Two");
  workspace.write({ "a.txt": "old\n" });
  workspace.git("stash", "-q");
  workspace.write({ "a.txt": "new\n" });
  const [program, marker] = [join(workspace.root, "program"), join(workspace.root, "started")];
  for (const name of ["program", "post-index-change"])
    writeFileSync(join(workspace.root, name), `#!/bin/sh\n: > ${marker}\n`, { mode: 0o755 });
  return { workspace, program, marker };
}

test.each([
  ["diff.own.textconv", "status"],
  ["diff.own.command", "show"],
  ["diff.external", "diff --stat"],
  ["filter.own.clean", "show"],
  ["filter.own.smudge", "log --stat"],
  ["core.fsmonitor", "log --stat"],
  ["core.hooksPath", "log --stat"],
  ["tar.own.command", "diff"],
])("a command that makes real git start the program in %s is no read, and `git %s` still is", (key, harmless) => {
  const { workspace, program, marker } = repository();
  workspace.git("config", key, key === "core.hooksPath" ? workspace.root : program);
  const gitSettings = gitSettingsFrom(workspace.cwd);
  const isRead = (args) => classify(`git ${args}`, { gitSettings }).effect === "read";
  const starting = [...LISTINGS, ...OTHERS].filter((args, at) => {
    rmSync(marker, { force: true });
    // Git then has to read the file, and to refresh its index.
    utimesSync(join(workspace.cwd, "README.md"), at, at);
    spawnSync("git", args.split(" "), { cwd: workspace.cwd, env: workspace.env });
    return existsSync(marker);
  });
  expect(starting.length).toBeGreaterThan(0);
  expect(starting.filter(isRead)).toEqual([]);
  expect([...LISTINGS, harmless].filter((args) => !isRead(args))).toEqual([]);
});

test.each([
  ["core.pager", "delta", "git diff", "read"],
  ["alias.diff", "!touch a", "git diff", "read"],
  ["alias.lg", "log", "git lg", "run"],
  ["core.fsmonitor", "true", "git status", "read"],
  ["filter.lfs.process", "git-lfs filter-process", "git status", "read"],
  ["filter.lfs.clean", "git-lfs clean -- %f; touch a", "git status", "run"],
  ["diff.astextplain.textconv", "astextplain", "git diff", "read"],
  ["diff.own.textconv", "own", "git diff --no-textconv", "read"],
  ["diff.own.textconv", "own", "git diff -- --no-textconv", "run"],
  ["diff.own.textconv", "own", "git diff -- --stat", "run"],
  ["diff.own.textconv", "own", "git log --stat -- src", "read"],
  ["diff.own.textconv", "own", "git log --format='%h - %s'", "read"],
  ["merge.own.driver", "own", "git show", "read"],
  ["merge.own.driver", "own", "git show --remerge-diff", "run"],
  ["gpg.ssh.program", "own", "git log", "read"],
  ["gpg.ssh.program", "own", "git log --format=%G?", "run"],
])("with %s = %s, `%s` is a %s", (key, value, command, effect) => {
  expect(classify(command, { gitSettings: () => new Map([[key, value]]) }).effect).toBe(effect);
});
