import { footerText } from "@pi-plan/core";
import type { Choice, MenuScreen } from "@pi-plan/ui";
import { titleOf } from "../labels.ts";
import type { Runtime } from "../runtime.ts";

/** An id is the subcommand to run; `export`, `continue` and `close` are the menu's own. The first is preselected. */
const choices = (...rows: [id: string, label: string][]): Choice[] => rows.map(([id, label]) => ({ id, label }));

const STORED: [string, string] = ["list", "Open a stored plan…"];
const SETTINGS: [string, string] = ["settings", "Settings"];

export function menuFor({ state }: Runtime): MenuScreen {
  if (state.phase === "implementing")
    return {
      kind: "menu",
      title: `${titleOf(state.plan.text)} · ${footerText(state)}`,
      choices: choices(
        ["continue", "Continue implementing"],
        ["steps", "Show steps"],
        ["show", "Show plan"],
        ["export", "Export plan…"],
        ["start", "Start a new plan"],
        SETTINGS,
        ["exit", "Clear plan"],
      ),
    };
  if (state.phase !== "off") {
    const begun = state.round.file !== undefined;
    return {
      kind: "menu",
      title: "Plan mode is on",
      choices: choices(
        ["finalize", "Ask for the plan now"],
        ["close", "Stay in Plan mode"],
        ["status", "Status"],
        STORED,
        SETTINGS,
        ["exit", "Exit Plan mode"],
      ),
      selected: begun ? "finalize" : "close",
    };
  }
  if (state.saved)
    return {
      kind: "menu",
      title: `${titleOf(state.saved.text)} · plan saved`,
      choices: choices(
        ["review", "Review plan"],
        ["implement", "Implement here"],
        ["implement fresh", "Start fresh and implement"],
        ["show", "Show plan"],
        ["export", "Export plan…"],
        ["start", "Start a new plan"],
        SETTINGS,
        ["exit", "Clear saved plan"],
      ),
    };
  return {
    kind: "menu",
    title: "Plan mode is off",
    choices: choices(["start", "Start Plan mode"], ["tools", "Choose tools, then start…"], STORED, SETTINGS, [
      "help",
      "Help",
    ]),
  };
}
