import { currentPlan, type Plan, parsePlan, type Work } from "@pi-plan/core";
import type { Card } from "../card.ts";
import { field, isEntry, VERSION } from "../journal/journal.ts";
import { listed, shorten, titleOf } from "../labels.ts";
import { ENTRY } from "../names.ts";
import { REFUSALS } from "../refusals.ts";
import { fail, messageOf, notify, output } from "../report.ts";
import type { Runtime } from "../runtime.ts";
import { baselineSchema, changedSince, unplannedFiles } from "../store/changes.ts";
import { syncPlanFile } from "../working-copy.ts";
import { progressOf } from "./hints.ts";

/** Step texts and file names are plain text, and a card is Markdown. */
const literal = (text: string) => text.replace(/[\\`*_[\]<~|]/g, "\\$&");

/** The terminal draws the entry itself; other clients get its text. */
function addCard(rt: Runtime, title: string, summary: string, lines: readonly string[]): string {
  const card: Card = { version: VERSION, title, summary, body: lines.map((line) => `- ${literal(line)}`).join("\n") };
  if (rt.ctx.mode === "tui") rt.pi.appendEntry(ENTRY.card, card);
  return [`${title} · ${summary}`, ...lines.map((line) => `- ${line}`)].join("\n");
}

function stepLines({ text, done }: Plan, unticked: "open" | "skipped"): string[] {
  return parsePlan(text).steps.map((step, at) => {
    const ticked = done.find(({ index }) => index === at + 1);
    const status = ticked ? (ticked.verified ? "✓ verified" : "~ claimed") : `○ ${unticked}`;
    return `${status} · step ${at + 1}: ${shorten(step.text, 160)}`;
  });
}

export async function showPlan(rt: Runtime): Promise<unknown> {
  syncPlanFile(rt);
  const { state, ctx } = rt;
  const plan = currentPlan(state);
  if (!plan) return fail(ctx, REFUSALS.noPlan);
  if (ctx.mode !== "tui") return output(ctx, plan.text);
  const titles = { ready: "Proposed Plan", implementing: "Active Implementation Plan" };
  const title = state.phase === "ready" || state.phase === "implementing" ? titles[state.phase] : "Saved Plan";
  const card: Card = { version: VERSION, title, summary: titleOf(plan.text), textId: rt.journal.store(plan.text) };
  return rt.pi.appendEntry(ENTRY.card, card);
}

export async function showSteps(rt: Runtime): Promise<unknown> {
  const current = currentPlan(rt.state);
  if (!current) return fail(rt.ctx, REFUSALS.noPlan);
  const plan = { ...current, done: progressOf(rt, current) };
  const lines = stepLines(plan, "open");
  if (lines.length === 0) return notify(rt.ctx, "This plan has no list of steps. See it with /plan show.");
  const text = addCard(rt, `Steps ${plan.done.length}/${lines.length}`, titleOf(plan.text), lines);
  return rt.ctx.mode !== "tui" && output(rt.ctx, text);
}

export async function showClosingCard(rt: Runtime, plan: Plan, work: Work): Promise<void> {
  const files = await unplannedLine(rt, plan, work);
  if (rt.closed) return;
  const verified = plan.done.filter((step) => step.verified).length;
  const counts = `${verified} verified, ${plan.done.length - verified} claimed, ${work.steps - plan.done.length} skipped`;
  const lines = [...(work.steps > 0 ? stepLines(plan, "skipped") : []), files];
  const text = addCard(rt, "Plan report", [titleOf(plan.text), ...(work.steps > 0 ? [counts] : [])].join(" · "), lines);
  if (rt.ctx.mode !== "tui") notify(rt.ctx, text);
}

async function unplannedLine({ ctx }: Runtime, plan: Plan, { planId }: Work): Promise<string> {
  const entry = ctx.sessionManager
    .getBranch()
    .findLast((entry) => isEntry(entry, ENTRY.baseline) && field(entry.data, "planId") === planId);
  const baseline = baselineSchema.safeParse(field(field(entry, "data"), "files")).data;
  if (!baseline) return "Changed files are unknown: the session has no record of the project at approval.";
  try {
    const unplanned = unplannedFiles(await changedSince(baseline, ctx.cwd), plan.text);
    return unplanned.length > 0
      ? `! Changed, but not in the plan: ${listed(unplanned, 30)}`
      : "No file outside the plan changed.";
  } catch (error) {
    return `Changed files are unknown: ${messageOf(error)}`;
  }
}
