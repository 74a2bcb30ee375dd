// What is said to the implementing model on the user's behalf.

import type { In, PlanStep } from "@pi-plan/core/internal";
import { isDone, stepsToDo, tracksSteps } from "@pi-plan/core/internal";
import { listed } from "../base/labels.ts";
import { dossier, notesOf } from "../plans/dossier.ts";
import { trialPatchNote } from "../plans/trial-patch.ts";

const numbers = ({ plan }: In<"implementing">, steps: readonly PlanStep[]) =>
  listed(
    steps.map((step) => plan.steps.indexOf(step) + 1),
    100,
  );

/** Where the run is to start and stop, if that is not obvious. */
function extent(state: In<"implementing">): string {
  const { plan, work } = state;
  const toDo = stepsToDo(state);
  const [first] = toDo;
  if (!first || !tracksSteps(state)) return ".";
  if (work.pace === "stepByStep") return `. Do only step ${numbers(state, [first])} for now.`;
  if (work.only) return `. Do only step${toDo.length > 1 ? "s" : ""} ${numbers(state, toDo)} for now.`;
  return first === plan.steps[0] && !plan.steps.some(isDone) ? "." : `, continuing at step ${numbers(state, [first])}.`;
}

/** `known` says that the conversation already holds the exact text. */
export const kickoff = (state: In<"implementing">, known: boolean): string =>
  [
    `Implement the plan${extent(state)}`,
    ...(known ? [...notesOf(state.plan), ...trialPatchNote(state.plan)] : [dossier(state.plan)]),
  ].join("\n\n");

export function goOnRequest(state: In<"implementing">): string {
  const { steps, checks } = state.plan;
  const failures = [
    ...steps.flatMap(({ status }, at) => (status.state === "failed" ? [`Step ${at + 1}: ${status.cause}.`] : [])),
    ...checks.flatMap(({ last }) => (last?.failure ? [`The whole plan's check ${last.failure}.`] : [])),
  ];
  const advice =
    failures.length > 0 ? ["Fix the cause, or amend the plan if the check is wrong or cannot run here."] : [];
  return [`Go on implementing the plan${extent(state)}`, ...failures, ...advice].join("\n");
}

export const reminder = (state: In<"implementing">): string =>
  `This reminder is automatic, and answers no question of yours. Still open: step ${numbers(state, stepsToDo(state).slice(0, state.work.pace === "stepByStep" ? 1 : undefined))}. Go on, and tick each with plan_step_done, or skip it there with the reason. If you need the user, ask with plan_mode_question; if they told you to stop, stop.`;

const ORDER =
  /^(?:Go on implementing|Implement) the plan(?:\.|\. Do only steps? [\d, ]+ for now\.|, continuing at step \d+\.)(?:\n+|$)/;

/** A message without what we wrote in it. Ours begin with an order, which a user's may too. */
export function usersOwnWords(message: string): string {
  const rest = message.replace(ORDER, "");
  return rest !== message && /^(?:<plan>|Notes that the user approved|Step \d+: `|The whole plan's check)/.test(rest)
    ? ""
    : rest;
}
