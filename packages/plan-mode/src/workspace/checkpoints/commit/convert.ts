import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { git } from "../../../base/git.ts";
import { readBlobs } from "../blobs.ts";
import { type GitPath, nulJoined, toText } from "../paths.ts";
import { isOn } from "../repository.ts";
import { type Entry, LEFT_OUT, SYMLINK } from "../trees.ts";
import { type Vault, withScratch } from "../vault.ts";

/** Checkpoints hold files as they are on disk. A repository holds them after its filters and line-ending rules. */
export interface Converter {
  /** The id that the repository would give this version. */
  idOf(path: GitPath, entry: Entry): Promise<string>;
  /** Puts these versions in the repository, and gives their entries there. */
  store(files: readonly (readonly [GitPath, Entry | undefined])[]): Promise<[GitPath, Entry | undefined][]>;
}

export async function openConverter(vault: Vault, paths: readonly GitPath[], head: ReadonlyMap<GitPath, Entry>) {
  const { root: cwd, config, repository } = vault.project;
  const names = ["text", "eol", "crlf", "filter", "ident", "working-tree-encoding"];
  const listing = await git(["check-attr", "-z", "--stdin", ...names], { cwd, input: nulJoined(paths) });
  const records = [...listing.toString("latin1").matchAll(/([^\0]+)\0([^\0]+)\0([^\0]*)\0/g)];
  const attributes = Map.groupBy(
    records.filter(([, , , value]) => value !== "unspecified" && value !== "unset"),
    ([, path]) => path,
  );
  const converted = new Set<GitPath>();
  for (const path of paths) {
    const set = (attributes.get(path) ?? []).map(([, , name, value]) => `${name}=${value}`);
    if (set.length === 0 && !isOn(config, "core.autocrlf")) continue;
    // Where git only guesses that a file is text, it leaves alone one that was committed with CRLF.
    const isGuess = set.every((pair) => pair === "text=auto" || (pair.startsWith("eol=") && set.includes("text=auto")));
    const committed = isGuess && head.get(path);
    if (committed && (await git(["cat-file", "blob", committed.id], { cwd })).includes("\r\n")) continue;
    converted.add(path);
  }

  const isConverted = (path: GitPath, { mode }: Entry) => converted.has(path) && mode !== SYMLINK;
  async function hash(path: GitPath, entry: Entry, input: Buffer | undefined, ...flags: string[]): Promise<string> {
    if (!input) throw new Error(`The recorded content of ${toText(path)} is gone. Commit this step with git.`);
    const rules = isConverted(path, entry) ? `--path=${toText(path)}` : "--no-filters";
    return String(await git(["hash-object", ...flags, rules, "--stdin"], { cwd, input })).trim();
  }

  return {
    async idOf(path, entry) {
      if (entry.mode === LEFT_OUT || (repository?.isSha1 && !isConverted(path, entry))) return entry.id;
      const content = (await readBlobs(vault, [entry.id])).get(entry.id);
      return content ? hash(path, entry, content) : entry.id;
    },
    async store(files) {
      const blobs = await readBlobs(
        vault,
        files.flatMap(([, entry]) => entry?.id ?? []),
      );
      const exact = await storeAsTheyAre(
        vault,
        new Map(
          files.flatMap(([path, entry]) => {
            const content = entry && !isConverted(path, entry) && blobs.get(entry.id);
            return content ? [[entry.id, content]] : [];
          }),
        ),
      );
      const stored: [GitPath, Entry | undefined][] = [];
      for (const [path, entry] of files) {
        const known = entry && !isConverted(path, entry) ? exact.get(entry.id) : undefined;
        stored.push([path, entry && { ...entry, id: known ?? (await hash(path, entry, blobs.get(entry.id), "-w")) }]);
      }
      return stored;
    },
  } satisfies Converter;
}

/** One git for all the files that need no conversion. It maps each id of ours to the repository's. */
function storeAsTheyAre(vault: Vault, blobs: ReadonlyMap<string, Buffer>): Promise<Map<string, string | undefined>> {
  return withScratch(vault, async (folder) => {
    const ids = [...blobs.keys()];
    for (const [id, content] of blobs) writeFileSync(join(folder, id), content);
    const input = Buffer.from(ids.map((id) => `${join(folder, id)}\n`).join(""));
    const output = await git(["hash-object", "-w", "--no-filters", "--stdin-paths"], {
      cwd: vault.project.root,
      input,
    });
    const stored = String(output).split("\n");
    return new Map(ids.map((id, at) => [id, stored[at]]));
  });
}
