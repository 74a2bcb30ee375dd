import { currentPlan, footerText, type Grant, isPlanning } from "@pi-plan/core";
import type { App } from "../app.ts";
import { grantsOf } from "../gate/ask.ts";
import { shorten, titleOf } from "../labels.ts";
import { output } from "../report.ts";

const GRANTED: Record<Grant["kind"], string> = {
  tools: "tool",
  commands: "command",
  withNetwork: "with the network",
  uncontained: "outside the sandbox",
};

export function showStatus({ rt, models, containment }: App): Promise<unknown> {
  return rt.task(
    () => containment.sandbox(),
    (sandbox) => {
      const { state, settings } = rt;
      const round = isPlanning(state) ? state.round : undefined;
      const grants = grantsOf(rt, round ?? { grants: [] }).map(
        ({ kind, value }) => `${shorten(value, 200)} (${GRANTED[kind]})`,
      );
      const [here, fresh] = [models.expected("here"), models.expected("fresh")];
      const rows = {
        Phase: [state.phase, footerText(state) && `(${footerText(state)})`].filter(Boolean).join(" "),
        "Plan file": round ? round.file : currentPlan(state)?.file,
        "Put aside": state.saved && titleOf(state.saved.text),
        Profile: settings.current.selectedProfile,
        "Plans with": models.expected("plan"),
        "Builds with": here === fresh ? here : `${here}; in a fresh session ${fresh}`,
        Sandbox: [sandbox.level, sandbox.advice].filter(Boolean).join(". "),
        Scratch: round?.scratch,
        Grants: [...new Set(grants)].join("; ") || "none",
        Settings: settings.file,
      };
      const lines = Object.entries(rows).flatMap(([name, value]) =>
        value ? [`${`${name}:`.padEnd(13)}${value}`] : [],
      );
      return output(rt.ctx, lines.join("\n"));
    },
  );
}
