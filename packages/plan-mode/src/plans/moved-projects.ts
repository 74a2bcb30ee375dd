// A folder of plans is named after its project's path. A mark finds the project again when that path is gone.

import { readFileSync, statSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import * as z from "zod";
import { replacePrivateFile, statIfAny } from "../base/disk.ts";
import { entriesOf, realPath } from "../project/files.ts";
import { gitHint } from "../project/git.ts";
import { projectRoot } from "../project/root.ts";
import type { Place } from "./folders.ts";

/** One mark for each folder of plans, under that folder's name. */
const marksIn = (agentDir: string) => resolve(agentDir, "plan-mode", "projects");

const markSchema = z.object({ version: z.literal(1), root: z.string(), identity: z.string() });

/** The same after a rename, and for all work trees of one repository. The time tells a reused inode apart. */
function identityOf(cwd: string): string {
  const gitDir = gitHint(cwd, "rev-parse", "--git-common-dir");
  const { ino, birthtimeNs } = statSync(gitDir ? resolve(realPath(cwd), gitDir) : projectRoot(cwd), { bigint: true });
  return `${ino}-${birthtimeNs}`;
}

function markOf(agentDir: string, name: string): z.infer<typeof markSchema> | undefined {
  try {
    return markSchema.parse(JSON.parse(readFileSync(join(marksIn(agentDir), name), "utf8")));
  } catch {
    return undefined;
  }
}

export function markFolder({ cwd, agentDir }: Place, folder: string): void {
  const mark = { version: 1, root: projectRoot(cwd), identity: identityOf(cwd) };
  if (isDeepStrictEqual(markOf(agentDir, basename(folder)), mark)) return;
  replacePrivateFile(join(marksIn(agentDir), basename(folder)), JSON.stringify(mark));
}

/** The folders of this project under an earlier name, and of its work trees that were removed. */
export function foldersLeftBehind({ cwd, agentDir }: Place): string[] {
  const orphans = entriesOf(marksIn(agentDir)).flatMap(({ name }) => {
    const mark = markOf(agentDir, name);
    return mark && !statIfAny(mark.root) ? [{ name, identity: mark.identity }] : [];
  });
  const here = orphans.length > 0 && identityOf(cwd);
  return orphans.filter(({ identity }) => identity === here).map(({ name }) => resolve(agentDir, "plans", name));
}
