import { lstatSync, mkdtempSync, realpathSync, renameSync, rmSync } from "node:fs";
import { join, relative } from "node:path";
import { diskUsage, GIB, removeTree, sizeText } from "./disk.ts";
import { isBelow } from "./paths.ts";
import { output, requireProgram } from "./programs.ts";
import { gitDirectories } from "./project.ts";

export const MAX_COPIED_BYTES = 2 * GIB;

const COPY_TIMEOUT_MS = 10 * 60 * 1000;

/** Clones the files where the file system can, which takes no room. */
async function copyTree(from: string, to: string): Promise<void> {
  const run = (program: string, ...flags: string[]) =>
    output(program, [...flags, from, to], { timeout: COPY_TIMEOUT_MS });
  if (process.platform !== "darwin")
    return void (await run(requireProgram("cp"), "-RP", "--preserve=mode,timestamps", "--reflink=auto"));
  // Before macOS 14, `-c` fails where it cannot clone.
  await run("/bin/cp", "-RPpc").catch(async () => {
    await removeTree(to);
    await run("/bin/cp", "-RPp");
  });
}

/** Copies the project to `target`, a place in `scratch`, with git data of its own. Rejects above `limit` bytes. */
export async function copyProject(root: string, scratch: string, target: string, limit: number): Promise<void> {
  const [common, own = common] = gitDirectories(root);
  // A worktree's or a submodule's `.git` only names the real data.
  const isLinked = common && own && !lstatSync(join(root, ".git")).isDirectory();
  const size = await diskUsage([root, ...(isLinked ? [common] : [])]);
  if (size > limit) {
    throw new Error(
      `here the trial is a copy, and the project's ${sizeText(size)} are over the limit of ${sizeText(limit)}. ` +
        "Copy just the files that you need to $TMPDIR, and experiment there",
    );
  }
  // Beside scratch, where no running command can put a link in the way.
  const staging = mkdtempSync(`${scratch}-copy-`);
  try {
    const copy = join(staging, "project");
    await copyTree(root, copy);
    if (isLinked) {
      const data = join(copy, ".git");
      rmSync(data);
      await copyTree(common, data);
      // What follows would write through a link, to the real data.
      for (const name of ["config", relative(common, own)]) {
        if (!isBelow(realpathSync(join(data, name)), realpathSync(staging)))
          throw new Error(`the project cannot be copied: ${join(common, name)} lies outside its git directory`);
      }
      if (own !== common) {
        for (const name of ["HEAD", "index"]) {
          const file = join(data, relative(common, own), name);
          if (lstatSync(file, { throwIfNoEntry: false })) renameSync(file, join(data, name));
        }
      }
      // Otherwise git would take the real project for the work tree, or find the branch checked out there.
      await removeTree(join(data, "worktrees"));
      const configure = (...args: string[]) =>
        output(requireProgram("git"), ["config", "--file", join(data, "config"), ...args]);
      await configure("core.bare", "false");
      await configure("core.worktree", "..");
    }
    if (lstatSync(target, { throwIfNoEntry: false })) renameSync(target, join(staging, "old"));
    renameSync(copy, target);
  } finally {
    await removeTree(staging);
  }
}
