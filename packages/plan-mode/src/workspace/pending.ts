// Notes of work on the project that a killed Pi would leave half done. Loaded as Pi starts, so it imports nothing of ours.
import { readdirSync, readFileSync, realpathSync } from "node:fs";
import { join, resolve, sep } from "node:path";

export const pendingFolder = (agentDir: string): string => resolve(agentDir, "checkpoints", "pending");

/** Each note about this project, not yet validated. */
export function pendingNotes(agentDir: string, cwd: string): { file: string; note: unknown }[] {
  try {
    return readdirSync(pendingFolder(agentDir))
      .filter((name) => name.endsWith(".json"))
      .map((name) => join(pendingFolder(agentDir), name))
      .map((file) => ({ file, note: JSON.parse(readFileSync(file, "utf8")) }))
      .filter(({ note }) => (realpathSync(cwd) + sep).startsWith(note.root + sep));
  } catch {
    return [];
  }
}

export const mayNeedRecovery = (agentDir: string, cwd: string): boolean => pendingNotes(agentDir, cwd).length > 0;

/** Whether another Pi is behind a note. Process ids are used again, so a live one counts only while the note is fresh. */
export function isRunning(pid: number, notedAt: number): boolean {
  try {
    return pid !== process.pid && Date.now() - notedAt < 5 * 60_000 && process.kill(pid, 0);
  } catch {
    return false;
  }
}
