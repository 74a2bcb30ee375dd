import { realpathSync } from "node:fs";
import { isAbsolute, relative, resolve, sep } from "node:path";
import type { ToolInfo } from "@earendil-works/pi-coding-agent";
import { quote } from "./explain.ts";
import type { Classification } from "./types.ts";

const FILE_READERS = ["read", "grep", "find", "ls"];
/** `codemode` is here because the calls that its scripts make are judged one by one. */
const BUILT_IN_READERS = new Set([...FILE_READERS, "codemode", "tool_search"]);

/** A hint from an MCP server or from the project's own extensions is not the user's word. */
export function isReadingTool({ name, sourceInfo, annotations }: ToolInfo): boolean {
  if (sourceInfo.source === "builtin") return sourceInfo.path !== "builtin:mcp" && BUILT_IN_READERS.has(name);
  return sourceInfo.scope !== "project" && (annotations?.readOnlyHint === true || FILE_READERS.includes(name));
}

/** Why a command may not run in a read-only session, or undefined if it may. */
export function objection(command: string, result: Classification, cwd: string): string | undefined {
  const finding = result.findings.find(({ effect }) => effect === result.effect && effect !== "network");
  if (finding) return `\`${quote(command, finding.span)}\`: ${finding.reason}`;
  const foreign = result.gitDirectories.find(({ path }) => path === undefined || !isInProject(path, cwd));
  return foreign && `\`${quote(command, foreign.span)}\`: a repository outside the project can make git run programs`;
}

/** The folders above count too, since git looks for its repository there anyway. */
function isInProject(path: string, cwd: string): boolean {
  try {
    const route = relative(realpathSync(cwd), realpathSync(resolve(cwd, path)));
    const steps = route.split(sep);
    return !isAbsolute(route) && (steps[0] !== ".." || steps.every((step) => step === ".."));
  } catch {
    return false;
  }
}
