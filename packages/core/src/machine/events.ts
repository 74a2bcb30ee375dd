import type { ChangeEvent } from "./changes.ts";
import type { Alternative, CheckResult, Comment, Decision, Plan, PlanRecord, Proof } from "./record.ts";
import type { Grant, Retention, Round, Slot, State, Work } from "./state.ts";

/** By command. */
export type Results = ReadonlyMap<string, CheckResult>;

/** What a plan's file holds. */
export type FileContent = { text: string; digest: string } | "nothing" | "unreadable";

/** Only the user may cause `approved`, `saved` and `left`: they are the events that open the gate. */
export type PlanEvent =
  /** `plan` is blank. With `amend`, a running plan takes its place; without, a running plan is put aside. */
  | { type: "entered"; round: Round; plan: Plan; amend: boolean }
  /** `plan` has the record that was found. It gives way to the session's own, if the session holds that plan. */
  | { type: "opened"; round: Round; plan: Plan; text: string; amend: boolean; isFinished?: boolean }
  | { type: "roundUpdated"; change: Partial<Pick<Round, "models" | "scratch" | "wasReturned">> }
  | { type: "taskGiven"; task: string; anew?: boolean }
  | { type: "granted"; grant: Grant }
  | { type: "asked"; decisions: readonly Decision[] }
  /** Without `alternatives` the last ones stay. */
  | { type: "proposed"; text: string; alternatives?: readonly Alternative[]; fromFile?: boolean }
  | { type: "edited"; text: string; by: "user" | "model" }
  | { type: "fileNamed"; slot: Slot; file: string | undefined }
  | { type: "fileRead"; slot: Slot; holds: FileContent }
  /** The file now has the text with this digest, which is no hand edit. The model's is a draft. */
  | { type: "fileWritten"; slot: Slot; digest: string; by: "us" | "model" }
  /** The record beside the file is newer than the session's, and takes its place. */
  | { type: "recordRead"; slot: Slot; record: Partial<PlanRecord> }
  | { type: "exported"; path: string }
  /** Without a digest the plan has no patch. */
  | { type: "trialKept"; digest: string | undefined }
  | { type: "shown" }
  /** It replaces the comment with the same id. */
  | { type: "commentAdded"; comment: Comment }
  /** They wait in the review, until `commentAdded` keeps one or `commentRemoved` drops it. */
  | { type: "suggested"; comments: readonly Comment[] }
  | { type: "commentRemoved"; id: string }
  | { type: "followed" }
  | { type: "declined" }
  | { type: "reproposalAllowed" }
  | { type: "revisionRequested"; feedback: string; tookAlternative?: boolean }
  | { type: "finalizeRequested" }
  | { type: "finalizeRetried" }
  /** `todos` is the state of the list that a todo extension made of the plan, if one did. */
  | { type: "settled"; completed: boolean; todos?: "open" | "closed"; reported?: boolean }
  /** `tree` is the project now. `steps` are numbers from 1, as in all the events below. */
  | {
      type: "approved";
      text: string;
      approvalId: string;
      retention?: Retention;
      /** Without one, an amendment keeps the pace that the work had. */
      pace?: Work["pace"];
      steps?: readonly number[];
      tree?: string;
    }
  | { type: "continued"; steps?: readonly number[]; pace?: Work["pace"] }
  | { type: "skipped"; steps: readonly number[] }
  | { type: "unskipped"; step: number }
  | { type: "stepsHandedOver" }
  | { type: "checkLeftOut"; command: string; isLeftOut: boolean }
  | { type: "stepTicked"; step: number; evidence: string; subject?: string; results: Results; tree?: string }
  | { type: "stepGivenUp"; step: number; why: string; tree?: string }
  /** The user's word: these steps are done, and their edited tests are right. With none, all edited tests are. */
  | { type: "markedDone"; steps: readonly number[]; tree?: string }
  /** The plan's checks were run again. */
  | { type: "checked"; results: Results }
  /** `step` is a step's id. Without one the proof is the whole plan's. */
  | { type: "proven"; step?: number; proof: Proof }
  | ChangeEvent
  | { type: "reminded" }
  | { type: "userSteered" }
  | { type: "saved" }
  | { type: "left" };

export type EventOf<T extends PlanEvent["type"]> = Extract<PlanEvent, { type: T }>;

export type Effect =
  /** `lost` says that the file had the text once, and was deleted or emptied. */
  | { type: "storeText"; slot: Slot; lost?: boolean }
  | { type: "storeRecord"; slot: Slot }
  | { type: "editedAfterApproval"; plan: Plan }
  | { type: "takenOver"; plan: Plan }
  | { type: "openReview" }
  | { type: "usePlanModel" }
  | { type: "leavePlanModel"; round: Round }
  | { type: "requestRevision"; feedback: string; comments: readonly Comment[] }
  | { type: "requestPlan" }
  | { type: "noPlanCame" }
  | { type: "announce" }
  | { type: "startsAgain" }
  | { type: "paused" }
  | { type: "closingCard"; plan: Plan; work: Work }
  | { type: "putAside"; plan: Plan; displaced?: Plan };

export interface Env {
  /** The id of the session, which owns each plan that it changes. */
  session: string;
  idle: boolean;
  confirmReproposal: boolean;
  /** Nobody is watching, so every run of an approved plan ends with a report. */
  unattended?: boolean;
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
  | "stepClosed"
  | "noOpenStep"
  | "nothingToLeave";

export type Outcome = { state: State; effects: readonly Effect[] } | { refused: Refusal };

export const become = (state: State, ...effects: Effect[]): Outcome => ({ state, effects });
export const refuse = (refused: Refusal): Outcome => ({ refused });
