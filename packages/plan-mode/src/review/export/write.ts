import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import type { PlanStep } from "@pi-plan/core/internal";
import { attempt, createFile } from "../../base/disk.ts";
import { resolveTypedPath } from "../../base/typed-path.ts";
import { planPage } from "./html.ts";

interface ExportRequest {
  text: string;
  steps: readonly PlanStep[];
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
  if (/\p{Cc}/u.test(destination)) {
    throw new Error("Cannot export the plan: the path holds control characters. Type it again.");
  }
  if (destination.toLowerCase() === "html") {
    return exportBeside(file ?? resolveTypedPath(defaultPath, cwd), planPage(text, steps));
  }
  const path = resolveTypedPath(destination, cwd);
  return attempt(`export the plan to ${path}`, () => {
    if (/[/\\]["']?$/.test(destination)) throw new Error("that names a folder. Add a file name, such as PLAN.md.");
    const content = /\.html?$/i.test(path) ? planPage(text, steps) : `${text.trimEnd()}\n`;
    mkdirSync(dirname(path), { recursive: true });
    if (!createFile(path, content, 0o666))
      throw new Error("it already exists. Choose another path, or remove it first.");
    return path;
  });
}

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
