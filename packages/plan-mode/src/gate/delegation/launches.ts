import { quote } from "@pi-plan/core";
import { READERS } from "@pi-plan/core/internal/tool-names";
import { agentFiles } from "./agent-files.ts";
import {
  checkArguments,
  type DelegationCall,
  type DelegationVerdict,
  INSTEAD,
  type Input,
  isObject,
  unsafe,
} from "./verdict.ts";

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
