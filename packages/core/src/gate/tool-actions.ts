// Some tools are a door to many actions: an MCP gateway, a process manager.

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
