import type { ExtensionCommandContext } from "@earendil-works/pi-coding-agent";
import { footerText } from "@pi-plan/core";
import type { Choice, MenuScreen } from "@pi-plan/ui";
import { titleOf } from "../../base/labels.ts";
import { GO_ON } from "../../plans/dossier.ts";
import { askAndExport } from "../../review/export/ask.ts";
import { review } from "../../review/review.ts";
import { approvals } from "../../review/screen.ts";
import { sendPrompt } from "../../session/turn.ts";
import type { App } from "../app.ts";

// An id is the subcommand to run, but for the three that `openMenu` handles itself.
const STORED: Choice = { id: "list", label: "Open a stored plan…" };
const SETTINGS: Choice = { id: "settings", label: "Settings" };
const ANY_PLAN: Choice[] = [
  { id: "show", label: "Show plan" },
  { id: "export", label: "Export plan…" },
  { id: "start", label: "Start a new plan" },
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
    return review(app, ctx, { selected: rt.state.review.comments.length > 0 ? "revise" : "here" });
  await rt.show(menuFor(app), async (shown) => {
    if (typeof shown !== "object" || shown.id === "close") return;
    if (shown.id === "export") await askAndExport(rt);
    else if (shown.id === "continue") await sendPrompt(rt, GO_ON);
    else await runSubcommand(shown.id);
  });
}

/** An RPC dialog has no selection, so the likeliest action comes first. */
const menu = (title: string, choices: Choice[]): MenuScreen => ({ kind: "menu", title, choices });

function menuFor(app: App): MenuScreen {
  const { state, ctx } = app.rt;
  if (state.phase === "implementing")
    return menu(`${titleOf(state.plan.text)} · ${footerText(state)}`, [
      ...(ctx.isIdle() ? [{ id: "continue", label: "Continue implementing" }] : []),
      { id: "steps", label: "Show steps" },
      ...ANY_PLAN,
      { id: "exit", label: "Clear plan" },
    ]);
  if (state.phase !== "off") {
    const next = [
      { id: "finalize", label: "Ask for the plan now" },
      { id: "close", label: "Stay in Plan mode" },
    ];
    const hasTask = state.round.file !== undefined;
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
  return menu("Plan mode is off", [
    { id: "start", label: "Start Plan mode" },
    { id: "tools", label: "Choose tools, then start…" },
    STORED,
    SETTINGS,
    { id: "help", label: "Help" },
  ]);
}
