import { join, resolve } from "node:path";
import { digest, messageOf } from "../../base/values.ts";
import { LIMITS, type Limits } from "./limits.ts";
import { shownPath } from "./paths.ts";
import { pruneVaults } from "./prune.ts";
import { findProject } from "./repository.ts";
import { snapshot } from "./snapshot.ts";
import { changesBetween } from "./trees.ts";
import { holds, type Vault } from "./vault.ts";

/** Paths are relative to the working directory, with `/`. Errors are worded for the user. */
export interface Checkpoints {
  /** Records the project's files; the same files give the same tree. `leftOut` are too large, or unreadable. */
  take(planId: string): Promise<{ tree: string; leftOut: string[] }>;
  /** The files that differ within any of these pairs of a plan's checkpoints. */
  changedFiles(planId: string, pairs: readonly { from: string; to: string }[]): Promise<string[]>;
  /** Removes the checkpoints of old plans, down to the limits. */
  prune(): Promise<void>;
}

export interface CheckpointPlace {
  cwd: string;
  agentDir: string;
  limits?: Limits;
}

/** Vaults are found by their plan and not by their project, whose folder may be renamed. */
const homeOf = (agentDir: string) => resolve(agentDir, "checkpoints", "v1");

export const vaultFolder = (agentDir: string, planId: string): string => join(homeOf(agentDir), digest(planId));

const GONE =
  `This plan's checkpoints are not here: they were taken on another machine, or removed after ${LIMITS.days} days ` +
  "or to make room. Use git to see what changed.";

/** The vault of a plan that has these checkpoints. */
export async function openVault(
  { cwd, agentDir }: CheckpointPlace,
  planId: string,
  trees: readonly string[],
): Promise<Vault> {
  const folder = vaultFolder(agentDir, planId);
  if (!trees.every((tree) => holds(folder, tree))) throw new Error(GONE);
  return { folder, project: await findProject(cwd) };
}

/** Touches nothing until it is used. */
export function openCheckpoints({ cwd, agentDir, limits = LIMITS }: CheckpointPlace): Checkpoints {
  return {
    async take(planId) {
      try {
        const project = await findProject(cwd);
        const { tree, leftOut } = await snapshot(
          { folder: vaultFolder(agentDir, planId), project },
          { agentDir, limits },
        );
        return { tree, leftOut: leftOut.map((path) => shownPath(project.root, project.cwd, path)).sort() };
      } catch (error) {
        throw new Error(`Cannot record the project's files: ${messageOf(error)}`, { cause: error });
      }
    },
    async changedFiles(planId, pairs) {
      const unlike = pairs.filter(({ from, to }) => from !== to);
      if (unlike.length === 0) return [];
      const vault = await openVault(
        { cwd, agentDir },
        planId,
        unlike.flatMap(({ from, to }) => [from, to]),
      );
      const { project } = vault;
      const files = new Set<string>();
      for (const { from, to } of unlike)
        for (const { path } of await changesBetween(vault, from, to))
          files.add(shownPath(project.root, project.cwd, path));
      return [...files].sort();
    },
    prune: () => pruneVaults(homeOf(agentDir), limits),
  };
}
