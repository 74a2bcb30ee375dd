import type { ExtensionCommandContext } from "@earendil-works/pi-coding-agent";
import type { In, Plan } from "@pi-plan/core/internal";
import {
  editedTests,
  footerText,
  hasFailed,
  isOpen,
  planAtHand,
  requestsOf,
  resultLine,
  tracksSteps,
  whyNotDone,
} from "@pi-plan/core/internal";
import type { Choice, MenuScreen } from "@pi-plan/ui";
import type { App } from "../app.ts";
import { shorten, titleOf } from "../base/labels.ts";
import { branchChoices } from "../implement/branch.ts";
import { workOffers } from "../implement/changes/offers.ts";
import { continuePlan, lastStepSummary } from "../implement/pace.ts";
import { lastReply, textOf } from "../pi/entries.ts";
import { startPlanning } from "../planning/start.ts";
import { askAndExport } from "../review/export.ts";
import { review } from "../review/review.ts";
import { approvals } from "../review/screen.ts";
import { unfinishedPlan } from "../store/library.ts";
import { open } from "./plan.ts";

// An id is the subcommand to run, but for those that `openMenu` handles itself.
const OPEN = "open ";
const STORED: Choice = { id: "list", label: "Open a stored plan…" };
const SETTINGS: Choice = { id: "settings", label: "Settings" };
const HELP: Choice = { id: "help", label: "Help" };
const TOOLS: Choice = { id: "tools", label: "Choose tools, then start…" };
const START: Choice = { id: "start", label: "Start Plan mode" };
const CRITIQUE: Choice = { id: "critique", label: "Second opinion…", description: "Have another model read the code" };
const ANY_PLAN: Choice[] = [
  { id: "show", label: "Show plan" },
  { id: "export", label: "Export plan…" },
  { id: "new", label: "Start a new plan" },
  STORED,
  SETTINGS,
];
const MOST_IN_SIGHT = 5;

export async function openMenu(
  app: App,
  ctx: ExtensionCommandContext,
  runSubcommand: (text: string) => Promise<void>,
): Promise<void> {
  const { rt } = app;
  // The review has every action for a ready plan.
  if (rt.state.phase === "ready")
    return review(app, ctx, { selected: requestsOf(rt.state.plan).length > 0 ? "revise" : "here" });
  await rt.show(await menuFor(app), async (shown) => {
    if (typeof shown !== "object" || shown.id === "close") return;
    if (shown.id === "export") await askAndExport(app);
    else if (shown.id === "throughout" || shown.id === "stepByStep") await continuePlan(rt, "", shown.id);
    else if (shown.id === "new") await startPlanning(app, { amend: false });
    else if (shown.id.startsWith(OPEN)) await open(app, ctx, shown.id.slice(OPEN.length));
    else await runSubcommand(shown.id);
  });
}

/** `likely` names the choices to keep in sight, in order: an RPC dialog has no selection, so the likeliest comes first. */
function menu(title: string, all: Choice[], likely = all.map(({ id }) => id)): MenuScreen {
  const choices = likely.flatMap((id) => all.find((choice) => choice.id === id) ?? []).slice(0, MOST_IN_SIGHT);
  return { kind: "menu", title, choices, more: all.filter((choice) => !choices.includes(choice)) };
}

/** What can be done with the code that was written. */
function codeChoices(plan: Plan, isIdle: boolean): Choice[] {
  const offers = workOffers(plan, isIdle);
  return offers.length > 0 && isIdle ? [...offers, CRITIQUE] : offers;
}

async function menuFor(app: App): Promise<MenuScreen> {
  const { state, place } = app.rt;
  if (state.phase === "implementing") return workMenu(app, state);
  if (state.phase !== "off") {
    const next = [
      { id: "finalize", label: "Ask for the plan now" },
      { id: "close", label: "Stay in Plan mode" },
    ];
    const hasTask = state.plan.file !== undefined;
    return menu("Plan mode is on", [
      ...(hasTask ? next : next.toReversed()),
      { id: "status", label: "Status" },
      { id: "exit", label: "Exit Plan mode" },
      STORED,
      SETTINGS,
    ]);
  }
  const branches = branchChoices(app);
  if (state.saved && planAtHand(state) === state.saved) {
    const { here, fresh } = approvals(app);
    const all = [
      { id: "review", label: "Review plan" },
      { id: "implement", ...here },
      { id: "implement fresh", ...fresh },
      ...branches,
      ...ANY_PLAN,
      { id: "exit", label: "Clear saved plan" },
    ];
    return menu(`${titleOf(state.saved.text)} · plan saved`, all, ["review", "implement", "implement fresh", "new"]);
  }
  const stored = unfinishedPlan(place);
  const isOnBranch = branches.some(({ id }) => id === OPEN + stored?.file);
  const unfinished = (stored && !isOnBranch ? [stored] : []).map(({ file, title, done, total }) => ({
    id: OPEN + file,
    label: `Go on with “${shorten(title, 60)}”`,
    description: `${done}/${total} steps are done`,
  }));
  if (!state.finished)
    return menu("Plan mode is off", [...branches, START, ...unfinished, TOOLS, STORED, SETTINGS, HELP]);
  const code = codeChoices(state.finished, true);
  const all = [
    ...code,
    ...branches,
    { id: "steps", label: "Show the last plan's steps" },
    START,
    ...(state.saved ? [{ id: "review", label: `Review “${shorten(titleOf(state.saved.text), 60)}”` }] : []),
    ...unfinished,
    ...ANY_PLAN.filter(({ id }) => id !== "new"),
    TOOLS,
    HELP,
  ];
  const likely =
    code.length > 0 ? ["changes", "commit", "merge", "report", "critique", "start"] : ["merge", "steps", "start"];
  return menu(titleOf(state.finished.text), all, likely);
}

/** It also opens by itself, at each pause of working step by step. */
async function workMenu(app: App, state: In<"implementing">): Promise<MenuScreen> {
  const { plan, work } = state;
  const isStepwise = work.pace === "stepByStep";
  const isIdle = app.rt.ctx.isIdle();
  const open = plan.steps.filter(isOpen).length;
  const isEnded = tracksSteps(state) ? open === 0 : plan.checks.some(hasFailed);
  const otherPace = isStepwise
    ? { id: "throughout", label: "Continue without pausing" }
    : { id: "stepByStep", label: "Continue step by step" };
  const all = [
    ...(isIdle ? [{ id: "continue", label: "Continue implementing" }] : []),
    ...codeChoices(plan, isIdle),
    ...(isIdle && tracksSteps(state) && open > 1 ? [otherPace] : []),
    { id: "steps", label: "Show steps" },
    ...(isIdle ? [{ id: "verify", label: "Run the checks" }] : []),
    ...(editedTests(plan).some(({ concern }) => concern) ? [{ id: "done", label: "Accept the edited tests" }] : []),
    { id: "start", label: "Amend the plan", description: "Plan again, keeping the finished steps" },
    ...(isIdle ? branchChoices(app) : []),
    ...ANY_PLAN,
    { id: "exit", label: "Clear plan" },
  ];
  const likely = isEnded
    ? ["changes", "done", "verify", "commit", "merge", "start"]
    : ["continue", "changes", "undo", isStepwise ? "throughout" : "steps", "start"];
  // With every step ticked, nothing else would say why the plan is still running.
  const causes = isEnded ? [...plan.checks.filter(hasFailed).map(resultLine), ...whyNotDone(plan)] : [];
  const body = causes[0] ? `Not done: ${shorten(causes[0], 200)}` : isStepwise ? await pauseText(app, plan) : undefined;
  return { ...menu(`${titleOf(plan.text)} · ${footerText(state)}`, all, likely), body, guarded: isStepwise };
}

/** The menu covers the agent's last words, so it repeats them if they ask something. */
async function pauseText(app: App, plan: Plan): Promise<string> {
  const reply = lastReply(app.rt.ctx);
  const said = reply ? textOf(reply).trim() : "";
  const question = /[?？](?:\W*$|\s)/.test(said) && `The agent asks: ${said}`;
  return [question, await lastStepSummary(app, plan)].filter(Boolean).join("\n");
}
