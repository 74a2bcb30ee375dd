import { existsSync } from "node:fs";
import { join } from "node:path";
import { git, unlessNo } from "../../../base/git.ts";
import { carryOver } from "../blobs.ts";
import { gather, isAgents, isUndone, type Stretch } from "../history.ts";
import { ignoredAmong, uncovered } from "../ignored.ts";
import { foldersOf, type GitPath, statAt } from "../paths.ts";
import { type Change, changesBetween, isLeftOut, LEFT_OUT, netOf, sameEntry } from "../trees.ts";
import type { Vault } from "../vault.ts";
import { openConverter } from "./convert.ts";
import { commitNamed } from "./ledger.ts";
import { committedFiles, type Head, type Link, nameOf, type Standing, standingsOf } from "./standing.ts";

export interface PlannedCommit {
  /** The first stretch of work in it. */
  stretch: Stretch;
  /** It takes back work that was committed and then undone. */
  isUndo: boolean;
  changes: Change[];
  /** `has` names the stretches that the file then has. `restage` is false if the user may have staged it themselves. */
  files: { path: GitPath; has: string[]; restage: boolean }[];
}

export interface CommitPlan {
  head: Head;
  commits: PlannedCommit[];
  /** The first work that cannot be committed, as it shares files with the user's edits or with unfinished work. */
  stop?: { stretch: Stretch; paths: GitPath[]; sharedWith: "user" | "work" };
  leftOut: { nested: GitPath[]; unrecorded: GitPath[] };
}

const UNDER_WAY = {
  MERGE_HEAD: "A merge",
  CHERRY_PICK_HEAD: "A cherry-pick",
  REVERT_HEAD: "A revert",
  "rebase-merge": "A rebase",
  "rebase-apply": "A rebase",
};

/** The branch that commits would go to. Throws if the repository is in no state for them. */
export async function readyBranch({ project: { repository, root: cwd } }: Vault): Promise<string> {
  if (!repository) throw new Error("This folder is not in a git repository, so there is nothing to commit to.");
  const has = (name: string) => existsSync(join(repository.gitDir, name));
  for (const [name, what] of Object.entries(UNDER_WAY)) {
    if (has(name)) throw new Error(`${what} is in progress. Finish or abort it, then commit again.`);
  }
  if (has("index.lock")) {
    throw new Error(`Another git command is running. If none is, remove ${join(repository.gitDir, "index.lock")}.`);
  }
  if ((await git(["ls-files", "--unmerged"], { cwd })).length > 0) {
    throw new Error("Some files have unresolved conflicts. Resolve them, then commit again.");
  }
  const branch = await git(["symbolic-ref", "--quiet", "--short", "HEAD"], { cwd }).catch(unlessNo);
  if (!branch) throw new Error("No branch is checked out. Make one with git switch -c, then commit again.");
  return String(branch).trim();
}

/** Works out the commits for the finished work that the branch lacks. It changes nothing. */
export async function planCommits(
  vault: Vault,
  stretches: readonly Stretch[],
  isFinished: (stretch: Stretch) => boolean,
): Promise<CommitPlan> {
  const { root } = vault.project;
  const commit = await commitNamed(root, "HEAD");
  const files = await committedFiles(root, commit);
  const { chains, leftOut } = await chainsOf(vault, stretches, files);
  const head = { commit, files, converter: await openConverter(vault, [...chains.keys()], files) };
  const standings = await standingsOf(vault, chains, head);

  const links = Map.groupBy([...chains.values()].flat(), ({ stretch }) => stretch);
  const piece = (stretch: Stretch, isUndo: boolean) => {
    const due = (links.get(stretch) ?? []).filter(
      ({ path }) => standings.get(path)?.has.has(nameOf(stretch)) === isUndo,
    );
    const key = `${isUndo} ${stretch.step ?? stretch.cause}`;
    return { stretch, isUndo, due, key, paths: due.map(({ path }) => path) };
  };
  // In the order in which it all happened: undone work at its undo, newest first, and redone work at its redo.
  const pieces = stretches
    .filter((stretch) => isAgents(stretch) && (isUndone(stretch) || isFinished(stretch)))
    .map((stretch) => piece(stretch, isUndone(stretch)))
    .filter(({ due }) => due.length > 0)
    .map((each) => ({ ...each, time: timeOf(each.stretch, each.isUndo, each.due, standings) }))
    .sort((a, b) => a.time - b.time || (a.isUndo ? b.stretch.at - a.stretch.at : a.stretch.at - b.stretch.at));

  const commits: PlannedCommit[] = [];
  for (const group of gather(pieces)) {
    const changes: Change[] = [];
    for (const { stretch, isUndo, due } of group) {
      const blocked = { user: [] as GitPath[], work: [] as GitPath[] };
      for (const link of due) {
        const standing = standings.get(link.path);
        const result = standing && (await advance(vault, standing, link, isUndo));
        if (typeof result === "string") blocked[result].push(link.path);
        else if (result) changes.push(result);
      }
      const sharedWith = blocked.user.length > 0 ? "user" : "work";
      const paths = blocked[sharedWith];
      if (paths.length > 0) return { head, commits, leftOut, stop: { stretch, paths, sharedWith } };
    }
    const [first, net] = [group[0], netOf(changes)];
    const touched = [...new Set(changes.map(({ path }) => path))].map((path) => noteOn(path, standings.get(path)));
    if (first && net.length > 0) commits.push({ ...first, changes: net, files: touched });
  }
  return { head, commits, leftOut };
}

/** Work goes in its own place, unless the branch has its undo: then it is put back at its redo. */
function timeOf(stretch: Stretch, isUndo: boolean, due: Link[], standings: ReadonlyMap<GitPath, Standing>): number {
  const isPassed = ({ path }: Link) => {
    const standing = standings.get(path);
    return standing?.chain.some((link) => link.stretch.at > stretch.at && standing.has.has(nameOf(link.stretch)));
  };
  return isUndo || due.some(isPassed) ? (stretch.toggledAt.at(-1) ?? stretch.at) : stretch.at;
}

/** The user's changes to the file that are not committed. */
const usersEdits = ({ chain, has }: Standing): Link[] =>
  chain.filter(({ stretch }) => stretch.cause === "user" && !has.has(nameOf(stretch)));

function noteOn(path: GitPath, standing: Standing | undefined): PlannedCommit["files"][number] {
  return { path, has: [...(standing?.has ?? [])], restage: !!standing && usersEdits(standing).length === 0 };
}

/** Moves a file on by one change, or says whose uncommitted work that change builds on. */
async function advance(
  vault: Vault,
  standing: Standing,
  link: Link,
  isUndo: boolean,
): Promise<Change | "user" | "work"> {
  const [base, target] = isUndo ? [link.after, link.before] : [link.before, link.after];
  const edits = usersEdits(standing).filter(({ stretch }) => stretch.at < link.stretch.at);
  if (standing.isForeign || (edits.length > 0 && !sameEntry(standing.entry, base))) return "user";
  // Edits that came to nothing are in nobody's way.
  for (const { stretch } of edits) standing.has.add(nameOf(stretch));
  const after = await carryOver(vault, base, target, standing.entry);
  if (after === "conflict") return "work";
  const change = { path: link.path, before: standing.entry, after };
  standing.entry = after;
  standing.has[isUndo ? "delete" : "add"](nameOf(link.stretch));
  return change;
}

/** The history of each file that the agent changed and that this repository can take. */
async function chainsOf(vault: Vault, stretches: readonly Stretch[], committed: Head["files"]) {
  const links: Link[] = [];
  const unrecorded = new Set<GitPath>();
  for (const stretch of stretches) {
    const changes = await changesBetween(vault, stretch.from, stretch.to);
    for (const change of changes) links.push({ ...change, stretch });
    if (!isAgents(stretch)) continue;
    for (const path of await uncovered(vault, stretch.from, changes)) unrecorded.add(path);
    for (const { path } of changes.filter(isLeftOut)) unrecorded.add(path);
  }
  const worked = [...new Set(links.filter(({ stretch }) => isAgents(stretch)).map(({ path }) => path))];
  const isRepository = (folder: GitPath) =>
    committed.get(folder)?.mode === LEFT_OUT ||
    (statAt(vault.project.root, folder)?.isDirectory() && statAt(vault.project.root, `${folder}/.git`));
  const nested = worked.filter((path) => foldersOf(path).some(isRepository));
  const ignored = await ignoredAmong(
    vault,
    worked.filter((path) => !committed.has(path)),
  );
  const kept = new Set(worked);
  for (const path of [...nested, ...ignored, ...unrecorded]) kept.delete(path);
  const chains = Map.groupBy(
    links.filter(({ path }) => kept.has(path)),
    ({ path }) => path,
  );
  return { chains, leftOut: { nested, unrecorded: [...unrecorded] } };
}
