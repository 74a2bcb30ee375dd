// The record's steps: how they follow the text, and what counts as done.

import { type Check as ReadCheck, readPlan } from "../plan/parse.ts";
import { isDone } from "./checks.ts";
import type { Check, Plan, PlanStep, StepStatus } from "./record.ts";
import { sameData } from "./record.ts";

export const OPEN: StepStatus = { state: "open" };

/** A skipped step leaves the count. */
export const progressOf = ({ steps }: Pick<Plan, "steps">): { done: number; total: number } => ({
  done: steps.filter(isDone).length,
  total: steps.filter(({ status }) => status.state !== "skipped").length,
});

/** FNV-1a of what the lines say, apart from spacing, numbers and boxes. It notices edits, and guards against nobody. */
function hashOfWords(lines: readonly string[]): string {
  const words = lines.map((line) => line.replace(/^\W*\d[\d.]*[.)] |\[[ xX]\]|\s/g, "")).join("");
  let hash = 0x811c9dc5;
  for (let at = 0; at < words.length; at++) hash = Math.imul(hash ^ words.charCodeAt(at), 0x01000193);
  return (hash >>> 0).toString(36);
}

/**
 * The plan with `text` and its steps. A step is known by its words, so it keeps its id and state wherever it moves.
 * Checks always come from the text, never from a stored record: they are commands that we run.
 */
export function withText(plan: Plan, text: string): Plan {
  const read = readPlan(text);
  const lines = text.split("\n");
  const known = [...plan.steps, ...plan.retired];
  const byText = Map.groupBy(known, (step) => step.text);
  const unchanged = read.steps.map((step) => byText.get(step.text)?.shift());
  const unmatched = new Set([...byText.values()].flat());
  let lastStepId = known.reduce((last, { id }) => Math.max(last, id), plan.lastStepId);
  const checksIn = (named: readonly ReadCheck[], before: readonly Check[] = []): Check[] =>
    named
      .filter(({ command }) => !plan.checksLeftOut?.includes(command))
      .map(
        ({ command, expect }) =>
          before.find((was) => was.command === command && was.expect === expect) ?? { command, expect },
      );
  const hasWork = ({ id }: PlanStep) => plan.checkpoints.some(({ steps }) => steps?.includes(id));

  const steps = read.steps.map(({ text, done, checks: named, from, to }, at): PlanStep => {
    const details = hashOfWords(lines.slice(from, to));
    const same = unchanged[at];
    const step = same ?? closest(text, [...unmatched].filter(hasWork));
    if (step) unmatched.delete(step);
    const asksForMore = !!same && isDone(same) && (same.details ?? details) !== details;
    const checks = checksIn(named, same?.checks);
    const status = !same || asksForMore ? OPEN : carriedOver(same, checks);
    return { ...step, id: step?.id ?? ++lastStepId, text, details, checks, status: withBox(status, done) };
  });
  const retired = [...unmatched].filter((step) => withBox(step.status, false).state !== "open" || hasWork(step));
  const checks = checksIn(read.checks, plan.checks);
  const proof = sameData(checks, plan.checks) ? plan.proof : undefined;
  return { ...plan, text, steps, retired, lastStepId, checks, proof };
}

/** The step that `text` is a rewording of, so that its code stays its own: they share over half of their words. */
function closest(text: string, steps: readonly PlanStep[]): PlanStep | undefined {
  const wordsOf = (text: string) => new Set(text.toLowerCase().match(/\p{Ideographic}|[^\s\p{Ideographic}]+/gu));
  const words = wordsOf(text);
  const likeness = (step: PlanStep) => {
    const others = wordsOf(step.text);
    return (2 * [...words].filter((word) => others.has(word)).length) / (words.size + others.size);
  };
  return steps.filter((step) => likeness(step) > 0.5).sort((a, b) => likeness(b) - likeness(a))[0];
}

/** What was seen of one check says nothing of another. */
function carriedOver(step: PlanStep, checks: readonly Check[]): StepStatus {
  const { status } = step;
  if (status.state !== "ticked" || sameData(step.checks, checks)) return status;
  return isDone(step) ? { ...status, proof: undefined } : OPEN;
}

/** A box in the text is its own record, so unticking it reopens the step. */
function withBox(status: StepStatus, ticked: boolean): StepStatus {
  if (status.state === "open") return ticked ? { state: "ticked", by: "box", evidence: "Ticked in the plan" } : status;
  return status.state === "ticked" && status.by === "box" && !ticked ? OPEN : status;
}

/** The plan with new states for some of its steps. */
export const withStatus = (plan: Plan, statusOf: (step: PlanStep, number: number) => StepStatus | undefined): Plan => ({
  ...plan,
  steps: plan.steps.map((step, at) => {
    const status = statusOf(step, at + 1);
    return status ? { ...step, status } : step;
  }),
});
