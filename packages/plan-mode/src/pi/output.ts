import { writeSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { sanitize } from "@pi-plan/ui/internal";
import { ownsProcess } from "./program.ts";

/** Pi drops notifications where there is no UI, so there they go to stderr. */
export function notify(ctx: ExtensionContext, message: string, type: "info" | "warning" | "error" = "info"): void {
  if (ctx.hasUI) ctx.ui.notify(sanitize(message), type);
  else process.stderr.write(`${sanitize(message)}\n`);
}

/** What the user asked for did not happen. A script learns that from the exit code. */
export function fail(ctx: ExtensionContext, message: string): false {
  notify(ctx, message, "warning");
  if (!ctx.hasUI && ownsProcess(ctx)) process.exitCode = 1;
  return false;
}

/** A command's result: on stdout in print mode, where a script can read it. */
export async function output(ctx: ExtensionContext, text: string): Promise<void> {
  if (ctx.mode !== "print" || !ownsProcess(ctx)) return notify(ctx, text);
  // Pi sends process.stdout to stderr, and a full pipe takes only part of a write.
  let rest = Buffer.from(`${process.stdout.isTTY ? sanitize(text) : text}\n`);
  while (rest.length > 0) {
    try {
      rest = rest.subarray(writeSync(1, rest));
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (code === "EPIPE") return;
      if (code !== "EAGAIN") throw error;
      await sleep(5);
    }
  }
}
