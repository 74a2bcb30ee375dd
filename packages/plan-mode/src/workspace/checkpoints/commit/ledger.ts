import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { attempt, replaceFile } from "../../../base/disk.ts";
import { git, unlessNo } from "../../../base/git.ts";
import type { GitPath } from "../paths.ts";
import { type Entry, parseChanges, RAW } from "../trees.ts";
import type { Vault } from "../vault.ts";

const ledgerSchema = z.object({
  version: z.literal(1),
  /** The commit that the plan began on, and what was staged then. */
  start: z.string().optional(),
  staged: z.array(z.tuple([z.string(), z.string()])),
  /** For each file that we committed: the version that the commit got, and the stretches of work that it has. */
  committed: z.array(z.tuple([z.string(), z.object({ version: z.string(), has: z.array(z.string()) })])),
});

/** What `/plan commit` cannot tell from the checkpoints and the repository. */
export type Ledger = z.infer<typeof ledgerSchema>;

export const versionOf = (entry: Entry | undefined): string => (entry ? `${entry.mode} ${entry.id}` : "absent");

const fileOf = ({ folder }: Vault) => join(folder, "ledger.json");

export const beganInGit = (vault: Vault): boolean => existsSync(fileOf(vault));

export const readLedger = (vault: Vault): Ledger =>
  existsSync(fileOf(vault))
    ? attempt(`read ${fileOf(vault)}`, () => ledgerSchema.parse(JSON.parse(readFileSync(fileOf(vault), "utf8"))))
    : { version: 1, staged: [], committed: [] };

export const writeLedger = (vault: Vault, ledger: Ledger): void =>
  attempt(`write ${fileOf(vault)}`, () => replaceFile(fileOf(vault), JSON.stringify(ledger), 0o600));

export const commitNamed = (cwd: string, name: string): Promise<string | undefined> =>
  git(["rev-parse", "--verify", "--quiet", `${name}^{commit}`], { cwd }).then((id) => String(id).trim(), unlessNo);

export const treeOf = async (cwd: string, commit: string | undefined): Promise<string> =>
  commit ?? String(await git(["hash-object", "-t", "tree", "--stdin"], { cwd })).trim();

/** The index's version of each file in which it differs from a commit. */
export async function stagedSince(cwd: string, commit: string | undefined): Promise<Map<GitPath, string>> {
  const args = ["diff-index", "--cached", "--ita-invisible-in-index", ...RAW, await treeOf(cwd, commit), "--"];
  return new Map(parseChanges(await git(args, { cwd })).map(({ path, after }) => [path, versionOf(after)]));
}

/** At a plan's first checkpoint. */
export async function openLedger(vault: Vault): Promise<void> {
  const { root, repository } = vault.project;
  if (!repository) return;
  const start = await commitNamed(root, "HEAD");
  writeLedger(vault, { version: 1, start, staged: [...(await stagedSince(root, start))], committed: [] });
}
