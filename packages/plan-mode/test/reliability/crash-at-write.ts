import { subscribe } from "node:diagnostics_channel";
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";

/** Ends its own Pi with SIGKILL at the CRASH_AT-th rename outside our stores, or end of a git that changes something. */
export default function crashAtWrite() {
  if (!process.env.CRASH_AT || globalThis.isCrashArmed) return;
  globalThis.isCrashArmed = true;
  let left = Number(process.env.CRASH_AT);
  const count = () => --left === 0 && process.kill(process.pid, "SIGKILL");
  const { renameSync } = fs;
  fs.renameSync = (from, to) => {
    renameSync(from, to);
    if (!/\/(checkpoints\/v1|plans|plan-mode)\/|pi-plan-/.test(`${to}`.replace("pi-plan-test", ""))) count();
  };
  syncBuiltinESMExports();
  subscribe("child_process", ({ process: child }) =>
    child.once("exit", () => {
      if (/ (worktree (add|remove)|reset|update-ref|update-index|branch -D) /.test(child.spawnargs.join(" "))) count();
    }),
  );
}
