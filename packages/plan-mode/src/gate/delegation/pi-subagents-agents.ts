import { createRequire } from "node:module";
import { quote } from "@pi-plan/core";
import { type Origin, readJson } from "./origin.ts";
import { isObject, words } from "./verdict.ts";

/** An agent as pi-subagents resolves it, with the overrides from Pi's settings applied. */
export interface Agent {
  [field: string]: unknown;
  name: string;
  source: string;
  tools?: string[];
  output?: string;
  runner?: { type: string };
}

interface Discovery {
  discoverAgents(cwd: string, scope: string, provider?: string): { agents: Agent[] };
  discoverAgentsAll(cwd: string): { userSettingsPath: string; projectSettingsPath: string | null };
  resolveAgentName(name: string, agents: Agent[]): { agent?: Agent };
}

/**
 * Every definition that `name` could stand for; which one depends on project trust and on the model's provider.
 * The package's own discovery answers, because its public preflight leaves out runners and acceptance commands.
 * Throws if that module has moved.
 */
export function definitionsOf(origin: Origin, name: string, scope: string, cwd: string): Agent[] {
  const discovery: Discovery = createRequire(origin.manifest)("./src/agents/agents.js");
  const { userSettingsPath, projectSettingsPath } = discovery.discoverAgentsAll(cwd);
  const providers = [userSettingsPath, projectSettingsPath].flatMap((file) => {
    const subagents = file ? readJson(file).subagents : undefined;
    return isObject(subagents) ? Object.keys(subagents.agentOverridesByProvider ?? {}) : [];
  });
  const scopes = scope === "both" ? ["both", "user"] : [scope];
  return scopes.flatMap((scope) =>
    [undefined, ...providers].flatMap(
      (provider) => discovery.resolveAgentName(name, discovery.discoverAgents(cwd, scope, provider).agents).agent ?? [],
    ),
  );
}

/** Fields that shape the prompt, the model or the limits, or that the ceiling overrules. */
const HARMLESS_FIELDS = words(`
  name localName packageName packageSourceName packageSourceVersion packageSourceRoot description advertise aliases
  source filePath discoveryPriority definitionDigest override extraFields disabled interactive
  systemPrompt systemPromptMode inheritProjectContext inheritGlobalContext inheritSkills skills skillPath memory
  defaultContext defaultReads defaultProgress defaultAsync defaultTimeoutMs defaultToolTimeoutMs toolBudget
  model modelProvider modelSource fast thinking maxThinking output outputMode outputSchema acceptanceRole runner
  tools excludeTools mcpDirectTools mutationTools permissions extensions extensionsFromDefault subagentOnlyExtensions
  allowNestedSubagents allowedAgents maxSubagentDepth defaultAcceptance`);

/** What the agent would do in spite of the ceiling, which governs only the tools of a Pi child. */
export function objectionTo(agent: Agent): string | undefined {
  if (agent.runner && agent.runner.type !== "pi") return "runs an external program";
  if (isObject(agent.defaultAcceptance) && agent.defaultAcceptance.verify) return "runs acceptance commands";
  if (agent.machine) return "runs on another machine";
  if (agent.launcher) return "starts through a launcher command";
  // The ceiling would hold these too, but they could not do their job under it.
  if (agent.acceptanceRole === "writer" || agent.tools?.includes("edit")) return "is made for editing";
  if (agent.source === "builtin") return undefined;
  const unknown = Object.keys(agent).find((field) => agent[field] !== undefined && !HARMLESS_FIELDS.includes(field));
  return unknown && `sets ${quote(unknown)}, which is not known to be free of side effects`;
}
