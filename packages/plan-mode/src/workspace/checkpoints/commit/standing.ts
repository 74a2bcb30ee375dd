// Where each file of a plan stands in the repository: which stretches of work its last commit already has.
import { git, splitNul } from "../../../base/git.ts";
import { isUndone, type Stretch } from "../history.ts";
import type { GitPath } from "../paths.ts";
import type { Change, Entry } from "../trees.ts";
import type { Vault } from "../vault.ts";
import type { Converter } from "./convert.ts";
import { commitNamed, readLedger, stagedSince, versionOf } from "./ledger.ts";

export interface Link extends Change {
  stretch: Stretch;
}

export interface Standing {
  /** All the changes to the file, oldest first. */
  chain: readonly Link[];
  /** The committed version, with the bytes that it has on disk. */
  entry: Entry | undefined;
  /** The `nameOf` each stretch whose change is in that version. */
  has: Set<string>;
  /** It was changed or staged before the plan, or committed with changes that no checkpoint saw. */
  isForeign: boolean;
}

export const nameOf = ({ at, to }: Stretch): string => `${at} ${to}`;

export async function committedFiles(cwd: string, head: string | undefined): Promise<Map<GitPath, Entry>> {
  const listing = head ? (await git(["ls-tree", "-r", "-z", head], { cwd })).toString("latin1") : "";
  const records = listing.matchAll(/(\d+) \w+ (\w+)\t([^\0]+)\0/g);
  return new Map(Array.from(records, ([, mode = "", id = "", path = ""]) => [path, { mode, id }]));
}

/** Undefined if the commit that the plan began on is gone. */
async function committedSince(cwd: string, start: string | undefined, head: string | undefined) {
  if (start === head || !head) return new Set<GitPath>();
  if (start && !(await commitNamed(cwd, start))) return undefined;
  const input = await git(["rev-list", head, ...(start ? [`^${start}`] : []), "--"], { cwd });
  const args = ["diff-tree", "--stdin", "--root", "-r", "-z", "--name-only", "--no-commit-id"];
  return new Set(splitNul((await git(args, { cwd, input })).toString("latin1")));
}

export interface Head {
  commit: string | undefined;
  files: ReadonlyMap<GitPath, Entry>;
  converter: Converter;
}

/** It goes by content, so the agent's own commits, the user's, and a later reset or rebase are all understood. */
export async function standingsOf(vault: Vault, chains: ReadonlyMap<GitPath, readonly Link[]>, head: Head) {
  const { root } = vault.project;
  const ledger = readLedger(vault);
  const [ours, stagedFirst] = [new Map(ledger.committed), new Map(ledger.staged)];
  const staged = await stagedSince(root, head.commit);
  const touched = await committedSince(root, ledger.start, head.commit);
  const standings = new Map<GitPath, Standing>();
  for (const [path, chain] of chains) {
    const committed = head.files.get(path);
    const isCommitted = async (entry: Entry | undefined) =>
      entry?.mode === committed?.mode &&
      (!entry || entry.id === committed?.id || (await head.converter.idOf(path, entry)) === committed?.id);
    const versions = [chain[0]?.before, ...chain.map(({ after }) => after)];
    const matches: number[] = [];
    for (const [at, entry] of versions.entries()) if (await isCommitted(entry)) matches.push(at);
    // A file that came back to where it began has had its changes committed only if some commit touched it.
    const count = touched?.has(path) === false ? matches[0] : matches.at(-1);
    const included = chain.slice(0, count ?? 0).map(({ stretch }) => stretch);
    const has = included.filter((stretch) => !isUndone(stretch, included.at(-1)?.at)).map(nameOf);
    const isStaged = staged.has(path) && staged.get(path) === stagedFirst.get(path);
    const noted = ours.get(path);
    const names = new Set(chain.map(({ stretch }) => nameOf(stretch)));
    const isOurs = noted?.version === versionOf(committed) && noted.has.every((name) => names.has(name));
    standings.set(path, {
      chain,
      entry: count === undefined ? committed : versions[count],
      has: new Set(isOurs ? noted.has : has),
      isForeign: isStaged || (count === undefined && !isOurs),
    });
  }
  return standings;
}
