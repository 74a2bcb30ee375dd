// What undo and commit share: they start from a plan at rest, and show a preview in which doubtful files are marked.

import { implementedPlan, isPlanning, type Plan } from "@pi-plan/core/internal";
import type { Choice } from "@pi-plan/ui";
import type { App } from "../../app.ts";
import { listed } from "../../base/labels.ts";
import { REFUSALS } from "../../session/runtime.ts";
import { warningFor } from "../../workspace/history.ts";
import { type GitPath, shownPath, toText } from "../../workspace/paths.ts";
import { NO_CHECKPOINTS } from "../../workspace/sections.ts";
import { GONE, type Store } from "../../workspace/store.ts";

export interface AtRest {
  plan: Plan;
  store: Store;
  warning: string | undefined;
}

/** The plan whose work may be changed now, with the files as they are for its last checkpoint. Else throws the reason. */
export async function planAtRest({ rt, checkpoints }: App): Promise<AtRest> {
  const inHand = (): Plan => {
    const plan = implementedPlan(rt.state);
    if (isPlanning(rt.state))
      throw new Error("Plan mode is on, so nothing may change. Approve the plan, or use /plan exit.");
    if (!plan) throw new Error(REFUSALS.notImplementing);
    if (!rt.ctx.isIdle()) throw new Error(REFUSALS.busy);
    return plan;
  };
  inHand();
  await checkpoints.recover();
  if (!(await checkpoints.take())) throw new Error(checkpoints.trouble);
  const store = await checkpoints.store(inHand());
  const plan = inHand();
  if (plan.checkpoints.length === 0) throw new Error(NO_CHECKPOINTS);
  if (!plan.checkpoints.every(({ tree }) => store.has(tree))) throw new Error(GONE);
  return { plan, store, warning: (await warningFor(store, plan))?.text };
}

/** A name may hold a line break, which must not pass for the next line of a list. */
export const fileName = ({ project }: Store, path: GitPath): string => shownPath(project, path).replaceAll("\n", "␊");

export function fileNames(store: Store, paths: Iterable<GitPath>, limit = 20): string {
  const names = Array.from(paths, (path) => fileName(store, path));
  return listed(names, limit);
}

export const LEAVE_OUT = { id: "leaveOut", label: "Leave out marked files…" } as const;

/** The id of the choice, or undefined for Cancel. */
export function choose({ rt }: App, title: string, lines: string[], choices: Choice[], selected?: string) {
  const all = [...choices, { id: "cancel", label: "Cancel" }];
  return rt.show({ kind: "menu", title, body: lines.join("\n"), choices: all, selected }, (shown) =>
    typeof shown === "object" ? choices.find(({ id }) => id === shown.id)?.id : undefined,
  );
}

/** Asks which of the marked files are the user's. From then on they are so for the diff, undo and commit alike. */
export async function leaveOut({ rt }: App, store: Store, marked: ReadonlySet<GitPath>): Promise<void> {
  const rows = Array.from(marked, (path) => ({ id: toText(path), label: fileName(store, path) }));
  const selected = rows.map(({ id }) => id);
  const title = "Which of these did you change?";
  const screen = { kind: "picker", title, rows, selected, confirmLabel: "Leave these out" } as const;
  const paths =
    rows.length === 1 ? selected : await rt.show(screen, (shown) => (typeof shown === "object" ? shown.ids : []));
  if (paths?.length) await rt.act({ type: "disowned", paths });
}
