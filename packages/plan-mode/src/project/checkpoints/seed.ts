import { copyFileSync, existsSync, statSync, utimesSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { entriesOf } from "../files.ts";
import { git } from "../git.ts";
import { type GitPath, nulJoined, statAt, toText } from "./paths.ts";
import { findRepository, type Repository } from "./repository.ts";
import { indexLine, LEFT_OUT } from "./trees.ts";
import { addLender, inVault, type Vault } from "./vault.ts";

/** An index of ours that is being brought up to date. */
export interface Draft {
  vault: Vault;
  index: string;
  /** Plans and the agent directory, which are never recorded. */
  isOurs(path: GitPath): boolean;
}

/** The id of the empty file. An entry that has it claims nothing, so the file is read. */
const UNKNOWN = { mode: "100644", id: "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391" };

export async function setEntries({ vault, index }: Draft, lines: readonly string[]): Promise<void> {
  if (lines.length === 0) return;
  await inVault(vault, ["update-index", "-z", "--index-info"], { index, input: nulJoined(lines) });
}

async function trackedBy({ root }: Repository): Promise<string> {
  return (await git(["ls-files", "-z", "--stage", "-v"], { cwd: root })).toString("latin1");
}

/**
 * Index lines for a repository's tracked files and its submodules'. With `isCopied`, only for those whose entries in a
 * copy of its index cannot stand: conflicts, submodules, and files that git was told not to look at.
 */
async function linesFor(draft: Draft, repository: Repository, tracked: string, prefix: GitPath, isCopied: boolean) {
  const lines: string[] = [];
  for (const [, tag, mode = "", id = "", name] of tracked.matchAll(/(.) (\d+) (\w+) \d\t([^\0]+)\0/g)) {
    const path = prefix + name;
    const isDropped = mode === LEFT_OUT || draft.isOurs(path);
    if (isCopied && tag === "H" && !isDropped) continue;
    if (isCopied) lines.push(indexLine(path));
    if (!isDropped) lines.push(indexLine(path, repository.isSha1 ? { mode, id } : UNKNOWN));
    else if (!draft.isOurs(`${path}/`)) for (const line of await nestedLines(draft, `${path}/`)) lines.push(line);
  }
  return lines;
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
  return [opener, ...(await linesFor(draft, repository, await trackedBy(repository), folder, false))];
}

/** Whether the user's index is one plain file, and each unchanged file on disk has exactly the bytes that it names. */
function canCopyIndex(repository: Repository, config: ReadonlyMap<string, string>, tracked: string): boolean {
  const isOn = (name: string) => !/^(?:false|no|off|0|)$/i.test(config.get(name) ?? "");
  const ownAttributes = join(process.env.XDG_CONFIG_HOME || join(homedir(), ".config"), "git", "attributes");
  const mayConvert =
    isOn("core.autocrlf") ||
    config.has("core.attributesfile") ||
    tracked.includes(".gitattributes\0") ||
    [repository.attributesFile, ownAttributes, join(repository.root, ".gitattributes")].some((file) =>
      existsSync(file),
    );
  const isSplit = entriesOf(repository.gitDir).some(({ name }) => name.startsWith("sharedindex."));
  return tracked !== "" && repository.isSha1 && !mayConvert && !isSplit && !isOn("index.sparse");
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
  const isCopied = canCopyIndex(repository, config, tracked);
  if (isCopied) copyIndex(join(repository.gitDir, "index"), draft.index);
  await setEntries(draft, await linesFor(draft, repository, tracked, "", isCopied));
}
