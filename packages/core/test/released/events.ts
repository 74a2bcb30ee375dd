import type { Alternative, Comment, Decision, DoneStep, Grant, Plan, Retention, Round, State, Work } from "./state.ts";

/** Only the user may cause `approved`, `saved` and `left`: they are the events that open the gate. */
export type PlanEvent =
  | { type: "entered"; round: Round }
  | { type: "opened"; round: Round; text: string }
  | { type: "roundUpdated"; change: Partial<Pick<Round, "file" | "written" | "draft" | "models" | "scratch">> }
  | { type: "granted"; grant: Grant }
  | { type: "asked"; decisions: readonly Decision[] }
  | { type: "proposed"; text: string; alternatives: readonly Alternative[] }
  | { type: "fileChanged"; text: string; by: "user" | "model" }
  | { type: "shown" }
  | { type: "commented"; comments: readonly Comment[] }
  | { type: "followed" }
  | { type: "declined" }
  | { type: "reproposalAllowed" }
  | { type: "revisionRequested"; feedback: string }
  | { type: "finalizeRequested" }
  | { type: "finalizeRetried" }
  /** `todos` is the state of the list that a todo extension made of the plan, if one did. */
  | { type: "settled"; completed: boolean; todos?: "open" | "closed" }
  | { type: "approved"; text: string; planId: string; steps: number; done: readonly DoneStep[]; retention?: Retention }
  | { type: "stepsHandedOver" }
  | { type: "stepDone"; step: DoneStep }
  | { type: "saved" }
  | { type: "left" };

export type Effect =
  | { type: "storePlan" }
  | { type: "openReview" }
  | { type: "usePlanModel" }
  | { type: "leavePlanModel"; round: Round }
  | { type: "requestRevision"; feedback: string; comments: readonly Comment[] }
  | { type: "requestPlan" }
  | { type: "noPlanCame" }
  | { type: "announce" }
  | { type: "storeProgress" }
  | { type: "closingCard"; plan: Plan; work: Work }
  | { type: "putAside"; plan: Plan; displaced?: Plan };

export interface Env {
  idle: boolean;
  confirmReproposal: boolean;
}

export type Refusal =
  | "busy"
  | "alreadyPlanning"
  | "notPlanning"
  | "noPlan"
  | "planChanged"
  | "needsConfirmation"
  | "notImplementing"
  | "noSuchStep"
  | "nothingToLeave";

export type Outcome = { state: State; effects: readonly Effect[] } | { refused: Refusal };

export const become = (state: State, ...effects: Effect[]): Outcome => ({ state, effects });
export const refuse = (refused: Refusal): Outcome => ({ refused });
