// Loaded as Pi starts, so it imports nothing of ours.
import { readdirSync, readFileSync, realpathSync } from "node:fs";
import { join, resolve, sep } from "node:path";

export const pendingFolder = (agentDir: string): string => resolve(agentDir, "checkpoints", "pending");

/** Whether a Pi may have been killed in an undo or a commit in this project. */
export function mayNeedRecovery(agentDir: string, cwd: string): boolean {
  try {
    const notes = readdirSync(pendingFolder(agentDir)).filter((name) => name.endsWith(".json"));
    return notes.some((name) => {
      const { root } = JSON.parse(readFileSync(join(pendingFolder(agentDir), name), "utf8"));
      return (realpathSync(cwd) + sep).startsWith(root + sep);
    });
  } catch {
    return false;
  }
}
