import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { piCommand, preparePi } from "../../../../test/support/index.ts";
import { PLAN_MODE } from "../fixtures.ts";

export const prepare = (options = {}) => preparePi({ extensions: [PLAN_MODE], ...options });
export const fileIn = (stderr: string) => /^Plan file: (.*)$/m.exec(stderr)?.[1] ?? "";

/** Runs a line of bash in which `pi` is Pi with plan mode. */
export function shell(pi, line: string) {
  const script = `set -o pipefail; command=("$@"); pi() { "\${command[@]}" "$@"; }; exec </dev/null; ${line}`;
  return promisify(execFile)("bash", ["-c", script, "bash", ...piCommand(), ...pi.args()], {
    cwd: pi.cwd,
    env: pi.workspace.env,
  });
}
