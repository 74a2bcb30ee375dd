import { spawnSync } from "node:child_process";
import { chmodSync, readdirSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, test } from "vitest";
import { afterTest, needs, preparePi, REPOSITORY, Workspace } from "./support/index.ts";
import { Tui } from "./support/tui.ts";

const LAUNCH = join(REPOSITORY, "scripts/launch.mjs");
const TRIED = /Ran in the trial.*fails now, passes in the trial.*passes already/s;

async function launchInTerminal(pi) {
  const tui = new Tui(pi);
  afterTest(() => tui.stop());
  // `cat` keeps the last screen up once the launcher has ended.
  await tui.launch(["sh", "-c", '"$@"; exec cat', "sh", process.execPath, LAUNCH], { rows: 50 });
  return tui;
}

/** Plays the demo with no terminal, and expects what it shows on every machine. */
function playUnattended({ cwd, env, tmp }: Workspace): string {
  const { status, stdout, stderr } = spawnSync(process.execPath, [LAUNCH], { cwd, env, encoding: "utf8" });
  expect({ status, stderr }, stdout).toEqual({ status: 0, stderr: "" });
  expect(stdout).toMatch(/^Scripted demo/);
  expect(stdout.match(/^Refused/gm).length).toBeGreaterThanOrEqual(2);
  expect(stdout).toMatch(
    /byte-identical at approval: yes\nLazy step caught: yes\n.*implemented after approval: yes\n M src\/app.js/,
  );
  expect(stdout).toMatch(
    /Step 1 is verified.*Step 2 is passing.*Caught.*Step 2 is verified.*Plan report.* 2 verified/s,
  );
  expect(stdout).toMatch(/User +\/plan changes\n.*Step 1: .*\+export const greet.*Step 2: .*\+test\("greet"/s);
  expect(readdirSync(tmp).filter((name) => name.startsWith("pi-plan"))).toEqual([]);
  return stdout;
}

test.runIf(needs("bwrap"))("with no terminal the demo plays the whole loop, and leaves nothing behind", () => {
  expect(playUnattended(new Workspace())).toMatch(TRIED);
});

/** A workspace in which these shell scripts stand in for programs. */
function withPrograms(scripts: Record<string, string>): Workspace {
  const workspace = new Workspace();
  const bin = join(workspace.root, "bin");
  for (const [name, script] of Object.entries(scripts)) {
    workspace.write({ [join(bin, name)]: `#!/bin/sh\n${script}\n` });
    chmodSync(join(bin, name), 0o755);
  }
  workspace.env.PATH = bin + delimiter + workspace.env.PATH;
  return workspace;
}

test.runIf(needs("bwrap"))("where no overlay can be mounted, as on macOS, it shows the same from copies", () => {
  const real = spawnSync("sh", ["-c", "command -v bwrap"], { encoding: "utf8" }).stdout.trim();
  const bwrap = `case "$*" in *--overlay-src*) exit 1;; esac; exec '${real}' "$@"`;
  expect(playUnattended(withPrograms({ bwrap, unshare: "exit 1" }))).toMatch(TRIED);
});

test.runIf(process.platform === "linux")("where the sandbox does not work, it says so and plays the rest", () => {
  const stdout = playUnattended(withPrograms({ bwrap: "exit 1" }));
  expect(stdout).toContain("There is no sandbox here");
  expect(stdout).not.toContain("fails now");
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
  await tui.waitFor(/passes in the trial.*Implement here/s);
  await tui.stable(1000);
  await tui.click("Start fresh");
  await tui.waitFor('Visitors now hear "Good day, Ada!"');
  await tui.waitFor(/Plan report.*^\/plan changes/ms);
  await tui.stable();
  await tui.keys("Enter");
  await tui.waitFor(/Step 2: .*\+ test\("greet"/s);
  await tui.keys("Escape");
  await tui.waitForGone("Send comments");
  await tui.keys("C-d");
  await tui.waitFor(/M src\/app.js.*Pi has no model yet/s);
});
