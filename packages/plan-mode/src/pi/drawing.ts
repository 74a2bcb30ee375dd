// Pi draws a session that it switches to before `session_start`, so before our tools exist or plan mode has loaded.

import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { type Component, Text } from "@earendil-works/pi-tui";
import { sanitize } from "@pi-plan/ui/internal";
import type { PlanMode } from "../app.ts";
import type { Card } from "./card.ts";
import { ENTRY, isOwnTool } from "./names.ts";

export function registerDrawing(pi: ExtensionAPI, loaded: () => PlanMode | undefined): void {
  /** Shows `meanwhile` until plan mode has loaded. */
  function onceLoaded(draw: (mode: PlanMode) => Component | undefined, meanwhile = ""): Component {
    let drawn: Component | undefined;
    return {
      render(width) {
        const mode = loaded();
        drawn ??= mode && draw(mode);
        return (drawn ?? new Text(sanitize(meanwhile), 0, 0)).render(width);
      },
      invalidate: () => drawn?.invalidate(),
      handleMouse: (event) => drawn?.handleMouse?.(event),
    };
  }

  pi.registerEntryRenderer<Card>(ENTRY.card, (...entry) => onceLoaded((mode) => mode.renderCard(...entry)));
  pi.registerToolRenderer((name, next) => {
    // A rival's tool of the same name may draw itself.
    const theirs = next();
    if (!isOwnTool(name) || theirs?.renderResult) return theirs;
    return {
      renderCall: (...row) => onceLoaded(({ toolRows }) => toolRows[name]?.renderCall?.(...row)),
      renderResult(...row) {
        const text = row[0].content.map((part) => (part.type === "text" ? part.text : "")).join("\n");
        return onceLoaded(({ toolRows }) => toolRows[name]?.renderResult?.(...row), text);
      },
    };
  });
}
