import { homedir } from "node:os";
import { resolve } from "node:path";

/** A path as typed into Pi: perhaps quoted, perhaps after the `@` of file completion, perhaps from `~`. */
export function resolveTypedPath(typed: string, cwd: string): string {
  const path = typed
    .trim()
    .replace(/^@\s*/, "")
    .replace(/^(["'])(.*)\1$/s, "$2");
  return resolve(
    cwd,
    path.replace(/^~(?=$|[/\\])/, () => homedir()),
  );
}
