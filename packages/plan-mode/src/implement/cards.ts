// A plan, its steps and its closing report, as cards in a terminal and as text elsewhere.

import { quote } from "@pi-plan/core";
import type { Plan, PlanStep, StepCheck } from "@pi-plan/core/internal";
import { cannotFail, isDone, planAtHand, progressOf } from "@pi-plan/core/internal";
import type { App } from "../app.ts";
import { listed, shorten, titleOf } from "../base/labels.ts";
import { messageOf } from "../base/values.ts";
import type { SeenCheck } from "../checks/checks.ts";
import type { Card, CardRow } from "../pi/card.ts";
import { ENTRY } from "../pi/names.ts";
import { fail, notify, output } from "../pi/output.ts";
import { STEP_MARKS } from "../session/publish.ts";
import type { Runtime } from "../session/runtime.ts";
import { REFUSALS } from "../session/runtime.ts";
import type { Checkpointer } from "../workspace/checkpointer.ts";
import { unplannedFiles } from "../workspace/unplanned.ts";
import { filesOfPlan, filesOfStep } from "../workspace/work-done.ts";

interface Report {
  title: string;
  summary: string;
  rows: readonly CardRow[];
}

const asText = ({ title, summary, rows }: Report): string =>
  [
    `${title} · ${summary}`,
    ...rows.flatMap(({ label, text, details = [] }) => [
      `- ${label ? `${label} · ` : ""}${text}`,
      ...details.map((line) => `  ${line.replaceAll("\n", "\n  ")}`),
    ]),
  ].join("\n");

const addCard = ({ pi }: Runtime, card: Report | { title: string; summary: string; textId: string }): void =>
  pi.appendEntry<Card>(ENTRY.card, { version: 1, ...card });

const oneLine = (text: string, limit: number) => shorten(text.replace(/\s+/g, " "), limit);

const SKIPPED_BY = {
  user: "Left out by you",
  model: "Skipped by the agent",
  repository: "Left out in the repository's record",
};

const provesNothing = ({ command }: StepCheck) => `${quote(oneLine(command, 200))} cannot fail, so it proves nothing`;

/** What stands behind a step's state. */
function evidenceOf({ status, checks }: PlanStep): string[] {
  switch (status.state) {
    case "open":
      return [];
    case "skipped":
      return [SKIPPED_BY[status.by] + (status.why && `: ${oneLine(status.why, 200)}`)];
    case "failed":
      return [oneLine(status.regressed ? `Passed at its step, and fails now: ${status.cause}` : status.cause, 300)];
    case "claimed":
      return [oneLine(status.evidence, 200), ...checks.filter(cannotFail).map(provesNothing)];
    case "verified": {
      const seen = checks.map(
        ({ command, expect }) => `${quote(command)} ${expect === "pass" ? "passed" : "failed, as planned"}`,
      );
      return [oneLine(status.evidence, 200), oneLine(seen.join("; "), 200)];
    }
  }
}

function stepRow(step: PlanStep, at: number, ...more: string[]): CardRow {
  const { mark, tone } = STEP_MARKS[step.status.state];
  return {
    label: `${mark} ${step.status.state}`,
    tone,
    text: `step ${at + 1}: ${shorten(step.text, 160)}`,
    details: [...evidenceOf(step), ...more],
  };
}

const CARD_TITLES = {
  ready: "Proposed Plan",
  implementing: "Active Implementation Plan",
  planning: "Active Implementation Plan",
};

export async function showPlan(rt: Runtime): Promise<unknown> {
  const { state, ctx } = rt;
  const plan = planAtHand(state);
  if (!plan) return fail(ctx, REFUSALS.noPlan);
  if (ctx.mode !== "tui") return output(ctx, plan.text);
  const title =
    state.phase !== "off" && plan === state.plan
      ? CARD_TITLES[state.phase]
      : plan === state.saved
        ? "Saved Plan"
        : "Last Plan";
  return addCard(rt, { title, summary: titleOf(plan.text), textId: rt.journal.store(plan.text) });
}

/** `triedLine` says what trying a check before approval showed, if it was tried. */
export async function showSteps(rt: Runtime, triedLine: (check: StepCheck) => string | undefined): Promise<unknown> {
  const { state, ctx } = rt;
  const plan = planAtHand(state);
  if (!plan) return fail(ctx, REFUSALS.noPlan);
  if (state.phase === "implementing" && state.work.tracker === "todos")
    return notify(ctx, "Your todo extension tracks this plan's steps. See its list, or the plan with /plan show.");
  if (plan.steps.length === 0) return notify(ctx, "This plan has no list of steps. See it with /plan show.");
  const { done, total } = progressOf(plan);
  const tried = (checks: readonly StepCheck[]) => checks.flatMap((check) => triedLine(check) ?? []);
  const report = {
    title: `Steps ${done}/${total}`,
    summary: titleOf(plan.text),
    rows: [
      ...plan.steps.map((step, at) => stepRow(step, at, ...tried(step.checks))),
      ...tried(plan.checks).map((line) => ({ text: `whole plan: ${line}` })),
    ],
  };
  return ctx.mode === "tui" ? addCard(rt, report) : output(ctx, asText(report));
}

const NEXT = "/plan changes reviews the code. /plan offers to undo, commit or describe it.";
const NOT_DONE = "Not done: /plan continue has the agent fix it, and /plan edit changes the check.";

interface Reporting {
  /** False where a todo extension has the steps. */
  withSteps: boolean;
  /** Of checks that ran just now. */
  results?: readonly SeenCheck[];
  /** The user asked for it, so a script gets it on stdout. */
  asOutput?: boolean;
}

/** The closing card: each step with its state, evidence and files, the plan's own checks, and the unplanned files. */
export async function showReport(
  { rt, checkpoints }: App,
  plan: Plan,
  { withSteps, results = [], asOutput }: Reporting,
): Promise<void> {
  const steps = withSteps ? plan.steps : [];
  const rows: CardRow[] = [];
  for (const [at, step] of steps.entries())
    rows.push(stepRow(step, at, ...(await filesLine(checkpoints, plan, step)), ...checkedAhead(step, results)));
  rows.push(...plan.checks.flatMap(checkRow), ...failedOutput(results), {
    text: await unplannedLine(checkpoints, plan),
  });
  if (rt.closed) return;
  const isFailing = plan.checks.some(({ last }) => last?.failure);
  const report = {
    title: "Plan report",
    summary: [titleOf(plan.text), isFailing && "a check of the whole plan fails", tally(steps)]
      .filter(Boolean)
      .join(" · "),
    rows,
  };
  const hasChanges = new Set(plan.checkpoints.map(({ tree }) => tree)).size > 1;
  const next = [...(isFailing ? [NOT_DONE] : []), ...(hasChanges ? [NEXT] : [])].map(
    (text): CardRow => ({ text, tone: "muted" }),
  );
  if (rt.ctx.mode === "tui") addCard(rt, { ...report, rows: [...rows, ...next] });
  else if (asOutput) await output(rt.ctx, asText(report));
  else notify(rt.ctx, asText(report));
}

function tally(steps: readonly PlanStep[]): string {
  if (steps.length === 0) return "";
  const counts = (["verified", "claimed", "skipped", "failed", "open"] as const).map((state) => ({
    state,
    count: steps.filter(({ status }) => status.state === state).length,
  }));
  return counts
    .filter(({ count }, at) => at < 3 || count > 0)
    .map(({ state, count }) => `${count} ${state}`)
    .join(", ");
}

export async function filesLine(checkpoints: Checkpointer, plan: Plan, step: PlanStep): Promise<string[]> {
  const files = await filesOfStep(checkpoints.store, plan, step.id).catch(() => undefined);
  if (files?.length) return [`Changed ${listed(files, 5)}`];
  return files && isDone(step) ? ["! No file changed"] : [];
}

/** An open or skipped step stays so whatever its check does, but how that went is worth knowing. */
const checkedAhead = ({ status, checks }: PlanStep, results: readonly SeenCheck[]): string[] =>
  results
    .filter(
      ({ command }) =>
        (status.state === "open" || status.state === "skipped") && checks.some((check) => check.command === command),
    )
    .map(({ command, failure }) => `${quote(command)} ${failure ?? "passed"}`);

function checkRow(check: Plan["checks"][number]): CardRow[] {
  const { command, last } = check;
  if (!last) return [];
  if (!last.failure && cannotFail(check))
    return [{ label: "~ ran", tone: "warning", text: `whole plan: ${provesNothing(check)}` }];
  return [
    last.failure
      ? { label: "✗ failed", tone: "error", text: `whole plan: ${oneLine(last.failure, 300)}` }
      : { label: "✓ passed", tone: "success", text: `whole plan: ${quote(command)}` },
  ];
}

const failedOutput = (results: readonly SeenCheck[]): CardRow[] =>
  results
    .filter(({ failure }) => failure)
    .slice(0, 1)
    .map(({ command, output }) => ({
      label: "output",
      text: quote(command),
      details: output
        .split("\n")
        .filter(Boolean)
        .slice(-6)
        .map((line) => shorten(line, 200)),
    }));

async function unplannedLine(checkpoints: Checkpointer, plan: Plan): Promise<string> {
  try {
    if (checkpoints.trouble) throw new Error(checkpoints.trouble);
    const unplanned = unplannedFiles(await filesOfPlan(checkpoints.store, plan), plan.text);
    return unplanned.length > 0
      ? `! Changed, but not in the plan: ${listed(unplanned, 30)}`
      : "No file outside the plan changed.";
  } catch (error) {
    return `Changed files are unknown: ${messageOf(error)}`;
  }
}
