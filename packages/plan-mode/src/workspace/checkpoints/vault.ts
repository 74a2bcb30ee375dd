import { appendFileSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { devNull } from "node:os";
import { delimiter, join, relative, resolve } from "node:path";
import { attempt, replaceFile, statIfAny } from "../../base/disk.ts";
import { entriesOf } from "../../base/files.ts";
import { git } from "../../base/git.ts";
import { digest } from "../../base/values.ts";
import type { Project } from "./repository.ts";

/**
 * One plan's private repository. Its trees hold each file's exact bytes. It has every tree and every file that changed
 * between two checkpoints; files that never did are only named, and are borrowed from the user's repositories.
 */
export interface Vault {
  folder: string;
  project: Project;
}

/** Overrides the project's attributes, so that no filter runs and no line ending is converted. */
const EXACT_BYTES = "* -text -eol -filter -ident -working-tree-encoding !diff\n";

const OWN_SETTINGS = [
  `core.hooksPath=${devNull}`,
  "core.autocrlf=false",
  "core.ignoreStat=false",
  "core.sparseCheckout=false",
  "core.splitIndex=false",
  "core.untrackedCache=false",
  "core.looseCompression=1",
];

/** What the file system can do, and what the user ignores. */
const USER_SETTINGS = ["filemode", "symlinks", "ignorecase", "precomposeunicode", "protectntfs", "excludesfile"];

export function createVault(folder: string): void {
  if (existsSync(join(folder, "HEAD"))) return;
  attempt(`create the checkpoint store ${folder}`, () => {
    for (const name of ["objects/pack", "refs", "info"])
      mkdirSync(join(folder, name), { recursive: true, mode: 0o700 });
    replaceFile(join(folder, "info", "attributes"), EXACT_BYTES, 0o600);
    replaceFile(join(folder, "HEAD"), "ref: refs/heads/none\n", 0o600);
  });
}

/** A repository made or removed above the working directory shifts every path, and each file would seem to have moved. */
export function holdRoot({ folder, project: { cwd, root } }: Vault): void {
  const file = join(folder, `root-of-${digest(cwd)}`);
  if (!existsSync(file)) attempt(`write ${file}`, () => replaceFile(file, root, 0o600));
  const first = readFileSync(file, "utf8");
  if (first !== root) throw new Error(`the project's root was ${first} when the plan began, and is now ${root}.`);
}

/** Whether the vault has its own copy of an object, outside its packs. Every tree is stored so. */
export const holds = (folder: string, id: string): boolean =>
  /^[\da-f]{40}$/.test(id) && existsSync(join(folder, "objects", id.slice(0, 2), id.slice(2)));

/** Notes an object folder to borrow from; by its relative path, as the project may be renamed. */
export function addLender({ folder, project }: Vault, objects: string): void {
  if (lenders({ folder, project }).includes(objects)) return;
  appendFileSync(join(folder, "lenders"), `${relative(project.root, objects)}\0`);
}

function lenders({ folder, project }: Vault): string[] {
  const file = join(folder, "lenders");
  const noted = existsSync(file) ? readFileSync(file, "utf8").split("\0").slice(0, -1) : [];
  const own = project.repository?.isSha1 ? [project.repository.objects] : [];
  return [...own, ...noted.map((path) => resolve(project.root, path))].filter((path) => existsSync(path));
}

export interface VaultOptions {
  index?: string;
  input?: Buffer;
  workTree?: string;
  /** Reads the user's objects too. Never for a command that writes objects: git would skip, and touch, those it finds. */
  borrow?: boolean;
}

/** Runs git on the vault. */
export function inVault(vault: Vault, args: readonly string[], options: VaultOptions = {}): Promise<Buffer> {
  const { root, config } = vault.project;
  const { index = join(vault.folder, "no-index"), workTree = root, input, borrow } = options;
  const inherited = USER_SETTINGS.map((name) => `core.${name}`).filter((name) => config.has(name));
  const settings = [...OWN_SETTINGS, ...inherited.map((name) => `${name}=${config.get(name)}`)];
  const quoted = (borrow ? lenders(vault) : []).map((path) => `"${path.replace(/["\\]/g, "\\$&")}"`);
  const env = {
    GIT_DIR: vault.folder,
    GIT_WORK_TREE: workTree,
    GIT_INDEX_FILE: index,
    GIT_ALTERNATE_OBJECT_DIRECTORIES: quoted.join(delimiter),
  };
  return git([...settings.flatMap((setting) => ["-c", setting]), ...args], { cwd: workTree, env, input });
}

export function bytesBelow(folder: string): number {
  return entriesOf(folder).reduce((sum, entry) => {
    const path = join(folder, entry.name);
    return sum + (entry.isDirectory() ? bytesBelow(path) : (statIfAny(path)?.size ?? 0));
  }, 0);
}

/** The size of each of these objects that can still be read. */
export async function objectSizes(vault: Vault, ids: readonly string[]): Promise<Map<string, number>> {
  if (ids.length === 0) return new Map();
  const input = Buffer.from(`${ids.join("\n")}\n`);
  const lines = String(await inVault(vault, ["cat-file", "--batch-check", "--buffer"], { input, borrow: true }));
  return new Map([...lines.matchAll(/^(\w+) blob (\d+)$/gm)].map(([, id = "", size]) => [id, Number(size)]));
}

/** Copies borrowed files into the vault, where the user's rebase and `git gc` cannot reach them. */
export async function keepCopies(vault: Vault, ids: readonly string[]): Promise<void> {
  const borrowed = await objectSizes(
    vault,
    ids.filter((id) => !holds(vault.folder, id)),
  );
  if (borrowed.size === 0) return;
  const input = Buffer.from(`${[...borrowed.keys()].join("\n")}\n`);
  const pack = join(vault.folder, "objects", "pack", "pack");
  await inVault(vault, ["pack-objects", "-q", "--window=0", pack], { input, borrow: true });
}

/** Lends `work` an empty folder in the vault. */
export async function withScratch<T>(vault: Vault, work: (folder: string) => Promise<T>): Promise<T> {
  const folder = mkdtempSync(join(vault.folder, "draft-"));
  try {
    return await work(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
