import type { In } from "@pi-plan/core/internal";
import { textOf } from "../pi/messages.ts";
import { readState } from "../session/journal/read.ts";
import type { Journaled } from "../session/ports.ts";

const PLAN_BLOCK = /^ {0,3}<proposed_plan>\s*$.*^ {0,3}<\/proposed_plan>\s*$/ims;

/**
 * What the model said while it dealt with the user's last comments or request. The review opens over the transcript
 * before that can be read. Talk that led to the first proposal, or to no revision, is no reply.
 */
export function modelReply({ ctx, journal }: Journaled, { plan, round }: In<"ready">): string {
  const branch = ctx.sessionManager.getBranch();
  const asked = branch.findLastIndex((entry) => entry.type === "message" && entry.message.role === "user");
  const then = readState(branch.slice(0, Math.max(0, asked)), journal, () => round);
  if (!then || !("state" in then) || then.state.phase !== "ready" || then.state.plan.id !== plan.id) return "";
  if (then.state.review.comments !== "sent" && then.state.plan.revision === plan.revision) return "";
  return branch
    .slice(asked + 1)
    .map((entry) => (entry.type === "message" && entry.message.role === "assistant" ? textOf(entry.message) : ""))
    .map((text) => text.replace(PLAN_BLOCK, "").trim())
    .filter(Boolean)
    .join("\n\n");
}
