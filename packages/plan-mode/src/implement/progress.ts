import { type Plan, parsePlan, type State, type Work } from "@pi-plan/core";
import { listed, shorten, titleOf } from "../base/labels.ts";
import { messageOf } from "../base/values.ts";
import type { Card, CardRow } from "../pi/card.ts";
import { ENTRY } from "../pi/names.ts";
import { fail, notify, output } from "../pi/output.ts";
import { progressOf } from "../plans/hints.ts";
import { latestPlan } from "../plans/kept-copy.ts";
import { VERSION } from "../session/journal/journal.ts";
import { REFUSALS } from "../session/refusals.ts";
import type { Runtime } from "../session/runtime.ts";
import { changedSinceApproval } from "./changed-files.ts";
import { todoList } from "./todo-list.ts";
import { unplannedFiles } from "./unplanned.ts";

interface Report {
  title: string;
  summary: string;
  lines: readonly CardRow[];
}

const asText = ({ title, summary, lines }: Report): string =>
  [`${title} · ${summary}`, ...lines.map(({ label, text }) => `- ${label ? `${label} · ` : ""}${text}`)].join("\n");

function addCard(rt: Runtime, { title, summary, lines }: Report): void {
  const card: Card = { version: VERSION, title, summary, rows: lines };
  rt.pi.appendEntry(ENTRY.card, card);
}

function stepLines({ text, done }: Plan, unticked: "open" | "skipped"): CardRow[] {
  return parsePlan(text).steps.map((step, at) => {
    const ticked = done.find(({ index }) => index === at + 1);
    const status = ticked ? (ticked.verified ? "✓ verified" : "~ claimed") : `○ ${unticked}`;
    const tone = ticked && (ticked.verified ? "success" : "warning");
    return { label: status, text: `step ${at + 1}: ${shorten(step.text, 160)}`, tone };
  });
}

const CARD_TITLES: Record<State["phase"], string> = {
  off: "Saved Plan",
  planning: "Saved Plan",
  ready: "Proposed Plan",
  implementing: "Active Implementation Plan",
};

export async function showPlan(rt: Runtime): Promise<void> {
  const plan = latestPlan(rt);
  const { state, ctx } = rt;
  if (!plan) fail(ctx, REFUSALS.noPlan);
  else if (ctx.mode !== "tui") await output(ctx, plan.text);
  else {
    const textId = rt.journal.store(plan.text);
    const card: Card = { version: VERSION, title: CARD_TITLES[state.phase], summary: titleOf(plan.text), textId };
    rt.pi.appendEntry(ENTRY.card, card);
  }
}

export async function showSteps(rt: Runtime): Promise<void> {
  const plan = latestPlan(rt);
  const { state, ctx } = rt;
  if (!plan) {
    fail(ctx, REFUSALS.noPlan);
    return;
  }
  if (state.phase === "implementing" && state.work.steps === 0 && todoList(rt))
    return notify(ctx, "Your todo extension tracks this plan's steps. See its list, or the plan with /plan show.");
  const done = progressOf(rt, plan);
  const lines = stepLines({ ...plan, done }, "open");
  if (lines.length === 0) return notify(ctx, "This plan has no list of steps. See it with /plan show.");
  const report = { title: `Steps ${done.length}/${lines.length}`, summary: titleOf(plan.text), lines };
  if (ctx.mode === "tui") addCard(rt, report);
  else await output(ctx, asText(report));
}

export async function showClosingCard(rt: Runtime, plan: Plan, work: Work): Promise<void> {
  const files = await unplannedLine(rt, plan, work);
  if (rt.closed) return;
  const report = { title: "Plan report", summary: titleOf(plan.text), lines: [{ text: files }] };
  if (work.steps > 0) {
    const verified = plan.done.filter((step) => step.verified).length;
    const [claimed, skipped] = [plan.done.length - verified, work.steps - plan.done.length];
    report.summary += ` · ${verified} verified, ${claimed} claimed, ${skipped} skipped`;
    report.lines.unshift(...stepLines(plan, "skipped"));
  }
  if (rt.ctx.mode === "tui") addCard(rt, report);
  else notify(rt.ctx, asText(report));
}

async function unplannedLine(rt: Runtime, plan: Plan, { planId }: Work): Promise<string> {
  try {
    const unplanned = unplannedFiles(await changedSinceApproval(rt, planId), plan.text);
    return unplanned.length > 0
      ? `! Changed, but not in the plan: ${listed(unplanned, 30)}`
      : "No file outside the plan changed.";
  } catch (error) {
    return `Changed files are unknown: ${messageOf(error)}`;
  }
}
