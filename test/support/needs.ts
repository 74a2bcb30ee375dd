import { spawnSync } from "node:child_process";

export function isUsable(program: string): boolean {
  // bubblewrap is often installed where the system denies it namespaces, as on Ubuntu 24.04 and in containers.
  if (program === "bwrap") return spawnSync("bwrap", ["--ro-bind", "/", "/", "--unshare-net", "true"]).status === 0;
  return spawnSync("sh", ["-c", 'command -v "$1"', "sh", program]).status === 0;
}

/** For `describe.runIf(needs("bwrap"))`. In CI a missing program is an error, so that nothing skips unseen. */
export function needs(...programs: string[]): boolean {
  const missing = programs.filter((program) => !isUsable(program));
  if (missing.length > 0 && process.env.CI === "true") {
    throw new Error(`Missing or unable to run: ${missing.join(", ")}. Fix that, or unset CI to skip these tests.`);
  }
  return missing.length === 0;
}
