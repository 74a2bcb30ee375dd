import {
  type Comment,
  type In,
  isDone,
  isOpen,
  type Plan,
  type PlanStep,
  readPlan,
  stateOf,
} from "@pi-plan/core/internal";
import type { ReviewScreen, Comment as ShownComment } from "@pi-plan/ui";
import type { App } from "../app.ts";
import { listed, titleOf } from "../base/labels.ts";
import { answerLine } from "../briefing/plan-for-model.ts";
import { checksFolder } from "../checks/runner.ts";
import { branchHere } from "../implement/branch.ts";
import { textOf } from "../pi/entries.ts";
import { DRAFT_LEFT_OUT, type Runtime } from "../session/runtime.ts";
import type { ModelChoice } from "../settings/settings.ts";
import { changedFilesHint, missingPaths } from "../store/grounding.ts";
import { readState } from "../store/migrations/read.ts";
import { trialPatchOf } from "../store/trial-patch.ts";

export type Action = ReturnType<typeof actions>[number]["id"];

/** What differs between one showing of the review and the next. */
export interface Showing {
  /** The model that the user picked for this approval alone. */
  once?: ModelChoice;
  /** Enter runs it, so a review that the user did not ask for has none. */
  selected?: Action;
  /** Why the review is up. It covers Pi's notifications, so it has to say that itself. */
  notice?: string;
}

const FINISHED =
  "This plan is finished, and approving starts it again. After /plan exit it can be verified, undone or committed";
const AMENDMENT = "This amends the approved plan. Unchanged steps keep their state; discarding it resumes that plan";

/** The screen names every author but the user. */
const shownComment = ({ author, approved: _approved, ...comment }: Comment): ShownComment =>
  author === "user" ? comment : { ...comment, author };

const shownSuggestion = (comment: Comment): ShownComment => ({ ...shownComment(comment), suggested: true });

export function reviewScreen(app: App, state: In<"ready">, { once, selected, notice }: Showing): ReviewScreen<Action> {
  const { plan, review } = state;
  const hasPatch = trialPatchOf(plan) !== undefined;
  const reading = readPlan(plan.text);
  return {
    kind: "review",
    title: titleOf(plan.text),
    plan: plan.text,
    previous: plan.previous,
    comments: [...plan.notes.map(shownComment), ...(review.suggestions ?? []).map(shownSuggestion)],
    earlierComments: review.answered.map(shownComment),
    reply: modelReply(app.rt, state),
    alternatives: plan.alternatives,
    hints: [
      ...(notice ? [notice] : []),
      ...(state.round.draft ? [DRAFT_LEFT_OUT] : []),
      ...(state.finished?.id === plan.id ? [FINISHED] : []),
      ...(state.amending ? [AMENDMENT] : []),
      ...reading.faults.map(({ line, why }) => `The check on line ${line} will not run. ${why}`),
      ...reviewHints(app.rt, plan),
    ],
    steps: reading.steps.map(({ from, to }, at) => ({
      id: String(at + 1),
      from,
      to,
      state: plan.steps[at] && stateOf(plan.steps[at]).state,
    })),
    checks: [...reading.steps.flatMap(({ checks }) => checks), ...reading.checks].map(({ line, command, expect }) => ({
      line,
      command,
      expectsNothing: expect !== "pass",
    })),
    checksLeftOut: plan.checksLeftOut,
    actions: actions(app, once)
      .filter(({ id }) => id !== "stepwise" || plan.steps.filter(isOpen).length > 1)
      .filter(({ id }) => id !== "branch" || !(state.amending || branchHere(app.rt)))
      .filter(({ id }) => id !== "trial" || hasPatch),
    selected,
  };
}

/** The two ways to approve, each naming the model that will do the work. */
export const approvals = ({ models }: App, once?: ModelChoice) => ({
  here: { label: "Implement here", description: `With ${models.expected("here", once)}, in this conversation` },
  fresh: {
    label: "Start fresh and implement",
    description: `With ${models.expected("fresh", once)}, in a new session`,
  },
});

function actions(app: App, once: ModelChoice | undefined) {
  const { here, fresh } = approvals(app, once);
  const builder = once ? app.models.expected("here", once) : "another model";
  const all = [
    { id: "here", key: "h", ...here },
    { id: "fresh", key: "n", ...fresh },
    { id: "stepwise", label: "Implement step by step", description: "Here, with a pause after each step" },
    { id: "branch", label: "Implement on a branch", description: "Your folder does not change until you merge" },
    { id: "model", label: "Change model…", description: `Build with ${builder}, for this once` },
    { id: "revise", key: "r", label: "Revise", description: "Send your comments; with none, say what to change" },
    { id: "edit", role: "edit", label: "Edit", description: "Open the plan in your editor" },
    { id: "trial", key: "t", label: "View the trial's changes", description: "What was tried; none of it is applied" },
    { id: "critique", label: "Second opinion…", description: "Have another model check the plan against the code" },
    { id: "export", label: "Export plan…", description: "Write Markdown or an HTML page" },
    { id: "save", label: "Save for later", description: "Put the plan aside and leave planning" },
    { id: "stay", role: "dismiss", label: "Stay in Plan mode", description: "Keep the plan and discuss it" },
    { id: "discard", label: "Discard plan and exit", description: "Leave planning; the plan's file stays" },
  ] as const;
  // An RPC client may choose by position, so there the actions of later releases stay at the end.
  const later = app.rt.ctx.mode === "tui" ? [] : ["critique", "stepwise", "branch"];
  return all.toSorted((a, b) => later.indexOf(a.id) - later.indexOf(b.id));
}

const PLAN_BLOCK = /^ {0,3}<proposed_plan>\s*$.*^ {0,3}<\/proposed_plan>\s*$/ims;

/**
 * What the model said while it dealt with the user's last comments or request. The review opens over the transcript
 * before that can be read. Talk that led to the first proposal, or to no revision, is no reply.
 */
function modelReply({ ctx, journal }: Runtime, { plan, round }: In<"ready">): string {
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

const numbersOf = ({ steps }: Plan, test: (step: PlanStep) => boolean) =>
  steps.flatMap((step, at) => (test(step) ? [at + 1] : []));

/** What a reviewer should know beside the plan's text. None of it blocks an approval. */
export function reviewHints(rt: Runtime, plan: Plan): string[] {
  const done = numbersOf(plan, isDone);
  const skipped = numbersOf(plan, ({ status }) => status.state === "skipped");
  const missing = missingPaths(plan.text, rt.ctx.cwd);
  const folder = checksFolder(plan, rt.ctx.cwd);
  const claimed = plan.decisions.filter(({ author }) => author);
  return [
    done.length > 0 && `Already done: step ${listed(done, 20)}`,
    skipped.length > 0 && `Left out: step ${listed(skipped, 20)}`,
    ...claimed.map((decision) => `An answer in the repository's record: ${answerLine(decision)}`),
    folder && `Its checks run in ${folder}`,
    missing.length > 0 && `Not found, and not called new: ${listed(missing)}`,
    changedFilesHint(rt, plan),
  ].filter((hint) => typeof hint === "string");
}
