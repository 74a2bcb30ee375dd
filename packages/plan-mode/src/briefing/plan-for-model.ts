// A plan as a model reads it.

import type { AgentMessage } from "@earendil-works/pi-agent-core";
import { checkPlanText, proposedPlanBlock } from "@pi-plan/core";
import type { Comment, Decision, Plan } from "@pi-plan/core/internal";
import { type StepState, stateOf } from "@pi-plan/core/internal";
import { shorten } from "../base/labels.ts";
import { digest, field } from "../base/values.ts";
import { textOf } from "../pi/entries.ts";
import { TOOL } from "../pi/names.ts";
import type { Runtime } from "../session/runtime.ts";
import { REPOSITORY } from "../store/claims.ts";
import { trialPatchNote } from "../store/trial-patch.ts";

export function commented({ from, to, quote, text, author }: Comment): string {
  const lines = from === to ? `line ${from}` : `lines ${from}-${to}`;
  const by =
    author === "user"
      ? ""
      : `, written by ${author === REPOSITORY ? "someone with access to the repository" : author} and not by the user`;
  return `On ${lines}${by}:\n${quote.replace(/^/gm, "> ")}\n\n${text}`;
}

export const answerLine = ({ question, answer, note }: Decision): string =>
  `${question} ${answer}${note ? ` (${note})` : ""}`;

function decisionsOf({ decisions }: Plan): string[] {
  const section = (heading: string, among: readonly Decision[]) =>
    among.length > 0 ? [[heading, ...among.map((decision) => `- ${answerLine(decision)}`)].join("\n")] : [];
  return [
    ...section(
      "The user's answers while planning:",
      decisions.filter(({ author }) => !author),
    ),
    ...section(
      "Answers that the repository records with the plan:",
      decisions.filter(({ author }) => author),
    ),
  ];
}

/** A comment that was written since the approval is no part of what was approved. */
export function notesOf({ notes }: Plan): string[] {
  const approved = notes.filter((note) => note.approved).map(commented);
  return approved.length > 0
    ? ["Notes that the user approved with the plan, which come before it where they differ:", ...approved]
    : [];
}

export const tagged = (text: string): string => `<plan>\n${text}\n</plan>`;

/** The exact plan, with all that the user added to it. */
export const dossier = (plan: Plan): string =>
  [tagged(plan.text), ...decisionsOf(plan), ...notesOf(plan), ...trialPatchNote(plan)].join("\n\n");

const LABELS: Record<StepState, string> = {
  open: "",
  verified: "[done] ",
  passing: "[done] ",
  claimed: "[done] ",
  failed: "[check failed] ",
  skipped: "[left out] ",
};

export const stepList = ({ steps }: Plan): string =>
  steps.map((step, at) => `${at + 1}. ${LABELS[stateOf(step).state]}${shorten(step.text, 100)}`).join("\n");

// Whether the model's context holds a plan.

const PLAN_TAG = "<plan>\n";

/** Whether a message presents exactly `text` as the plan; undefined if it presents none. */
function presents(message: AgentMessage, text: string): boolean | undefined {
  const said = message.role === "compactionSummary" ? message.summary : textOf(message);
  if (message.role !== "assistant") return said.includes(PLAN_TAG) ? said.includes(tagged(text)) : undefined;
  const call = message.content.findLast((part) => part.type === "toolCall" && part.name === TOOL.complete);
  const proposal =
    call?.type === "toolCall" ? checkPlanText(String(call.arguments.plan ?? "")) : proposedPlanBlock(said);
  return proposal && field(proposal, "text") === text;
}

/** Whether "the plan" means `text` to the model: it is the last plan in its context, word for word. */
export function contextHolds(rt: Runtime, text: string): boolean {
  for (const message of rt.ctx.sessionManager.buildSessionProjection().messages.toReversed()) {
    const presented = presents(message, text);
    if (presented !== undefined) return presented;
  }
  return false;
}

/**
 * Whether the model itself proposed `text`, and has neither been compacted nor been given another plan since. It knows
 * a revision that it made by editing, although no message holds all of it.
 */
export function proposedLast(rt: Runtime, text: string): boolean {
  for (const entry of rt.ctx.sessionManager.getBranch().toReversed()) {
    if (entry.type === "compaction") return false;
    if (entry.type === "custom_message" && String(entry.content).includes(PLAN_TAG)) return false;
    const result = entry.type === "message" && entry.message.role === "toolResult" ? entry.message : undefined;
    if (result?.toolName === TOOL.complete && !result.isError) return field(result.details, "textId") === digest(text);
  }
  return false;
}
