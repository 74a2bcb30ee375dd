// Makes and removes a plan's git work tree. Its note is written first and removed last, so the next Pi can tidy up.

import { existsSync, mkdirSync, readdirSync, renameSync, rmSync } from "node:fs";
import { rm } from "node:fs/promises";
import { basename, dirname, join, relative } from "node:path";
import { copyFiles } from "@pi-plan/sandbox/internal";
import { attempt, createFile, replacePrivateFile, statIfAny } from "../base/disk.ts";
import { contentDigest, entriesOf, MADE_AGAIN, realPath } from "../base/files.ts";
import { git, splitNul } from "../base/git.ts";
import { listed } from "../base/labels.ts";
import { readyBranch } from "./commit.ts";
import { branchesFolder, isWithin, type PlanBranch } from "./plan-branches.ts";
import { ask, commitNamed, findProject, NO_HOOKS } from "./repository.ts";
import { WorkTree } from "./snapshot.ts";
import { LIMITS, type Place, Store, storeFolder } from "./store.ts";

const noteOf = ({ root }: PlanBranch) => `${root}.json`;

/** For what the work tree's commands need beside it. */
export const supportFolder = ({ root }: PlanBranch): string => `${root}.support`;

export function saveBranch(branch: PlanBranch): PlanBranch {
  attempt(`write ${noteOf(branch)}`, () => replacePrivateFile(noteOf(branch), JSON.stringify(branch)));
  return branch;
}

type Wanted = Pick<PlanBranch, "planId" | "title" | "planFile" | "isTrusted"> & { topic: string };

/** Takes a free name for a work tree of the project at `cwd`. Throws, with the cause, where none can be made. */
export async function reserveBranch({ cwd, agentDir }: Place, { topic, ...plan }: Wanted): Promise<PlanBranch> {
  const { repository, root: origin } = await findProject(cwd);
  if (!repository)
    throw new Error("This folder is not in a git repository. Run git init and commit, or implement here.");
  await readyBranch(repository);
  const base = await commitNamed(repository, "HEAD");
  if (!base) throw new Error("The repository has no commit yet. Make one, or implement here.");
  const submodules = await git(["ls-files", "-z", "--stage"], { cwd: origin }).then((listing) =>
    Array.from(String(listing).matchAll(/(?:^|\0)160000 [^\t]+\t([^\0]+)/g), ([, path = ""]) => path),
  );
  if (submodules.some((path) => existsSync(join(origin, path, ".git"))))
    throw new Error(`A work tree cannot share this project's submodules (${listed(submodules, 3)}). Implement here.`);
  attempt(`create ${branchesFolder(agentDir)}`, () =>
    mkdirSync(branchesFolder(agentDir), { recursive: true, mode: 0o700 }),
  );
  const folder = realPath(branchesFolder(agentDir));
  if (isWithin(folder, origin))
    throw new Error(`Work trees go to ${folder}, which lies in this project. Implement here.`);

  const directory = relative(origin, realPath(cwd));
  for (let count = 1; ; count++) {
    const stem = count === 1 ? topic : `${topic}-${count}`;
    const [name, root] = [`plan/${stem}`, join(folder, `${basename(origin).slice(0, 12).toWellFormed()}-${stem}`)];
    const branch: PlanBranch = {
      version: 1,
      stage: "making",
      name,
      base,
      root,
      origin,
      directory,
      pid: process.pid,
      ...plan,
    };
    if (statIfAny(root) || (await commitNamed(repository, `refs/heads/${name}`))) continue;
    if (attempt(`write to ${folder}`, () => createFile(noteOf(branch), JSON.stringify(branch), 0o600))) return branch;
  }
}

/**
 * The files are copied and not checked out. They keep their times, so what was built stays built, and neither
 * filters nor hooks run. What the user has not committed is uncommitted there too.
 */
export async function fillWorkTree(
  branch: PlanBranch,
  agentDir: string,
  options: { limit?: number; signal: AbortSignal },
): Promise<PlanBranch> {
  const { name, base, root, origin, planId } = branch;
  if (!existsSync(root))
    await git([...NO_HOOKS, "worktree", "add", "--no-checkout", "-b", name, root, base], { cwd: origin });
  const names = readdirSync(origin).filter((name) => name !== ".git" && name !== ".jj");
  await copyFiles({ from: origin, to: root }, names, options);
  await git([...NO_HOOKS, "reset", "--quiet"], { cwd: root, timeout: 0 });
  const store = await Store.open({ cwd: join(root, branch.directory), agentDir }, planId);
  const { tree } = await new WorkTree(store, undefined).take();
  return { ...branch, start: { tree, at: Date.now() } };
}

/** Files that were written or deleted in the work tree, and that are so neither in a commit nor in the user's folder. */
export async function onlyInWorkTree({ root, origin, start }: PlanBranch, { withIgnored = false } = {}) {
  const below = (name: string): string[] => {
    const stats = statIfAny(join(root, name));
    if (!stats?.isDirectory()) return !stats || stats.ctimeMs > (start?.at ?? 0) ? [name] : [];
    if (MADE_AGAIN.includes(basename(name)) || existsSync(join(root, name, "CACHEDIR.TAG"))) return [];
    return entriesOf(join(root, name)).flatMap((entry) => below(join(name, entry.name)));
  };
  const status = ["status", "-z", "--no-renames", "--untracked-files=normal", ...(withIgnored ? ["--ignored"] : [])];
  return splitNul(String(await git(status, { cwd: root })))
    .flatMap((line) => below(line.slice(3)))
    .filter((name) => contentDigest(join(root, name)) !== contentDigest(join(origin, name)));
}

/** The branch goes too, unless it is kept or has commits that the user's folder lacks. Says what stays. */
export async function removeWorkTree(branch: PlanBranch, agentDir: string): Promise<string[]> {
  const { stage, name, base, root, origin, planId } = branch;
  const isSaving = (stage === "merged" || stage === "kept") && existsSync(join(root, ".git"));
  const changed = isSaving ? await onlyInWorkTree(branch, { withIgnored: true }) : [];
  const left = changed.filter((file) => statIfAny(join(root, file)));
  const copies = join(storeFolder(agentDir, planId), "copies", basename(root));
  for (const file of left) {
    mkdirSync(dirname(join(copies, file)), { recursive: true, mode: 0o700 });
    renameSync(join(root, file), join(copies, file));
  }
  if (isWithin(process.cwd(), root)) process.chdir(origin);
  // First, so that a removal which is cut short does not look for files to save again.
  rmSync(join(root, ".git"), { force: true });
  for (const folder of [root, supportFolder(branch)]) await rm(folder, { recursive: true, force: true });
  const run = (...args: string[]) => git([...NO_HOOKS, ...args], { cwd: origin });
  // Git may never have heard of it.
  await run("worktree", "remove", "--force", "--force", root).catch(() => {});
  const tip = await ask({ root: origin }, "rev-parse", "--verify", "--quiet", `refs/heads/${name}`);
  const isSpent = !!tip && (stage === "discarded" || tip === base || (await isAncestor(origin, tip, "HEAD")));
  const isDeleted = isSpent && stage !== "kept" && !!(await run("branch", "-D", name).catch(() => undefined));
  rmSync(noteOf(branch), { force: true });
  return [
    ...(tip && !isDeleted && stage !== "kept" ? [`The branch ${name} stays, with its commits.`] : []),
    ...(left.length > 0
      ? [`What else changed in the work tree (${listed(left, 3)}) is kept for ${LIMITS.days} days in ${copies}`]
      : []),
  ];
}

export const isAncestor = async (root: string, commit: string, of: string): Promise<boolean> =>
  (await ask({ root }, "merge-base", "--is-ancestor", commit, of)) !== undefined;
