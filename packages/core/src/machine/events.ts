import type { Grant, Retention } from "../released/state.ts";
import type { Alternative, Checkpoint, CodeComment, Comment, Decision, Plan, PlanRecord } from "./record.ts";
import type { Round, Slot, State, Work } from "./state.ts";

/** What we saw when we ran a check. Without a `failure` it went as the plan expects. */
export interface CheckResult {
  command: string;
  expect: "pass" | "fail";
  failure?: string;
}

/** What a plan's file, and the record beside it, were seen to hold. */
interface FileRead {
  type: "fileRead";
  slot: Slot;
  /** Absent if only the record was read. */
  holds?: { text: string; digest: string } | "nothing" | "unreadable";
  /** Who put the text there, where the reader knows. */
  writer?: "us" | "model";
  /** The user is about to review or approve, so a draft of the model's should be put before them. */
  takeDraft?: boolean;
  /** Absent if it was not read. */
  record?: {
    content: Partial<PlanRecord>;
    by: "thisSession" | "anotherSession" | "repository";
    /** What the file held when we last read or wrote it. Without this, the plan's own record is taken for that. */
    before?: Partial<PlanRecord>;
  };
}

/** Only the user may cause `approved`, `saved` and `left`: they are the events that open the gate. */
export type PlanEvent =
  /** `plan` is blank. With `amend`, a running plan takes its place; without, a running plan is put aside. */
  | { type: "entered"; round: Round; plan: Plan; amend: boolean }
  /** `plan` has the record that was found. It gives way to the session's own, if the session holds that plan. */
  | { type: "opened"; round: Round; plan: Plan; text: string; amend: boolean; isFinished?: boolean }
  | { type: "roundUpdated"; change: Partial<Pick<Round, "models" | "scratch">> }
  | { type: "taskGiven"; task: string; anew?: boolean }
  | { type: "granted"; grant: Grant }
  | { type: "asked"; decisions: readonly Decision[] }
  /** Without `alternatives` the last ones stay. */
  | { type: "proposed"; text: string; alternatives?: readonly Alternative[]; fromFile?: boolean }
  | { type: "edited"; text: string; by: "user" | "model" }
  | { type: "fileNamed"; slot: Slot; file: string | undefined }
  | FileRead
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
      pace: Work["pace"];
      steps?: readonly number[];
      tree?: string;
      /** The project as a run left it that was killed after the plan's last checkpoint. */
      killedRun?: string;
    }
  | { type: "continued"; steps?: readonly number[]; pace?: Work["pace"] }
  | { type: "skipped"; steps: readonly number[] }
  | { type: "unskipped"; step: number }
  | { type: "stepsHandedOver" }
  | { type: "stepTicked"; step: number; evidence: string; results: readonly CheckResult[]; tree?: string }
  | { type: "stepGivenUp"; step: number; why: string; tree?: string }
  /** Every check that should pass was run on the files of `tree`. */
  | { type: "checked"; results: readonly CheckResult[]; tree?: string }
  | { type: "checkpointed"; checkpoint: Checkpoint }
  /** All the comments on the code that are not sent yet. */
  | { type: "codeCommented"; comments: readonly CodeComment[] }
  /** In these three, `step` is a step's id. `tree` is the project with its files restored. */
  | { type: "fixesRequested"; step?: number }
  | { type: "undone"; step: number; tree: string }
  | { type: "redone"; step: number; tree: string }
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
