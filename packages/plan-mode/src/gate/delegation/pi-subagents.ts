import { existsSync, readFileSync, realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { isAbsolute, join } from "node:path";
import type { ToolInfo } from "@earendil-works/pi-coding-agent";
import { quote, READERS } from "@pi-plan/core/internal";
import { withParents } from "@pi-plan/sandbox/internal";
import type { Input } from "../call.ts";
import {
  checkArguments,
  type DelegationCall,
  type DelegationVerdict,
  INSTEAD,
  isObject,
  unsafe,
  words,
} from "./launches.ts";

const QUERIES = words(`
  list get models guide status children.list mission.list mission.show schedule.list schedule.show schedule.history`);
const STOPS = ["stop", "interrupt"];
const ACTION_ARGUMENTS = words(`
  action agent agentScope id runId index view lines topic search capabilities missionId missionScope`);
const LAUNCH_ARGUMENTS = words(`
  agent task agentScope async context model thinking skill artifacts outputSchema maxOutput includeProgress chatProgress
  timeoutMs maxRuntimeMs toolTimeoutMs toolBudget usageBudget`);

/** The `subagent` tool of the pi-subagents package. */
export function judgePiSubagents(call: DelegationCall, origin: Origin): DelegationVerdict {
  // Most arguments may stand at the top or in `options`. The package refuses two different values for one.
  const { options = {}, ...top } = call.input;
  if (!isObject(options)) return unsafe('"options" must be an object.');
  const harmless = top.action === undefined ? LAUNCH_ARGUMENTS : ACTION_ARGUMENTS;
  const refusal =
    judgeAction(top.action) ?? checkArguments(top, harmless, call.cwd) ?? checkArguments(options, harmless, call.cwd);
  if (refusal) return refusal;
  const input = { ...options, ...top };
  if (top.action === undefined) return judgeLaunch(call, origin, input);
  if (QUERIES.includes(String(top.action))) return { kind: "query" };
  return { kind: "read-only", summary: `${top.action} the run ${String(input.id ?? input.runId ?? "")}`.trim() };
}

function judgeAction(action: unknown): DelegationVerdict | undefined {
  if (action === undefined || [...QUERIES, ...STOPS].includes(action as string)) return undefined;
  return unsafe(
    `The action ${quote(String(action))} can change files or direct an agent that writes. Use list, get, status or guide, or start a new agent with a task.`,
  );
}

function judgeLaunch(call: DelegationCall, origin: Origin, input: Input): DelegationVerdict {
  const { agent: name, task = "", agentScope } = input;
  if (typeof name !== "string" || typeof task !== "string") return unsafe('Give one "agent" and its "task".');
  if (!call.ceilingHeld) {
    return unsafe(
      `The children of pi-subagents ${origin.version} could not be limited to reading; that takes ${FIRST_SOUND_VERSION} or later. ${INSTEAD}`,
    );
  }
  const scope = agentScope === "user" || agentScope === "project" ? agentScope : "both";
  const definitions = definitionsOf(origin, name, scope, call.cwd);
  if (definitions.length === 0) {
    return unsafe(`No agent ${quote(name)} is defined. Find one with the action "list".`);
  }
  const objection = definitions.map(objectionTo).find((found) => found !== undefined);
  if (objection)
    return unsafe(`The agent ${quote(name)} ${objection}. Choose one that only reads, or explore yourself.`);

  const config = readJson(join(call.agentDir, "extensions/subagent/config.json"));
  // A bare file name is kept with the session's artifacts; any other output can land in the project.
  const isKeptAside = (output: string) => /^\w[\w.-]*$/.test(output) && !config.singleRunOutputBaseDir;
  const output = definitions.map((agent) => agent.output).find((path) => path && !isKeptAside(path));
  if (output && input.output !== false) {
    return unsafe(
      `The agent ${quote(name)} saves its answer as ${quote(output)}. Send the call again with output: false.`,
    );
  }
  if (config.worktree && input.worktree !== false) {
    return unsafe("pi-subagents is set to create a git worktree. Send the call again with worktree: false.");
  }
  const setting = settingThatWritesHere(config);
  if (setting)
    return unsafe(`The ${setting} setting of pi-subagents makes each run write into the project. ${INSTEAD}`);
  return { kind: "read-only", summary: `${name}, limited to ${READERS.join(", ")}: ${task}` };
}

function settingThatWritesHere(config: Input): string | undefined {
  const isRelative = (path: unknown) => typeof path === "string" && !isAbsolute(path) && !path.startsWith("~/");
  if (config.artifactDir === "project") return "artifactDir";
  if (isRelative(config.defaultSessionDir)) return "defaultSessionDir";
  const missions = isObject(config.missions) && config.missions.enabled !== false ? config.missions : {};
  return isRelative(missions.directory) || isRelative(missions.globalIndexDir) ? "missions" : undefined;
}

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
function definitionsOf(origin: Origin, name: string, scope: string, cwd: string): Agent[] {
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
function objectionTo(agent: Agent): string | undefined {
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

/** Before this release, background children ignored a ceiling that was registered under the session's id. */
const FIRST_SOUND_VERSION = "0.83.1";

/** Limits the children of pi-subagents to reading. Undefined if it is not installed, or takes no such ceiling. */
export function holdCeiling(tools: readonly ToolInfo[], sessionId: string): { dispose(): void } | undefined {
  try {
    const tool = tools.find(({ name }) => name === "subagent");
    const origin = tool && originOf(tool);
    if (origin?.name !== "pi-subagents") return undefined;
    if (origin.version.localeCompare(FIRST_SOUND_VERSION, "en", { numeric: true }) < 0) return undefined;
    // It is installed beside us, not below us, so it is resolved from its own folder.
    const api = createRequire(origin.manifest)("pi-subagents/capability-ceiling");
    const ceiling = { allowedTools: READERS, denyExtensions: true };
    return api.registerSubagentCapabilityCeiling({ sessionId, source: "plan-mode", ceiling });
  } catch {
    // Without a ceiling, every launch is refused with that as its reason.
    return undefined;
  }
}

export interface Origin {
  /** The path of its package.json. */
  manifest: string;
  name: string;
  version: string;
}

/** The package whose file registered `tool`, however it was installed. Several packages share one tool name. */
export function originOf(tool: ToolInfo): Origin | undefined {
  const { path } = tool.sourceInfo;
  if (!existsSync(path)) return undefined;
  const manifest = [...withParents([realpathSync(path)])]
    .map((folder) => join(folder, "package.json"))
    .find(existsSync);
  const { name, version } = manifest ? readJson(manifest) : {};
  return manifest ? { manifest, name: String(name), version: String(version) } : undefined;
}

/** An absent file counts as empty. Throws if it is not JSON. */
function readJson(file: string): Record<string, unknown> {
  return existsSync(file) ? { ...JSON.parse(new TextDecoder().decode(readFileSync(file))) } : {};
}
