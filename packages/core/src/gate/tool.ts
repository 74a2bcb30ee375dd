import type { Grant, RoundTools } from "../machine/state.ts";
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

// A gateway is one tool with many actions: an MCP adapter, a process manager.

/** A call's arguments, and the names of those that its tool declares. */
export interface ToolArguments {
  given: Readonly<Record<string, unknown>>;
  declared: readonly string[];
}

/** The arguments by which such tools are told what to do. */
const SELECTORS = "action operation op method subcommand server connect tool tool_name toolName command".split(" ");

/** Popular gateways, with the actions that only read. pi-mcp-adapter reports, lists or searches when it is given none. */
const READING_ACTIONS: ReadonlyMap<string, RegExp> = new Map([
  ["mcp", /^(action=(status|list|search)( |$))?(server=[\w.-]+)?$/],
  ["process", /^action=(list|output|logs)$/],
  ["todo", /^action=(list|get)$/],
]);

function selectorsOf(name: string, keys: readonly string[]): string[] {
  // In `{ name, arguments }` the name is that of the tool to call, as in MCP's own requests.
  const forwards = keys.includes("arguments") || keys.includes("args");
  return [...SELECTORS, ...(forwards ? ["name"] : []), ...(name === "mcpScript" ? ["code"] : [])];
}

const spelled = (value: unknown) =>
  typeof value === "string" && /^[\w.:/-]+$/.test(value) ? value : JSON.stringify(value);

/**
 * What a call asks of a gateway, as in `server=docs tool=lookup`. Empty if it names no action, and undefined for a
 * tool that does only one thing.
 */
export function actionOf(name: string, { given, declared }: ToolArguments): string | undefined {
  const selectors = selectorsOf(name, [...declared, ...Object.keys(given)]);
  const batched: unknown[] = Object.values(given).filter(Array.isArray).flat();
  const pairs = [given, ...batched].flatMap((part) =>
    selectors.flatMap((key) => {
      const value: unknown = Object(part)[key] ?? "";
      return value === "" ? [] : `${key}=${spelled(value)}`;
    }),
  );
  const isGateway = pairs.length > 0 || READING_ACTIONS.has(name) || selectors.some((key) => declared.includes(key));
  return isGateway ? [...new Set(pairs)].join(" ") : undefined;
}

export const isReadingAction = (name: string, action: string): boolean =>
  READING_ACTIONS.get(name)?.test(action) ?? false;
