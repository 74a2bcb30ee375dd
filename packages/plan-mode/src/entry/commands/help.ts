import { showTable } from "../../pi/table.ts";
import type { Runtime } from "../../session/runtime.ts";
import type { Subcommand } from "./subcommands.ts";
import { ISOLATED, SUMMARIES } from "./words.ts";

/** Fits 80 columns. */
export function showHelp(rt: Runtime, subcommands: Record<string, Subcommand>): Promise<void> {
  const { settings, ctx } = rt;
  const { shortcut } = settings.current;
  const rows: [usage: string, summary: string][] = [];
  if (ctx.hasUI) rows.push(["/plan", "Open the menu, or the review of a ready plan"]);
  rows.push(["/plan <task>", "Plan a task"], [`/plan ${ISOLATED.flag} <task>`, ISOLATED.summary]);
  for (const [name, summary] of Object.entries(SUMMARIES)) {
    const { argument, needsUI } = subcommands[name] ?? {};
    if (ctx.hasUI || !needsUI) rows.push([`/plan ${name} ${argument?.usage ?? ""}`, summary]);
  }
  rows.push(["pi --plan", "Start Pi in plan mode"]);
  if (shortcut && ctx.mode === "tui") rows.push([shortcut, "Toggle plan mode"]);
  return showTable(rt, {
    title: "Plan mode",
    summary: "nothing changes until you approve a plan",
    rows: rows.map(([label, text]) => ({ label, text, tone: "accent" })),
  });
}
