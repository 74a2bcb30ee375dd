// Opening the review, and keeping it up until the user decides.

import { type Stats, unwatchFile, watchFile } from "node:fs";
import type { ExtensionCommandContext } from "@earendil-works/pi-coding-agent";
import type { In } from "@pi-plan/core/internal";
import { currentPlan, hasSeen } from "@pi-plan/core/internal";
import { createScreens } from "@pi-plan/ui";
import { planCommandName } from "../pi/host.ts";
import { MESSAGE } from "../pi/names.ts";
import { fail, notify, output } from "../pi/output.ts";
import { commented } from "../plans/dossier.ts";
import { reviewHints } from "../plans/hints.ts";
import { despiteFailure, readFiles } from "../plans/sync.ts";
import { trialPatchOf } from "../plans/trial-patch.ts";
import type { PlanFiles, WithPi } from "../session/ports.ts";
import { REFUSALS } from "../session/refusals.ts";
import { decide } from "./actions.ts";
import { commentRecorder } from "./comments.ts";
import type { Reviewing } from "./reviewing.ts";
import { reviewScreen, type Showing } from "./screen.ts";

const FILE_POLL_MS = 500;

/** Only a command can start a fresh session, so a review that opens by itself goes through ours. */
function requestReview({ pi }: WithPi): void {
  pi.sendUserMessage(`/${planCommandName(pi)} review`, { expandPromptTemplates: true });
}

/** Opens the review from outside a command, and has it say why. */
export function sendToReview(app: Reviewing, notice: string): void {
  app.reviewNotice = notice;
  requestReview(app.rt);
}

export async function offerReview(app: Reviewing): Promise<void> {
  const { rt } = app;
  if (rt.ctx.hasUI) return requestReview(rt);
  await printPlan(app);
  // Pi prints a final reply unless a message follows it, and stdout is for the plan alone.
  rt.pi.sendMessage({ customType: MESSAGE.note, content: "The user has received the plan.", display: false });
}

async function printPlan({ rt, tried }: Reviewing): Promise<void> {
  const plan = currentPlan(rt.state);
  if (!plan) return;
  if (rt.ctx.mode === "print") await output(rt.ctx, plan.text);
  for (const hint of reviewHints(rt, plan)) notify(rt.ctx, hint);
  for (const note of plan.notes) notify(rt.ctx, `A note for the implementer. ${commented(note)}`);
  const patch = trialPatchOf(plan);
  if (patch) notify(rt.ctx, `The trial's changes: ${patch.path}`);
  await tried.start();
  if (rt.closed) return;
  for (const line of tried.lines(true)) notify(rt.ctx, `Check ${line}`);
  if (plan.file) notify(rt.ctx, `Plan file: ${plan.file}`);
}

/** Makes the current plan the ready one, as its file has it. False if that cannot be, and the user is told why. */
export async function bringUpPlan({ rt, reopenSaved }: Reviewing): Promise<boolean> {
  if (!rt.ctx.isIdle()) return fail(rt.ctx, REFUSALS.busy);
  if (rt.state.phase === "implementing")
    return fail(
      rt.ctx,
      "The plan is already approved. Read it with /plan show, or amend it with /plan edit or /plan <what should change>.",
    );
  if (rt.state.phase === "off" && !(await reopenSaved())) return false;
  readFiles(rt, { takeDraft: true });
  return rt.state.phase === "ready" || fail(rt.ctx, REFUSALS.noPlan);
}

/** Shows the ready plan, or the one put aside, until the user decides or leaves the screen. */
export async function review(app: Reviewing, ctx: ExtensionCommandContext, first: Showing = {}): Promise<void> {
  const { rt, reviewNotice } = app;
  app.reviewNotice = undefined;
  if (!(await bringUpPlan(app)) || rt.state.phase !== "ready") return;
  if (!ctx.hasUI) return printPlan(app);

  const { id } = rt.state.round;
  let next: Showing | undefined = { notice: reviewNotice, ...first };
  // Text that the user has not seen is not one Enter away from approval.
  if (!hasSeen(rt.state.review)) next.selected = undefined;
  while (next && !rt.closed && rt.state.phase === "ready" && rt.state.round.id === id)
    next = await showOnce(app, ctx, rt.state, next);
}

/** Returns how the review comes back, if it does. */
async function showOnce(
  app: Reviewing,
  ctx: ExtensionCommandContext,
  state: In<"ready">,
  showing: Showing,
): Promise<Showing | undefined> {
  const { rt } = app;
  // Two open reviews would overwrite each other's comments.
  app.openReview?.abort();
  const own = new AbortController();
  app.openReview = own;
  // An RPC client can go on talking with the review unanswered, and the model's questions must not wait behind it.
  const screens = ctx.mode === "tui" ? rt.screens : createScreens();
  const recordComments = commentRecorder(rt);
  let edited = false;

  rt.dispatch({ type: "shown" });
  const next = await rt.task(
    async (scope) => {
      const signal = AbortSignal.any([scope, own.signal]);
      const stopWatching = watchForHandEdit(rt, state.plan.file, () => {
        edited = true;
      });
      try {
        const screen = reviewScreen(app, state, showing);
        return await screens.show(screen, ctx, {
          signal,
          watchChecks(update) {
            const mark = () =>
              update((screen.checks ?? []).map((check) => ({ ...check, ...app.tried.marksOf(check.command) })));
            mark();
            void app.tried.start();
            return app.tried.watch(mark);
          },
          onComments(comments) {
            if (!signal.aborted) despiteFailure(rt, () => recordComments(comments));
          },
          onSkipStep(number, skipped) {
            const step = Number(number);
            if (!signal.aborted)
              despiteFailure(rt, () =>
                rt.dispatch(skipped ? { type: "skipped", steps: [step] } : { type: "unskipped", step }),
              );
          },
        });
      } finally {
        stopWatching();
      }
    },
    (answer) => (typeof answer === "object" ? decide(app, ctx, { state, answer, once: showing.once }) : undefined),
  );
  return edited ? { once: showing.once, notice: "The plan file was edited just now" } : next;
}

/** A hand edit becomes a revision, which closes the screen as it ends every wait. Returns how to stop watching. */
function watchForHandEdit(rt: PlanFiles, file: string | undefined, onEdit: () => void): () => void {
  if (!file) return () => {};
  const onChange = ({ size }: Stats) => {
    // An editor may be halfway through saving, and a running model halfway through its own edit.
    if (size === 0 || rt.closed || !rt.ctx.isIdle()) return;
    if (despiteFailure(rt, () => readFiles(rt)) === "edited") onEdit();
  };
  watchFile(file, { interval: FILE_POLL_MS, persistent: false }, onChange);
  return () => unwatchFile(file, onChange);
}
