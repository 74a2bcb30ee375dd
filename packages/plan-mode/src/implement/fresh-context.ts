// `stepContext: "fresh"`: each step starts from a short context, written with no model call.

import type { SessionEntry } from "@earendil-works/pi-coding-agent";
import type { In, Plan } from "@pi-plan/core/internal";
import { isDone } from "@pi-plan/core/internal";
import { listed, titleOf } from "../base/labels.ts";
import { field } from "../base/values.ts";
import { isEntry } from "../pi/entries.ts";
import { textOf } from "../pi/messages.ts";
import { ENTRY } from "../pi/names.ts";
import { isClaimedEvidence } from "../plans/claims.ts";
import { dossier, stepList } from "../plans/dossier.ts";
import { goOnRequest, usersOwnWords } from "./requests.ts";
import { filesOfStep } from "./work-done.ts";
import type { Working } from "./working.ts";

export async function freshContext({ rt, checkpoints }: Working, { plan, work }: In<"implementing">): Promise<string> {
  const finished: string[] = [];
  for (const [at, step] of plan.steps.entries()) {
    if (!("evidence" in step.status) || !isDone(step)) continue;
    const evidence = isClaimedEvidence(step.status.evidence) ? "Done elsewhere." : step.status.evidence;
    const files = await filesOfStep(checkpoints.store, plan, step.id).catch(() => undefined);
    finished.push(`- Step ${at + 1}: ${evidence}${files?.length ? ` Files: ${listed(files, 20)}` : ""}`);
  }
  const said = saidSinceApproval(rt.ctx.sessionManager.getBranch(), plan);
  const state = { phase: "implementing", plan, work } as const;
  return [
    "You are implementing this approved plan. The earlier conversation is left out, so read what you need again.",
    dossier(plan),
    said.length > 0 &&
      `What the user has said since approving it, oldest first:\n${said.map((text) => text.replace(/^/gm, "> ")).join("\n\n")}`,
    finished.length > 0 && `Finished so far:\n${finished.join("\n")}`,
    `Call plan_step_done after each step.\n${stepList(plan)}`,
    work.run.kind !== "paused" && goOnRequest(state),
  ]
    .filter(Boolean)
    .join("\n\n");
}

/** The user's own messages since the plan's first approval, without the requests that we sent for them. */
function saidSinceApproval(branch: readonly SessionEntry[], plan: Plan): string[] {
  const approvals = branch.flatMap((entry, at) =>
    isEntry(entry, ENTRY.approval) ? [{ at, title: titleOf(String(field(entry.data, "plan"))) }] : [],
  );
  const underThisTitle = approvals.findLastIndex(({ title }) => title !== titleOf(plan.text)) + 1;
  // An amendment may have changed the title.
  const first = approvals[Math.max(0, Math.min(underThisTitle, approvals.length - 1 - (plan.amendments?.length ?? 0)))];
  return branch
    .slice(first?.at ?? branch.length)
    .flatMap((entry) =>
      entry.type === "message" && entry.message.role === "user" ? [usersOwnWords(textOf(entry.message))] : [],
    )
    .filter(Boolean);
}
