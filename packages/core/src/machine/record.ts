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

const check = z.object({ command: z.string(), expect: z.enum(["pass", "fail"]) });

const status = z.discriminatedUnion("state", [
  z.object({ state: z.literal("open") }),
  /** `tree` is the checkpoint that its checks passed on, where checkpoints work. */
  z.object({ state: z.literal("verified"), evidence: z.string(), tree: z.string().optional() }),
  z.object({ state: z.literal("claimed"), evidence: z.string() }),
  /** It counts as open. `regressed` says that the check had passed at its step. */
  z.object({ state: z.literal("failed"), evidence: z.string(), cause: z.string(), regressed: z.boolean() }),
  z.object({ state: z.literal("skipped"), by: z.enum(["user", "model", "repository"]), why: z.string() }),
]);

const stepSchema = z.object({
  /** It stays with the step when a revision moves it, and is never given to another. */
  id: z.int().positive(),
  text: z.string(),
  /** A hash of the lines below its first. A finished step that asks for something else there is open again. */
  details: z.string().optional(),
  checks: list(check),
  status,
});

/** The project's files at one moment. It closes the stretch of work since the checkpoint before it. */
const checkpointSchema = z.object({
  /** A git tree in our private store. */
  tree: z.string().regex(/^[\da-f]{40,64}$/),
  /**
   * - `user`: changed by hand between runs.
   * - `agent`: not ticked yet, and part of the next `step` if one follows.
   * - `fix`: the agent's answer to comments on the code.
   */
  cause: z.enum(["approved", "user", "agent", "step", "fix", "undo", "redo"]),
  /** A step's id. */
  step: z.int().positive().optional(),
  /** Of an undo: the state that its step had, and the checks of the whole plan that had passed. */
  was: status.optional(),
  passed: list(z.string()).optional(),
  /** It also holds the work of an earlier step, whose own checkpoint could not be taken. */
  mixed: z.literal(true).optional(),
});

/** A remark on lines of a diff. `section` names the stretch of work that the diff shows. */
const codeComment = commentSchema.pick({ from: true, to: true, quote: true, text: true }).extend({
  section: z.string(),
  path: z.string(),
  removed: z.boolean().optional(),
  sent: z.literal(true).optional(),
});

/** What a plan gathers beside its text. It is stored next to the plan's file, for other sessions. */
export const recordSchema = z.object({
  id: z.string(),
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
  /** The checks of the whole plan, each with how it last went. */
  checks: list(check.extend({ last: z.object({ failure: z.string().optional() }).optional() })),
  checkpoints: list(checkpointSchema),
  /** A step has ended since the last checkpoint, without one of its own. */
  gap: z.literal(true).optional(),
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
});

export type Comment = z.infer<typeof commentSchema>;
export type Decision = z.infer<typeof decisionSchema>;
export type Alternative = z.infer<typeof alternativeSchema>;
export type StepCheck = z.infer<typeof check>;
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

/** Whether two values would be stored alike, whatever the order of their keys. */
export const sameData = (a: unknown, b: unknown): boolean =>
  a === b || JSON.stringify(a, byKey) === JSON.stringify(b, byKey);

export const sameRecord = (a: PlanRecord, b: PlanRecord): boolean =>
  RECORD_KEYS.every((key) => sameData(a[key], b[key]));

/** A task can hold a whole piped file, and the record is stored beside the plan for others to read. */
const LONGEST_RECORDED_TASK = 2_000;

export const withTask = (plan: Plan, task: string | undefined): Plan => ({
  ...plan,
  task: task?.slice(0, LONGEST_RECORDED_TASK).toWellFormed(),
});
