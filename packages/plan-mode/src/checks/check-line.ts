/** A pipeline's last stage that only shows what it is given. */
const SHOWS_OUTPUT = /(?<!\|)\|&?\s*(tail|head|tee|cat)\b(?:>&|[^|;&])*(?:$|&&|;)/g;

/**
 * Keeps `npm test | tail` and `npm test; echo done` from hiding a failure. A check with only other pipes is the
 * author's own test, and is left to decide.
 */
export function withoutDisplay(command: string): string {
  const showers = [...command.matchAll(SHOWS_OUTPUT)].map(([, program]) => program);
  return [
    showers.length > 0 && "set -o pipefail",
    // Otherwise a command with more to print dies of SIGPIPE.
    showers.includes("head") && 'head() { command head "$@"; cat >/dev/null; }',
    /;\s*(?:echo|printf)\b[^|;&]*$/.test(command) && "set -e",
    command,
  ]
    .filter(Boolean)
    .join("\n");
}

/** Whether a check exits with 0 however its test went: `x || true`, `x && echo yes || echo no`. */
export const hidesExitCode = (command: string): boolean =>
  /(?:\|\||;)\s*(?:true|:|exit 0)\s*$|\|\|\s*(?:echo|printf)\b(?:'[^']*'|"[^"]*"|>&|[^|;&'"])*$/.test(command);
