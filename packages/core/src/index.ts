export { judgeShell } from "./gate/shell.ts";
export type { ShellFacts, ShellPolicy } from "./gate/shell-facts.ts";
export { judgeTool, type ToolFacts } from "./gate/tool.ts";
export { quote, type Verdict, verdictOf } from "./gate/verdict.ts";
export { isApprovalPhrase } from "./machine/phrase.ts";
export { type NamedPath, namedPaths, type ParsedPlan, parsePlan, type Step } from "./plan/parse.ts";
export { pathMayMean } from "./plan/path-shape.ts";
export { checkPlanText, MAX_PLAN_BYTES, proposedPlanBlock } from "./plan/text.ts";
export type { Effect, Env, Outcome, PlanEvent, Refusal } from "./released/events.ts";
export { commandProvesCheck } from "./released/proves-check.ts";
export { currentPlan, footerText, isPlanning, needsConfirmation, retainedPlan } from "./released/selectors.ts";
export type {
  Alternative,
  Comment,
  Decision,
  DoneStep,
  Grant,
  In,
  ModelSetting,
  Plan,
  Round,
  RoundTools,
  State,
  Work,
} from "./released/state.ts";
export { transition } from "./released/transition.ts";
