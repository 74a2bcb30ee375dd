// A plan on a branch of its own: going there, keeping the agent there, and coming back.

import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, relative, resolve } from "node:path";
import { type ExtensionCommandContext, SessionManager, type ToolCallEvent } from "@earendil-works/pi-coding-agent";
import { FILE_TOOLS, finalChecks, implementedPlan, type Plan } from "@pi-plan/core/internal";
import { MAX_COPIED_BYTES, movedVariables } from "@pi-plan/sandbox/internal";
import type { Choice } from "@pi-plan/ui";
import type { App } from "../app.ts";
import { resolveToolPath } from "../base/disk.ts";
import { followLinks, realPath } from "../base/files.ts";
import { oneLine, shorten, titleOf } from "../base/labels.ts";
import { field, messageOf } from "../base/values.ts";
import { fail, notify } from "../pi/output.ts";
import type { Runtime } from "../session/runtime.ts";
import { slug } from "../store/folders.ts";
import { branchAt, branchesAround, isBusy, isWithin, type PlanBranch } from "../workspace/plan-branches.ts";
import { fillWorkTree, removeWorkTree, reserveBranch, saveBranch, supportFolder } from "../workspace/worktree.ts";
import { addCard } from "./cards.ts";
import { choose } from "./changes/at-rest.ts";
import { atRest } from "./verify.ts";

/** After a run this long, the user is likely to be looking elsewhere. */
const LONG_RUN_MS = 30_000;

export const branchHere = ({ place }: Runtime): PlanBranch | undefined => branchAt(place.agentDir, place.cwd);

/** The project's unfinished ones, apart from the one that this session is in. */
export const otherBranches = ({ place }: Runtime): PlanBranch[] =>
  branchesAround(place.agentDir, place.cwd).filter(
    ({ stage, root }) => stage === "working" && !isWithin(realPath(place.cwd), root),
  );

/** For the menus. Each id is the subcommand to run. */
export function branchChoices({ rt }: App): Choice[] {
  const here = branchHere(rt);
  if (!here)
    return otherBranches(rt).map(({ planFile, title, name }) => ({
      id: `open ${planFile}`,
      label: `Go to “${shorten(title, 50)}”`,
      description: `On ${name}`,
    }));
  return [
    { id: "merge", label: "Merge into your folder", description: "If the checks pass on the combination" },
    { id: "merge keep", label: "Keep the branch for a pull request" },
    { id: "merge discard", label: "Discard the branch…" },
  ];
}

/** Undefined if the user stopped it. Nothing is left behind then, nor after an error. */
export async function makeBranch(app: App, plan: Plan): Promise<PlanBranch | undefined> {
  const { place, ctx } = app.rt;
  if (!ctx.sessionManager.getSessionFile() || !plan.file)
    throw new Error("A branch needs a stored session and plan file to come back to. Start Pi without --no-session.");
  const title = titleOf(plan.text);
  const topic = slug(title.split(/\s+/).slice(0, 6).join(" "));
  const isTrusted = ctx.isProjectTrusted();
  const reserved = await reserveBranch(place, { planId: plan.id, planFile: plan.file, title, topic, isTrusted });
  const fill = (limit: number) =>
    atRest(app, `Making ${reserved.name}`, ({ signal, onProgress }) => {
      onProgress?.("copying the project", "");
      return fillWorkTree(reserved, place.agentDir, { limit, signal });
    });
  let branch: PlanBranch | undefined;
  try {
    const astray = finalChecks(plan).find(
      ({ command }) => command.includes(`${reserved.origin}/`) || command.split(/[\s;'"]/).includes(reserved.origin),
    );
    if (astray)
      throw new Error(
        `The check \`${astray.command}\` would test your folder and not the branch. Give it a relative path.`,
      );
    branch = await fill(MAX_COPIED_BYTES).catch(async (error) => {
      const problem = `The project cannot be copied: ${messageOf(error)}.`;
      if (!ctx.hasUI || !problem.includes("over the limit")) throw new Error(problem);
      const isWanted = await choose(app, "Copy a large project?", [problem], [{ id: "copy", label: "Copy it all" }]);
      return isWanted ? fill(Number.POSITIVE_INFINITY) : undefined;
    });
    return branch;
  } finally {
    if (!branch) await removeWorkTree(reserved, place.agentDir);
  }
}

/** Undefined where each folder has Pi's usual place for its sessions. */
export const sessionDirOf = ({ sessionManager }: ExtensionCommandContext): string | undefined =>
  (sessionManager as SessionManager).usesDefaultSessionDir() ? undefined : sessionManager.getSessionDir();

/** `ctx.newSession`, but in the work tree. */
export function newSessionIn(branch: PlanBranch, app: App, ctx: ExtensionCommandContext): typeof ctx.newSession {
  return async ({ parentSession, setup, withSession } = {}) => {
    const { agentDir } = app.rt.place;
    const session = SessionManager.create(join(branch.root, branch.directory), sessionDirOf(ctx), { parentSession });
    const file = session.getSessionFile() ?? "";
    try {
      await setup?.(session);
      // Pi stores no session before its first prompt, and can move only to a stored one.
      const entries = [session.getHeader(), ...session.getEntries()];
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, entries.map((entry) => `${JSON.stringify(entry)}\n`).join(""), { flag: "wx" });
      saveBranch({ ...branch, stage: "working", session: file });
    } catch (error) {
      await removeWorkTree(branch, agentDir);
      throw error;
    }
    const result = await ctx.switchSession(file, { withSession });
    if (result.cancelled) await removeWorkTree(branch, agentDir);
    return result;
  };
}

/** Moves to the session that builds a plan, and runs `command` there. */
export async function goToBranch(branch: PlanBranch, ctx: ExtensionCommandContext, command?: string) {
  const { title, root, directory, session = "" } = branch;
  const byHand = `run pi -c in ${join(root, directory)}`;
  if (isBusy(branch)) return fail(ctx, `Another Pi is building “${title}”. Go on there; if there is none, ${byHand}`);
  if (!existsSync(session))
    return fail(ctx, `The session of “${title}” is gone. To go on, ${byHand} and /plan open it.`);
  return ctx.switchSession(session, {
    async withSession(there) {
      if (command) await there.sendUserMessage(command, { expandPromptTemplates: true });
    },
  });
}

/** At a session's start: settles into the work tree that it is in, or else tidies up and names what is unfinished. */
export async function noticeBranches({ rt }: App): Promise<void> {
  const here = branchHere(rt);
  if (here) return settleIn(rt, here);
  const { agentDir, cwd } = rt.place;
  const unfinished: string[] = [];
  for (const branch of branchesAround(agentDir, cwd).filter((branch) => !isBusy(branch))) {
    const { stage, title, name, root, outcome = `The work tree of “${title}” was removed.` } = branch;
    if (stage === "working" && existsSync(root)) {
      unfinished.push(`“${title}” is unfinished, on ${name}. /plan goes to it.`);
      continue;
    }
    const lines = [outcome, ...(await removeWorkTree(branch, agentDir))];
    // In a terminal, Pi's own notice of the switch would take the place of ours.
    if (rt.ctx.mode === "tui") addCard(rt, { title: "Branch", summary: name, rows: lines.map((text) => ({ text })) });
    else notify(rt.ctx, lines.join("\n"));
  }
  if (unfinished.length > 0) notify(rt.ctx, unfinished.join("\n"));
}

function settleIn(rt: Runtime, branch: PlanBranch): void {
  const { pi, ctx } = rt;
  const { origin, root } = saveBranch({ ...branch, pid: process.pid });
  // An activated environment, or an editable install, would run the code in the user's folder.
  const variables = movedVariables({ from: origin, to: root }, supportFolder(branch));
  const before = Object.keys(variables).map((name) => [name, process.env[name]] as const);
  Object.assign(process.env, variables);

  let startedAt = 0;
  const alert = (text: string) => {
    if (ctx.mode === "tui" && Date.now() - startedAt > LONG_RUN_MS)
      process.stdout.write(`\x1b]9;Pi: ${oneLine(branch.title)} ${text}\x07\x07`);
  };
  // The way back leads to the session that last had the plan.
  const note = (pid: number | undefined) => {
    const latest = branchHere(rt);
    const session = implementedPlan(rt.state)?.id === branch.planId && ctx.sessionManager.getSessionFile();
    if (latest) saveBranch({ ...latest, pid, session: session && existsSync(session) ? session : latest.session });
  };
  pi.on("agent_start", () => {
    startedAt = Date.now();
    note(process.pid);
  });
  pi.on("tool_call", (event) => keepOut(rt, branch, event));
  pi.on("ui_prompt_start", () => void (ctx.isIdle() || alert("needs you")));
  pi.on("agent_settled", () => alert("is waiting for you"));
  pi.on("session_shutdown", () => {
    for (const [name, value] of before) {
      if (value === undefined) delete process.env[name];
      else process.env[name] = value;
    }
    note(undefined);
  });
}

/** Refuses a call that is known to write into the user's folder. */
async function keepOut({ ctx: { cwd } }: Runtime, branch: PlanBranch, { toolName, input }: ToolCallEvent) {
  const [path, command] = [field(input, "path"), field(input, "command")];
  let written = FILE_TOOLS.includes(toolName) && typeof path === "string" ? [resolveToolPath(path, cwd)] : [];
  if ((toolName === "bash" || toolName === "powershell") && typeof command === "string") {
    const { classify } = await import("@pi-plan/shell");
    const { findings } = await classify(command, { shell: toolName, variables: { HOME: homedir() } });
    const writes = findings.filter(({ effect, host }) => effect === "write" && !host);
    written = writes.flatMap(({ targets, near }) => targets ?? near ?? []).map((target) => resolve(cwd, target));
  }
  const astray = written.map(followLinks).find((file) => isWithin(file, branch.origin) && file !== branch.planFile);
  if (!astray) return undefined;
  const right = join(branch.root, relative(branch.origin, astray));
  return { block: true, reason: `${astray} is in the user's folder, which must not change. Use ${right} instead.` };
}
