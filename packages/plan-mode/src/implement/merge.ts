// `/plan merge`: the work of a plan's branch comes home, stays on the branch, or is discarded.

import { existsSync } from "node:fs";
import { join, sep } from "node:path";
import { type ExtensionCommandContext, SessionManager } from "@earendil-works/pi-coding-agent";
import { implementedPlan, isComplete, ownedBy, type Plan } from "@pi-plan/core/internal";
import type { App } from "../app.ts";
import { listed } from "../base/labels.ts";
import { planCommandName } from "../pi/host.ts";
import { MESSAGE } from "../pi/names.ts";
import { fail, notify } from "../pi/output.ts";
import { withTerminal } from "../pi/terminal.ts";
import { Journal } from "../session/journal.ts";
import { REFUSALS } from "../session/runtime.ts";
import { sendPrompt } from "../session/turn.ts";
import {
  bringHome,
  changesForHome,
  combine,
  combinedHead,
  keepUncommitted,
  lookAtBoth,
  unresolved,
} from "../workspace/combine.ts";
import { planCommits } from "../workspace/commit-plan.ts";
import { fileChanges } from "../workspace/history.ts";
import { type GitPath, pathsOf, toText } from "../workspace/paths.ts";
import type { PlanBranch } from "../workspace/plan-branches.ts";
import { ask, branchOf } from "../workspace/repository.ts";
import type { Store } from "../workspace/store.ts";
import { onlyInWorkTree, saveBranch } from "../workspace/worktree.ts";
import { branchHere, goToBranch, otherBranches, sessionDirOf } from "./branch.ts";
import { choose, fileNames, planAtRest } from "./changes/at-rest.ts";
import { continuePlan } from "./pace.ts";
import { todoList } from "./todo-list.ts";
import { verifyPlan } from "./verify.ts";

const UNCHANGED = "Your folder has not changed.";
const LOCK_FILE = /(?:\.lockb?|-lock\.(?:json|yaml)|requirements[^/]*\.txt)$/;

/** `how` is empty, `resolve`, `keep` or `discard`. */
export async function mergeCommand(app: App, ctx: ExtensionCommandContext, how: string): Promise<unknown> {
  const { rt } = app;
  if (!ctx.isIdle()) return fail(ctx, REFUSALS.busy);
  const branch = branchHere(rt);
  if (branch)
    return how === "keep"
      ? keep(app, ctx, branch)
      : how === "discard"
        ? discard(app, ctx, branch)
        : merge(app, ctx, branch, how === "resolve");
  const [only, ...others] = otherBranches(rt);
  if (!only) return fail(ctx, "No plan is on a branch of its own. /plan implement worktree starts one.");
  if (others.length === 0) return goToBranch(only, ctx, `/${planCommandName(rt.pi)} merge ${how}`);
  return fail(
    ctx,
    `Several plans are on branches: ${listed([only, ...others].map(({ name }) => name))}. Go to one with /plan open.`,
  );
}

async function merge(
  app: App,
  ctx: ExtensionCommandContext,
  branch: PlanBranch,
  isResolving: boolean,
): Promise<unknown> {
  const { rt } = app;
  const { plan, store } = await planAtRest(app);
  if (plan.id !== branch.planId)
    return fail(ctx, `This branch is for “${branch.title}”. Use /plan open on that first.`);
  if (todoList(rt) !== "closed" && plan.steps.some(({ status }) => status.state === "open"))
    return fail(ctx, "Steps are open. Go on with /plan continue, or leave them out with /plan skip.");
  const handOver = async (problem: string) => {
    const choices = [{ id: "agent", label: "Hand it to the agent" }];
    if (isResolving || (ctx.hasUI && (await choose(app, "Not merged", [problem, UNCHANGED], choices)))) return true;
    return fail(ctx, `Not merged: ${problem} ${UNCHANGED} /plan merge resolve hands it to the agent.`);
  };
  const conflictIn = (paths: readonly GitPath[]) => `The plan's work and yours conflict in ${fileNames(store, paths)}.`;

  const sides = await lookAtBoth(branch, store);
  const conflicts = await combine(sides);
  if (conflicts.length > 0)
    return (await handOver(conflictIn(conflicts))) && resolve(app, store, await combine(sides, { withMarkers: true }));
  const proposed = await changesForHome(sides, (await planAtRest(app)).plan);
  const marked = unresolved(sides, proposed);
  if (marked.length > 0) return (await handOver(conflictIn(marked))) && resolve(app, store, marked);
  const kept = await keepUncommitted(sides, proposed);

  if (!(await verifyPlan(app))) {
    const checked = rt.closed ? undefined : implementedPlan(rt.state);
    if (!checked || isComplete(checked))
      return checked && fail(ctx, `Not merged, as the plan is not done. ${UNCHANGED}`);
    return (await handOver("The plan is not done on the combination of its work and yours.")) && continuePlan(rt);
  }
  const done = implementedPlan(rt.state) ?? plan;
  const changes = await changesForHome(sides, done);
  let head = sides.head;
  await withTerminal(ctx, async (say) => {
    head = await combinedHead(sides, !!say);
  });
  await bringHome(sides, changes, head);
  const commits = Number(await ask(sides.repository, "rev-list", "--count", "--no-merges", `${sides.head}..${head}`));
  const finished = { ...done, branch: await branchOf(sides.repository) };
  const news =
    commits > 0
      ? `, with ${commits} commit${commits > 1 ? "s" : ""} on ${finished.branch || "HEAD"}.`
      : ". /plan commit commits the work.";
  const install = changes.some(({ path }) => LOCK_FILE.test(path)) ? " It changes dependencies, so install them." : "";
  const yours =
    kept.length > 0
      ? ` Your uncommitted changes to ${fileNames(store, kept)} stay, although the work removed them.`
      : "";
  return comeBack(
    app,
    ctx,
    { ...sides.branch, stage: "merged", outcome: `Merged “${branch.title}” into your folder${news}${install}${yours}` },
    finished,
  );
}

const resolve = ({ rt }: App, store: Store, paths: readonly GitPath[]) =>
  sendPrompt(
    rt,
    `My own changes conflict with the plan's work in ${fileNames(store, paths, 100)}. Resolve the conflict markers there, so that both sides' intent is kept; an empty side has deleted the file. Do not commit. When you have finished, remind me to run /plan merge again.`,
  );

async function keep(app: App, ctx: ExtensionCommandContext, branch: PlanBranch): Promise<unknown> {
  const { plan, store } = await planAtRest(app);
  const { repository } = store.project;
  const name = repository && (await branchOf(repository));
  if (!name) return fail(ctx, `No branch is checked out in ${branch.root}. Run git switch -c there, then try again.`);
  const { commits, stop } = await planCommits(store, repository, plan, { isFinished: () => true });
  const others = pathsOf(fileChanges(store, plan, ({ author }) => author === "user" || author === "chat")).map(toText);
  const uncommitted = [
    ...new Set([
      ...[...commits.flatMap(({ changes }) => pathsOf(changes)), ...(stop?.paths ?? [])].map(toText),
      ...(await onlyInWorkTree(branch)).filter((file) => others.includes(file.replaceAll(sep, "/"))),
    ]),
  ];
  if (uncommitted.length > 0)
    return fail(
      ctx,
      `The branch lacks changes to ${listed(uncommitted)}. Commit them with /plan commit, or take them back with git.`,
    );
  const outcome = `The work is on the branch ${name}, for you to push. ${UNCHANGED}`;
  return comeBack(app, ctx, { ...branch, stage: "kept", outcome });
}

async function discard(app: App, ctx: ExtensionCommandContext, branch: PlanBranch): Promise<unknown> {
  const lines = [`All work on ${branch.name} is removed, committed or not. The plan's text stays.`];
  const choices = [{ id: "discard", label: "Discard the work" }];
  if (ctx.hasUI && !(await choose(app, `Discard “${branch.title}”?`, lines, choices, "cancel"))) return undefined;
  return comeBack(app, ctx, { ...branch, stage: "discarded", outcome: `Discarded ${branch.name}. ${UNCHANGED}` });
}

/** The conversation goes on in the user's folder. That session's start removes the work tree. */
async function comeBack({ rt }: App, ctx: ExtensionCommandContext, branch: PlanBranch, finished?: Plan) {
  const { outcome } = saveBranch(branch);
  const cwd = [join(branch.origin, branch.directory)].find(existsSync) ?? branch.origin;
  const source = [ctx.sessionManager.getSessionFile() ?? ""].find(existsSync) ?? branch.session ?? "";
  const session = SessionManager.forkFrom(source, cwd, sessionDirOf(ctx));
  const id = session.getSessionId();
  new Journal((type, data) => session.appendCustomEntry(type, data), id).snapshot({
    phase: "off",
    after: finished ? undefined : "cleared",
    finished: finished && ownedBy(finished, id),
  });
  session.appendCustomMessageEntry(MESSAGE.note, `${outcome} The work tree is gone, and you are now in ${cwd}.`, false);
  const { cancelled } = await ctx.switchSession(session.getSessionFile() ?? "");
  if (cancelled)
    notify(rt.ctx, `${outcome} Another extension keeps this session here, so start Pi again in ${cwd}.`, "warning");
}
