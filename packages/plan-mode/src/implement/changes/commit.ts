// `/plan commit`: a commit for each finished step or one for all, here or on a new branch.

import {
  type Checkpoint,
  hasFailed,
  isDone,
  isOpen,
  isPending,
  isWork,
  type Plan,
  stepsName,
} from "@pi-plan/core/internal";
import type { App } from "../../app.ts";
import { git } from "../../base/git.ts";
import { listed, oneLine, shorten, titleOf } from "../../base/labels.ts";
import { messageOf } from "../../base/values.ts";
import { fail, notify } from "../../pi/output.ts";
import { withTerminal } from "../../pi/terminal.ts";
import { makeCommit, readyBranch } from "../../workspace/commit.ts";
import { type CommitPlan, type PlannedCommit, planCommits } from "../../workspace/commit-plan.ts";
import { MARK, markedPaths } from "../../workspace/history.ts";
import { type GitPath, pathsOf } from "../../workspace/paths.ts";
import { ask, type Repository } from "../../workspace/repository.ts";
import { stepWithId } from "../../workspace/sections.ts";
import { netOf } from "../../workspace/trees.ts";
import { unplannedFiles } from "../../workspace/unplanned.ts";
import { type AtRest, choose, fileName, fileNames, LEAVE_OUT, leaveOut, planAtRest } from "./at-rest.ts";

const SUBJECT_LENGTH = 72;
/** `feat: ` or `fix(api)!: `, as in Conventional Commits. */
const TYPE = /^[a-z]+(?:\([^()]*\))?!?: /;

const counted = (count: number) => `${count} commit${count === 1 ? "" : "s"}`;

/** What the user has chosen so far. It outlasts a failed attempt. */
interface Wishes {
  /** The message that came with `-m`. */
  given: string;
  isJoined: boolean;
  /** By the message that we proposed. */
  messages: Map<string, string>;
  whole: Set<GitPath>;
  failed?: { reason: string; attempt: string };
}

type Draft = PlannedCommit & { proposed: string; message: string };

interface Offer extends AtRest, CommitPlan {
  repository: Repository;
  branch: string | undefined;
  drafts: Draft[];
  marked: Set<GitPath>;
  remarks: string[];
  /** Why the commits end early. */
  stopped: string | undefined;
}

/** `typed` is empty, or `-m` and the message of one commit for all. */
export async function commitSteps(app: App, typed = ""): Promise<unknown> {
  const { rt } = app;
  const given = (/^(?:-m|--message=?)?\s*(["']?)(.*)\1$/s.exec(typed)?.[2] ?? "").trim();
  if (typed && !given) return fail(rt.ctx, 'Give the message, as in /plan commit -m "Add expiring links".');
  const wishes: Wishes = { given, isJoined: !!given, messages: new Map(), whole: new Set() };
  while (!rt.closed) {
    const offer = await prepare(app, wishes);
    const { drafts, stopped, remarks } = offer;
    if (drafts.length === 0 && !stopped)
      return notify(rt.ctx, ["Nothing to commit: the branch lacks no finished step's work.", ...remarks].join("\n"));
    const rest = stopped ? [`${stopped} Commit those files with git add -p, then use /plan commit again.`] : [];
    if (!rt.ctx.hasUI && stopped && (given || drafts.length === 0))
      return fail(rt.ctx, [...rest, ...remarks].join("\n"));
    const target = rt.ctx.hasUI ? await confirm(app, offer, wishes) : offer.branch;
    if (target === undefined) break;
    // What the user confirmed must be what happens, and files can change while a dialog is up.
    if (!target || (rt.ctx.hasUI && (await planAtRest(app)).plan.checkpoints !== offer.plan.checkpoints)) continue;

    const made: string[] = [];
    const reason = await commitAll(app, offer, target, made).catch(messageOf);
    if (rt.closed) break;
    const report = [`Made ${counted(made.length)} on ${target}${made.length > 0 ? ":" : "."}`, ...made, ...remarks];
    if (!reason) return (stopped ? fail : notify)(rt.ctx, [...report, ...rest].join("\n"));
    const remedy = "Nothing is lost, and /plan commit goes on from here. With -m <message> it makes one commit.";
    fail(rt.ctx, [...(made.length > 0 ? report : []), reason, remedy].join("\n"));
    // The dialog comes back, so that a message can be mended, unless the very same attempt has just failed.
    const attempt = `${target} ${drafts.map(({ message }) => message)}`;
    if (!rt.ctx.hasUI || wishes.failed?.attempt === attempt) break;
    wishes.failed = { reason, attempt };
  }
  return undefined;
}

async function prepare(app: App, wishes: Wishes): Promise<Offer> {
  const atRest = await planAtRest(app);
  const { plan, store } = atRest;
  const { repository } = store.project;
  if (!repository) throw new Error("This folder is not in a git repository, so there is nothing to commit to.");
  const branch = await readyBranch(repository);
  if (!branch && !app.rt.ctx.hasUI) throw new Error("No branch is checked out. Run git switch -c, then try again.");

  // Work that no tick follows is finished when the plan is, and a dropped step's was.
  const hasEnded = app.rt.state.phase === "off" || !plan.steps.some(isOpen);
  const isFinished = ({ author, steps }: Pick<Checkpoint, "author" | "steps">) =>
    steps?.some((id) => plan.steps.every((step) => step.id !== id || isDone(step))) ?? (author !== "agent" || hasEnded);
  const planned = await planCommits(store, repository, plan, { isFinished, whole: wishes.whole });
  const { commits, stop, leftOut } = planned;
  const pieces = commits.flatMap((commit) => commit.pieces);
  const steps = [...new Set(commits.flatMap((commit) => commit.steps))];
  const joined = commits[1] &&
    wishes.isJoined && { ...commits[1], kind: "all" as const, steps, pieces, changes: netOf(pieces) };
  const drafts = (joined ? [joined] : commits).map((commit): Draft => {
    const proposed = wishes.given || messageFor(plan, commit);
    return { ...commit, proposed, message: wishes.messages.get(proposed) ?? proposed };
  });

  const marked = markedPaths(store, plan, pieces);
  const unfinished = plan.checkpoints.filter((each) => isWork(each) && !isFinished(each));
  const left = (why: string, files: GitPath[]) => files.length > 0 && `Left out, ${why}: ${fileNames(store, files)}`;
  const remarks = [
    atRest.warning,
    plan.checks.some(hasFailed) && "! A check of the whole plan fails.",
    left("to commit in their own repository", leftOut.nested),
    left("as they are too large, ignored, or were never in git", leftOut.unrecorded),
    left("as you have since removed it, some of the work in", leftOut.removed),
    unfinished.some(isPending) && "Left out: the work since the last tick, which is no step's yet.",
    unfinished.some(({ steps }) => steps) && "Left out: the work of steps that are not finished.",
    plan.checkpoints.some((each) => isWork(each) && each.author === "chat") &&
      "Left out: other work that you asked for.",
    marked.size > 0 && `! ${fileNames(store, marked)} ${MARK}.`,
  ].flatMap((line) => line || []);
  const mixed = `in ${fileNames(store, stop?.paths ?? [])} its lines are mixed with your own edits, or with other work`;
  const stopped = stop && `Stops before ${stepsName(plan, stop.steps)}: ${mixed}.`;
  return { ...atRest, ...planned, repository, branch, drafts, marked, remarks, stopped };
}

/** The branch to commit to; empty to be asked again, and undefined for Cancel. */
async function confirm(app: App, offer: Offer, wishes: Wishes): Promise<string | undefined> {
  const { plan, store, repository, branch, drafts, marked, stop } = offer;
  const make = drafts.length > 0 && `Make ${counted(drafts.length)}`;
  const joining = wishes.isJoined ? "One commit for each step" : "One commit for all";
  const choices = [
    make && branch && { id: "here", label: make },
    make && { id: "branch", label: `${make} on a new branch…` },
    make && { id: "edit", label: "Edit a message…" },
    offer.commits.length > 1 && !wishes.given && { id: "join", label: joining },
    marked.size > 0 && LEAVE_OUT,
    stop && { id: "whole", label: `Include my edits to ${fileNames(store, stop.paths, 2)}` },
  ].flatMap((choice) => choice || []);
  const names = new Set(drafts.flatMap(({ changes }) => changes.map(({ path }) => fileName(store, path))));
  const unplanned = unplannedFiles([...names], plan.text);
  const isMended = ({ kind, steps }: Draft) =>
    kind === "work" && drafts.some((later) => later.kind === "fix" && `${later.steps}` === `${steps}`);
  const lines = [
    wishes.failed ? [`! ${wishes.failed.reason}`, ""] : [],
    drafts.flatMap((draft) => [`• ${subjectOf(draft)}`, `  ${fileNames(store, pathsOf(draft.changes), 8)}`]),
    unplanned.length > 0 ? `! Not in the plan: ${listed(unplanned, 20)}` : [],
    drafts.filter(isMended).map((draft) => `! "${subjectOf(draft)}" may not build alone: a later commit mends it.`),
    ["", offer.stopped ?? [], offer.remarks, "Your hooks and signing apply. Nothing is pushed."].flat(),
  ].flat();
  const remote = await ask(repository, "symbolic-ref", "--quiet", "--short", "refs/remotes/origin/HEAD");
  const isDefault = remote ? remote === `origin/${branch}` : ["main", "master", "trunk"].includes(branch ?? "");
  const selected = make && isDefault && offer.head ? "branch" : undefined;
  const choice = await choose(app, `Commit to ${branch ?? "a new branch"}`, lines, choices, selected);
  if (choice === "here" || !choice) return choice && branch;
  if (choice === "branch") {
    const words = titleOf(plan.text).match(/[\p{L}\p{N}]+/gu) ?? ["work"];
    return askText(app, "Name the new branch", `plan/${words.slice(0, 6).join("-").toLowerCase()}`);
  }
  if (choice === "join") wishes.isJoined = !wishes.isJoined;
  if (choice === "whole") for (const path of stop?.paths ?? []) wishes.whole.add(path);
  if (choice === LEAVE_OUT.id) await leaveOut(app, store, marked);
  if (choice === "edit") {
    const subjects = drafts.map((draft, at) => ({ id: String(at), label: subjectOf(draft) }));
    const draft = drafts[drafts.length > 1 ? Number(await choose(app, "Which message?", [], subjects)) : 0];
    const text = draft && (await askText(app, "Commit message", draft.message, true));
    if (draft && text) wishes.messages.set(draft.proposed, text);
  }
  return "";
}

const askText = async ({ rt }: App, title: string, text: string, multiline = false): Promise<string> =>
  (await rt.show(
    { kind: "input", title, text, multiline },
    (shown) => typeof shown === "object" && shown.text.trim(),
  )) || "";

/** Adds a line to `made` for each commit. */
function commitAll({ rt, checkpoints }: App, offer: Offer, target: string, made: string[]): Promise<void> {
  const { plan, repository } = offer;
  return checkpoints.inTurn(plan, async (recorder) => {
    if ((await readyBranch(repository)) !== offer.branch) throw new Error("Another branch is checked out now.");
    if (target !== offer.branch) {
      await git(["checkout", "--quiet", "-b", target], { cwd: repository.root });
      rt.dispatch({ type: "checkpointed", checkpoints: [], branch: target });
    }
    await withTerminal(rt.ctx, async (say) => {
      const work = { recorder, repository, plan, parent: offer.head, hasTerminal: !!say };
      for (const draft of offer.drafts) {
        say?.(`Committing ${subjectOf(draft)}`);
        const steps = draft.steps.length > 0 ? draft.steps.slice(-1) : undefined;
        const onFix = (tree: string) =>
          rt.dispatch({ type: "checkpointed", checkpoints: [{ tree, author: "hook", steps }] });
        const id = await makeCommit(draft, { ...work, message: draft.message, onFix });
        if (id) made.push(`${id.slice(0, 7)} ${subjectOf(draft)}`);
        work.parent = id ?? work.parent;
      }
    });
  });
}

const subjectOf = ({ message }: Draft): string => oneLine(message.split("\n")[0] ?? "");

/** A step's own words, cut to fit, where the model gave no subject. */
function subjectFor(plan: Plan, id: number | undefined): string {
  const step = stepWithId(plan, id);
  if (step?.subject) return oneLine(step.subject);
  const text = oneLine(step?.text ?? titleOf(plan.text));
  const sentence = text.length > SUBJECT_LENGTH ? (/^.{20,}?(?=\. )/.exec(text)?.[0] ?? text) : text;
  return shorten(sentence.replace(/\.$/, ""), SUBJECT_LENGTH);
}

function messageFor(plan: Plan, { kind, steps }: PlannedCommit): string {
  const subjects = [...new Set(steps.map((id) => subjectFor(plan, id)))];
  const [first = subjectFor(plan, undefined)] = subjects;
  const list = subjects.length > 1 ? `\n\n${subjects.map((subject) => `- ${subject}`).join("\n")}` : "";
  const types = [...plan.steps, ...plan.retired].flatMap(({ subject = "" }) => TYPE.exec(subject) ?? []);
  /** Our own words, with a type if the model's subjects have one. */
  const styled = (text: string, type = "fix: ") =>
    shorten(
      types[0] ? type + text.replace(/^\p{Lu}(?!\p{Lu})/u, (letter) => letter.toLowerCase()) : text,
      SUBJECT_LENGTH,
    );
  if (kind === "revert") return `Revert "${first}"`;
  if (kind === "fix") return styled(steps[0] ? `Follow up on "${first.replace(TYPE, "")}"` : "Address review comments");
  const isWhole = steps[0]
    ? steps.length > 1 && steps.length === plan.steps.length
    : !plan.checkpoints.some(({ steps }) => steps);
  if (kind === "all" || isWhole)
    return styled(oneLine(titleOf(plan.text)), types.find((type) => type.startsWith("feat")) ?? types[0]) + list;
  if (!steps[0]) return styled("Finish the planned work");
  const text = oneLine(stepWithId(plan, steps[0])?.text ?? "");
  return first + (list || (first.endsWith("…") ? `\n\n${text.replace(/(.{1,72})(?: |$)/g, "$1\n")}` : ""));
}
