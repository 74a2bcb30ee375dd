// From version 2 of the record and the snapshot. Each result is validated by its caller.

import { type Check, type Checkpoint, isPending, isWork, type PlanStep, type StepStatus } from "@pi-plan/core/internal";
import * as z from "zod";
import { field } from "../../base/values.ts";

const checkV2 = z.object({
  command: z.string(),
  expect: z.enum(["pass", "fail"]),
  last: z.object({ failure: z.string().optional() }).optional(),
});

const statusV2 = z.union([
  z.object({ state: z.literal("open") }),
  z.object({ state: z.literal("skipped"), by: z.enum(["user", "model", "repository"]), why: z.string() }),
  z.object({
    state: z.enum(["verified", "claimed", "failed"]),
    evidence: z.string(),
    tree: z.string().optional(),
    cause: z.string().optional(),
  }),
]);

const stepsV2 = z.array(
  z.object({
    id: z.int(),
    text: z.string(),
    details: z.string().optional(),
    checks: z.array(checkV2),
    status: statusV2,
  }),
);

const recordV2 = z.looseObject({ steps: stepsV2, retired: stepsV2, checks: z.array(checkV2) });

const NO_PROOF = { withoutCode: "unknown", why: "an earlier release checked it" } as const;

/** Earlier releases called a step verified as soon as its checks passed, which is now `passing`. */
export const seenToPass = (step: PlanStep, evidence: string, tree?: string): PlanStep => ({
  ...step,
  checks: step.checks.map((check) => ({ ...check, last: { exitCode: check.expect === "pass" ? 0 : 1, tree } })),
  status: { state: "ticked", by: "model", evidence, hasPassed: true, proof: NO_PROOF },
});

/** Version 2 expected two kinds of command to fail: a search that finds nothing, and a test that is written first. */
const isWrittenFirst = ({ command, expect }: z.infer<typeof checkV2>) =>
  expect === "fail" && !/\b(?:[ef]?grep|rg|ag|ack)\b/.test(command);

const failedAs = (cause: string) => ({ problem: cause.replace(/^`.*?` /s, "") });

function checkFromV2(check: z.infer<typeof checkV2>): Check {
  const { command, expect, last } = check;
  const result = last && (last.failure ? failedAs(last.failure) : { exitCode: 0 });
  return { command, expect: expect === "pass" || isWrittenFirst(check) ? "pass" : "nothing", last: result };
}

function stepFromV2({ status, ...rest }: z.infer<typeof stepsV2>[number]): PlanStep {
  const checks = rest.checks.filter((check) => !isWrittenFirst(check)).map(checkFromV2);
  const step: PlanStep = { ...rest, checks, status: statusFromV2(status) };
  if (status.state === "verified") return seenToPass(step, status.evidence, status.tree);
  if (status.state !== "failed") return step;
  const failed = checks.find(({ command }) => status.cause?.startsWith(`\`${command}\``));
  if (!failed) return { ...step, status: { state: "open" } };
  return { ...step, checks: checks.with(checks.indexOf(failed), { ...failed, last: failedAs(status.cause ?? "") }) };
}

function statusFromV2(status: z.infer<typeof statusV2>): StepStatus {
  if (status.state === "open" || status.state === "skipped") return status;
  const evidence = status.evidence.replace(/^In the repository's record: /, "");
  const by = evidence !== status.evidence ? "repository" : evidence === "Ticked in the plan" ? "box" : "model";
  return { state: "ticked", by, evidence };
}

const checkpointsV2 = z.array(
  z.object({
    tree: z.string(),
    cause: z.enum(["approved", "user", "agent", "step", "fix", "undo", "redo"]),
    step: z.int().optional(),
    was: statusV2.optional(),
  }),
);

/** Version 2 gave a step all that changed during its run, the user's edits too, so its work is `unsure`. */
function changesFromV2(record: object): object {
  const stored = checkpointsV2.safeParse(field(record, "checkpoints")).data;
  const checkpoints: Checkpoint[] = [];
  for (const [at, { tree, cause, step, was }] of stored?.entries() ?? []) {
    const steps = step === undefined ? undefined : [step];
    const lastUndo = checkpoints.findLastIndex(({ author, steps }) => author === "undo" && steps?.[0] === step);
    for (const [index, earlier] of checkpoints.entries()) {
      if (isPending(earlier) && (cause === "step" || was?.state === "open" || was?.state === "failed"))
        earlier.steps = steps;
      if (cause === "undo" && isWork(earlier) && earlier.steps?.[0] === step) earlier.undoneBy = at;
      if (cause === "redo" && earlier.undoneBy === lastUndo) earlier.undoneBy = undefined;
      if (cause === "redo" && index === lastUndo) earlier.undoneBy = at;
    }
    const author = cause === "approved" ? "start" : cause === "step" ? "agent" : cause;
    const ticks = was && step ? [{ id: step, status: statusFromV2(was) }] : undefined;
    checkpoints.push({ tree, author, steps, ticks, unsure: isWork({ author }) || undefined });
  }
  return stored ? { checkpoints } : {};
}

/** `session` wrote it. A record that is not valid comes back as it is. */
export function recordFromV2(stored: object, session: unknown): object {
  const record = recordV2.safeParse(stored).data;
  if (!record) return stored;
  const writtenFirst = record.steps.flatMap(({ checks }) => checks.filter(isWrittenFirst));
  const checks = new Map([...writtenFirst, ...record.checks].map((check) => [check.command, checkFromV2(check)]));
  return {
    ...record,
    owner: { session, turn: 0 },
    steps: record.steps.map(stepFromV2),
    retired: record.retired.map(stepFromV2),
    checks: [...checks.values()],
    ...changesFromV2(record),
  };
}

export function stateFromV2(state: object): object {
  const review = field(state, "review");
  if (!review) return state;
  const [showing, answer, position] = ["sight", "standing", "place"].map((key) => field(review, key));
  return { ...state, review: { ...review, showing, answer, position } };
}
