import { mkdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import * as z from "zod";
import { attempt, refuseLinkedFolder, replacePrivateFile, statIfAny } from "../base/disk.ts";
import { entriesOf, realPath, shortDigest } from "../base/files.ts";
import { gitHint, gitSync, projectRoot } from "../base/git.ts";
import { branchAt } from "../workspace/plan-branches.ts";

export type PlanLocation = "user" | "project" | "git";

export interface Place {
  cwd: string;
  agentDir: string;
}

const GIT_FOLDER = "implementation-plans";

/** Letters and digits joined by hyphens: at most 60 characters, and few enough bytes for any file system. */
export function slug(topic: string): string {
  const words =
    topic
      .slice(0, 2000)
      .normalize("NFC")
      .toLowerCase()
      .match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/gu) ?? [];
  const characters = [...words.join("-")].slice(0, 60);
  while (Buffer.byteLength(characters.join("")) > 200) characters.pop();
  return characters.join("").replace(/-$/, "") || "plan";
}

const userFolder = (agentDir: string, root: string) =>
  resolve(agentDir, "plans", `${slug(basename(root))}-${shortDigest(root)}`);

const projectFolder = (folder: string) => resolve(folder, ".pi", "plans");

const temporaryFolder = (root: string) =>
  join(tmpdir(), `${slug(basename(root))}-${GIT_FOLDER}.${shortDigest(`${process.getuid?.()} ${root}`)}`);

/** Anyone can make a folder in the temporary directory, and would then choose the plans in it. */
function isOurs(folder: string): boolean {
  const stats = statIfAny(folder);
  if (!stats?.isDirectory()) return false;
  return !process.getuid || (stats.uid === process.getuid() && (stats.mode & 0o022) === 0);
}

/** Creates the folder for new plans, and returns its real path. */
export function makePlanFolder({ cwd, agentDir }: Place, location: PlanLocation): string {
  const make = (folder: string, verify?: () => void) =>
    attempt(`create the plan folder ${folder}`, () => {
      // The agent directory is the user's to link elsewhere; a repository must not redirect our writes.
      if (location === "project") refuseLinkedFolder(dirname(folder));
      if (location !== "user") refuseLinkedFolder(folder);
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      verify?.();
      return realpathSync(folder);
    });
  if (location === "user") {
    const folder = userFolder(agentDir, projectRoot(cwd));
    return make(folder, () => markFolder({ cwd, agentDir }, folder));
  }
  if (location === "project") return make(projectFolders({ cwd, agentDir })[0] ?? "");
  // A linked work tree's own git directory is deleted with it.
  const gitDir = gitSync(cwd, "rev-parse", "--git-common-dir");
  if (gitDir) return make(resolve(realPath(cwd), gitDir, GIT_FOLDER));
  const folder = temporaryFolder(realPath(cwd));
  return make(folder, () => {
    if (!isOurs(folder)) throw new Error("others can write to it. Remove it, or choose another planLocation.");
  });
}

/** The real path of every existing folder that may hold this project's plans, ours or another extension's. */
export function planFolders({ cwd, agentDir }: Place): string[] {
  const root = projectRoot(cwd);
  const gitDirs = gitHint(cwd, "rev-parse", "--git-dir", "--git-common-dir")?.split("\n") ?? [];
  const workTrees = gitHint(cwd, "worktree", "list", "--porcelain")?.match(/(?<=^worktree ).*/gm) ?? [];
  const folders = [
    ...[root, ...workTrees].map((folder) => userFolder(agentDir, realPath(folder))),
    // The folder that the plans went to before `git init` ran further up.
    userFolder(agentDir, realPath(cwd)),
    ...foldersLeftBehind({ cwd, agentDir }),
    resolve(agentDir, "plans"),
    ...projectFolders({ cwd, agentDir }),
    ...gitDirs.map((gitDir) => resolve(realPath(cwd), gitDir, GIT_FOLDER)),
    ...[temporaryFolder(realPath(cwd)), ...foreignTemporaryFolders(root)].filter(isOurs),
  ];
  return [...new Set(folders.flatMap(realFolder))];
}

/** Whether a listed file may be edited where it is. A repository can link `.pi/plans` to any folder of its own. */
export function isInPlanFolder(place: Place, file: string): boolean {
  const folder = dirname(file);
  const isLinkedHere = (link: string) => realFolder(link).includes(folder) && link !== folder;
  return planFolders(place).includes(folder) && !projectFolders(place).some(isLinkedHere);
}

/** Those of a plan's work tree are only copies. */
function projectFolders({ cwd, agentDir }: Place): string[] {
  const branch = branchAt(agentDir, cwd);
  const folders = branch ? [join(branch.origin, branch.directory), branch.origin] : [realPath(cwd), projectRoot(cwd)];
  return folders.map(projectFolder);
}

/** Another extension ends the name at random; a name that ends in our digest belongs to one project only. */
function foreignTemporaryFolders(root: string): string[] {
  const prefix = `${basename(root)}-${GIT_FOLDER}.`;
  return entriesOf(tmpdir())
    .filter(({ name }) => name.startsWith(prefix) && !/\.[\da-f]{12}$/.test(name))
    .map(({ name }) => join(tmpdir(), name));
}

function realFolder(folder: string): string[] {
  try {
    return statSync(folder).isDirectory() ? [realpathSync(folder)] : [];
  } catch {
    return [];
  }
}

// A folder of plans is named after its project's path. A mark finds the project again when that path is gone.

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
