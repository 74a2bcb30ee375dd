import { unwatchFile, watchFile } from "node:fs";
import type { ExtensionCommandContext } from "@earendil-works/pi-coding-agent";
import { currentPlan, type In } from "@pi-plan/core";
import type { ReviewAction, ReviewAnswer, ReviewScreen } from "@pi-plan/ui";
import type { App } from "../app.ts";
import { planCommandName } from "../host.ts";
import { titleOf } from "../labels.ts";
import { pickModel } from "../models/pick.ts";
import { MESSAGE } from "../names.ts";
import { alternativeFeedback } from "../prompts/requests.ts";
import { REFUSALS } from "../refusals.ts";
import { fail, notify, output } from "../report.ts";
import type { Runtime } from "../runtime.ts";
import type { ModelChoice } from "../settings/settings.ts";
import { syncPlanFile } from "../working-copy.ts";
import { editPlan } from "./edit.ts";
import { exportFromReview } from "./export.ts";
import { reviewHints } from "./hints.ts";
import { implementFresh, implementHere } from "./implement.ts";
import { reopenSaved } from "./library.ts";

type Action = "here" | "fresh" | "model" | "revise" | "edit" | "export" | "save" | "stay" | "discard";

/** The review comes back, perhaps with a one-off model. */
type Again = { once: ModelChoice | undefined } | undefined;

const FILE_POLL_MS = 500;

/** Only a command can start a fresh session, so a review that opens by itself goes through ours. */
export function requestReview({ pi }: Runtime): void {
  pi.sendUserMessage(`/${planCommandName(pi)} review`, { expandPromptTemplates: true });
}

export async function offerReview(rt: Runtime): Promise<void> {
  if (rt.ctx.hasUI) return requestReview(rt);
  await printPlan(rt);
  // Pi prints a final reply unless a message follows it, and stdout is for the plan alone.
  rt.pi.sendMessage({ customType: MESSAGE.note, content: "The user has received the plan.", display: false });
}

async function printPlan(rt: Runtime): Promise<void> {
  const plan = currentPlan(rt.state);
  if (!plan) return;
  if (rt.ctx.mode === "print") await output(rt.ctx, plan.text);
  for (const hint of reviewHints(rt, plan)) notify(rt.ctx, hint);
  if (plan.file) notify(rt.ctx, `Plan file: ${plan.file}`);
}

/** Shows the ready plan, or the one put aside, until the user decides or leaves the screen. */
export async function review(app: App, ctx: ExtensionCommandContext): Promise<unknown> {
  const { rt } = app;
  if (!ctx.isIdle()) return fail(ctx, REFUSALS.busy);
  if (rt.state.phase === "implementing") return fail(ctx, "The plan is already approved. See it with /plan show.");
  if (rt.state.phase === "off" && !(await reopenSaved(rt))) return false;
  syncPlanFile(rt, { takeDraft: true });
  if (rt.state.phase !== "ready") return fail(ctx, REFUSALS.noPlan);
  if (!ctx.hasUI) return printPlan(rt);

  const { id } = rt.state.round;
  let again: Again = { once: undefined };
  while (again && !rt.closed && rt.state.phase === "ready" && rt.state.round.id === id)
    again = await reviewOnce(app, ctx, rt.state, again.once);
  return true;
}

async function reviewOnce(
  app: App,
  ctx: ExtensionCommandContext,
  state: In<"ready">,
  once?: ModelChoice,
): Promise<Again> {
  const { rt } = app;
  const { file } = state.round;
  let edited = false;
  // A new revision closes this screen, as it ends every wait.
  const onFileChange = () => {
    edited ||= !rt.closed && syncPlanFile(rt) === "edited";
  };
  rt.dispatch({ type: "shown" });
  const again = await rt.task(
    async (signal) => {
      if (file) watchFile(file, { interval: FILE_POLL_MS, persistent: false }, onFileChange);
      try {
        return await rt.screens.show(reviewScreen(app, state, once), ctx, {
          signal,
          onComments: (comments) => void (signal.aborted || rt.dispatch({ type: "commented", comments })),
        });
      } finally {
        if (file) unwatchFile(file, onFileChange);
      }
    },
    (answer) => (typeof answer === "object" ? decide(app, ctx, state, answer, once) : undefined),
  );
  return edited ? { once } : again;
}

function reviewScreen({ rt, models }: App, state: In<"ready">, once?: ModelChoice): ReviewScreen<Action> {
  const { revision, review } = state;
  const plan = currentPlan(state);
  const actions: ReviewAction<Action>[] = [
    {
      id: "here",
      key: "h",
      label: "Implement here",
      description: `${models.expected("here", once)}, in this conversation`,
    },
    {
      id: "fresh",
      key: "n",
      label: "Start fresh and implement",
      description: `${models.expected("fresh", once)}, with only the plan`,
    },
    { id: "model", label: "Change model…", description: "Build with another model, for this once" },
    { id: "revise", key: "r", label: "Revise", description: "Send your comments and say what to change" },
    { id: "edit", role: "edit", label: "Edit", description: "Open the plan in your editor" },
    { id: "export", label: "Export plan…", description: "Write Markdown or an HTML page" },
    { id: "save", label: "Save for later", description: "Put the plan aside and leave planning" },
    { id: "stay", role: "dismiss", label: "Stay in Plan mode", description: "Keep the plan and discuss it" },
    { id: "discard", label: "Discard plan and exit", description: "Leave planning; the plan's file stays" },
  ];
  return {
    kind: "review",
    title: titleOf(revision.text),
    plan: revision.text,
    previous: revision.previous,
    comments: review.comments,
    earlierComments: review.earlierComments,
    alternatives: revision.alternatives,
    hints: plan && reviewHints(rt, plan),
    actions,
  };
}

async function decide(
  app: App,
  ctx: ExtensionCommandContext,
  state: In<"ready">,
  { choice, comments }: ReviewAnswer<Action>,
  once: ModelChoice | undefined,
): Promise<Again> {
  const { rt } = app;
  if (choice === "closed") return undefined;
  if ("alternative" in choice) {
    const { title = "", summary = "" } = state.revision.alternatives[choice.alternative] ?? {};
    return void (await rt.act({ type: "revisionRequested", feedback: alternativeFeedback(title, summary) }));
  }
  const backIf = (back: unknown): Again => (back ? { once } : undefined);
  switch (choice.action) {
    case "here":
      return backIf(await implementHere(app, once));
    case "fresh":
      return backIf(await implementFresh(app, ctx, once));
    case "model":
      return { once: (await pickModel(rt, "Implement with")) ?? once };
    case "revise":
      return backIf(
        comments.length > 0 ? !(await rt.act({ type: "revisionRequested", feedback: "" })) : await askForChanges(rt),
      );
    case "edit":
      await editPlan(rt);
      return { once };
    case "export":
      return backIf(!(await exportFromReview(rt)));
    case "save":
      return void (await rt.act({ type: "saved" }));
    case "stay":
      return void rt.dispatch({ type: "declined" });
    case "discard":
      return void (await discard(rt));
  }
}

/** True if the user backed out. */
const askForChanges = (rt: Runtime) =>
  rt.show({ kind: "input", title: "What should change?" }, async (shown) => {
    if (typeof shown !== "object") return true;
    const feedback = shown.text.trim();
    if (feedback) await rt.act({ type: "revisionRequested", feedback });
    else {
      rt.dispatch({ type: "reproposalAllowed" });
      notify(rt.ctx, "Tell the agent what should change.");
    }
    return false;
  });

/** Leaves planning, or clears a saved or running plan. */
export async function discard(rt: Runtime): Promise<void> {
  const { state } = rt;
  const file = state.phase === "planning" ? undefined : currentPlan(state)?.file;
  if (state.phase === "off" && !state.saved) return notify(rt.ctx, REFUSALS.nothingToLeave);
  const ended = state.phase === "off" || state.phase === "implementing" ? "The plan is cleared." : "Plan mode is off.";
  if (await rt.act({ type: "left" })) notify(rt.ctx, file ? `${ended} The plan's file stays: ${file}` : ended);
}
