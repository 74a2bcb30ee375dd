// `/plan commit`: a commit for each finished step or one for all, here or on a new branch.

import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { Container, type TUI } from "@earendil-works/pi-tui";
import { isDone, isOpen, isPending, isWork, type Plan, recordedPlan, stepsName } from "@pi-plan/core/internal";
import { sanitize } from "@pi-plan/ui";
import type { App } from "../../app.ts";
import { git } from "../../base/git.ts";
import { listed, oneLine, shorten, titleOf } from "../../base/labels.ts";
import { messageOf } from "../../base/values.ts";
import { fail, notify } from "../../pi/output.ts";
import { makeCommit, readyBranch } from "../../workspace/commit.ts";
import { type CommitPlan, type PlannedCommit, planCommits } from "../../workspace/commit-plan.ts";
import { type FileChange, MARK, markedPaths } from "../../workspace/history.ts";
import type { GitPath } from "../../workspace/paths.ts";
import { ask, type Repository } from "../../workspace/repository.ts";
import { stepWithId } from "../../workspace/sections.ts";
import type { Store } from "../../workspace/store.ts";
import { netOf } from "../../workspace/trees.ts";
import { unplannedFiles } from "../../workspace/unplanned.ts";
import { choose, fileName, fileNames, LEAVE_OUT, leaveOut, planAtRest } from "./at-rest.ts";

const SUBJECT_LENGTH = 72;
/** `feat: ` or `fix(api)!: `, as in Conventional Commits. */
const TYPE = /^[a-z]+(?:\([^()]*\))?!?: /;

const counted = (count: number) => `${count} commit${count === 1 ? "" : "s"}`;

/** What the user has chosen so far. It outlasts a failed attempt. */
interface Wishes {
  isJoined: boolean;
  /** By the message that we proposed. */
  messages: Map<string, string>;
  whole: Set<GitPath>;
  failure?: string;
  failedAs?: string;
}

interface Draft extends PlannedCommit {
  proposed: string;
  message: string;
}

/** `typed` is empty, or `-m` and the message of one commit for all. */
export async function commitSteps(app: App, typed = ""): Promise<unknown> {
  const { rt } = app;
  const given = typed
    .replace(/^(?:-m|--message=?)\s*/, "")
    .replace(/^(["'])(.*)\1$/s, "$2")
    .trim();
  if (typed && !given) return fail(rt.ctx, 'Give the message, as in /plan commit -m "Add expiring links".');
  const wishes: Wishes = { isJoined: !!given, messages: new Map(), whole: new Set() };
  while ((await offerCommits(app, wishes, given)) === "again" && !rt.closed);
  return undefined;
}

async function offerCommits(app: App, wishes: Wishes, given: string): Promise<unknown> {
  const { rt, checkpoints } = app;
  const warning = await checkpoints.warning((await planAtRest(app)).plan);
  const { plan, store } = await planAtRest(app);
  const { repository } = store.project;
  if (!repository) return fail(rt.ctx, "This folder is not in a git repository, so there is nothing to commit to.");
  const branch = await readyBranch(repository);
  if (!branch && !rt.ctx.hasUI)
    return fail(rt.ctx, "No branch is checked out. Make one with git switch -c, then commit again.");

  // Work that no tick follows is finished when the plan is.
  const hasEnded = rt.state.phase === "off" || !plan.steps.some(isOpen);
  const isFinished = ({ author, steps }: Pick<FileChange, "author" | "steps">) =>
    steps
      ? steps.some(
          (id) =>
            plan.steps.some((step) => step.id === id && isDone(step)) || !plan.steps.some((step) => step.id === id),
        )
      : author !== "agent" || hasEnded;
  const planned = await planCommits(store, repository, plan, { isFinished, whole: wishes.whole });
  const { commits, stop } = planned;
  const marked = markedPaths(
    store,
    plan,
    commits.flatMap(({ pieces }) => pieces),
  );
  const remarks = [
    warning?.text,
    ...leftOut(store, plan, planned, isFinished),
    marked.size > 0 && `! ${fileNames(store, marked)} ${MARK}.`,
  ].flatMap((line) => line || []);
  const stopped =
    stop &&
    `Stops before ${stepsName(plan, stop.steps)}: in ${fileNames(store, stop.paths)} its lines are mixed with your own edits, or with unfinished work.`;
  if (commits.length === 0 && !stop)
    return notify(
      rt.ctx,
      ["Nothing to commit: no finished step has changes that the branch lacks.", ...remarks].join("\n"),
    );
  const unresolved =
    stopped && `${stopped} Commit those files with git add -p, and /plan commit goes on with the rest.`;
  const drafts = (wishes.isJoined ? joined(commits) : commits).map((commit): Draft => {
    const proposed = given || messageFor(plan, commit, commits);
    return { ...commit, proposed, message: wishes.messages.get(proposed) ?? proposed };
  });

  let target = branch ?? "";
  if (rt.ctx.hasUI) {
    const make = `Make ${counted(drafts.length)}`;
    const choices = [
      ...(drafts.length > 0 && branch ? [{ id: "here", label: make }] : []),
      ...(drafts.length > 0
        ? [
            { id: "branch", label: `${make} on a new branch…` },
            { id: "edit", label: "Edit a message…" },
          ]
        : []),
      ...(commits.length > 1 && !given
        ? [{ id: "join", label: wishes.isJoined ? "One commit for each step" : "One commit for all" }]
        : []),
      ...(marked.size > 0 ? [LEAVE_OUT] : []),
      ...(stop ? [{ id: "whole", label: `Include my edits to ${fileNames(store, stop.paths, 2)}` }] : []),
    ];
    const lines = [
      ...(wishes.failure ? [wishes.failure, ""] : []),
      ...preview(store, plan, drafts),
      "",
      stopped ?? [],
      ...remarks,
      "Your hooks and signing apply. Nothing is pushed.",
    ];
    const selected =
      drafts.length > 0 && (await isDefaultBranch(repository, branch)) && planned.head ? "branch" : undefined;
    const choice = await choose(app, `Commit to ${branch ?? "a new branch"}`, lines.flat(), choices, selected);
    wishes.failure = undefined;
    if (!choice) return undefined;
    if (choice === "join") wishes.isJoined = !wishes.isJoined;
    if (choice === "whole") for (const path of stop?.paths ?? []) wishes.whole.add(path);
    if (choice === "edit") await editMessage(app, drafts, wishes);
    if (choice === LEAVE_OUT.id) await leaveOut(app, store, marked);
    if (choice === "branch") target = (await askText(app, "Name the new branch", branchNameFor(plan))) ?? "";
    // What the user confirmed must be what happens, and files can change while a dialog is up.
    if (
      !["here", "branch"].includes(choice) ||
      !target ||
      (await planAtRest(app)).plan.checkpoints !== plan.checkpoints
    )
      return "again";
  } else if (stop && (given || drafts.length === 0)) return fail(rt.ctx, [unresolved, ...remarks].join("\n"));

  const made: string[] = [];
  const failure = await checkpoints
    .inTurn(plan, async (recorder) => {
      if ((await readyBranch(repository)) !== branch) throw new Error("Another branch is checked out now.");
      if (target !== branch) {
        await git(["checkout", "--quiet", "-b", target], { cwd: repository.root });
        rt.dispatch({ type: "checkpointed", checkpoints: [], branch: target });
      }
      await withTerminal(rt.ctx, async (say) => {
        let parent = planned.head;
        for (const draft of drafts) {
          say?.(`Committing ${subjectOf(draft)}`);
          const onFix = (tree: string) => {
            const steps = draft.steps.length > 0 ? draft.steps.slice(-1) : undefined;
            if (tree !== recordedPlan(rt.state)?.checkpoints.at(-1)?.tree)
              rt.dispatch({ type: "checkpointed", checkpoints: [{ tree, author: "hook", steps }] });
          };
          const id = await makeCommit(draft, {
            recorder,
            repository,
            plan,
            parent,
            message: draft.message,
            hasTerminal: !!say,
            onFix,
          });
          if (id) made.push(`${id.slice(0, 7)} ${subjectOf(draft)}`);
          parent = id ?? parent;
        }
      });
    })
    .catch(messageOf);
  if (rt.closed) return undefined;
  const report = [`Made ${counted(made.length)} on ${target}${made.length > 0 ? ":" : "."}`, ...made, ...remarks];
  if (!failure)
    return unresolved ? fail(rt.ctx, [...report, unresolved].join("\n")) : notify(rt.ctx, report.join("\n"));
  const remedy =
    "Nothing is lost, and /plan commit goes on from here. To give another message, use /plan commit -m <message>.";
  if (!rt.ctx.hasUI) return fail(rt.ctx, [...(made.length > 0 ? report : []), failure, remedy].join("\n"));
  fail(rt.ctx, [...(made.length > 0 ? report : []), failure].join("\n"));
  // The dialog comes back, so that a message can be mended, unless the very same attempt has just failed.
  const attempt = `${target} ${drafts.map(({ message }) => message)}`;
  if (wishes.failedAs === attempt) return undefined;
  Object.assign(wishes, { failure: `! ${failure}`, failedAs: attempt });
  return "again";
}

const joined = (commits: readonly PlannedCommit[]): PlannedCommit[] => {
  const [steps, pieces] = [
    [...new Set(commits.flatMap(({ steps }) => steps))],
    commits.flatMap(({ pieces }) => pieces),
  ];
  return commits.length > 1 ? [{ kind: "all", steps, pieces, changes: netOf(pieces) }] : [...commits];
};

const subjectOf = ({ message }: Draft): string => oneLine(message.split("\n")[0] ?? "");

/** A step's own words, cut to fit, where the model gave no subject. */
function subjectFor(plan: Plan, id: number | undefined): string {
  const step = stepWithId(plan, id);
  if (step?.subject) return oneLine(step.subject);
  const text = oneLine(step?.text ?? titleOf(plan.text));
  const sentence = text.length > SUBJECT_LENGTH ? (/^.{20,}?(?=\. )/.exec(text)?.[0] ?? text) : text;
  return shorten(sentence.replace(/\.$/, ""), SUBJECT_LENGTH).replace(/ \S{0,20}…$/, "…");
}

function messageFor(plan: Plan, { kind, steps }: PlannedCommit, all: readonly PlannedCommit[]): string {
  const subjects = steps.map((id) => subjectFor(plan, id));
  const [first = subjectFor(plan, undefined)] = subjects;
  const types = [...plan.steps, ...plan.retired].flatMap(({ subject = "" }) => TYPE.exec(subject) ?? []);
  /** Our own words, with the type that the model's subjects have, if any. */
  const styled = (text: string, type: string | undefined) =>
    types.length > 0 ? type + text.replace(/^\p{Lu}(?!\p{Lu})/u, (letter) => letter.toLowerCase()) : text;
  const list = (lines: readonly string[]) =>
    lines.length > 1 ? `\n\n${[...new Set(lines)].map((line) => `- ${line}`).join("\n")}` : "";
  const isWholePlan =
    kind === "all" || (steps.length === 0 && all.length === 1 && !plan.checkpoints.some(({ steps }) => steps));
  if (isWholePlan || (steps.length > 1 && steps.length === plan.steps.length && kind === "work")) {
    const type = types.find((type) => type.startsWith("feat")) ?? types[0];
    return shorten(styled(oneLine(titleOf(plan.text)), type), SUBJECT_LENGTH) + list(subjects);
  }
  if (kind === "revert") return `Revert "${first}"`;
  if (steps.length === 0)
    return styled(kind === "fix" ? "Address review comments" : "Finish the planned work", "fix: ");
  if (kind === "fix") return shorten(styled(`Follow up on "${first.replace(TYPE, "")}"`, "fix: "), SUBJECT_LENGTH);
  const text = oneLine(stepWithId(plan, steps[0])?.text ?? "");
  return first + (list(subjects) || (first.endsWith("…") ? `\n\n${text.replace(/(.{1,72})(?: |$)/g, "$1\n")}` : ""));
}

function preview(store: Store, plan: Plan, drafts: readonly Draft[]): string[] {
  const pathsOf = ({ changes }: Draft) => changes.map(({ path }) => path);
  const unplanned = unplannedFiles(
    [...new Set(drafts.flatMap(pathsOf))].map((path) => fileName(store, path)),
    plan.text,
  );
  const mended = drafts.filter(
    ({ kind, steps }) =>
      kind === "fix" && drafts.some((other) => other.kind === "work" && `${other.steps}` === `${steps}`),
  );
  return [
    ...drafts.flatMap((draft) => [`• ${subjectOf(draft)}`, `  ${fileNames(store, pathsOf(draft), 8)}`]),
    ...(unplanned.length > 0 ? [`! Not in the plan: ${listed(unplanned, 20)}`] : []),
    ...mended.map(
      ({ steps }) =>
        `! The first commit of ${stepsName(plan, steps)} may not build alone: it was mended after later work.`,
    ),
  ];
}

function leftOut(
  store: Store,
  plan: Plan,
  { leftOut: paths }: CommitPlan,
  isFinished: (change: Plan["checkpoints"][number]) => boolean,
) {
  const line = (why: string, files: readonly GitPath[]) =>
    files.length > 0 && `Left out, ${why}: ${fileNames(store, files)}`;
  const work = plan.checkpoints.filter(isWork);
  return [
    line("to commit in their own repository", paths.nested),
    line("as they are too large, ignored, or were never in git", paths.unrecorded),
    line("as you have since removed it, some of the work in", paths.removed),
    work.some((each) => isPending(each) && !isFinished(each)) &&
      "Left out: the work since the last tick, which is no step's yet.",
    work.some((each) => each.steps && !isFinished(each)) && "Left out: the work of steps that are not finished.",
    work.some(({ author }) => author === "chat") && "Left out: other work that you asked for.",
  ];
}

const askText = ({ rt }: App, title: string, text: string, multiline = false) =>
  rt.show(
    { kind: "input", title, text, multiline },
    (shown) => (typeof shown === "object" && shown.text.trim()) || undefined,
  );

async function editMessage(app: App, drafts: readonly Draft[], { messages }: Wishes): Promise<void> {
  const choices = drafts.map((draft, at) => ({ id: String(at), label: subjectOf(draft) }));
  const draft = drafts[drafts.length > 1 ? Number(await choose(app, "Which message?", [], choices)) : 0];
  const text = draft && (await askText(app, "Commit message", draft.message, true));
  if (draft && text) messages.set(draft.proposed, text);
}

const branchNameFor = ({ text }: Plan): string =>
  `plan/${
    titleOf(text)
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu)
      ?.slice(0, 6)
      .join("-") ?? "work"
  }`;

async function isDefaultBranch(repository: Repository, branch: string | undefined): Promise<boolean> {
  const remote = await ask(repository, "symbolic-ref", "--quiet", "--short", "refs/remotes/origin/HEAD");
  return remote ? remote === `origin/${branch}` : ["main", "master", "trunk"].includes(branch ?? "");
}

/** Pi lets go of its terminal meanwhile, or it would take half the keys of a passphrase. `say` prints a line there. */
async function withTerminal(
  ctx: ExtensionContext,
  work: (say?: (line: string) => void) => Promise<void>,
): Promise<void> {
  if (ctx.mode !== "tui") return work();
  // Pi hands out its TUI only to a component's factory.
  const tui = await ctx.ui.custom<TUI>(
    (instance, _theme, _keybindings, done) => {
      done(instance);
      return new Container();
    },
    { overlay: true },
  );
  // Ctrl+C is then meant for git, and must not end Pi.
  const ignore = () => {};
  process.on("SIGINT", ignore);
  tui.stop();
  try {
    await work((line) => process.stdout.write(`${sanitize(line)}\n`));
  } finally {
    process.off("SIGINT", ignore);
    tui.start();
    tui.requestRender(true);
  }
}
