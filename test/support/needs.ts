import { spawnSync } from "node:child_process";

export const isInstalled = (program: string) => spawnSync("sh", ["-c", 'command -v "$1"', "sh", program]).status === 0;

/** For `describe.runIf(needs("bwrap"))`. In CI a missing program is an error, so that nothing skips unseen. */
export function needs(...programs: string[]): boolean {
  const missing = programs.filter((program) => !isInstalled(program));
  if (missing.length > 0 && process.env.CI === "true") {
    throw new Error(`With CI=true no test is skipped. Install ${missing.join(", ")}, or unset CI.`);
  }
  return missing.length === 0;
}
