import { createHash, randomUUID } from "node:crypto";
import { accessSync, constants, existsSync, renameSync, rmSync, type Stats, utimesSync } from "node:fs";
import { isAbsolute, join, posix } from "node:path";
import { MAX_WALKED_ENTRIES, NOT_SOURCE, realPath, relativePath, walk } from "../../base/files.ts";
import { splitNul } from "../../base/git.ts";
import { beganInGit, openLedger } from "./commit/ledger.ts";
import { inMiB, type Limits } from "./limits.ts";
import { type GitPath, nulJoined, onDisk, statAt, toGitPath, toText } from "./paths.ts";
import { copyIndex, type Draft, nestedLines, seed, setEntries } from "./seed.ts";
import { type Entry, indexLine, LEFT_OUT, parseChanges, RAW } from "./trees.ts";
import { bytesBelow, createVault, holdRoot, inVault, keepCopies, type Vault } from "./vault.ts";

/** Past this many files with a new time, it pays to find out first which still have the same content. */
const FEW = 50;

export interface SnapshotOptions {
  agentDir: string;
  limits: Limits;
  /** Recorded even if they are ignored. */
  include?: readonly GitPath[];
}

/** A path that may differ from the index. */
interface Suspect {
  path: GitPath;
  before?: Entry | undefined;
}

/** Records the project's files as a tree. */
export async function snapshot(vault: Vault, options: SnapshotOptions): Promise<{ tree: string; leftOut: GitPath[] }> {
  const { root, repository } = vault.project;
  const saved = join(vault.folder, "index");
  const isFirst = !existsSync(saved);
  if (isFirst && !repository && !walk(root).complete) {
    const limit = MAX_WALKED_ENTRIES.toLocaleString("en");
    throw new Error(
      `${root} is not a git repository and has over ${limit} files. Run git init, or work in a subfolder.`,
    );
  }
  createVault(vault.folder);
  holdRoot(vault);
  const own = ownPaths(root, options.agentDir);
  const isOurs = (path: GitPath) => /(?:^|\/)\.pi\/plans\//.test(path) || own.some((start) => path.startsWith(start));
  // Each snapshot works on its own copy, so two processes need no lock and a killed one leaves none.
  const draft = { vault, index: join(vault.folder, `draft-${randomUUID()}`), isOurs };
  try {
    if (isFirst) await Promise.all([seed(draft), openLedger(vault)]);
    else copyIndex(saved, draft.index);
    const leftOut = await update(draft, own, options, isFirst);
    const tree = String(await inVault(vault, ["write-tree", "--missing-ok"], draft)).trim();
    if (existsSync(draft.index)) renameSync(draft.index, saved);
    utimesSync(vault.folder, new Date(), new Date());
    return { tree, leftOut };
  } finally {
    rmSync(draft.index, { force: true });
  }
}

/** The agent directory, if it is in the project; or if it is the project, what Pi and we keep there. */
function ownPaths(root: string, agentDir: string): GitPath[] {
  const path = toGitPath(relativePath(root, realPath(agentDir)));
  if (path === "") return ["checkpoints/", "plans/", "sessions/", "auth.json"];
  return /^\.\.(?:\/|$)/.test(path) || isAbsolute(path) ? [] : [`${path}/`];
}

async function update(draft: Draft, own: GitPath[], { limits, include = [] }: SnapshotOptions, isFirst: boolean) {
  const { vault, index } = draft;
  const { known, fresh } = await findSuspects(draft, own);
  const added = [...fresh, ...include].map((path) => ({ path }));
  const { lines, gone, leftOut, files } = sortOut(vault.project.root, [...known, ...added], limits);
  await setEntries(draft, lines);

  let changed = files;
  if (known.length > FEW) {
    await inVault(vault, ["update-index", "-q", "--refresh"], draft);
    const differing = new Set((await modified(draft)).map(({ path }) => path));
    changed = files.filter(({ path, before }) => !before || differing.has(path));
  }
  const bytes = changed.reduce((sum, { size }) => sum + size, 0);
  if (bytes > 0 && bytes + bytesBelow(join(vault.folder, "objects")) > limits.planBytes) {
    const remedy = "Add build output and data to .gitignore.";
    throw new Error(`the new and changed files pass the limit of ${inMiB(limits.planBytes)} for one plan. ${remedy}`);
  }
  // No checkpoint has the versions that the first one replaces.
  const replaced = isFirst ? [] : [...changed, ...gone].filter(({ before }) => before?.mode !== LEFT_OUT);
  const input = nulJoined(changed.map(({ path }) => path));
  const args = ["update-index", "--add", "--remove", "--replace", "-z", "--stdin"];
  await Promise.all([
    changed.length > 0 && inVault(vault, args, { index, input }),
    keepCopies(
      vault,
      replaced.flatMap(({ before }) => before?.id ?? []),
    ),
  ]);
  return leftOut;
}

/** Looks again after each repository that turns up inside the project, as it may hold more of them. */
async function findSuspects(draft: Draft, own: GitPath[]): Promise<{ known: Suspect[]; fresh: GitPath[] }> {
  const opened = new Set<GitPath>();
  for (;;) {
    const [known, others] = await Promise.all([modified(draft), untracked(draft, own)]);
    const nested = others.filter((path) => path.endsWith("/") && !opened.has(path));
    if (nested.length === 0) return { known, fresh: others.filter((path) => !path.endsWith("/")) };
    for (const folder of nested) {
      opened.add(folder);
      await setEntries(draft, await nestedLines(draft, folder));
    }
  }
}

async function modified({ vault, index }: Draft): Promise<Suspect[]> {
  return parseChanges(await inVault(vault, ["diff-files", "--ignore-submodules=dirty", ...RAW], { index }));
}

/** Files that are neither in the index nor ignored. A repository is one path, with a final slash. */
async function untracked({ vault, index, isOurs }: Draft, own: GitPath[]): Promise<GitPath[]> {
  const { repository } = vault.project;
  const patterns = own.map((path) => `/${toText(path).replace(/[*?[\\]/g, "\\$&")}`);
  // Also after a step has run `git init`, or what was in these folders would seem to be its work.
  if (!repository || !beganInGit(vault)) patterns.push(...[...NOT_SOURCE].map((name) => `${name}/`));
  const args = ["ls-files", "-z", "--others", "--exclude-standard", ...patterns.map((text) => `--exclude=${text}`)];
  if (repository && existsSync(repository.excludeFile)) args.push(`--exclude-from=${repository.excludeFile}`);
  return splitNul((await inVault(vault, args, { index })).toString("latin1")).filter((path) => !isOurs(path));
}

/** Parts the files to store from the index lines for what is gone or left out. */
function sortOut(root: string, suspects: readonly Suspect[], limits: Limits) {
  const lines: string[] = [];
  const gone: Suspect[] = [];
  const leftOut: GitPath[] = [];
  const files: (Suspect & { size: number })[] = [];
  const folders = new Map([[".", true]]);
  // Git does not follow a link to a folder, but `lstat` does.
  const isRealFolder = (path: GitPath): boolean => {
    const isReal = folders.get(path) ?? (isRealFolder(posix.dirname(path)) && !!statAt(root, path)?.isDirectory());
    folders.set(path, isReal);
    return isReal;
  };
  for (const { path, before } of suspects) {
    const stats = isRealFolder(posix.dirname(path)) ? statAt(root, path) : undefined;
    if (!stats?.isFile() && !stats?.isSymbolicLink()) {
      gone.push({ path, before });
      lines.push(indexLine(path));
    } else if (stats.isSymbolicLink() || (stats.size <= limits.fileBytes && isReadable(root, path))) {
      files.push({ path, before, size: stats.size });
    } else {
      leftOut.push(path);
      if (before?.id !== standIn(stats).id) lines.push(indexLine(path, standIn(stats)));
    }
  }
  return { lines, gone, leftOut, files };
}

const standIn = ({ size, mtimeMs }: Stats): Entry => ({
  mode: LEFT_OUT,
  id: createHash("sha1").update(`${size} ${mtimeMs}`).digest("hex"),
});

function isReadable(root: string, path: GitPath): boolean {
  try {
    accessSync(onDisk(root, path), constants.R_OK);
    return true;
  } catch {
    return false;
  }
}
