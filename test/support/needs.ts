import { spawnSync } from "node:child_process";

/** For `describe.runIf(needs("bwrap"))`. In CI a missing program is an error, so that nothing skips unseen. */
export function needs(...programs: string[]): boolean {
  const missing = programs.filter((program) => spawnSync("sh", ["-c", 'command -v "$1"', "sh", program]).status !== 0);
  if (missing.length > 0 && process.env.CI === "true") throw new Error(`CI must install: ${missing.join(", ")}`);
  return missing.length === 0;
}
