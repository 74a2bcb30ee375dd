// What is said to the implementing model on the user's behalf.

import type { SessionEntry } from "@earendil-works/pi-coding-agent";
import {
  editedTests,
  hasFailed,
  type In,
  isDone,
  isOpen,
  type Plan,
  type PlanStep,
  resultLine,
  stepsToDo,
  tracksSteps,
} from "@pi-plan/core/internal";
import type { App } from "../app.ts";
import { listed, titleOf } from "../base/labels.ts";
import { field } from "../base/values.ts";
import { dossier, notesOf, stepList } from "../briefing/plan-for-model.ts";
import { isEntry, textOf } from "../pi/entries.ts";
import { ENTRY } from "../pi/names.ts";

const numbers = ({ plan }: In<"implementing">, steps: readonly PlanStep[]) =>
  listed(
    steps.map((step) => plan.steps.indexOf(step) + 1),
    100,
  );

/** Where the run is to start and stop, if that is not obvious. */
function extent(state: In<"implementing">): string {
  const { plan, work } = state;
  const toDo = stepsToDo(state);
  const [first] = toDo;
  if (!first || !tracksSteps(state)) return ".";
  if (work.pace === "stepByStep") return `. Do only step ${numbers(state, [first])} for now.`;
  if (work.only) return `. Do only step${toDo.length > 1 ? "s" : ""} ${numbers(state, toDo)} for now.`;
  return first === plan.steps[0] && !plan.steps.some(isDone) ? "." : `, continuing at step ${numbers(state, [first])}.`;
}

/** `known` says that the conversation already holds the exact text. */
export const kickoff = (state: In<"implementing">, known: boolean): string =>
  [`Implement the plan${extent(state)}`, ...(known ? notesOf(state.plan) : [dossier(state.plan)])].join("\n\n");

export const IF_CHECK_IS_WRONG =
  "If a test or the check itself seems wrong, do not work around it: ask the user with plan_mode_question, or amend the plan.";

/** For edited tests that need a look. */
export const lookRequests = (plan: Plan): string[] =>
  editedTests(plan).flatMap(({ step, paths, concern }) =>
    concern
      ? `${step ? `Step ${step}` : "The work"} changed existing tests (${listed(paths)}). The check fails with them as they were, and ${concern}. So the plan is not done. Put them back, fix the code and tick again; if the old tests are wrong, say so to the user, who can accept yours with /plan done.`
      : [],
  );

export function goOnRequest(state: In<"implementing">): string {
  const { steps, checks } = state.plan;
  const failures = [
    ...steps.flatMap((step, at) => {
      const failed = isOpen(step) && step.status.state === "ticked" && step.checks.find(hasFailed);
      return failed ? [`Step ${at + 1}: ${resultLine(failed)}.`] : [];
    }),
    ...checks.filter(hasFailed).map((check) => `The whole plan's check ${resultLine(check)}.`),
  ];
  const advice = failures.length > 0 ? [`Fix the cause. ${IF_CHECK_IS_WRONG}`] : [];
  return [`Go on implementing the plan${extent(state)}`, ...failures, ...advice, ...lookRequests(state.plan)].join(
    "\n",
  );
}

export const reminder = (state: In<"implementing">): string =>
  `This reminder is automatic, and answers no question of yours. Still open: step ${numbers(state, stepsToDo(state).slice(0, state.work.pace === "stepByStep" ? 1 : undefined))}. Go on, and tick each with plan_step_done, or skip it there with the reason. If you need the user, ask with plan_mode_question; if they told you to stop, stop.`;

const ORDER =
  /^(?:Go on implementing|Implement) the plan(?:\.|\. Do only steps? [\d, ]+ for now\.|, continuing at step \d+\.)(?:\n+|$)/;

/** A message without what we wrote in it. Ours begin with an order, which a user's may too. */
export function usersOwnWords(message: string): string {
  const rest = message.replace(ORDER, "");
  return rest !== message &&
    /^(?:<plan>|Notes that the user approved|Step \d+: `|The whole plan's check|.* changed existing tests \()/.test(
      rest,
    )
    ? ""
    : rest;
}

// `stepContext: "fresh"`: each step starts from a short context, written with no model call.

export async function freshContext({ rt, checkpoints }: App, { plan, work }: In<"implementing">): Promise<string> {
  const finished: string[] = [];
  for (const [at, step] of plan.steps.entries()) {
    if (step.status.state !== "ticked" || !isDone(step)) continue;
    // Evidence that came with the repository was never put before the user.
    const evidence = step.status.by === "repository" ? "Done elsewhere." : step.status.evidence || "Done.";
    const files = await checkpoints.filesOfStep(plan, step.id);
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
