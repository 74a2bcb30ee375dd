import type { ExtensionCommandContext } from "@earendil-works/pi-coding-agent";
import type { In } from "@pi-plan/core/internal";
import { footerText, hasFailed, isOpen, requestsOf, resultLine, tracksSteps } from "@pi-plan/core/internal";
import type { Choice, MenuScreen } from "@pi-plan/ui";
import type { App } from "../app.ts";
import { shorten, titleOf } from "../base/labels.ts";
import { workOffers } from "../implement/changes/offers.ts";
import { continuePlan, lastStepSummary } from "../implement/pace.ts";
import { startPlanning } from "../planning/start.ts";
import { askAndExport } from "../review/export/export.ts";
import { review } from "../review/review.ts";
import { approvals } from "../review/screen.ts";
import { unfinishedPlan } from "../store/library.ts";
import { open } from "./plan.ts";

// An id is the subcommand to run, but for those that `openMenu` handles itself.
const OPEN = "open ";
const STORED: Choice = { id: "list", label: "Open a stored plan…" };
const SETTINGS: Choice = { id: "settings", label: "Settings" };
const ANY_PLAN: Choice[] = [
  { id: "show", label: "Show plan" },
  { id: "export", label: "Export plan…" },
  { id: "new", label: "Start a new plan" },
  STORED,
  SETTINGS,
];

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
    if (shown.id === "export") await askAndExport(rt);
    else if (shown.id === "throughout" || shown.id === "stepByStep") await continuePlan(rt, "", shown.id);
    else if (shown.id === "new") await startPlanning(app, { amend: false });
    else if (shown.id.startsWith(OPEN)) await open(app, ctx, shown.id.slice(OPEN.length));
    else await runSubcommand(shown.id);
  });
}

/** An RPC dialog has no selection, so the likeliest action comes first. */
const menu = (title: string, choices: Choice[]): MenuScreen => ({ kind: "menu", title, choices });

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
      STORED,
      SETTINGS,
      { id: "exit", label: "Exit Plan mode" },
    ]);
  }
  if (state.saved) {
    const { here, fresh } = approvals(app);
    return menu(`${titleOf(state.saved.text)} · plan saved`, [
      { id: "review", label: "Review plan" },
      { id: "implement", ...here },
      { id: "implement fresh", ...fresh },
      ...ANY_PLAN,
      { id: "exit", label: "Clear saved plan" },
    ]);
  }
  const unfinished = unfinishedPlan(place);
  return menu("Plan mode is off", [
    { id: "start", label: "Start Plan mode" },
    ...(unfinished
      ? [
          {
            id: OPEN + unfinished.file,
            label: `Go on with “${shorten(unfinished.title, 60)}”`,
            description: `${unfinished.done}/${unfinished.total} steps are done`,
          },
        ]
      : []),
    ...(state.finished
      ? [{ id: "steps", label: "Show the last plan's steps" }, ...workOffers(state.finished, true)]
      : []),
    { id: "tools", label: "Choose tools, then start…" },
    STORED,
    SETTINGS,
    { id: "help", label: "Help" },
  ]);
}

/** It also opens by itself, at each pause of working step by step. */
async function workMenu(app: App, state: In<"implementing">): Promise<MenuScreen> {
  const isStepwise = state.work.pace === "stepByStep";
  const otherPace = isStepwise
    ? { id: "throughout", label: "Continue without pausing" }
    : { id: "stepByStep", label: "Continue step by step" };
  const isIdle = app.rt.ctx.isIdle();
  const choices = [
    ...(isIdle ? [{ id: "continue", label: "Continue implementing" }] : []),
    ...workOffers(state.plan, isIdle),
    ...(isIdle && tracksSteps(state) && state.plan.steps.filter(isOpen).length > 1 ? [otherPace] : []),
    { id: "steps", label: "Show steps" },
    { id: "start", label: "Amend the plan", description: "Plan again, keeping the finished steps" },
    ...ANY_PLAN,
    { id: "exit", label: "Clear plan" },
  ];
  // With every step ticked, nothing else would say why the plan is still running.
  const failure = state.plan.checks.filter(hasFailed).map(resultLine)[0];
  const lastStep = isStepwise ? await lastStepSummary(app, state.plan) : undefined;
  const body = failure && !state.plan.steps.some(isOpen) ? `Not done: ${shorten(failure, 200)}` : lastStep;
  return { ...menu(`${titleOf(state.plan.text)} · ${footerText(state)}`, choices), body, guarded: isStepwise };
}
