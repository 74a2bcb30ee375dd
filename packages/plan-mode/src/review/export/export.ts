import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { isDone, type PlanStep, planAtHand } from "@pi-plan/core/internal";
import { attempt, createFile, resolveTypedPath } from "../../base/disk.ts";
import { messageOf } from "../../base/values.ts";
import { fail, notify } from "../../pi/output.ts";
import type { Runtime } from "../../session/runtime.ts";
import { REFUSALS } from "../../session/runtime.ts";
import { createExport, noteExport } from "../../store/exports.ts";
import { sectionsOf } from "../../workspace/sections.ts";
import { planPage, type Work } from "./html.ts";

/** Writes the current plan to a new file, and says where. It leaves the phase alone. */
export async function exportTo(rt: Runtime, destination: string): Promise<boolean> {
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
export async function askAndExport(rt: Runtime, typed = ""): Promise<boolean> {
  const { exportPath } = rt.settings.current;
  const title = `Export to which file? Empty for ${resolveTypedPath(exportPath, rt.ctx.cwd)}, “html” for a web page`;
  const exported = await rt.show({ kind: "input", title, placeholder: exportPath, text: typed }, async (shown) => {
    if (typeof shown !== "object") return false;
    return (await exportTo(rt, shown.text.trim())) || askAndExport(rt, shown.text);
  });
  return exported === true;
}

/** False if the user backed out. */
export async function exportFromReview(rt: Runtime): Promise<boolean> {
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

interface ExportRequest {
  text: string;
  steps: readonly PlanStep[];
  work?: Work | undefined;
  /** The plan's own file, if it has one. */
  file: string | undefined;
  cwd: string;
  /** As typed. Empty means `defaultPath`, and the word `html` a page beside the plan. */
  destination: string;
  defaultPath: string;
}

/** Writes Markdown, or a page for an `.html` path, and returns the absolute path. Nothing is ever overwritten. */
export function exportPlan(request: ExportRequest): string {
  const { text, steps, file, cwd, defaultPath } = request;
  const destination = request.destination.trim() || defaultPath;
  if (!isPage(destination, defaultPath)) return createExport("the plan", destination, cwd, `${text.trimEnd()}\n`);
  const page = planPage(text, steps, request.work);
  if (destination.toLowerCase() !== "html") return createExport("the plan", destination, cwd, page);
  return exportBeside(file ?? resolveTypedPath(defaultPath, cwd), page);
}

const isPage = (destination: string, defaultPath: string): boolean =>
  /^html$|\.html?["']?$/i.test(destination.trim() || defaultPath);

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
