// `/plan changes`: the review screen, on code.

import type { Plan } from "@pi-plan/core/internal";
import { implementedPlan, isDone, isOpen, isPlanning, planAtHand } from "@pi-plan/core/internal";
import type { ChangesScreen, CodeComment, ReviewAction } from "@pi-plan/ui";
import type { App } from "../../app.ts";
import { listed, titleOf } from "../../base/labels.ts";
import { fail, notify, output } from "../../pi/output.ts";
import { despiteFailure, REFUSALS } from "../../session/runtime.ts";
import { sendPrompt } from "../../session/turn.ts";
import { isUndone, stretchesOf, workOf } from "../../workspace/checkpoints/history.ts";
import { type Section, sectionsOf, stepName } from "../../workspace/sections.ts";
import { continuePlan } from "../pace.ts";
import { commitSteps } from "./commit.ts";
import { namedStep, stepToUndo, undoStep } from "./undo.ts";

type Action = "send" | "continue" | "undo" | "commit" | "close";

/** The plan with the files as they are now for its last checkpoint. Under a run, that one is not recorded. */
export async function planAsItStands({ rt, checkpoints }: App): Promise<Plan> {
  if (rt.ctx.isIdle()) await checkpoints.close("user");
  const { state } = rt;
  const plan = implementedPlan(state) ?? (isPlanning(state) ? state.amending?.plan : undefined) ?? planAtHand(state);
  if (!plan) throw new Error(REFUSALS.noPlan);
  const tree = state.phase === "implementing" && !rt.ctx.isIdle() && (await checkpoints.take(plan));
  return tree ? { ...plan, checkpoints: [...plan.checkpoints, { tree, cause: "agent" }] } : plan;
}

export async function showChanges(app: App, typed = ""): Promise<unknown> {
  const { rt, checkpoints } = app;
  const plan = await planAsItStands(app);
  if (plan.checkpoints.length === 0 && checkpoints.trouble) return fail(rt.ctx, checkpoints.trouble);
  const step = typed ? namedStep(typed, plan) : undefined;
  const sections = await sectionsOf(rt.place, plan, { step, hasEnded: rt.state.phase === "off" });
  if (rt.closed) return undefined;
  const hints = [
    ...undoneSteps(plan),
    ...(checkpoints.trouble ? [`The latest changes may be missing. ${checkpoints.trouble}`] : []),
  ];
  if (sections.length === 0) {
    const nothing = step
      ? `No changes are recorded for ${stepName(plan, step)}.`
      : "No file has changed since approval.";
    return notify(rt.ctx, [nothing, ...hints].join(" "));
  }
  if (!rt.ctx.hasUI) {
    if (hints.length > 0) notify(rt.ctx, hints.join("\n"));
    return output(rt.ctx, unifiedDiff(sections));
  }

  // Comments on steps that are not shown are kept, and are sent with the rest.
  const unsent = (plan.codeComments ?? []).filter(({ sent }) => !sent);
  const isShown = ({ section }: CodeComment) => sections.some(({ id }) => id === section);
  const stretches = stretchesOf(plan.checkpoints);
  const isOnUndoneWork = ({ section }: CodeComment) =>
    stretches.some((each) => String(each.at) === section && isUndone(each));
  const elsewhere = unsent.filter((comment) => !isShown(comment) && !isOnUndoneWork(comment));
  const record = (comments: readonly CodeComment[]) => {
    const kept = comments.map(({ section, path, from, to, quote, text, removed }) => ({
      section,
      path,
      from,
      to,
      quote,
      text,
      removed,
    }));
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
      const read = plan.steps.findIndex(
        ({ id }) => id === (step ?? sections.find(({ id }) => id === shown.section)?.step),
      );
      if (action === "send") return sendComments(app, typed);
      if (action === "continue") return continuePlan(rt);
      if (action === "undo") return undoStep(app, read === -1 ? "" : String(read + 1));
      if (action === "commit") return commitSteps(app);
      return shown.comments.length > 0 && notify(rt.ctx, "Your comments are kept, not sent. /plan changes has them.");
    },
  );
}

function undoneSteps({ checkpoints, steps }: Plan): string[] {
  const stretches = stretchesOf(checkpoints);
  const isTakenBack = (id: number) => stretches.some(({ step }) => step === id) && workOf(stretches, id).length === 0;
  const numbers = steps.flatMap(({ id }, at) => (isTakenBack(id) ? [at + 1] : []));
  return numbers.length > 0 ? [`Undone, so not shown: step ${listed(numbers)}.`] : [];
}

/** The agent's newest work, if that answers comments or the user is taking one step at a time. */
function openingSection({ rt: { state } }: App, sections: readonly Section[]): string | undefined {
  const newest = sections.findLast(({ cause }) => cause !== "user");
  const isStepwise = state.phase === "implementing" && state.work.pace === "stepByStep";
  return isStepwise || newest?.cause === "fix" ? newest?.id : undefined;
}

function actionsFor({ rt }: App, plan: Plan, sections: readonly Section[]): ReviewAction<Action>[] {
  const close = { id: "close", label: "Close", role: "dismiss" } as const;
  if (!implementedPlan(rt.state) || !rt.ctx.isIdle()) return [close];
  const canCommit = plan.steps.some(isDone) || sections.some(({ cause }) => cause === "agent");
  return [
    { id: "send", label: "Send comments", key: "r" },
    ...(plan.steps.some(isOpen) ? [{ id: "continue", label: "Continue", key: "n" } as const] : []),
    ...(stepToUndo(plan) ? [{ id: "undo", label: "Undo step…", key: "z" } as const] : []),
    ...(canCommit ? [{ id: "commit", label: "Commit…", key: "i" } as const] : []),
    close,
  ];
}

/** The fixes count as a step's work if every comment is on that step. */
async function sendComments(app: App, typed: string): Promise<unknown> {
  const { rt } = app;
  const plan = implementedPlan(rt.state);
  const comments = plan?.codeComments?.filter(({ sent }) => !sent) ?? [];
  if (!plan || comments.length === 0) {
    notify(rt.ctx, "There is no comment to send. Add one to a line first.");
    return showChanges(app, typed);
  }
  const stretches = stretchesOf(plan.checkpoints);
  const stepOf = ({ section }: CodeComment) => stretches[Number(section)]?.step;
  const steps = new Set(comments.map(stepOf));
  const result = rt.dispatch({ type: "fixesRequested", step: steps.size === 1 ? [...steps][0] : undefined });
  if ("refused" in result) return fail(rt.ctx, `${REFUSALS[result.refused]} Your comments are kept.`);
  const items = comments.map((comment, at) => {
    const { path, from, to, removed, quote, text } = comment;
    const lines = `${removed ? "removed " : ""}${from === to ? `line ${from}` : `lines ${from}-${to}`}`;
    const where = stepOf(comment) === undefined ? "" : ` (${stepName(plan, stepOf(comment))})`;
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
