import { execFile, spawnSync } from "node:child_process";
import { promisify } from "node:util";

/** With these, git neither refreshes its index nor starts a file monitor. */
const READ_ONLY = ["--no-optional-locks", "-c", "core.fsmonitor=false"];

const LIMITS = { encoding: "utf8", maxBuffer: 256 * 1024 * 1024, timeout: 20_000, windowsHide: true } as const;

/** Git's output; undefined outside a repository, or without git. */
export function gitSync(cwd: string, ...args: string[]): string | undefined {
  const { status, stdout } = spawnSync("git", [...READ_ONLY, ...args], { cwd, ...LIMITS });
  return status === 0 ? stdout.replace(/\n$/, "") : undefined;
}

export function git(cwd: string, ...args: string[]): Promise<string | undefined> {
  return promisify(execFile)("git", [...READ_ONLY, ...args], { cwd, ...LIMITS }).then(
    ({ stdout }) => stdout.replace(/\n$/, ""),
    () => undefined,
  );
}

export const splitNul = (output: string) => output.split("\0").filter((name) => name !== "");
