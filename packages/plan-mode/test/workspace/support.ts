import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { chmodSync, lstatSync, mkdirSync, readdirSync, readFileSync, readlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished, vi } from "vitest";
import { isFolder, shownPath } from "../../src/workspace/paths.ts";
import { LIMITS } from "../../src/workspace/store.ts";
import { changesBetween } from "../../src/workspace/trees.ts";
import { makeProject } from "../store/project.ts";
import { storyOf } from "./story.ts";

/** Nine lines, far enough apart at 1, 5 and 9 for git to merge changes to them. */
export const lines = (changed: Record<number, string> = {}, end = "\n") =>
  Array.from({ length: 9 }, (_, at) => (changed[at + 1] ?? `line ${at + 1}`) + end).join("");

export function checkpointed(files = {}, { repository = true, limits = {} } = {}) {
  const project = makeProject(files, { repository });
  writeFileSync(join(project.home, ".gitconfig"), "[user]\nname = Ada\nemail = ada@example.test\n");
  const place = { cwd: project.cwd, agentDir: project.agentDir, limits: { ...LIMITS, ...limits } };
  const story = storyOf(place);
  /** Runs a command as the user. */
  const sh = (command: string) =>
    execFileSync("sh", ["-ec", command], { cwd: project.cwd, stdio: "pipe", encoding: "utf8" });
  /** A step that is one command. */
  const run = (step: number, command: string, targets?: string[]) =>
    story.step(step, () => sh(command), { command, targets });
  const addSubmodule = (path: string, content: Record<string, string>) => {
    const source = join(project.base, "library");
    mkdirSync(source);
    for (const [name, text] of Object.entries(content)) writeFileSync(join(source, name), text);
    for (const args of [["init"], ["add", "-A"], ["commit", "-m", "Start"]]) project.git("-C", source, ...args);
    project.git("-c", "protocol.file.allow=always", "submodule", "add", source, path);
    project.commit();
  };
  const hook = (name: string, script: string) => {
    project.write({ [`.git/hooks/${name}`]: `#!/bin/sh\n${script}\n` });
    chmodSync(project.at(`.git/hooks/${name}`), 0o755);
  };
  /** The commits that the engine made, oldest first, each with its files. */
  const log = () =>
    project
      .git("log", "--reverse", "--author=Ada", "--format=%x01%s:", "--name-only", "--no-renames")
      .split("\x01")
      .slice(1)
      .map((commit) => commit.trim().split(/\n+/).join(" "));
  const read = (name: string) => readFileSync(project.at(name), "utf8");
  const { commit: commitAll, ...rest } = project;
  return Object.assign(story, rest, { place, sh, run, addSubmodule, read, hook, log, commitAll });
}

/** Puts the clock on, so that files which were just written count as old, and git is trusted with them. */
export function settle() {
  const { now } = Date;
  const clock = vi.spyOn(Date, "now").mockImplementation(() => now() + 5_000);
  onTestFinished(() => clock.mockRestore());
}

/** The files that checkpoints on each side of `work` say it changed. */
export async function changedBy(story, work: () => unknown) {
  const before = await story.take();
  await work();
  const [after, store] = [await story.take(), await story.store()];
  const paths = changesBetween(store, before, after).map(({ path }) => path);
  return paths.flatMap((path) => (isFolder(path) ? [] : shownPath(store.project, path))).sort();
}

/** Every file and link below a folder, with its mode and content. */
export function contentsOf(folder: string, { skip = [".git"], times = false } = {}, prefix = "") {
  const found: Record<string, string> = {};
  for (const name of readdirSync(join(folder, prefix)).filter((entry) => !skip.includes(entry))) {
    const path = join(folder, prefix, name);
    const stats = lstatSync(path);
    if (stats.isDirectory()) Object.assign(found, contentsOf(folder, { skip, times }, `${prefix}${name}/`));
    else if (stats.isSymbolicLink()) found[prefix + name] = `-> ${readlinkSync(path)}`;
    else {
      const hash = createHash("sha1").update(readFileSync(path)).digest("hex");
      found[prefix + name] = `${stats.mode & 0o100 ? "x" : "-"} ${hash}${times ? ` ${stats.mtimeMs}` : ""}`;
    }
  }
  return found;
}
