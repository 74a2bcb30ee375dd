import type { Grant, RoundTools } from "../machine/state.ts";
import { actionOf, isReadingAction, type ToolArguments } from "./tool-actions.ts";
import { FILE_TOOLS, KNOWN_READERS, PATCH_TOOLS, READERS, SHELL_TOOLS } from "./tool-names.ts";
import { ask, isGranted, quote, type Verdict } from "./verdict.ts";

export interface ToolFacts {
  name: string;
  /** `user` is an extension that the user installed; a project or an MCP server can claim anything. */
  source: "built-in" | "user" | "project" | "mcp" | "unknown";
  readOnlyHint: boolean;
  delegates: boolean;
  /** With these, a tool that reaches many actions is judged and granted one action at a time. */
  arguments?: ToolArguments;
}

/** The call's arguments decide, and no list of tools can unlock it. */
type ByArguments = { kind: "file" } | { kind: "shell" } | { kind: "delegation" };

/** What happens to a tool while the gate is closed. The first rule that matches decides. */
export function judgeTool(tool: ToolFacts, tools: RoundTools, grants: readonly Grant[]): Verdict | ByArguments {
  const { name, source } = tool;
  const chosen = tools.chosen.includes(name);
  if (FILE_TOOLS.includes(name)) return { kind: "file" };
  if (tools.deselected.includes(name))
    return { kind: "refuse", why: `The user turned ${quote(name)} off for this round. Use another tool.` };
  // An extension that overrides one of Pi's tools must not bring back what the user left out.
  const builtIn =
    source === "built-in" || name === "bash" || name === "powershell" || (source === "user" && READERS.includes(name));
  if (builtIn && tools.onlyChosenBuiltIns && !chosen)
    return { kind: "refuse", why: `${quote(name)} is not in the user's defaultPlanTools. Use another tool.` };
  if (SHELL_TOOLS.includes(name)) return { kind: "shell" };
  if (tool.delegates) return { kind: "delegation" };
  if (PATCH_TOOLS.includes(name))
    return { kind: "refuse", why: `${quote(name)} is for implementing. Describe the change in the plan instead.` };
  if (chosen || (builtIn && READERS.includes(name))) return { kind: "run" };
  if (source === "user" && (tool.readOnlyHint || KNOWN_READERS.includes(name))) return { kind: "run" };
  const action = tool.arguments && actionOf(name, tool.arguments);
  if (source === "user" && action !== undefined && isReadingAction(name, action)) return { kind: "run" };
  // The settings may name a whole tool, though the dialog offers only the action.
  if (isGranted({ kind: "tools", value: name }, grants)) return { kind: "run" };
  const value = action === undefined ? name : `${name} ${action || "(no action)"}`;
  return ask(`${quote(name)} ${doubtAbout(tool)}.`, [{ kind: "tools", value }], grants);
}

function doubtAbout({ name, source, readOnlyHint }: ToolFacts): string {
  if (source === "built-in" && name === "codemode") return "runs a script, each of whose tool calls is still judged";
  if (READERS.includes(name)) return "is an extension's, in place of Pi's own";
  if (readOnlyHint && source === "mcp") return "only reads according to its MCP server, which cannot be checked";
  if (readOnlyHint && source === "project") return "only reads according to this project, which cannot be checked";
  return "is not known to only read";
}
