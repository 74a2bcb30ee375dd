// A check as the shell gets it, whether it is tried before approval or run after.

import { join } from "node:path";
import type { Plan } from "@pi-plan/core/internal";
import { realPath } from "../base/files.ts";
import { projectRoot } from "../base/git.ts";
import { shellQuote } from "../base/values.ts";

/** The folder in which a plan's checks run, if it is not the working directory. */
export function checksFolder({ directory }: Plan, cwd: string): string | undefined {
  const folder = directory === undefined ? undefined : join(projectRoot(cwd), directory);
  return folder === realPath(cwd) ? undefined : folder;
}

/** A pipeline's last stage that only shows what it is given. */
const SHOWS_OUTPUT = /(?<!\|)\|&?\s*(tail|head|tee|cat)\b(?:>&|[^|;&])*(?:$|&&|;)/g;

/**
 * Keeps `npm test | tail` and `npm test; echo done` from hiding a failure. A check with only other pipes is the
 * author's own test, and is left to decide.
 */
export function checkLine(command: string, folder: string | undefined): string {
  const showers = [...command.matchAll(SHOWS_OUTPUT)].map(([, program]) => program);
  return [
    folder && `cd ${shellQuote(folder)} || exit 127`,
    showers.length > 0 && "set -o pipefail",
    // Otherwise a command with more to print dies of SIGPIPE.
    showers.includes("head") && 'head() { command head "$@"; cat >/dev/null; }',
    /;\s*(?:echo|printf)\b[^|;&]*$/.test(command) && "set -e",
    command,
  ]
    .filter(Boolean)
    .join("\n");
}
