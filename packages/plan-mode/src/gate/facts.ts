import type { ToolInfo } from "@earendil-works/pi-coding-agent";
import type { ToolFacts } from "@pi-plan/core";
import { isDelegationTool } from "@pi-plan/core/internal/tool-names";
import { parametersOf } from "../pi/entries.ts";
import type { Input } from "./call.ts";

function sourceOf(tool: ToolInfo | undefined): ToolFacts["source"] {
  if (!tool) return "unknown";
  const { source, scope, path } = tool.sourceInfo;
  if (source === "builtin") return path === "builtin:mcp" ? "mcp" : "built-in";
  // `-e` files are temporary, and just as much the user's choice.
  return scope === "project" ? "project" : "user";
}

export const factsOf = (name: string, tool: ToolInfo | undefined, given?: Input): ToolFacts => ({
  name,
  source: sourceOf(tool),
  readOnlyHint: tool?.annotations?.readOnlyHint === true,
  delegates: isDelegationTool(name),
  arguments: given && { given, declared: parametersOf(tool) },
});
