// Opening the review, and keeping it up until the user decides.

import { randomUUID } from "node:crypto";
import { type Stats, unwatchFile, watchFile } from "node:fs";
import type { ExtensionCommandContext } from "@earendil-works/pi-coding-agent";
import { currentPlan, hasSeen, type In } from "@pi-plan/core/internal";
import { type Bookmark, createScreens, type Comment as ShownComment } from "@pi-plan/ui";
import type { App } from "../app.ts";
import { commented } from "../briefing/plan-for-model.ts";
import { faultOf } from "../checks/faults.ts";
import { planCommandName } from "../pi/host.ts";
import { MESSAGE } from "../pi/names.ts";
import { fail, notify, output } from "../pi/output.ts";
import { reopenSaved } from "../planning/library.ts";
import { despiteFailure, REFUSALS, type Runtime } from "../session/runtime.ts";
import { readFiles, readFilesForReview } from "../store/sync.ts";
import { trialPatchOf } from "../store/trial-patch.ts";
import { decide } from "./actions.ts";
import { reviewHints, reviewScreen, type Showing } from "./screen.ts";

const FILE_POLL_MS = 500;

/** Only a command can start a fresh session, so a review that opens by itself goes through ours. */
function requestReview({ pi }: Runtime): void {
  pi.sendUserMessage(`/${planCommandName(pi)} review`, { expandPromptTemplates: true });
}

/** Opens the review from outside a command, and has it say why. */
export function sendToReview(app: App, notice: string): void {
  app.reviewNotice = notice;
  requestReview(app.rt);
}

export async function offerReview(app: App): Promise<void> {
  const { rt } = app;
  if (rt.ctx.hasUI) return requestReview(rt);
  await printPlan(app);
  // Pi prints a final reply unless a message follows it, and stdout is for the plan alone.
  rt.pi.sendMessage({ customType: MESSAGE.note, content: "The user has received the plan.", display: false });
}

async function printPlan({ rt, tried }: App): Promise<void> {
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
export async function bringUpPlan({ rt }: App): Promise<boolean> {
  if (!rt.ctx.isIdle()) return fail(rt.ctx, REFUSALS.busy);
  if (rt.state.phase === "implementing")
    return fail(
      rt.ctx,
      "The plan is already approved. Read it with /plan show, or amend it with /plan edit or /plan <what should change>.",
    );
  if (rt.state.phase === "off" && !(await reopenSaved(rt))) return false;
  readFilesForReview(rt);
  return rt.state.phase === "ready" || fail(rt.ctx, REFUSALS.noPlan);
}

/** Shows the ready plan, or the one put aside, until the user decides or leaves the screen. */
export async function review(app: App, ctx: ExtensionCommandContext, first: Showing = {}): Promise<void> {
  const { rt, reviewNotice } = app;
  app.reviewNotice = undefined;
  if (!(await bringUpPlan(app)) || rt.state.phase !== "ready") return;
  if (!ctx.hasUI) return printPlan(app);

  const { id } = rt.state.round;
  let next: Showing | undefined = { notice: reviewNotice, ...first };
  // Text that the user has not seen is not one Enter away from approval.
  if (!hasSeen(rt.state.review)) next.selected = undefined;
  let place = { text: "", bookmark: {} };
  while (next && !rt.closed && rt.state.phase === "ready" && rt.state.round.id === id) {
    // Back from another screen, the same text is where the user left it.
    if (place.text !== rt.state.plan.text) place = { text: rt.state.plan.text, bookmark: {} };
    next = await showOnce(app, ctx, rt.state, { ...next, bookmark: place.bookmark });
  }
}

/** Returns how the review comes back, if it does. */
async function showOnce(
  app: App,
  ctx: ExtensionCommandContext,
  state: In<"ready">,
  showing: Showing & { bookmark: Bookmark },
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
        const checks = await Promise.all(
          (screen.checks ?? []).map(async (check) => ({ ...check, warning: await faultOf(check.command) })),
        );
        const record = (work: () => unknown) => signal.aborted || despiteFailure(rt, work);
        return await screens.show(screen, ctx, {
          signal,
          bookmark: showing.bookmark,
          watchChecks(update) {
            const mark = () => update(checks.map((check) => ({ ...check, ...app.tried.marksOf(check.command) })));
            mark();
            void app.tried.start();
            return app.tried.watch(mark);
          },
          onComments: (comments) => record(() => recordComments(comments)),
          onSkipStep(number, skipped) {
            const step = Number(number);
            record(() => rt.dispatch(skipped ? { type: "skipped", steps: [step] } : { type: "unskipped", step }));
          },
          onSkipCheck: (command, isLeftOut) => record(() => rt.dispatch({ type: "checkLeftOut", command, isLeftOut })),
        });
      } finally {
        stopWatching();
      }
    },
    (answer) => (typeof answer === "object" ? decide(app, ctx, state, answer, showing) : undefined),
  );
  return edited ? { once: showing.once, notice: "The plan file was edited just now" } : next;
}

/** A hand edit becomes a revision, which closes the screen as it ends every wait. Returns how to stop watching. */
function watchForHandEdit(rt: Runtime, file: string | undefined, onEdit: () => void): () => void {
  if (!file) return () => {};
  const onChange = ({ size }: Stats) => {
    // An editor may be halfway through saving, and a running model halfway through its own edit.
    if (size === 0 || rt.closed || !rt.ctx.isIdle()) return;
    if (despiteFailure(rt, () => readFiles(rt)) === "edited") onEdit();
  };
  watchFile(file, { interval: FILE_POLL_MS, persistent: false }, onChange);
  return () => unwatchFile(file, onChange);
}

/** The screen reports its whole list at each change, and the record takes one comment at a time. */
function commentRecorder(rt: Runtime): (comments: readonly ShownComment[]) => void {
  // A comment has no id on the screen where it was written.
  const newIds = new WeakMap<ShownComment, string>();
  // Suggestions that arrive later are not on this screen, and so are not dropped by it.
  const offered = new Set(rt.state.phase === "ready" ? rt.state.review.suggestions?.map(({ id }) => id) : []);
  return (comments) => {
    const known = rt.state.phase === "ready" ? rt.state.plan.notes : [];
    const idOf = (comment: ShownComment, at: number): string => {
      const edited = comments.length === known.length ? known[at] : undefined;
      const id = comment.id ?? newIds.get(comment) ?? edited?.id ?? randomUUID().slice(0, 8);
      newIds.set(comment, id);
      return id;
    };
    const shown = new Map(comments.map((comment, at) => [idOf(comment, at), comment]));
    for (const [id, { from, to, quote, text, author = "user", suggested }] of shown)
      if (!suggested && known.find((note) => note.id === id)?.text !== text)
        rt.dispatch({ type: "commentAdded", comment: { id, author, from, to, quote, text } });
    for (const { id } of known) if (!shown.has(id)) rt.dispatch({ type: "commentRemoved", id });
    for (const id of offered) if (!shown.has(id) && offered.delete(id)) rt.dispatch({ type: "commentRemoved", id });
  };
}
