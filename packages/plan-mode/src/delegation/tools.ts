/** Tools that only report on agents and their runs. */
export const STATUS_TOOLS: readonly string[] = [
  "bg_wait",
  "subagent_wait",
  "subagents_enable",
  "subagent_inspect",
  "get_subagent_result",
  "agent_result",
  "swarm_status",
  "workflow_status",
];

const DIRECTING_TOOLS: readonly string[] = [
  "subagent",
  "subagent_launch",
  "subagent_supervisor",
  "subagent_consult",
  "subagent_spawn",
  "subagent_send",
  "subagent_manage",
  "subagent_mailbox",
  "Agent",
  "steer_subagent",
  "agent_run",
  "swarm_run",
  "workflow",
];

/** True for the tools of the sub-agent packages. Their children run out of the gate's sight. */
export const isDelegationTool = (name: string): boolean =>
  DIRECTING_TOOLS.includes(name) || STATUS_TOOLS.includes(name);
