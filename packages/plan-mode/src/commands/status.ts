import { homedir } from "node:os";
import { sep } from "node:path";
import type { Grant } from "@pi-plan/core";
import type { State } from "@pi-plan/core/internal";
import { isPlanning, planAtHand, progressOf, tracksSteps } from "@pi-plan/core/internal";
import type { App } from "../app.ts";
import { shorten, titleOf } from "../base/labels.ts";
import { grantsOf } from "../gate/ask.ts";
import { showTable } from "../pi/card.ts";

const GRANTED: Record<Grant["kind"], string> = {
  tools: "tool",
  commands: "command",
  withNetwork: "with the network",
  uncontained: "outside the sandbox",
};

export async function showStatus(app: App): Promise<void> {
  const { rt, containment } = app;
  await rt.task(
    () => containment.sandbox(),
    ({ level, advice }) => {
      const facts = Object.entries(statusRows(app, advice ? `${level}. ${advice}` : level));
      const shown = rt.ctx.mode === "tui" ? fromHome : String;
      const rows = facts.flatMap(([name, value]) => (value ? [{ label: `${name}:`, text: shown(value) }] : []));
      return showTable(rt, { title: "Plan mode", summary: "status", rows });
    },
  );
}

const fromHome = (text: string) => (text.startsWith(homedir() + sep) ? `~${text.slice(homedir().length)}` : text);

function statusRows({ rt, models }: App, sandbox: string): Record<string, string | undefined> {
  const { state, settings } = rt;
  const round = isPlanning(state) ? state.round : undefined;
  const grants = grantsOf(rt, round ?? { grants: [] }).map(
    ({ kind, value }) => `${shorten(value, 200)} (${GRANTED[kind]})`,
  );
  const [here, fresh] = [models.expected("here"), models.expected("fresh")];
  return {
    Phase: phaseOf(state),
    "Plan file": (isPlanning(state) ? state.plan : planAtHand(state))?.file,
    "Put aside": state.saved && titleOf(state.saved.text),
    Profile: settings.current.selectedProfile,
    "Plans with": models.expected("plan"),
    "Builds with": here === fresh ? here : `${here}; in a fresh session ${fresh}`,
    Sandbox: sandbox,
    Scratch: round?.scratch,
    Grants: [...new Set(grants)].join("; ") || "none",
    Settings: settings.file,
  };
}

function phaseOf(state: State): string {
  switch (state.phase) {
    case "off":
      return "off";
    case "planning":
      return "planning (writes are refused)";
    case "ready":
      return `ready (revision ${state.plan.revision} awaits review; writes are refused)`;
    case "implementing": {
      const { done, total } = progressOf(state.plan);
      return tracksSteps(state) ? `implementing (${done}/${total} steps)` : "implementing";
    }
  }
}
