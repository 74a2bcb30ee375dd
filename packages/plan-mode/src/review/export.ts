import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { implementedPlan, isDone, type Plan, planAtHand } from "@pi-plan/core/internal";
import type { App } from "../app.ts";
import { attempt, createFile, resolveTypedPath } from "../base/disk.ts";
import { messageOf } from "../base/values.ts";
import { planAsItStands } from "../implement/changes/show.ts";
import { fail, notify } from "../pi/output.ts";
import { REFUSALS } from "../session/runtime.ts";
import type { Work } from "../store/description.ts";
import { createExport, noteExport } from "../store/exports.ts";
import { sectionsOf } from "../workspace/sections.ts";
import { planPage } from "./page.ts";

/** Writes the current plan to a new file, and says where. It leaves the phase alone. */
export async function exportTo(app: App, typed: string): Promise<boolean> {
  const { rt } = app;
  const atHand = planAtHand(rt.state);
  if (!atHand) return fail(rt.ctx, REFUSALS.noPlan);
  const defaultPath = rt.settings.current.exportPath;
  const hasWork = isPage(typed.trim() || defaultPath) && (atHand.checkpoints.length > 0 || atHand.steps.some(isDone));
  const plan = hasWork && atHand === implementedPlan(rt.state) ? await planAsItStands(app) : atHand;
  const work = hasWork ? await sectionsOf(rt.place, plan).catch(messageOf) : undefined;
  if (rt.closed) return false;
  try {
    const path = exportPlan({ plan, work, cwd: rt.ctx.cwd, destination: typed, defaultPath });
    notify(rt.ctx, `Exported to ${path}`);
    noteExport(rt, path);
    return true;
  } catch (error) {
    return fail(rt.ctx, messageOf(error));
  }
}

/** Asks where to export to, again after each failure. True once the plan is written. */
export async function askAndExport(app: App, typed = ""): Promise<boolean> {
  const { rt } = app;
  const { exportPath } = rt.settings.current;
  const title = `Export to which file? Empty for ${resolveTypedPath(exportPath, rt.ctx.cwd)}, “html” for a web page`;
  const exported = await rt.show({ kind: "input", title, placeholder: exportPath, text: typed }, async (shown) => {
    if (typeof shown !== "object") return false;
    return (await exportTo(app, shown.text.trim())) || askAndExport(app, shown.text);
  });
  return exported === true;
}

/** False if the user backed out. */
export async function exportFromReview(app: App): Promise<boolean> {
  const { rt } = app;
  const choices = [
    { id: "stay", label: "Export", description: "Planning goes on" },
    { id: "leave", label: "Export and leave planning", description: "The plan is put aside" },
  ];
  const exported = await rt.show({ kind: "menu", title: "Export plan", choices }, async (shown) => {
    if (typeof shown !== "object" || !(await askAndExport(app))) return false;
    if (shown.id === "leave") await rt.act({ type: "saved" });
    return true;
  });
  return exported === true;
}

interface ExportRequest {
  plan: Plan;
  work?: Work;
  cwd: string;
  /** As typed. Empty means `defaultPath`, and the word `html` a page beside the plan. */
  destination: string;
  defaultPath: string;
}

/** Writes Markdown, or a page for an `.html` path, and returns the absolute path. Nothing is ever overwritten. */
export function exportPlan(request: ExportRequest): string {
  const { plan, work, cwd, defaultPath } = request;
  const destination = request.destination.trim() || defaultPath;
  if (!isPage(destination)) return createExport("the plan", destination, cwd, `${plan.text.trimEnd()}\n`);
  const page = planPage(plan, work);
  if (destination.toLowerCase() !== "html") return createExport("the plan", destination, cwd, page);
  return exportBeside(plan.file ?? resolveTypedPath(defaultPath, cwd), page);
}

const isPage = (destination: string): boolean => /^html$|\.html?["']?$/i.test(destination);

/** The user chose no name, so a second export takes the next free one. */
function exportBeside(file: string, page: string): string {
  const stem = file.replace(/\.\w+$/, "");
  return attempt(`export the plan to ${stem}.html`, () => {
    mkdirSync(dirname(stem), { recursive: true, mode: 0o700 });
    for (let count = 1; ; count++) {
      const path = count === 1 ? `${stem}.html` : `${stem}.${count}.html`;
      if (createFile(path, page, 0o666)) return path;
    }
  });
}
