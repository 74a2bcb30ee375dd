import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import type { PlanStep } from "@pi-plan/core/internal";
import { attempt, createFile } from "../../base/disk.ts";
import { resolveTypedPath } from "../../base/typed-path.ts";
import { createExport } from "../../plans/exports.ts";
import { planPage, type Work } from "./html.ts";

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

export const isPage = (destination: string, defaultPath: string): boolean =>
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
