// The demo's own test plays it with an overlay and with no sandbox. This is the level between them, which macOS has.
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { REPOSITORY } from "../../../../test/support/index.ts";
import { hasSandbox, readOnlyWorkspace } from "../gate/support.ts";

test.runIf(hasSandbox)("with no overlay, the demo tries its plan and proves its steps in a copy", () => {
  const { cwd, env, tmp } = readOnlyWorkspace();
  const launch = join(REPOSITORY, "scripts/launch.mjs");
  const { status, stdout, stderr } = spawnSync(process.execPath, [launch], { cwd, env, encoding: "utf8" });
  expect({ status, stderr }, stdout).toEqual({ status: 0, stderr: "" });
  expect(stdout).toMatch(/Ran in the trial.*passes in the trial.*Step 1 is verified.*byte-identical at approval: yes/s);
  expect(stdout).not.toMatch(/-store\/|read-only file system/i);
  expect(readdirSync(tmp).filter((name) => name.startsWith("pi-plan"))).toEqual([]);
});
