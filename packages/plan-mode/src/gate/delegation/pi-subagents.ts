import { isAbsolute, join } from "node:path";
import { quote } from "@pi-plan/core";
import { READERS } from "@pi-plan/core/internal/tool-names";
import { FIRST_SOUND_VERSION } from "./ceiling.ts";
import { type Origin, readJson } from "./origin.ts";
import { definitionsOf, objectionTo } from "./pi-subagents-agents.ts";
import {
  checkArguments,
  type DelegationCall,
  type DelegationVerdict,
  INSTEAD,
  type Input,
  isObject,
  unsafe,
  words,
} from "./verdict.ts";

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
