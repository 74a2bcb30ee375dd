import { createHash } from "node:crypto";
import { chmodSync, lstatSync, mkdirSync, readdirSync, readFileSync, readlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { LIMITS } from "../../src/workspace/checkpoints/limits.ts";
import { openCheckpoints } from "../../src/workspace/checkpoints/store.ts";
import { makeProject } from "../store/project.ts";
import { storyOf } from "./story.ts";

export const PLAN = "plan-1";

/** Nine lines, far enough apart at 1, 5 and 9 for git to merge changes to them. */
export const lines = (changed: Record<number, string> = {}, end = "\n") =>
  Array.from({ length: 9 }, (_, at) => (changed[at + 1] ?? `line ${at + 1}`) + end).join("");

export function checkpointed(files = {}, { repository = true, limits = {} } = {}) {
  const project = makeProject(files, { repository });
  writeFileSync(join(project.home, ".gitconfig"), "[user]\nname = Ada\nemail = ada@example.test\n");
  const place = { cwd: project.cwd, agentDir: project.agentDir, limits: { ...LIMITS, ...limits } };
  const store = openCheckpoints(place);
  const take = async () => (await store.take(PLAN)).tree;
  /** The files that checkpoints on each side of `work` say it changed. */
  const changedBy = async (work: () => unknown) => {
    const before = await take();
    await work();
    return store.changedFiles(PLAN, [{ from: before, to: await take() }]);
  };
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
  return {
    ...project,
    place,
    store,
    take,
    changedBy,
    addSubmodule,
    read,
    hook,
    log,
    commitAll: project.commit,
    ...storyOf(place),
  };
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
