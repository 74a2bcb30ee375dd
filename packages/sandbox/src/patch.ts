import { mkdtempSync } from "node:fs";
import { delimiter, join } from "node:path";
import { removeTree, sizeText } from "./disk.ts";
import { output, requireProgram, searchPath } from "./programs.ts";
import { ABSENT, MAX_COMPARED_BYTES, partsOf, type Version } from "./versions.ts";

export interface Difference {
  name: string;
  before: Version;
  after: Version;
}

const MAX_PATCHED_BYTES = 32 * 2 ** 20;

/** As git-fast-import(1) reads a path. */
const quoted = (name: string) => `"${name.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"`;

function commit(branch: string, files: readonly (readonly [name: string, version: Version])[]): Buffer[] {
  const blobs = files.flatMap(([name, version]) => {
    if (version.equals(ABSENT)) return [];
    const { mode, bytes } = partsOf(version);
    return [Buffer.from(`M ${mode} inline ${quoted(name)}\ndata ${bytes.length}\n`), bytes, Buffer.from("\n")];
  });
  return [Buffer.from(`commit refs/heads/${branch}\ncommitter trial <> 0 +0000\ndata 0\n`), ...blobs];
}

/** A patch for `git apply`, made in a repository of its own below `folder`. Lines above it say what it leaves out. */
export async function makePatch(differences: Iterable<Difference>, folder: string): Promise<Buffer> {
  const kept: Difference[] = [];
  let [notes, size] = ["", 0];
  for (const difference of differences) {
    const { name, before, after } = difference;
    const isUnread = [before, after].some((version) => partsOf(version).mode === "unread");
    if (isUnread || size > MAX_PATCHED_BYTES) {
      const why = isUnread ? `unreadable or over ${sizeText(MAX_COMPARED_BYTES)}` : "the patch is full";
      notes += `Left out (${why}): ${JSON.stringify(name)}\n`;
      continue;
    }
    kept.push(difference);
    size += before.length + after.length;
  }
  if (kept.length === 0) return Buffer.from(notes);

  const repository = mkdtempSync(join(folder, "patch-"));
  // None of the user's settings, which can change a diff's form.
  const env = { PATH: searchPath().join(delimiter), GIT_DIR: repository, GIT_CONFIG_NOSYSTEM: "1" };
  const git = (args: string[], input?: Buffer) => output(requireProgram("git"), args, { cwd: repository, env, input });
  try {
    await git(["init", "--quiet", "--bare", "--template="]);
    const sides = (["before", "after"] as const).flatMap((side) =>
      commit(
        side,
        kept.map((difference) => [difference.name, difference[side]]),
      ),
    );
    await git(["fast-import", "--quiet"], Buffer.concat(sides));
    const patch = await git(["-c", "core.quotePath=false", "diff-tree", "-p", "-M", "--binary", "before", "after"]);
    return Buffer.concat([Buffer.from(notes), patch]);
  } finally {
    await removeTree(repository);
  }
}
