// Tools by what they can do.

/** Pi's own tools that only read. */
export const READERS: readonly string[] = ["read", "grep", "find", "ls"];
export const FILE_TOOLS: readonly string[] = ["edit", "write"];
export const SHELL_TOOLS: readonly string[] = ["bash", "powershell", "ssh_exec"];
export const PATCH_TOOLS: readonly string[] = ["update_plan", "apply_patch"];

/** Readers of popular extensions that declare no `readOnlyHint`. */
export const KNOWN_READERS: readonly string[] = [
  ...["web_enable", "web_search", "fetch_content", "get_search_content", "source_check", "lsp_diagnostics"],
  ...["firecrawl_search", "firecrawl_scrape", "firecrawl_map", "firecrawl_crawl_status"],
  ...["memory_read", "memory_search", "goal_status"],
];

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

/** True for the tools of the sub-agent packages. Their children make calls that the gate never sees. */
export const isDelegationTool = (name: string): boolean =>
  DIRECTING_TOOLS.includes(name) || STATUS_TOOLS.includes(name);

/** True for the tools that no list of names unlocks. */
export const isGuarded = (name: string): boolean =>
  [...FILE_TOOLS, ...PATCH_TOOLS, ...SHELL_TOOLS].includes(name) || isDelegationTool(name);
