// The list of plans that are built on a branch of their own: a note beside each work tree. Pi's start reads it, so this
// imports nothing of ours.

import { readdirSync, readFileSync, realpathSync } from "node:fs";
import { join, resolve, sep } from "node:path";

export interface PlanBranch {
  version: 1;
  /** After `working`, only the work tree is left to remove. */
  stage: "making" | "working" | "merged" | "kept" | "discarded";
  /** How it ended, for the user. */
  outcome?: string;
  /** The branch, and the commit that it began at. */
  name: string;
  base: string;
  /** The real paths of the work tree, and of the user's folder. */
  root: string;
  origin: string;
  /** The working directory, from either of them. */
  directory: string;
  planId: string;
  title: string;
  planFile?: string;
  session?: string;
  /** The Pi that is at work there. */
  pid?: number;
  isTrusted: boolean;
  /** The work tree's first files, and when they were all there. */
  start?: { tree: string; at: number };
  /** The user's files, as last brought into the work tree. */
  combined?: string;
}

export const branchesFolder = (agentDir: string): string => resolve(agentDir, "worktrees");

export const isWithin = (path: string, folder: string): boolean => (path + sep).startsWith(folder + sep);

function orNone<T>(read: () => T[]): T[] {
  try {
    return read();
  } catch {
    return [];
  }
}

function allBranches(agentDir: string): PlanBranch[] {
  const folder = branchesFolder(agentDir);
  return orNone(() => readdirSync(folder))
    .filter((name) => name.endsWith(".json"))
    .flatMap((name) => orNone<PlanBranch>(() => [JSON.parse(readFileSync(join(folder, name), "utf8"))]))
    .filter((branch) => branch?.version === 1);
}

/** The one whose work tree holds `cwd`. */
export const branchAt = (agentDir: string, cwd: string): PlanBranch | undefined =>
  orNone(() => allBranches(agentDir).filter(({ root }) => isWithin(realpathSync(cwd), root)))[0];

/** Those of the project around `cwd`, which may itself be one of their work trees. */
export function branchesAround(agentDir: string, cwd: string): PlanBranch[] {
  const home = branchAt(agentDir, cwd)?.origin;
  return orNone(() => allBranches(agentDir).filter(({ origin }) => isWithin(home ?? realpathSync(cwd), origin)));
}

/** Whether another Pi is at work there. */
export function isBusy({ pid }: PlanBranch): boolean {
  try {
    return !!pid && pid !== process.pid && process.kill(pid, 0);
  } catch {
    return false;
  }
}
