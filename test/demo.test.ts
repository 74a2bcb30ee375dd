import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { afterTest, needs, preparePi, REPOSITORY, Workspace } from "./support/index.ts";
import { Tui } from "./support/tui.ts";

const LAUNCH = join(REPOSITORY, "scripts/launch.mjs");

async function launchInTerminal(pi) {
  const tui = new Tui(pi);
  afterTest(() => tui.stop());
  // `cat` keeps the last screen up once the launcher has ended.
  await tui.launch(["sh", "-c", '"$@"; exec cat', "sh", process.execPath, LAUNCH], { rows: 50 });
  return tui;
}

test("with no terminal the demo plays the whole loop, says that it is scripted, and leaves nothing behind", () => {
  const { cwd, env, tmp } = new Workspace();
  const { status, stdout, stderr } = spawnSync(process.execPath, [LAUNCH], { cwd, env, encoding: "utf8" });
  expect({ status, stderr }, stdout).toEqual({ status: 0, stderr: "" });
  expect(stdout).toMatch(/^Scripted demo/);
  expect(stdout.match(/^Refused/gm).length).toBeGreaterThanOrEqual(2);
  expect(stdout).toMatch(/byte-identical at approval: yes\n.*implemented after approval: yes\n M src\/app.js/);
  expect(readdirSync(tmp).filter((name) => name.startsWith("pi-plan"))).toEqual([]);
});

test.runIf(needs("tmux"))("in a terminal, with a model, it opens Pi with plan mode on that model", async () => {
  const tui = await launchInTerminal(await preparePi());
  await tui.waitFor("plan-writing");
  await tui.submit("/plan look around", "The user's own model answers");
  await tui.waitFor(/own model answers.*plan active/s);
  await tui.keys("C-d");
});

test.runIf(needs("tmux", "bwrap"))("in a terminal, with no model, the user plays the demo", async () => {
  const pi = await preparePi();
  pi.workspace.write({ [join(pi.agentDir, "models.json")]: { providers: {} } });
  const tui = await launchInTerminal(pi);
  await tui.waitFor("Scripted demo");
  await tui.waitFor("Good day, Ada!");
  await tui.stable(1000);
  await tui.keys("Down", "Enter");
  await tui.waitFor("Implement here");
  await tui.stable(1000);
  await tui.click("Start fresh");
  await tui.waitFor('Visitors now hear "Good day, Ada!"');
  await tui.stable();
  await tui.keys("C-d");
  await tui.waitFor(/M src\/app.js.*Pi has no model yet/s);
});
