import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { shorten } from "../base/labels.ts";
import { interruptKey, onInterrupt } from "../pi/interrupt.ts";
import { setLine } from "../pi/widget.ts";

interface Activity {
  label: string;
  doing: string;
  /** In dollars. */
  cost: number;
  model: string | undefined;
  /** What stops the child where no key does. */
  stopCommand: string;
  stop(): void;
}

/** The line above the editor while a child agent works. */
export function showActivity(ctx: ExtensionContext, widget: string, activity: Activity): void {
  const { label, doing, cost, model, stopCommand, stop } = activity;
  const parts = [`${interruptKey(ctx) ?? stopCommand} cancels`, shorten(doing, 60), dollars(cost), model];
  setLine(ctx, widget, {
    label,
    parts: parts.filter((part) => part !== undefined),
    whileShown: (tui) => onInterrupt(ctx, tui, stop),
  });
}

/** Nothing for a model that has no price. */
export const dollars = (cost: number): string | undefined => (cost > 0 ? `$${cost.toFixed(3)}` : undefined);
