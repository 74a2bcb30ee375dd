import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { CONFIG_DIR_NAME, parseFrontmatter, type ToolInfo } from "@earendil-works/pi-coding-agent";
import { quote, READERS } from "@pi-plan/core/internal";
import { ifPossible, withParents } from "@pi-plan/sandbox/internal";
import type { Input } from "../call.ts";

export interface DelegationCall {
  tool: ToolInfo;
  input: Input;
  cwd: string;
  agentDir: string;
  /** Whether `holdCeiling` succeeded for this session. */
  ceilingHeld: boolean;
}

export type DelegationVerdict =
  /** Starts no agent and changes nothing. */
  | { kind: "query" }
  /** `summary` names the agents and their tasks, for the ask dialog. */
  | { kind: "read-only"; summary: string }
  /** `reason` gives the cause and what would work. */
  | { kind: "unsafe"; reason: string };

export const INSTEAD = "Explore with your own tools, or delegate after the plan is approved.";

export const unsafe = (reason: string): DelegationVerdict => ({ kind: "unsafe", reason });
export const words = (list: string) => list.trim().split(/\s+/);
export const isObject = (value: unknown): value is Input =>
  typeof value === "object" && value !== null && !Array.isArray(value);

const EFFECTS = new Map([
  ["gate", "runs a shell command"],
  ["acceptance", "can run shell commands"],
  ["output", "writes a file"],
  ["sessionDir", "writes files"],
  ["worktree", "creates a git worktree"],
  ["isolation", "creates a git worktree"],
  ["share", "uploads the session"],
  ["resume", "continues an agent that may write"],
  ["cwd", "moves the agent to another directory"],
  ...["workflow", "workflowScript", "script"].map((name) => [name, "runs a script that can start any agent"] as const),
]);

/** Refuses the first argument that is not listed as `harmless`, unless its value turns a known effect off. */
export function checkArguments(input: Input, harmless: readonly string[], cwd: string): DelegationVerdict | undefined {
  const isOff = (name: string, value: unknown) => {
    if (name === "cwd") return typeof value === "string" && resolve(cwd, value) === resolve(cwd);
    return name === "isolation" ? value === "none" : value === false && EFFECTS.has(name);
  };
  const given = Object.keys(input).filter((name) => input[name] !== undefined);
  const name = given.find((name) => !harmless.includes(name) && !isOff(name, input[name]));
  if (name === undefined) return undefined;
  const effect = EFFECTS.get(name) ?? "is not known to be free of side effects";
  return unsafe(`The argument ${quote(name)} ${effect}. Send the call again without it, as one agent and its task.`);
}

/** A tool that starts agents defined in Markdown files, with no ceiling to hold them. */
interface Launcher {
  /** The arguments that name the agent and its task. */
  agent: string;
  task: string;
  /** Further arguments without side effects. */
  harmless: readonly string[];
  /** Arguments that list several runs, and what else each run may carry. */
  lists?: { names: readonly string[]; harmless: readonly string[] };
  /** Agents that the package ships and that can only read, unless a file replaces them. */
  readingAgents?: readonly string[];
  /** An argument that must be true. */
  requires?: { name: string; because: string };
  /** The package itself limits every agent to reading. */
  limitsAgents?: boolean;
}

const PIFY = { agent: "agent", task: "task", readingAgents: ["scout", "reviewer"] };

export const LAUNCHERS: Readonly<Record<string, Launcher>> = {
  // Pi's example extension, and the many packages that grew from it.
  subagent: {
    agent: "agent",
    task: "task",
    harmless: ["agentScope", "confirmProjectAgents", "model"],
    lists: { names: ["tasks", "chain"], harmless: ["model"] },
  },
  subagent_consult: {
    agent: "agent",
    task: "task",
    harmless: ["agentScope", "timeoutMs", "thinkingLevel"],
    limitsAgents: true,
  },
  Agent: {
    agent: "subagent_type",
    task: "prompt",
    harmless: ["description", "model", "thinking", "max_turns", "run_in_background", "isolated"],
    requires: { name: "isolated", because: "the agent also gets the tools of your extensions" },
  },
  agent_run: { ...PIFY, harmless: ["background"] },
  swarm_run: {
    ...PIFY,
    harmless: ["context", "background", "on_upstream_failure"],
    lists: { names: ["items"], harmless: ["id", "needs"] },
  },
};

/** Shipped with a shell or more. A project's file does not tame them: an untrusted project's files are passed over. */
const WRITING_AGENTS = ["worker", "delegate", "general-purpose", "explore", "plan", "oracle", "researcher"];
const MAX_RUNS = 64;

export function judgeLaunches(call: DelegationCall, launcher: Launcher): DelegationVerdict {
  const { input, cwd } = call;
  const { names: listNames = [], harmless: perRun = [] } = launcher.lists ?? {};
  const naming = [launcher.agent, launcher.task];
  const listed = listNames.flatMap((name) => input[name] ?? []).map((run) => (isObject(run) ? run : { task: run }));
  if (listed.length > MAX_RUNS) return unsafe(`That is more than ${MAX_RUNS} tasks. Send fewer.`);

  const refusal = [
    checkArguments(input, [...naming, ...launcher.harmless, ...listNames], cwd),
    ...listed.map((run) => checkArguments(run, [...naming, ...perRun], cwd)),
  ].find((found) => found !== undefined);
  if (refusal) return refusal;
  if (launcher.requires && input[launcher.requires.name] !== true) {
    return unsafe(
      `Without ${launcher.requires.name}: true, ${launcher.requires.because}. Send the call again with it.`,
    );
  }

  const hasOwnRun = listed.length === 0 || input[launcher.task] !== undefined;
  const runs = [...(hasOwnRun ? [input] : []), ...listed].map((run: Input) => ({
    agent: run[launcher.agent] ?? input[launcher.agent],
    task: run[launcher.task],
  }));
  if (runs.some(({ task }) => typeof task !== "string"))
    return unsafe(`Give each agent its "${launcher.task}" as text.`);
  for (const agent of new Set(runs.map((run) => run.agent))) {
    const verdict = judgeAgent(agent, call, launcher);
    if (verdict) return verdict;
  }
  return { kind: "read-only", summary: runs.map(({ agent, task }) => `${agent}: ${task}`).join("\n") };
}

function judgeAgent(agent: unknown, call: DelegationCall, launcher: Launcher): DelegationVerdict | undefined {
  if (typeof agent !== "string" || !agent.trim()) {
    return unsafe(`Without "${launcher.agent}", an agent that writes may be chosen. Name one that only reads.`);
  }
  if (launcher.limitsAgents) return undefined;
  const wanted = `an agent whose file lists only ${READERS.join(", ")} under "tools"`;
  const files = agentFiles(agent, call.cwd, call.agentDir);
  const guilty = files.find((file) => file.objection);
  if (guilty)
    return unsafe(`The agent ${quote(agent)} (${guilty.path}) ${guilty.objection}. Use ${wanted}. ${INSTEAD}`);
  if (launcher.readingAgents?.includes(agent)) return undefined;
  const isShipped = WRITING_AGENTS.includes(agent.trim().toLowerCase());
  if (files.some((file) => file.scope === "user" || !isShipped)) return undefined;
  const others = [...(launcher.readingAgents ?? []), wanted].join(" or ");
  return unsafe(`Nothing shows that the agent ${quote(agent)} can only read. Use ${others}. ${INSTEAD}`);
}

interface AgentFile {
  path: string;
  scope: "user" | "project";
  /** Why this definition can do more than read. */
  objection?: string;
}

const HARMLESS_FIELDS = words(`
  name display_name description color tools model thinking max_turns prompt_mode system_prompt_mode inherit_skills`);

/** Every file that a package might take for the agent `name`: they differ in where they look and in which file wins. */
function agentFiles(name: string, cwd: string, agentDir: string): AgentFile[] {
  const folders = [
    { folder: join(agentDir, "agents"), scope: "user" as const },
    ...[...withParents([cwd])]
      .flatMap((directory) => [join(directory, CONFIG_DIR_NAME, "agents"), join(directory, ".agents/agents")])
      .map((folder) => ({ folder, scope: "project" as const })),
  ];
  return folders.flatMap(({ folder, scope }) =>
    markdownIn(folder).flatMap((path) => {
      const text = readFileSync(path, "utf8");
      return defines(name, path, text) ? [{ path, scope, objection: objectionTo(text) }] : [];
    }),
  );
}

function markdownIn(folder: string): string[] {
  if (!existsSync(folder)) return [];
  return readdirSync(folder)
    .map((name) => join(folder, name))
    .filter((path) => /\.md$/i.test(path) && statSync(path, { throwIfNoEntry: false })?.isFile());
}

/** Some packages name an agent after its file, others by a `name` line, which they read without a YAML parser. */
function defines(name: string, path: string, text: string): boolean {
  const lines = [...text.matchAll(/^\s*name\s*:\s*["']?(.*?)["']?\s*$/gim)].map(([, value]) => value);
  const names = [basename(path).slice(0, -".md".length), fieldsOf(text)?.name, ...lines];
  return names.some((found) => String(found).trim().toLowerCase() === name.trim().toLowerCase());
}

const fieldsOf = (text: string) => ifPossible(() => parseFrontmatter(text).frontmatter);

function objectionTo(text: string): string | undefined {
  const fields = fieldsOf(text);
  if (!fields) return "has front matter that is not valid YAML";
  const tools = [fields.tools ?? []].flat().flatMap((entry) => (typeof entry === "string" ? entry.split(",") : []));
  const names = tools.map((tool) => tool.trim()).filter(Boolean);
  if (names.length === 0) return "does not limit its tools";
  const beyond = names.find((tool) => !READERS.includes(tool));
  if (beyond) return `has the tool ${quote(beyond)}`;
  const unknown = Object.keys(fields).find((field) => !HARMLESS_FIELDS.includes(field));
  return unknown && `sets ${quote(unknown)}, which is not known to be free of side effects`;
}
