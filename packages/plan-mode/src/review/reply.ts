import type { In } from "@pi-plan/core/internal";
import { textOf } from "../pi/messages.ts";
import { readState } from "../session/journal/read.ts";
import type { Runtime } from "../session/runtime.ts";

const PLAN_BLOCK = /^ {0,3}<proposed_plan>\s*$.*^ {0,3}<\/proposed_plan>\s*$/ims;

/**
 * What the model has said since the user last commented on this plan or asked about it. The review covers the
 * transcript, and opens before that can be read. Talk that led up to the first proposal is no reply.
 */
export function modelReply({ ctx, journal }: Pick<Runtime, "ctx" | "journal">, { plan, round }: In<"ready">): string {
  const branch = ctx.sessionManager.getBranch();
  const asked = branch.findLastIndex((entry) => entry.type === "message" && entry.message.role === "user");
  const then = readState(branch.slice(0, Math.max(0, asked)), journal, () => round);
  if (!then || !("state" in then) || then.state.phase !== "ready" || then.state.plan.id !== plan.id) return "";
  return branch
    .slice(asked + 1)
    .map((entry) => (entry.type === "message" && entry.message.role === "assistant" ? textOf(entry.message) : ""))
    .map((text) => text.replace(PLAN_BLOCK, "").trim())
    .filter(Boolean)
    .join("\n\n");
}
