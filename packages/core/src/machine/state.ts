// What a session knows. The types are read off the schemas, so a field cannot exist without being stored.
import * as z from "zod";
import { commentSchema, count, list, planSchema } from "./record.ts";

const names = list(z.string());

export const thinkingLevelSchema = z.enum(["off", "minimal", "low", "medium", "high", "xhigh", "max"]);
export const retentionSchema = z.enum(["keep", "clear-on-start", "clear-after-first-run"]);

export const modelSettingSchema = z.object({
  model: z.object({ provider: z.string(), modelId: z.string() }).optional(),
  thinkingLevel: thinkingLevelSchema.optional(),
});

/** One stretch of planning, from entering until approval or exit. */
export const roundSchema = z.object({
  id: z.string(),
  scratch: z.string(),
  /** `stored` rounds review a plan from the library. */
  origin: z.enum(["session", "isolated", "stored"]),
  task: z.string().optional(),
  /** Fixed when the round starts. */
  tools: z.object({ chosen: names, deselected: names, onlyChosenBuiltIns: z.boolean() }),
  grants: list(z.object({ kind: z.enum(["tools", "commands", "withNetwork", "uncontained"]), value: z.string() })),
  declines: count,
  /** The model changed the plan's file and has not proposed it. */
  draft: z.boolean().optional(),
  /** The file of the plan being amended holds a text that is not ours to take back when the round is left. */
  keepsFile: z.literal(true).optional(),
  /** The last proposal went back to the model, for a check that cannot work. */
  wasReturned: z.boolean().optional(),
  /** What entering changed, so that leaving can put it back. */
  models: z.object({ before: modelSettingSchema, applied: modelSettingSchema }).optional(),
  /** The run under way was asked for a plan. */
  finalizing: z.enum(["asked", "retried"]).optional(),
});

const review = z.object({
  /**
   * - `proposed`: the text is in the transcript, and the review opens when the run settles.
   * - `altered`: the review opens then too, but on a text that has changed since the proposal.
   * - `seen`: the review has been up with this text.
   * - `unseen`: the text came from the file, and no review is due.
   */
  showing: z.enum(["proposed", "altered", "seen", "unseen"]),
  /**
   * - `undecided`: the user has not answered the proposal.
   * - `declined`: they did not accept it, so the model needs their leave to propose again.
   * - `invited`: they asked for a revision straight away.
   * - `reinvited`: they declined, and have since given that leave.
   */
  answer: z.enum(["undecided", "declined", "invited", "reinvited"]),
  /** Once other messages have `followed` the proposal, "the plan" could mean what was discussed. */
  position: z.enum(["last", "followed"]),
  /** The model's next revision answers comments that were `sent`, and keeps those that are `held`. */
  comments: z.enum(["held", "sent"]),
  /** The comments that this revision answers. */
  answered: list(commentSchema),
  /** A second model's comments that the user has neither kept nor dropped. Only kept ones join the plan's notes. */
  suggestions: list(commentSchema).optional(),
});

/** One approval of a plan, and how its work is going. */
const work = z.object({
  approvalId: z.string(),
  /** Who asks the model for the steps: we, or a todo extension. */
  tracker: z.enum(["us", "todos"]),
  retention: retentionSchema.optional(),
  firstRun: z.boolean(),
  pace: z.enum(["throughout", "stepByStep"]),
  /** The ids of the steps to do for now. Absent for all. */
  only: list(z.int()).optional(),
  run: z.discriminatedUnion("kind", [
    /** There is no run, or one that the user's chat steers. */
    z.object({ kind: z.literal("free") }),
    /** We started it. `remindedAt` is how many steps were closed at the last reminder. */
    z.object({ kind: z.literal("ours"), remindedAt: count.optional() }),
    /** It answers comments on the code. `step` is the id of the step that all of them are on. */
    z.object({ kind: z.literal("fixing"), step: z.int().positive().optional() }),
    /** It has come to where the user wants it to stop. */
    z.object({ kind: z.literal("paused") }),
  ]),
  /** The progress that the last report showed. */
  reported: z.string().optional(),
});

const plan = planSchema;
/** `finished` is the last plan whose work ended, until another is approved. */
const atHand = { saved: plan.optional(), finished: plan.optional() };
/** `amending` is the approved plan that the round may change, and that goes on if the user leaves. */
const inRound = { round: roundSchema, plan, amending: z.object({ plan, work }).optional(), ...atHand };

export const stateSchema = z.discriminatedUnion("phase", [
  z.object({ phase: z.literal("off"), after: z.enum(["discarded", "saved", "cleared"]).optional(), ...atHand }),
  z.object({ phase: z.literal("planning"), ...inRound }),
  z.object({ phase: z.literal("ready"), review, ...inRound }),
  z.object({ phase: z.literal("implementing"), plan, work, ...atHand }),
]);

export type ModelSetting = z.infer<typeof modelSettingSchema>;
export type Retention = z.infer<typeof retentionSchema>;
export type RoundTools = Round["tools"];
/** What the user allowed in the ask dialog. */
export type Grant = Round["grants"][number];
export type Round = z.infer<typeof roundSchema>;
export type Review = z.infer<typeof review>;
export type Work = z.infer<typeof work>;
export type State = z.infer<typeof stateSchema>;
export type In<P extends State["phase"]> = Extract<State, { phase: P }>;

/** Where the state holds a plan that has a file of its own. */
export const SLOTS = ["plan", "saved", "finished"] as const;
export type Slot = (typeof SLOTS)[number];
