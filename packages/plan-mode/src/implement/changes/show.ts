// `/plan changes`: the review screen, on code.

import type { Plan } from "@pi-plan/core/internal";
import {
  groupOf,
  implementedPlan,
  isDone,
  isOpen,
  isWork,
  lastTicked,
  planAtHand,
  recordedPlan,
  stepsName,
} from "@pi-plan/core/internal";
import type { ChangesScreen, CodeComment, ReviewAction } from "@pi-plan/ui";
import type { App } from "../../app.ts";
import { titleOf } from "../../base/labels.ts";
import { fail, notify, output } from "../../pi/output.ts";
import { despiteFailure, REFUSALS } from "../../session/runtime.ts";
import { sendPrompt } from "../../session/turn.ts";
import { MARK, markedPaths, workOf } from "../../workspace/history.ts";
import { checkpointOf, type Section, sectionsOf } from "../../workspace/sections.ts";
import { continuePlan } from "../pace.ts";
import { LEAVE_OUT, leaveOut } from "./at-rest.ts";
import { commitSteps } from "./commit.ts";
import { namedSteps, undoStep } from "./undo.ts";

type Action = "send" | "continue" | "undo" | "commit" | "leaveOut" | "close";

/** The plan with the files as they are now for its last checkpoint. */
export async function planAsItStands({ rt, checkpoints }: App): Promise<Plan> {
  await checkpoints.take();
  const plan = recordedPlan(rt.state) ?? planAtHand(rt.state);
  if (!plan) throw new Error(REFUSALS.noPlan);
  return plan;
}

/** `notice` is shown above the other hints. */
export async function showChanges(app: App, typed = "", notice?: string): Promise<unknown> {
  const { rt, checkpoints } = app;
  const plan = await planAsItStands(app);
  if (plan.checkpoints.length === 0 && checkpoints.trouble) return fail(rt.ctx, checkpoints.trouble);
  const steps = typed ? namedSteps(typed, plan) : undefined;
  const hasEnded = rt.state.phase === "off";
  const sections = await sectionsOf(rt.place, plan, { steps, isPrivate: rt.ctx.hasUI, hasEnded });
  if (rt.closed) return undefined;
  const trouble = checkpoints.trouble && `The latest changes may be missing. ${checkpoints.trouble}`;
  const hints = [notice, undoneSteps(plan), trouble].flatMap((hint) => hint || []);
  if (sections.length === 0) {
    const scope = Array.isArray(steps) ? `for ${stepsName(plan, steps)}` : "since approval";
    return notify(rt.ctx, [`No change is recorded ${scope}.`, ...hints].join(" "));
  }
  if (!rt.ctx.hasUI) {
    if (hints.length > 0) notify(rt.ctx, hints.join("\n"));
    return output(rt.ctx, unifiedDiff(sections));
  }

  // Comments on steps that are not shown are kept, and are sent with the rest.
  const unsent = (plan.codeComments ?? []).filter(({ sent }) => !sent);
  const isShown = ({ section }: CodeComment) => sections.some(({ id }) => id === section);
  const isOnUndoneWork = ({ section }: CodeComment) => checkpointOf(plan, section)?.undoneBy !== undefined;
  const elsewhere = unsent.filter((comment) => !isShown(comment) && !isOnUndoneWork(comment));
  const record = (comments: readonly CodeComment[]) => {
    const kept = comments.map(({ id: _id, ...comment }) => comment);
    despiteFailure(rt, () => rt.dispatch({ type: "codeCommented", comments: [...elsewhere, ...kept] }));
  };
  const screen: ChangesScreen<Action> = {
    kind: "changes",
    title: titleOf(plan.text),
    sections,
    openAt: openingSection(app, sections),
    comments: unsent.filter(isShown),
    hints,
    actions: actionsFor(app, plan, sections),
  };
  return rt.task(
    (signal) =>
      rt.screens.show(screen, rt.ctx, { signal, onComments: (comments) => signal.aborted || record(comments) }),
    (shown) => {
      if (typeof shown !== "object") return undefined;
      record(shown.comments);
      const action = shown.choice === "closed" ? "close" : shown.choice.action;
      const read = sections.find(({ id }) => id === shown.section)?.steps;
      if (action === "send") return sendComments(app, typed);
      if (action === "continue") return continuePlan(rt);
      if (action === "undo") return undoStep(app, read?.length ? read : typed);
      if (action === "leaveOut") return leaveOutMarked(app, plan).then(() => showChanges(app, typed));
      if (action === "commit") return commitSteps(app);
      const hasOwn = shown.comments.some(({ suggested }) => !suggested);
      return hasOwn && notify(rt.ctx, "Your comments are kept, not sent. /plan changes has them.");
    },
  );
}

function undoneSteps(plan: Plan): string | undefined {
  const workOn = (id: number) => plan.checkpoints.filter(({ steps }) => steps?.includes(id));
  const ids = plan.steps.map(({ id }) => id).filter((id) => workOn(id).length > 0 && !workOn(id).some(isWork));
  return ids.length > 0 ? `Undone, so not shown: ${stepsName(plan, ids)}.` : undefined;
}

/** The agent's newest work, if that answers comments or the user is taking one step at a time. */
function openingSection({ rt: { state } }: App, sections: readonly Section[]): string | undefined {
  const newest = sections.findLast(({ author }) => isWork({ author }));
  const isStepwise = state.phase === "implementing" && state.work.pace === "stepByStep";
  return isStepwise || newest?.author === "fix" ? newest?.id : undefined;
}

function actionsFor({ rt }: App, plan: Plan, sections: readonly Section[]): ReviewAction<Action>[] {
  const close = { id: "close", label: "Close", role: "dismiss" } as const;
  if (!implementedPlan(rt.state) || !rt.ctx.isIdle()) return [close];
  const canCommit = plan.steps.some(isDone) || sections.some(({ author }) => author === "agent");
  const hasMarks = sections.some(({ files }) => files.some(({ note }) => note?.includes(MARK)));
  return [
    { id: "send", label: "Send comments", key: "r" },
    ...(plan.steps.some(isOpen) ? [{ id: "continue", label: "Continue", key: "n" } as const] : []),
    ...(lastTicked(plan).length > 0 ? [{ id: "undo", label: "Undo step…", key: "z" } as const] : []),
    ...(canCommit ? [{ id: "commit", label: "Commit…", key: "i" } as const] : []),
    ...(hasMarks ? [{ ...LEAVE_OUT, key: "l" }] : []),
    close,
  ];
}

async function leaveOutMarked(app: App, plan: Plan): Promise<void> {
  const store = await app.checkpoints.store(plan);
  await leaveOut(app, store, markedPaths(store, plan, workOf(store, plan, "all")));
}

/** The fixes count as a step's work if every comment is on that step. */
async function sendComments(app: App, typed: string): Promise<unknown> {
  const { rt } = app;
  const plan = implementedPlan(rt.state);
  const comments = plan?.codeComments?.filter(({ sent, suggested }) => !sent && !suggested) ?? [];
  if (!plan || comments.length === 0) {
    notify(rt.ctx, "There is no comment to send. Add one to a line first.");
    return showChanges(app, typed);
  }
  // In the whole change, a comment is on no step in particular.
  const stepOf = ({ section }: CodeComment) =>
    /^all$/i.test(typed) ? undefined : checkpointOf(plan, section)?.steps?.[0];
  const steps = new Set(comments.map(stepOf));
  const result = rt.dispatch({ type: "fixesRequested", step: steps.size === 1 ? [...steps][0] : undefined });
  if ("refused" in result) return fail(rt.ctx, `${REFUSALS[result.refused]} Your comments are kept.`);
  const items = comments.map((comment, at) => {
    const { path, from, to, removed, quote, text, author } = comment;
    const lines = `${removed ? "removed " : ""}${from === to ? `line ${from}` : `lines ${from}-${to}`}`;
    const step = stepOf(comment);
    const by = author ? `, written by ${author} and not by the user` : "";
    const where = (step ? ` (${stepsName(plan, groupOf(plan, step))})` : "") + by;
    const fence = "`".repeat(Math.max(2, ...Array.from(quote.matchAll(/`+/g), ([run]) => run.length)) + 1);
    return `${at + 1}. ${path}, ${lines}${where}:\n${fence}diff\n${quote}\n${fence}\n${text}`;
  });
  const lead = "Address my comments on the code, and start no other step. Later changes may have moved the lines.";
  return sendPrompt(rt, [lead, ...items].join("\n\n"));
}

/** `git apply` and `patch` skip the lines that begin with `#`. */
function unifiedDiff(sections: readonly Section[]): string {
  const remark = (text: string) => `# ${text.replace(/\p{Cc}+/gu, " ")}\n`;
  const parts = sections.flatMap(({ title, files }) => [
    remark(title),
    ...files.map(({ path, patch, note, status }) =>
      patch && note !== "binary" ? patch : remark(`${path}: ${status}, ${note}`),
    ),
  ]);
  return parts.join("").replace(/\n$/, "");
}
