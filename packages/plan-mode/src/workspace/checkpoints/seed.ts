import { copyFileSync, existsSync, statSync, utimesSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { entriesOf } from "../../base/files.ts";
import { git, splitNul } from "../../base/git.ts";
import { type GitPath, nulJoined, statAt, toText } from "./paths.ts";
import { findRepository, isOn, type Project, type Repository } from "./repository.ts";
import { type Entry, indexLine, LEFT_OUT, UNKNOWN } from "./trees.ts";
import { addLender, inVault, objectSizes, type Vault } from "./vault.ts";

/** An index of ours that is being brought up to date. */
export interface Draft {
  vault: Vault;
  index: string;
  /** Plans and the agent directory, which are never recorded. */
  isOurs(path: GitPath): boolean;
}

export async function setEntries({ vault, index }: Draft, lines: readonly string[]): Promise<void> {
  if (lines.length === 0) return;
  await inVault(vault, ["update-index", "-z", "--index-info"], { index, input: nulJoined(lines) });
}

interface Tracked extends Entry {
  path: GitPath;
  /** False for a conflict, and for a file that git was told not to look at. */
  isPlain: boolean;
}

async function trackedBy({ root }: Repository, prefix: GitPath = ""): Promise<Tracked[]> {
  const listing = (await git(["ls-files", "-z", "--stage", "-v"], { cwd: root })).toString("latin1");
  const records = listing.matchAll(/(.) (\d+) (\w+) \d\t([^\0]+)\0/g);
  return Array.from(records, ([, tag, mode = "", id = "", name]) => ({
    path: prefix + name,
    mode,
    id,
    isPlain: tag === "H",
  }));
}

/** Index lines for tracked files, and for those of the submodules among them. They have no times, so each is read. */
async function linesFor(draft: Draft, { isSha1 }: Repository, tracked: readonly Tracked[]): Promise<string[]> {
  const lines: string[][] = [];
  for (const file of tracked) {
    if (draft.isOurs(`${file.path}/`)) continue;
    if (file.mode === LEFT_OUT) lines.push(await nestedLines(draft, `${file.path}/`));
    else lines.push([indexLine(file.path, isSha1 ? file : UNKNOWN)]);
  }
  return lines.flat();
}

/** Index lines that make git treat a repository inside the project as an ordinary folder. */
export async function nestedLines(draft: Draft, folder: GitPath): Promise<string[]> {
  const { root } = draft.vault.project;
  if (!statAt(root, folder.slice(0, -1))?.isDirectory() || !statAt(root, `${folder}.git`)) return [];
  // Git enters a repository only if the index has a path in it. This one is found missing, and dropped.
  const opener = indexLine(`${folder}.pi-plan-opener`, UNKNOWN);
  const path = join(root, toText(folder.slice(0, -1)));
  const repository = existsSync(path) ? await findRepository(path) : undefined;
  if (repository?.root !== path) return [opener];
  if (repository.isSha1) addLender(draft.vault, repository.objects);
  return [opener, ...(await linesFor(draft, repository, await trackedBy(repository, folder)))];
}

/** Whether git may store other bytes than those on disk. */
function mayConvert(repository: Repository, config: Project["config"], tracked: readonly Tracked[]): boolean {
  const ownAttributes = join(process.env.XDG_CONFIG_HOME || join(homedir(), ".config"), "git", "attributes");
  return (
    isOn(config, "core.autocrlf") ||
    config.has("core.attributesfile") ||
    [repository.attributesFile, ownAttributes, join(repository.root, ".gitattributes")].some((file) =>
      existsSync(file),
    ) ||
    tracked.some(({ path }) => path.endsWith(".gitattributes"))
  );
}

/** The files whose bytes may not be those that git has. A change of line endings shows in the size; a filter need not. */
async function convertedAmong(vault: Vault, tracked: readonly Tracked[]): Promise<Set<GitPath>> {
  const { root } = vault.project;
  const [sizes, filtered] = await Promise.all([
    objectSizes(
      vault,
      tracked.map(({ id }) => id),
    ),
    git(["ls-files", "-z", "--", ":(exclude,attr:!filter !working-tree-encoding)"], { cwd: root }),
  ]);
  const resized = tracked.filter(({ path, id }) => statAt(root, path)?.size !== sizes.get(id));
  return new Set([...resized.map(({ path }) => path), ...splitNul(filtered.toString("latin1"))]);
}

/** Copies an index with its time, by which git tells which entries are too recent to trust. */
export function copyIndex(from: string, to: string): void {
  const { mtime } = statSync(from);
  copyFileSync(from, to);
  utimesSync(to, mtime, new Date(mtime.getTime() - 1));
}

/** Starts a plan's index from the user's, so that files which git has already are not stored again. */
export async function seed(draft: Draft): Promise<void> {
  const { repository, config } = draft.vault.project;
  if (!repository) return;
  const tracked = await trackedBy(repository);
  const isSplit = entriesOf(repository.gitDir).some(({ name }) => name.startsWith("sharedindex."));
  if (tracked.length === 0 || !repository.isSha1 || isSplit || isOn(config, "index.sparse")) {
    return setEntries(draft, await linesFor(draft, repository, tracked));
  }
  // The copy brings each file's time, which spares reading it. The entries that cannot stand are made again.
  copyIndex(join(repository.gitDir, "index"), draft.index);
  const converted = mayConvert(repository, config, tracked) ? await convertedAmong(draft.vault, tracked) : undefined;
  const unfit = tracked.filter(
    ({ path, mode, isPlain }) => !isPlain || mode === LEFT_OUT || draft.isOurs(path) || converted?.has(path),
  );
  await setEntries(draft, [...unfit.map(({ path }) => indexLine(path)), ...(await linesFor(draft, repository, unfit))]);
}
