import { readdirSync, readFileSync } from "node:fs";

/** Running, waiting for a processor, or waiting for the disk (proc_pid_stat(5)). */
const isActive = (stat: string) => /\) [RD] [^)]*$/.test(stat);

/**
 * Pi says nothing while it loads a session or waits for git to take a checkpoint, and a busy machine can stretch
 * either past any quiet period. Only Linux can tell.
 */
export function isAtWork(pid: number | undefined): boolean {
  const read = (path: string) => readFileSync(`/proc/${path}`, "utf8");
  try {
    if (readdirSync(`/proc/${pid}/task`).some((thread) => isActive(read(`${pid}/task/${thread}/stat`)))) return true;
    const children = read(`${pid}/task/${pid}/children`).split(" ").filter(Boolean);
    return children.some((child) => read(`${child}/comm`) === "git\n");
  } catch {
    return false;
  }
}
