// For the umbrella alone. Nothing here is released: it changes without notice, and no tarball exports it.
export type { CheckResult, Effect, EventOf, PlanEvent, Refusal } from "./machine/events.ts";
export {
  type Alternative,
  alternativeSchema,
  blankPlan,
  type Checkpoint,
  type Comment,
  commentSchema,
  type Decision,
  decisionSchema,
  type Plan,
  type PlanRecord,
  type PlanStep,
  planSchema,
  recordOf,
  recordSchema,
  type StepCheck,
  type StepStatus,
  sameData,
} from "./machine/record.ts";
export { requestsOf, revised, withRecord } from "./machine/revise.ts";
export {
  currentPlan,
  footerText,
  hasSeen,
  implementedPlan,
  isComplete,
  isPlanning,
  isReminderDue,
  mayRepropose,
  needsConfirmation,
  planAtHand,
  planIn,
  retainedPlan,
  stepsToDo,
  tracksSteps,
} from "./machine/selectors.ts";
export { isReported } from "./machine/settle.ts";
export {
  type In,
  modelSettingSchema,
  type Round,
  retentionSchema,
  roundSchema,
  SLOTS,
  type Slot,
  type State,
  stateSchema,
  thinkingLevelSchema,
  type Work,
} from "./machine/state.ts";
export {
  cannotFail,
  checksAtTick,
  finalChecks,
  isDone,
  isOpen,
  progressOf,
  withStatus,
  withText,
} from "./machine/steps.ts";
export { transition } from "./machine/transition.ts";
export { readPlan } from "./plan/parse.ts";
export { upgrade } from "./released/convert.ts";
