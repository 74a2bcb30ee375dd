import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join, posix } from "node:path";
import { splitNul } from "../../base/git.ts";
import { readBlobs } from "./blobs.ts";
import { type GitPath, nulJoined, onDisk } from "./paths.ts";
import { type Change, indexLine, UNKNOWN } from "./trees.ts";
import { inVault, type Vault, withScratch } from "./vault.ts";

/** Those of the paths that the ignore files below `workTree` match. Unlike `check-ignore`, it never looks at the paths. */
export function ignoredAmong(vault: Vault, paths: readonly GitPath[], workTree?: string): Promise<GitPath[]> {
  if (paths.length === 0) return Promise.resolve([]);
  return withScratch(vault, async (folder) => {
    const index = join(folder, "index");
    const input = nulJoined(paths.map((path) => indexLine(path, UNKNOWN)));
    await inVault(vault, ["update-index", "-z", "--index-info"], { index, input });
    const own = vault.project.repository?.excludeFile;
    const rules = ["--exclude-standard", ...(own && existsSync(own) ? [`--exclude-from=${own}`] : [])];
    const listed = await inVault(vault, ["ls-files", "-z", "--cached", "--ignored", ...rules], { index, workTree });
    return splitNul(listed.toString("latin1"));
  });
}

/**
 * Files that seem added by these changes to the tree `from`, but were ignored in it. They may have been there all
 * along, like a `.env` that only came into view.
 */
export async function uncovered(vault: Vault, from: string, changes: readonly Change[]): Promise<GitPath[]> {
  const added = changes.filter(({ before }) => !before).map(({ path }) => path);
  if (added.length === 0 || !changes.some(({ path }) => posix.basename(path) === ".gitignore")) return [];
  const listing = (await inVault(vault, ["ls-tree", "-r", "-z", from])).toString("latin1");
  const rules = [...listing.matchAll(/(?<=^|\0)100\d+ blob (\w+)\t((?:[^\0]*\/)?\.gitignore)\0/g)];
  const blobs = await readBlobs(
    vault,
    rules.map(([, id = ""]) => id),
  );
  return withScratch(vault, (folder) => {
    for (const [, id = "", path = ""] of rules) {
      mkdirSync(onDisk(folder, posix.dirname(path)), { recursive: true });
      writeFileSync(onDisk(folder, path), blobs.get(id) ?? "");
    }
    return ignoredAmong(vault, added, folder);
  });
}
