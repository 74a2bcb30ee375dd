import { isDelegationTool } from "../delegation/tools.ts";

export const SHELL_TOOLS = ["bash", "powershell", "ssh_exec"];
const WRITING_TOOLS = ["edit", "write", "apply_patch", "update_plan"];

/** True for the tools that no list of names unlocks. */
export const isGuarded = (name: string) =>
  WRITING_TOOLS.includes(name) || SHELL_TOOLS.includes(name) || isDelegationTool(name);
