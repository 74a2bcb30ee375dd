import type { Refusal } from "@pi-plan/core/internal";

export type Refused = Refusal | "mutexBusy" | "closed";

/** For the user. The tools word their own refusals for the model. */
export const REFUSALS: Record<Refused, string> = {
  busy: "The agent is still working. Wait for it, or stop it with Escape, then try again.",
  alreadyPlanning: "Plan mode is already on. Describe the task, or leave with /plan exit.",
  notPlanning: "Plan mode is off. Enter it with /plan start.",
  noPlan: "There is no plan yet. Ask for one with /plan <task> or /plan finalize, or pick one from /plan list.",
  planChanged: "The plan has changed since you saw it. Read it with /plan review.",
  needsConfirmation: "The last plan was declined. Ask for a new one with /plan finalize.",
  notImplementing: "No plan is being implemented. Pick a stored one with /plan list.",
  noSuchStep: "The plan has no such step. See /plan steps.",
  stepClosed: "A step that is done cannot be left out. See /plan steps.",
  noOpenStep: "None of those steps is open, so there is nothing to do. See /plan steps.",
  nothingToLeave: "Plan mode is already off.",
  mutexBusy: "Another workflow is active in this session. End it, then try again.",
  closed: "The session has ended.",
};

export const CHANGED_UNSEEN = "Not approved yet: the plan has changed since you saw it";

export const DRAFT_LEFT_OUT =
  "The model has changed the plan's file without proposing it. That draft is no part of this plan";
