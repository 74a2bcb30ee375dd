import { isDone, planAtHand } from "@pi-plan/core/internal";
import { resolveTypedPath } from "../../base/typed-path.ts";
import { messageOf } from "../../base/values.ts";
import { fail, notify } from "../../pi/output.ts";
import { noteExport } from "../../plans/exports.ts";
import { sectionsOf } from "../../plans/work/sections.ts";
import type { Journaled, PlanFiles, Waiter, WithPi } from "../../session/ports.ts";
import { REFUSALS } from "../../session/refusals.ts";
import { exportPlan, isPage } from "./write.ts";

/** Writes the current plan to a new file, and says where. It leaves the phase alone. */
export async function exportTo(rt: PlanFiles & WithPi & Waiter & Journaled, destination: string): Promise<boolean> {
  const plan = planAtHand(rt.state);
  if (!plan) return fail(rt.ctx, REFUSALS.noPlan);
  const { text, file, steps } = plan;
  const defaultPath = rt.settings.current.exportPath;
  const hasWork = isPage(destination, defaultPath) && (plan.checkpoints.length > 0 || steps.some(isDone));
  const work = hasWork ? { plan, sections: await sectionsOf(rt.place, plan).catch(messageOf) } : undefined;
  if (rt.closed) return false;
  try {
    const path = exportPlan({ text, steps, work, file, cwd: rt.ctx.cwd, destination, defaultPath });
    notify(rt.ctx, `Exported to ${path}`);
    noteExport(rt, path);
    return true;
  } catch (error) {
    return fail(rt.ctx, messageOf(error));
  }
}

/** Asks where to export to, again after each failure. True once the plan is written. */
export async function askAndExport(rt: PlanFiles & WithPi & Waiter & Journaled, typed = ""): Promise<boolean> {
  const { exportPath } = rt.settings.current;
  const title = `Export to which file? Empty for ${resolveTypedPath(exportPath, rt.ctx.cwd)}, “html” for a web page`;
  const exported = await rt.show({ kind: "input", title, placeholder: exportPath, text: typed }, async (shown) => {
    if (typeof shown !== "object") return false;
    return (await exportTo(rt, shown.text.trim())) || askAndExport(rt, shown.text);
  });
  return exported === true;
}

/** False if the user backed out. */
export async function exportFromReview(rt: PlanFiles & WithPi & Waiter & Journaled): Promise<boolean> {
  const choices = [
    { id: "stay", label: "Export", description: "Planning goes on" },
    { id: "leave", label: "Export and leave planning", description: "The plan is put aside" },
  ];
  const exported = await rt.show({ kind: "menu", title: "Export plan", choices }, async (shown) => {
    if (typeof shown !== "object" || !(await askAndExport(rt))) return false;
    if (shown.id === "leave") await rt.act({ type: "saved" });
    return true;
  });
  return exported === true;
}
