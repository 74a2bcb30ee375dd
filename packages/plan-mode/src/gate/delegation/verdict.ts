import { resolve } from "node:path";
import type { ToolInfo } from "@earendil-works/pi-coding-agent";
import { quote } from "@pi-plan/core";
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
  const [name] =
    Object.entries(input).find(
      ([name, value]) => value !== undefined && !harmless.includes(name) && !isOff(name, value),
    ) ?? [];
  if (name === undefined) return undefined;
  const effect = EFFECTS.get(name) ?? "is not known to be free of side effects";
  return unsafe(`The argument ${quote(name)} ${effect}. Send the call again without it, as one agent and its task.`);
}
