// A plan, its steps and its closing report, as cards in a terminal and as text elsewhere.

import type { Plan, PlanStep } from "@pi-plan/core/internal";
import {
  type Check,
  editedTests,
  finalChecks,
  hasFailed,
  isChecked,
  isDone,
  isPlanning,
  planAtHand,
  progressOf,
  quote,
  readPlan,
  resultLine,
  staleChecks,
  stateOf,
  wholePlanState,
  whyNotDone,
} from "@pi-plan/core/internal";
import type { App } from "../app.ts";
import { listed, shorten, titleOf } from "../base/labels.ts";
import { messageOf } from "../base/values.ts";
import type { Runs } from "../checks/checks.ts";
import type { Card, CardRow } from "../pi/card.ts";
import { ENTRY } from "../pi/names.ts";
import { fail, notify, output } from "../pi/output.ts";
import { STEP_MARKS } from "../session/publish.ts";
import type { Runtime } from "../session/runtime.ts";
import { REFUSALS } from "../session/runtime.ts";
import type { Checkpointer } from "../workspace/checkpointer.ts";
import { isOutside } from "../workspace/paths.ts";
import { unplannedFiles } from "../workspace/unplanned.ts";

interface Report {
  title: string;
  summary: string;
  rows: readonly CardRow[];
  isFolded?: boolean;
}

const asText = ({ title, summary, rows }: Report): string =>
  [
    `${title} · ${summary}`,
    ...rows.flatMap(({ label, text, details = [] }) => [
      label ? `- ${label} · ${text}` : text,
      ...details.map((line) => `  ${line.replaceAll("\n", "\n  ")}`),
    ]),
  ].join("\n");

export const addCard = ({ pi }: Runtime, card: Report | { title: string; summary: string; textId: string }): void =>
  pi.appendEntry<Card>(ENTRY.card, { version: 1, ...card });

const oneLine = (text: string, limit: number) => shorten(text.replace(/\s+/g, " "), limit);

function stepRow(step: PlanStep, at: number, ...more: string[]): CardRow {
  const { state, reason } = stateOf(step);
  const evidence = step.status.state === "ticked" && state !== "failed" ? step.status.evidence : "";
  return {
    label: `${STEP_MARKS[state].mark} ${state}`,
    tone: STEP_MARKS[state].tone,
    text: `step ${at + 1}: ${shorten(step.text, 160)}`,
    details: [oneLine(evidence, 200), oneLine(reason, 300), ...more].filter(Boolean),
  };
}

/** Says so if a state was seen on other files than the present ones. */
function staleRow(plan: Plan): CardRow[] {
  const commands = [...new Set(staleChecks(plan).map(({ command }) => quote(command)))];
  const text = `Not run again since the files changed: ${listed(commands, 3)}. /plan verify does that.`;
  return commands.length > 0 ? [{ text, tone: "muted" }] : [];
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

export async function showSteps({ rt, tried: trying, checkpoints }: App): Promise<unknown> {
  await trying.refresh();
  if (rt.ctx.isIdle() && !isPlanning(rt.state)) await checkpoints.take();
  const { state, ctx } = rt;
  const plan = planAtHand(state);
  if (!plan) return fail(ctx, REFUSALS.noPlan);
  if (state.phase === "implementing" && state.work.tracker === "todos")
    return notify(ctx, "Your todo extension tracks this plan's steps. See its list, or the plan with /plan show.");
  if (plan.steps.length === 0) return notify(ctx, "This plan has no list of steps. See it with /plan show.");
  const { done, total } = progressOf(plan);
  const tried = (checks: readonly Check[]) => checks.flatMap((check) => trying.lineOf(check) ?? []);
  const report = {
    title: `Steps ${done}/${total}`,
    summary: titleOf(plan.text),
    rows: [
      ...plan.steps.map((step, at) => stepRow(step, at, ...tried(step.checks))),
      ...tried(plan.checks).map((line) => ({ text: `whole plan: ${line}` })),
      ...wholePlanRow(plan),
      ...editedTestRows(plan),
      ...staleRow(plan),
    ],
  };
  return ctx.mode === "tui" ? addCard(rt, report) : output(ctx, asText(report));
}

interface Reporting {
  /** False where a todo extension has the steps. */
  withSteps: boolean;
  /** Of checks that ran just now. */
  runs?: Runs;
  /** Why the plan is not done. */
  causes?: readonly string[];
  /** The user asked for it, so a script gets it on stdout. */
  asOutput?: boolean;
}

/** The closing report: a line for each step, then what needs the user, and last the verdict. */
export async function showReport(
  { rt, checkpoints }: App,
  plan: Plan,
  { withSteps, runs = new Map(), causes = whyNotDone(plan, { withSteps }), asOutput }: Reporting,
): Promise<void> {
  const steps = withSteps ? plan.steps : [];
  const rows: CardRow[] = [];
  for (const [at, step] of steps.entries())
    rows.push(stepRow(step, at, ...(await filesLine(checkpoints, plan, step)), ...checkedAhead(step, runs)));
  rows.push(
    ...wholePlanRow(plan),
    ...failureRows(plan, runs),
    ...editedTestRows(plan),
    ...(await unplannedRow(checkpoints, plan)),
    ...readPlan(plan.text).manual.map((test) => ({
      text: `Left for you: ${oneLine(test.replace(/^manual(?:ly)?: */i, ""), 300)}`,
    })),
    verdictRow(plan, steps, causes, rt.ctx.hasUI),
  );
  if (rt.closed) return;
  const report = { title: "Plan report", summary: titleOf(plan.text), rows, isFolded: true };
  if (rt.ctx.mode === "tui") addCard(rt, report);
  else if (asOutput) await output(rt.ctx, asText(report));
  else notify(rt.ctx, asText(report));
}

function verdictRow(plan: Plan, steps: readonly PlanStep[], causes: readonly string[], withNext: boolean): CardRow {
  const states = steps.map((step) => stateOf(step).state);
  const tally = (["verified", "passing", "claimed", "skipped", "failed", "open"] as const)
    .filter((state) => states.includes(state))
    .map((state) => `${states.filter((other) => other === state).length} ${state}`)
    .join(", ");
  const whole = wholePlanState(plan)?.state;
  const facts = [
    // Steps with no checks of their own are nothing to worry about where the whole plan has some.
    (!whole || states.some((state) => state !== "claimed")) && tally,
    whole === "verified" && "the tests fail without this change",
    whole === "passing" && "nothing broke",
  ].filter(Boolean);
  const verdict = causes.length > 0 ? `Not done: ${causes.join(", and ")}` : "Done";
  const text = [verdict, ...facts, ...(withNext ? ["next: /plan"] : [])].join(" · ");
  return { text, tone: causes.length > 0 ? "warning" : "success" };
}

export async function filesLine(checkpoints: Checkpointer, plan: Plan, step: PlanStep): Promise<string[]> {
  const files = await checkpoints.filesOfStep(plan, step.id);
  if (files?.length) return [`Changed ${listed(files, 5)}`];
  return files && isDone(step) ? ["No file changed"] : [];
}

/** An open or skipped step stays so whatever its check does, but how that went is worth knowing. */
const checkedAhead = ({ status, checks }: PlanStep, runs: Runs): string[] =>
  status.state === "ticked" ? [] : checks.filter(({ command }) => runs.has(command)).map(resultLine);

function wholePlanRow(plan: Plan): CardRow[] {
  const whole = wholePlanState(plan);
  if (!whole) return [];
  const { mark, tone } = STEP_MARKS[whole.state];
  return [{ label: `${mark} ${whole.state}`, tone, text: `whole plan: ${oneLine(whole.reason, 300)}` }];
}

/** The first check that fails, with the end of its output if it has just run. */
function failureRows(plan: Plan, runs: Runs): CardRow[] {
  const failed = finalChecks({ ...plan, steps: plan.steps.filter(isChecked) }).find(hasFailed);
  const lines = (failed && runs.get(failed.command)?.output.split("\n").filter(Boolean).slice(-6)) || [];
  if (!failed || lines.length === 0) return [];
  const text = [`${resultLine(failed)}. Its output ends:`, ...lines.map((line) => `  ${shorten(line, 200)}`)].join(
    "\n",
  );
  return [{ text }];
}

const editedTestRows = (plan: Plan): CardRow[] =>
  editedTests(plan).map(({ step, paths, concern }) => {
    const fact = `${step ? `Step ${step}` : "The work"} edited tests that fail as they were: ${listed(paths)}.`;
    const accept = `/plan done${step ? ` ${step}` : ""} accepts them.`;
    return concern ? { text: `${fact} It needs a look, as ${concern}. ${accept}`, tone: "warning" } : { text: fact };
  });

async function unplannedRow(checkpoints: Checkpointer, plan: Plan): Promise<CardRow[]> {
  try {
    if (checkpoints.trouble) throw new Error(checkpoints.trouble);
    const changed = await checkpoints.changedPaths(plan, "all");
    const names = new Set([...plan.changedEarlier, ...changed.map(({ shown }) => shown)]);
    const unplanned = unplannedFiles([...names].sort(), plan.text);
    const outside = changed.filter(({ path }) => isOutside(path)).map(({ shown }) => shown);
    return [
      ...(unplanned.length > 0 ? [{ text: `Changed, but not in the plan: ${listed(unplanned, 30)}` }] : []),
      ...(outside.length > 0 ? [{ text: `Changed outside the project, where no check ran: ${listed(outside)}` }] : []),
    ];
  } catch (error) {
    return [{ text: `Changed files are unknown: ${messageOf(error)}` }];
  }
}
