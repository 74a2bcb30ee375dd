import { quote } from "@pi-plan/core";
import { STATUS_TOOLS } from "@pi-plan/core/internal/tool-names";
import { messageOf } from "../../base/values.ts";
import { judgeLaunches, LAUNCHERS } from "./launches.ts";
import { originOf } from "./origin.ts";
import { judgePiSubagents } from "./pi-subagents.ts";
import { type DelegationCall, type DelegationVerdict, INSTEAD, unsafe } from "./verdict.ts";

/** Judges one call of a delegation tool by what its agents and arguments can do. Never throws. */
export function judgeDelegation(call: DelegationCall): DelegationVerdict {
  try {
    const verdict = judge(call);
    // A repository can give a tool of its own any name, so the user decides.
    const isOnTrust = verdict.kind === "query" && call.tool.sourceInfo.scope === "project";
    return isOnTrust ? { kind: "read-only", summary: `${call.tool.name} ${JSON.stringify(call.input)}` } : verdict;
  } catch (error) {
    return unsafe(`The agent's definition could not be checked: ${quote(messageOf(error))}. ${INSTEAD}`);
  }
}

function judge(call: DelegationCall): DelegationVerdict {
  const { name } = call.tool;
  if (STATUS_TOOLS.includes(name)) return { kind: "query" };
  if (name === "subagent_supervisor" && ["list", "pending", "status"].includes(call.input.action as string)) {
    return { kind: "query" };
  }
  const origin = name === "subagent" ? originOf(call.tool) : undefined;
  if (origin?.name === "pi-subagents") return judgePiSubagents(call, origin);
  if (origin?.name === "@narumitw/pi-subagents") {
    return unsafe("This tool does not limit its agents to reading. Use subagent_consult, which does.");
  }
  const launcher = LAUNCHERS[name];
  return launcher
    ? judgeLaunches(call, launcher)
    : unsafe(`${name} can start or direct an agent that writes. ${INSTEAD}`);
}
