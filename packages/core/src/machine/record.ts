// A plan as one record. The types are read off the schemas, so a field cannot exist without being stored.
import * as z from "zod";

export const list = <T extends z.ZodType>(item: T) => z.array(item).readonly();
export const count = z.int().nonnegative();

export const commentSchema = z.object({
  id: z.string(),
  /** `user`, `repository` for one that came with a record we did not write, or a model's name. */
  author: z.string(),
  /** The first and last line, counted from 1. */
  from: count,
  to: count,
  quote: z.string(),
  text: z.string(),
  /** It was approved with the plan, so it is a standing note and no request for a revision. */
  approved: z.literal(true).optional(),
});

export const decisionSchema = z.object({
  question: z.string(),
  answer: z.string(),
  note: z.string().optional(),
  /** Absent for the user's own answer. */
  author: z.string().optional(),
});

export const alternativeSchema = z.object({
  title: z.string(),
  summary: z.string(),
  recommended: z.boolean().optional(),
});

/** One run of a check. */
const resultSchema = z.object({
  exitCode: z.int().optional(),
  /** Why there is no exit code, in words that follow the command. */
  problem: z.string().optional(),
  /** The session's shell tool would not run it, so no other shell may. */
  isRefused: z.literal(true).optional(),
  /** The command exits with 0 however its test went. */
  hidesExitCode: z.literal(true).optional(),
  /** As the test runner printed them, if we know it. `run` leaves out the skipped. */
  tests: z.object({ run: count, failed: count, skipped: count, ofPackages: z.literal(true).optional() }).optional(),
  /** The files that it ran on, where checkpoints work. */
  tree: z.string().optional(),
});

const check = z.object({
  command: z.string(),
  /** `nothing` is a search that must find nothing. */
  expect: z.enum(["pass", "nothing"]),
  last: resultSchema.optional(),
  /** It has both failed and passed on the same files. */
  hadFailed: z.literal(true).optional(),
});

/** How passing checks went on other files, in a throw-away place. */
const proof = z.object({
  withoutCode: z.enum(["fails", "passes", "unknown"]),
  /** The files that it is about. */
  tree: z.string().optional(),
  /** The command that fails without the code. */
  check: z.string().optional(),
  /** Why that is unknown. */
  why: z.string().optional(),
  /** Existing tests that were changed or deleted, if a check fails with them as they were. */
  editedTests: list(z.string()).optional(),
  /** A digest of each as it is now, so that to accept one edit is not to accept the next. */
  testVersions: list(z.string()).optional(),
  /** How many more tests ran with them as they were. */
  fewerTests: count.optional(),
});

const status = z.discriminatedUnion("state", [
  z.object({ state: z.literal("open") }),
  z.object({
    state: z.literal("ticked"),
    /** `box` is a ticked box in the plan's text. */
    by: z.enum(["model", "user", "repository", "box"]),
    evidence: z.string(),
    /** Its checks have passed since it was ticked. */
    hasPassed: z.literal(true).optional(),
    /** The files at the tick, which its proof starts from. */
    tree: z.string().optional(),
    proof: proof.optional(),
  }),
  z.object({ state: z.literal("skipped"), by: z.enum(["user", "model", "repository"]), why: z.string() }),
]);

const stepSchema = z.object({
  /** It stays with the step when a revision moves or rewords it, and is never given to another. */
  id: z.int().positive(),
  text: z.string(),
  /** A hash of the lines below its first. A finished step that asks for something else there is open again. */
  details: z.string().optional(),
  checks: list(check),
  status,
  /** The subject of its commit, as the model gave it. */
  subject: z.string().optional(),
});

const objectId = z.string().regex(/^[\da-f]{40,64}$/);

/** The project's files at one moment. What differs from the checkpoint before it is one change, with one author. */
const checkpointSchema = z.object({
  /** A git tree in our private store. */
  tree: objectId,
  /**
   * - `found`: files that were there before, and are recorded only from now on.
   * - `git`: what came with other commits, another branch or a stash.
   * - `chat`: the agent's work on something else that the user asked for.
   * - `fix`: its answer to comments on the code.
   * - `hook`: a commit hook's fix to the work.
   */
  author: z.enum(["start", "user", "found", "git", "check", "agent", "chat", "fix", "hook", "undo", "redo"]),
  /** The ids of the steps that it belongs to. The agent's work has none until a tick follows. */
  steps: list(z.int().positive()).optional(),
  /** It came during a long command that is not known to write these files, so it may be the user's. */
  unsure: z.literal(true).optional(),
  /** It becomes `chat`, unless a step is ticked in the same run. */
  aside: z.literal(true).optional(),
  /** What it did to the user's index, as an object in our store. */
  staged: objectId.optional(),
  /** The stash that it made or applied. */
  stash: objectId.optional(),
  /** The index of the checkpoint that took it back. */
  undoneBy: count.optional(),
  /** Of an undo: the ticks that its steps had. */
  ticks: list(z.object({ id: z.int(), status })).optional(),
});

/** A remark on lines of a diff. `section` names the change that the diff shows. */
const codeComment = commentSchema.pick({ from: true, to: true, quote: true, text: true }).extend({
  section: z.string(),
  path: z.string(),
  removed: z.boolean().optional(),
  /** A second model's name. Its comment is `suggested` until the user keeps it. */
  author: z.string().optional(),
  suggested: z.boolean().optional(),
  sent: z.literal(true).optional(),
});

/** What a plan gathers beside its text. It is stored next to the plan's file, for other sessions. */
export const recordSchema = z.object({
  id: z.string(),
  /** The one session that writes the record. `turn` counts the takeovers. Absent for a record that none of ours wrote. */
  owner: z.object({ session: z.string(), turn: count }).optional(),
  task: z.string().optional(),
  /** Where it was planned and its checks run, from the project's root. Absent for the working directory. */
  directory: z.string().optional(),
  decisions: list(decisionSchema),
  notes: list(commentSchema),
  alternatives: list(alternativeSchema),
  steps: list(stepSchema),
  /** Steps with a history that a revision has dropped. One that comes back is as it was. */
  retired: list(stepSchema),
  lastStepId: count,
  /** The checks of the whole plan, and their proof on the files that they last ran on. */
  checks: list(check),
  proof: proof.optional(),
  /** Commands that the user does not want run. */
  checksLeftOut: list(z.string()).optional(),
  /** The `testVersions` that the user has looked at. */
  testsAccepted: list(z.string()).optional(),
  checkpoints: list(checkpointSchema),
  /** Steps that were ticked while no checkpoint could be taken. */
  unrecordedTicks: list(z.int().positive()).optional(),
  /** The branch that the work was last done on. */
  branch: z.string().optional(),
  /** Files whose `unsure` changes the user has called their own. From the project's root. */
  disowned: list(z.string()).optional(),
  codeComments: list(codeComment).optional(),
  /** For each approved amendment, the steps that it added and dropped. */
  amendments: list(z.object({ added: list(z.string()), removed: list(z.string()) })).optional(),
  /** Changes that the checkpoints cannot show: made under a release that kept none. From the working directory. */
  changedEarlier: list(z.string()),
  /** Files that we wrote for the user, such as exports, which are no work of the plan's. From the working directory. */
  exported: list(z.string()),
  /** The digest of the patch beside the plan, which holds what its trial changed. */
  trialPatch: z.string().optional(),
});

export const planSchema = recordSchema.extend({
  /** Empty until the first proposal. */
  text: z.string(),
  revision: count,
  /** What the review compares the text with. */
  previous: z.string().optional(),
  /** Absent until the first prompt names it, or while no file can be made. */
  file: z.string().optional(),
  /** The digest of what we or the model last put in the file. Any other text there is a hand edit. */
  written: z.string().optional(),
  /** Of a plan that is put aside: the user has not had this text before them, so it cannot be approved. */
  unseen: z.boolean().optional(),
  /** Of a finished plan: a todo extension tracked its steps, and its list was closed. */
  todosClosed: z.boolean().optional(),
});

export type Comment = z.infer<typeof commentSchema>;
export type Decision = z.infer<typeof decisionSchema>;
export type Alternative = z.infer<typeof alternativeSchema>;
export type Check = z.infer<typeof check>;
export type CheckResult = z.infer<typeof resultSchema>;
export type Proof = z.infer<typeof proof>;
export type StepStatus = z.infer<typeof status>;
export type PlanStep = z.infer<typeof stepSchema>;
export type Checkpoint = z.infer<typeof checkpointSchema>;
export type CodeComment = z.infer<typeof codeComment>;
export type PlanRecord = z.infer<typeof recordSchema>;
export type Plan = z.infer<typeof planSchema>;

export const blankPlan = (id: string): Plan => ({
  id,
  text: "",
  revision: 0,
  decisions: [],
  notes: [],
  alternatives: [],
  steps: [],
  retired: [],
  lastStepId: 0,
  checks: [],
  checkpoints: [],
  changedEarlier: [],
  exported: [],
});

export const recordOf = (plan: PlanRecord): PlanRecord => recordSchema.parse(plan);

export const RECORD_KEYS = recordSchema.keyof().options;

const byKey = (_key: string, value: unknown) =>
  value?.constructor === Object
    ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
    : value;

/** JSON with its keys in order, for digests and comparisons. */
export const canonical = (value: unknown): string => JSON.stringify(value, byKey);

export const sameData = (a: unknown, b: unknown): boolean => a === b || canonical(a) === canonical(b);

export const sameRecord = (a: PlanRecord, b: PlanRecord): boolean =>
  RECORD_KEYS.every((key) => sameData(a[key], b[key]));

/** A task can hold a whole piped file, and the record is stored beside the plan for others to read. */
const LONGEST_RECORDED_TASK = 2_000;

export const withTask = (plan: Plan, task: string | undefined): Plan => ({
  ...plan,
  task: task?.slice(0, LONGEST_RECORDED_TASK).toWellFormed(),
});

/** The plan as the session's own. Another session that holds it learns so from the record. */
export function ownedBy(plan: Plan, session: string): Plan {
  if (plan.owner?.session === session) return plan;
  return { ...plan, owner: { session, turn: (plan.owner?.turn ?? 0) + 1 } };
}
