import type { Plan } from "@pi-plan/core/internal";
import { implementedPlan, isPlanning } from "@pi-plan/core/internal";
import type { App } from "../../app.ts";
import { listed } from "../../base/labels.ts";
import { notify } from "../../pi/output.ts";
import { REFUSALS } from "../../session/runtime.ts";
import { type GitPath, shownPath } from "../../workspace/checkpoints/paths.ts";
import { recover } from "../../workspace/checkpoints/recover.ts";
import type { Vault } from "../../workspace/checkpoints/vault.ts";

/** Completes or takes back an undo or a commit that a killed Pi left half done. */
export async function recoverWork({ rt, checkpoints }: App): Promise<void> {
  const told = await checkpoints.inTurn(() =>
    recover(rt.place, ({ planId, cause, step, from }, tree) => {
      const plan = implementedPlan(rt.state);
      if (plan?.id !== planId) return false;
      const last = plan.checkpoints.at(-1);
      if (last?.tree === from && !(last.cause === cause && last.step === step))
        rt.dispatch({ type: cause === "undo" ? "undone" : "redone", step, tree });
      return true;
    }),
  );
  if (told.length > 0 && !rt.closed) notify(rt.ctx, told.join("\n"), "warning");
}

/** The plan whose work may be changed now, with the files as they are for its last checkpoint. Else throws the reason. */
export async function planAtRest(app: App): Promise<Plan> {
  const { rt, checkpoints } = app;
  const inHand = (): Plan => {
    const plan = implementedPlan(rt.state);
    if (isPlanning(rt.state))
      throw new Error("Plan mode is on, so nothing may change. Approve the plan, or use /plan exit.");
    if (!plan) throw new Error(REFUSALS.notImplementing);
    if (!rt.ctx.isIdle()) throw new Error(REFUSALS.busy);
    return plan;
  };
  inHand();
  await recoverWork(app);
  await checkpoints.close("user");
  if (checkpoints.trouble) throw new Error(checkpoints.trouble);
  return inHand();
}

/** A name may hold a line break, which must not pass for the next line of a list. */
export const fileName = ({ project }: Vault, path: GitPath): string =>
  shownPath(project.root, project.cwd, path).replaceAll("\n", "␊");

export const fileNames = (vault: Vault, paths: readonly GitPath[], limit = 20): string =>
  listed(
    paths.map((path) => fileName(vault, path)),
    limit,
  );

/** True where there is nobody to ask: in a script the command is the answer. */
export async function confirm({ rt }: App, title: string, lines: readonly string[], label: string): Promise<boolean> {
  if (!rt.ctx.hasUI) return true;
  const choices = [
    { id: "yes", label },
    { id: "no", label: "Cancel" },
  ];
  const screen = { kind: "menu", title, body: lines.join("\n"), choices } as const;
  return (await rt.show(screen, (shown) => typeof shown === "object" && shown.id === "yes")) === true;
}
