/** Other extensions read these names, and sessions begun with other plan modes hold them. */
export const ENTRY = {
  state: "plan-mode-state",
  text: "plan-mode-text",
  task: "plan-mode-task",
  record: "plan-mode-record",
  approval: "plan-mode-approved-plan",
  handoff: "plan-mode-handoff",
  card: "plan-mode-card",
} as const;

/** Written only by the first release. */
export const ENTRY_V1 = { step: "plan-mode-step", baseline: "plan-mode-baseline" } as const;

export const MESSAGE = { transition: "plan-mode-transition", note: "plan-mode-note" } as const;

export const TOOL = {
  question: "plan_mode_question",
  complete: "plan_mode_complete",
  enter: "enter_plan_mode",
  stepDone: "plan_step_done",
} as const;

export const isOwnTool = (name: string): boolean => Object.values<string>(TOOL).includes(name);

export const COMMAND_DESCRIPTION = "Plan a change, review the plan, then implement it";

export const STATUS_KEY = "plan-mode";
