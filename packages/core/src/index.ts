export { judgeShell } from "./gate/shell.ts";
export type { ShellFacts, ShellPolicy } from "./gate/shell-facts.ts";
export { judgeTool, type ToolFacts } from "./gate/tool.ts";
export { quote, type Verdict, verdictOf } from "./gate/verdict.ts";
export type { Effect, Env, Outcome, PlanEvent, Refusal } from "./machine/events.ts";
export { isApprovalPhrase } from "./machine/phrase.ts";
export { currentPlan, footerText, isPlanning, needsConfirmation, retainedPlan } from "./machine/selectors.ts";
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
} from "./machine/state.ts";
export { transition } from "./machine/transition.ts";
export { commandProvesCheck } from "./plan/checks.ts";
export { type NamedPath, namedPaths, type ParsedPlan, parsePlan, type Step } from "./plan/parse.ts";
export { pathMayMean } from "./plan/path-shape.ts";
export { checkPlanText, MAX_PLAN_BYTES, proposedPlanBlock } from "./plan/text.ts";
