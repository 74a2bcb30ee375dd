// Files that we write where the user asks.

import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { planAtHand } from "@pi-plan/core/internal";
import { attempt, createFile, resolveTypedPath } from "../base/disk.ts";
import { realPath, relativePath } from "../base/files.ts";
import type { Runtime } from "../session/runtime.ts";
import { despiteFailure } from "../session/runtime.ts";

/** Creates a file at a path as typed, and returns the absolute path. Nothing is ever overwritten. */
export function createExport(what: string, destination: string, cwd: string, content: string): string {
  if (/\p{Cc}/u.test(destination)) {
    throw new Error(`Cannot export ${what}: the path holds control characters. Type it again.`);
  }
  const path = resolveTypedPath(destination, cwd);
  return attempt(`export ${what} to ${path}`, () => {
    if (/[/\\]["']?$/.test(destination)) throw new Error("that names a folder. Add a file name, such as PLAN.md.");
    mkdirSync(dirname(path), { recursive: true });
    if (!createFile(path, content, 0o666))
      throw new Error("it already exists. Choose another path, or remove it first.");
    return path;
  });
}

/** Keeps a plan that has checkpoints from taking the file for its own work. */
export function noteExport(rt: Runtime, path: string): void {
  if (!planAtHand(rt.state)?.checkpoints.length) return;
  const relative = relativePath(realPath(rt.ctx.cwd), realPath(path));
  despiteFailure(rt, () => rt.dispatch({ type: "exported", path: relative }));
}
