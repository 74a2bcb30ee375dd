import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { loadClassifier } from "../../src/index.ts";
import { findProgram } from "../../src/programs/index.ts";
import { byName } from "../../src/programs/spec.ts";

// Newer versions of git would go on with maintenance in the background after a commit.
const SETUP = `git init -q --template= . && git config maintenance.auto false &&
  printf 'b\\na\\n' >in && printf '#!/bin/sh\\n: >out\\n' >mark && chmod +x mark &&
  gzip <in >z.gz && xz <in >x.xz && git add . && git commit -qm a && echo c >>in && git commit -qam b && git branch old && git tag v1 &&
  echo d >>in && git stash -q && echo e >>in && : >untracked`;

/**
 * Each line changes the folder. An option that the spec calls harmless goes at the `@`, where it might swallow the
 * next word or turn the command into a query; if the classifier believes that it does, the real program must agree.
 */
const WRITERS = [
  ...["log", "show", "diff", "rev-list HEAD", "diff-tree HEAD", "diff-index HEAD", "diff-files", "shortlog HEAD"]
    .concat("blame in", "reflog", "stash list", "stash show", "range-diff HEAD~ HEAD HEAD", "archive HEAD")
    .map((command) => `git ${command} @ --output=out`),
  ...["git grep @ -O./mark a", "git branch @ new", "git branch @ -D old", "git tag @ new", "git tag @ -d v1"],
  ...["git config @ a.b c", "git clean -f @", "git add @ .", "git rm -f @ in", "git hash-object @ -w in"],
  ...["git format-patch -1 @", "git symbolic-ref @ HEAD refs/heads/old", "git notes @ add -m a"],
  ...["sort @ -oout in", "shuf @ -oout in", "iconv @ -oout in", "uniq @ in out", "sed @ -i 1d in", "sed @ wout in"],
  ...[
    "gzip @ in",
    "gzip @ -d z.gz",
    "xz @ in",
    "xz @ -d x.xz",
    "rg a @ --pre=./mark in",
    "env @ ./mark",
    "timeout @ 5 ./mark",
    "nice @ ./mark",
    "xargs @ ./mark",
  ],
  ...["awk @ 'BEGIN{print>\"out\"}'", "bash @ ./mark", "stdbuf -oL @ ./mark"],
];

function optionsOf(command: string): string[] {
  const [name, ...words] = command.slice(0, command.indexOf(" @")).split(" ");
  let spec = findProgram(name);
  for (const word of words) spec = byName(spec?.subcommands ?? {}).get(word) ?? spec;
  return [...byName(spec?.options ?? {}).keys()];
}

function contents(folder: string): string {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && entry.name !== "index")
    .map(({ parentPath, name }) => `${parentPath}/${name} ${readFileSync(join(parentPath, name), "latin1")}`)
    .join("\n");
}

/** `inert` are lines of the table that did not write by themselves, and so check nothing. */
export async function compareWithPrograms() {
  const classify = await loadClassifier();
  const root = mkdtempSync(join(tmpdir(), "shell-programs-"));
  const [original, cwd] = [mkdtempSync(join(root, "original-")), join(root, "work")];
  const identity = { GIT_AUTHOR_NAME: "a", GIT_COMMITTER_NAME: "a", EMAIL: "a@example.com" };
  const env = { PATH: process.env.PATH, HOME: root, GIT_CONFIG_NOSYSTEM: "1", ...identity };
  try {
    execFileSync("sh", ["-c", SETUP], { cwd: original, env });
    cpSync(original, cwd, { recursive: true });
    const before = contents(cwd);
    const writes = (command: string) => {
      spawnSync("bash", ["-c", command], { cwd, env, stdio: "ignore", timeout: 5000 });
      if (contents(cwd) === before) return false;
      rmSync(cwd, { recursive: true });
      cpSync(original, cwd, { recursive: true });
      return true;
    };
    const reads = WRITERS.flatMap((line) => optionsOf(line).map((option) => line.replace("@", option))).filter(
      (command) => classify(command).effect === "read",
    );
    const inert = WRITERS.filter((line) => !writes(line.replace("@", "")));
    return { reads: reads.length, escaped: reads.filter(writes), inert };
  } finally {
    rmSync(root, { recursive: true });
  }
}
