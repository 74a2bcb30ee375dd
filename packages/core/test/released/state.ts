export type ThinkingLevel = "off" | "minimal" | "low" | "medium" | "high" | "xhigh" | "max";
export type Retention = "keep" | "clear-on-start" | "clear-after-first-run";

export interface ModelSetting {
  model?: { provider: string; modelId: string };
  thinkingLevel?: ThinkingLevel;
}

/** A remark on lines `from` to `to` of a plan, counted from 1. */
export interface Comment {
  from: number;
  to: number;
  quote: string;
  text: string;
}

export interface Alternative {
  title: string;
  summary: string;
  recommended?: boolean;
}

export interface Decision {
  question: string;
  answer: string;
  note?: string;
}

export interface DoneStep {
  /** Counts from 1. */
  index: number;
  evidence: string;
  verified: boolean;
}

/** Fixed when a round starts. */
export interface RoundTools {
  chosen: readonly string[];
  deselected: readonly string[];
  /** Whether a built-in must be among the chosen to run. */
  onlyChosenBuiltIns: boolean;
}

/** What the user allowed in the ask dialog: a tool by name, or one exact command. */
export interface Grant {
  kind: "tools" | "commands" | "withNetwork" | "uncontained";
  value: string;
}

/** One stretch of planning, from entering until approval or exit. */
export interface Round {
  id: string;
  scratch: string;
  /** `stored` rounds review a plan from the library, and resume its progress. */
  origin: "session" | "isolated" | "stored";
  tools: RoundTools;
  grants: readonly Grant[];
  decisions: readonly Decision[];
  declines: number;
  /** Absent until the first prompt names it. */
  file?: string;
  /** The digest of what we or the model last put in the file. Any other text there is a hand edit. */
  written?: string;
  /** The model changed the file and has not proposed it. */
  draft?: boolean;
  /** What entering changed, so that leaving can put it back. */
  models?: { before: ModelSetting; applied: ModelSetting };
  finalizing?: "asked" | "retried";
}

export interface Revision {
  number: number;
  text: string;
  /** The last different text of this round. */
  previous?: string;
  alternatives: readonly Alternative[];
}

export interface Review {
  /** The review has opened by itself, or need not. */
  offered: boolean;
  /** The user has had this text before them. */
  shown: boolean;
  /** Other messages came after the proposal. */
  followed: boolean;
  declined: boolean;
  mayRepropose: boolean;
  comments: readonly Comment[];
  commentsSent: boolean;
  earlierComments: readonly Comment[];
}

/** A plan that has left its round, with all that an implementer needs. */
export interface Plan {
  text: string;
  file?: string;
  decisions: readonly Decision[];
  notes: readonly Comment[];
  done: readonly DoneStep[];
  /** The user has not had this text before them, so it cannot be approved. */
  unseen?: boolean;
}

export interface Work {
  /** New for each approval. */
  planId: string;
  /** Zero when the plan has none, or when a todo extension tracks them. */
  steps: number;
  retention?: Retention;
  firstRun: boolean;
  /** How many steps were done when the closing card was last shown. */
  reportedAt?: number;
}

export type Phase =
  | { phase: "off"; after?: "discarded" | "saved" | "cleared" }
  | { phase: "planning"; round: Round }
  | { phase: "ready"; round: Round; revision: Revision; review: Review }
  | { phase: "implementing"; plan: Plan; work: Work };

export type State = Phase & { saved?: Plan };
export type In<P extends Phase["phase"]> = Extract<State, { phase: P }>;
