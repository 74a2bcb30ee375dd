// `/plan commit`: one commit for each finished step.

import type { Plan } from "@pi-plan/core/internal";
import { isDone } from "@pi-plan/core/internal";
import type { App } from "../../app.ts";
import { listed, oneLine, shorten, titleOf } from "../../base/labels.ts";
import { messageOf } from "../../base/values.ts";
import { fail, notify } from "../../pi/output.ts";
import { setLine, WIDGET } from "../../pi/widget.ts";
import { makeCommit } from "../../workspace/checkpoints/commit/make.ts";
import {
  type CommitPlan,
  type PlannedCommit,
  planCommits,
  readyBranch,
} from "../../workspace/checkpoints/commit/plan.ts";
import { type Stretch, stretchesOf } from "../../workspace/checkpoints/history.ts";
import type { Vault } from "../../workspace/checkpoints/vault.ts";
import { stepName, stepWithId, vaultOf } from "../../workspace/sections.ts";
import { unplannedFiles } from "../../workspace/unplanned.ts";
import { confirm, fileName, fileNames, planAtRest } from "./at-rest.ts";

const SUBJECT_LENGTH = 72;

const counted = (count: number) => `${count} commit${count === 1 ? "" : "s"}`;

export async function commitSteps(app: App): Promise<unknown> {
  const { rt, checkpoints } = app;
  const plan = await planAtRest(app);
  const vault = await vaultOf(rt.place, plan);
  const branch = await readyBranch(vault);
  const stretches = stretchesOf(plan.checkpoints);
  // A plan whose steps were never ticked here is one piece of work, finished when the plan is.
  const isOnePiece = rt.state.phase === "off" && !stretches.some(({ cause }) => cause === "step");
  const isFinished = ({ cause, step: id }: Stretch) => {
    const step = stepWithId(plan, id);
    return step ? isDone(step) : cause === "fix" || isOnePiece;
  };
  const planned = await planCommits(vault, stretches, isFinished);
  const { commits, head } = planned;
  const stop = whyStopped(vault, plan, planned);
  const remarks = leftOut(vault, planned);
  if (stretches.some((stretch) => stretch.cause === "agent" && !isFinished(stretch)))
    remarks.push("Left out: the work since the last tick, which is no step's yet.");
  if (commits.length === 0 && stop) return fail(rt.ctx, [stop, ...remarks].join("\n"));
  if (commits.length === 0)
    return notify(
      rt.ctx,
      ["Nothing to commit: no finished step has changes that the branch lacks.", ...remarks].join("\n"),
    );

  const preview = commits.flatMap((commit) => [
    `• ${subjectOf(plan, commit)}`,
    `  ${fileNames(
      vault,
      commit.changes.map(({ path }) => path),
      8,
    )}`,
  ]);
  const files = commits.flatMap(({ changes }) => changes.map(({ path }) => fileName(vault, path)));
  const unplanned = unplannedFiles([...new Set(files)], plan.text);
  if (unplanned.length > 0) preview.push(`! Not in the plan: ${listed(unplanned, 20)}`);
  const notes = [...(stop ? [stop] : []), ...remarks, "Your hooks and signing apply. Nothing is pushed."];
  if (!(await confirm(app, `Commit to ${branch}`, [...preview, "", ...notes], `Make ${counted(commits.length)}`)))
    return undefined;

  const made: string[] = [];
  const showProgress = (parts?: string[]) =>
    !rt.closed && rt.ctx.hasUI && setLine(rt.ctx, WIDGET.commit, parts && { label: "Committing", parts });
  const failure = await checkpoints
    .inTurn(async () => {
      if ((await readyBranch(vault)) !== branch) throw new Error("Another branch is checked out now.");
      const work = { agentDir: rt.place.agentDir, planId: plan.id, converter: head.converter, parent: head.commit };
      for (const commit of commits) {
        showProgress([`${made.length + 1}/${commits.length}`, subjectOf(plan, commit)]);
        work.parent = await makeCommit(vault, commit, { ...work, message: messageFor(plan, commit) });
        made.push(`${work.parent.slice(0, 7)} ${subjectOf(plan, commit)}`);
      }
      return stop;
    })
    .catch((error) => `${messageOf(error)}\nNothing is lost. Mend the cause, and /plan commit goes on from here.`);
  showProgress();
  if (rt.closed) return undefined;
  const report = [...(made.length > 0 ? [`Made ${counted(made.length)} on ${branch}:`, ...made] : []), ...remarks];
  return failure ? fail(rt.ctx, [...report, failure].join("\n")) : notify(rt.ctx, report.join("\n"));
}

function textFor(plan: Plan, { stretch, isUndo }: PlannedCommit): string {
  const step = stepWithId(plan, stretch.step);
  const prefix = isUndo ? "Undo: " : stretch.cause === "fix" ? "Fix after review: " : "";
  return oneLine(prefix + (step?.text ?? titleOf(plan.text)));
}

function subjectOf(plan: Plan, commit: PlannedCommit): string {
  const text = textFor(plan, commit);
  const sentence = text.length > SUBJECT_LENGTH ? (/^.{20,}?(?=\. )/.exec(text)?.[0] ?? text) : text;
  return shorten(sentence, SUBJECT_LENGTH).replace(/ \S{0,20}…$/, "…");
}

function messageFor(plan: Plan, commit: PlannedCommit): string {
  const [subject, text] = [subjectOf(plan, commit), textFor(plan, commit)];
  return subject === text ? `${subject}\n` : `${subject}\n\n${text.replace(/(.{1,72})(?: |$)/g, "$1\n")}`;
}

function whyStopped(vault: Vault, plan: Plan, { stop }: CommitPlan): string | undefined {
  if (!stop) return undefined;
  const { stretch, paths, sharedWith } = stop;
  const work = stretch.step === undefined ? "the agent's work" : stepName(plan, stretch.step);
  const cause =
    sharedWith === "user"
      ? "your own uncommitted edits. Commit those files with git, and /plan commit goes on with the rest"
      : "work that is not finished. Finish or undo that first";
  return `Stops before ${work}, which shares ${fileNames(vault, paths)} with ${cause}.`;
}

const leftOut = (vault: Vault, { leftOut: { nested, unrecorded } }: CommitPlan): string[] => [
  ...(nested.length > 0 ? [`Left out, to commit in their own repository: ${fileNames(vault, nested)}`] : []),
  ...(unrecorded.length > 0 ? [`Left out, as they were too large or ignored: ${fileNames(vault, unrecorded)}`] : []),
];
