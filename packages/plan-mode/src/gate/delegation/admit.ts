import type { Verdict } from "@pi-plan/core";
import { quote, STATUS_TOOLS } from "@pi-plan/core/internal";
import { messageOf } from "../../base/values.ts";
import { type Call, type Input, RUN, refuse, type Settled } from "../call.ts";
import { guardArguments } from "../rewrites.ts";
import { type DelegationCall, type DelegationVerdict, INSTEAD, judgeLaunches, LAUNCHERS, unsafe } from "./launches.ts";
import { holdCeiling, judgePiSubagents, originOf } from "./pi-subagents.ts";

const ASK: Verdict = { kind: "ask", why: "Each delegation needs consent, even one that can only read.", offers: [] };

/** Judges calls that start or direct sub-agents, and keeps those of pi-subagents to reading for the round. */
export class Delegation {
  #ceiling: { dispose(): void } | undefined;

  async admit(call: Call): Promise<Settled> {
    const { rt, event, tool } = call;
    if (!tool) return refuse(`Pi does not say where ${event.toolName} comes from. Explore without it.`);
    this.#ceiling ??= holdCeiling(rt.pi.getAllTools(), rt.ctx.sessionManager.getSessionId());
    const judge = (input: Input) => judgeDelegation({ tool, input, ...rt.place, ceilingHeld: !!this.#ceiling });

    const judged = judge(call.input);
    if (judged.kind === "unsafe") return refuse(judged.reason);
    if (judged.kind === "read-only") {
      const verdict = await call.settle(ASK, { title: "Start a sub-agent while planning?", shown: judged.summary });
      if (verdict.kind === "refuse") return verdict;
    }
    guardArguments(call, (input) => {
      const again = judge(input);
      if (again.kind === "unsafe") return again.reason;
      return again.kind === judged.kind ? undefined : "It now starts an agent. Send that call yourself.";
    });
    return RUN;
  }

  release(): void {
    this.#ceiling?.dispose();
    this.#ceiling = undefined;
  }
}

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
