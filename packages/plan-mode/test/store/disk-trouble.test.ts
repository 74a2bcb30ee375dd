import { chmodSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { piCommand } from "../../../../test/support/binary.ts";
import { choose, needs, preparePi, spawnPi } from "../../../../test/support/index.ts";
import { canWrite, footer, PLAN_MODE, planFile, propose, told, write } from "../fixtures.ts";
import {
  FIVE,
  finish,
  proposeFile,
  REWORDED,
  save,
  shownPlan,
  startImplementing,
  textIn,
} from "../implement/support.ts";

const agentFiles = { "pi-plan-mode.json": { confirmReproposal: false, keepGoing: false } };

describe.runIf(needs("bwrap"))("the pi binary", () => {
  /** Starts Pi under bubblewrap, whose `options` may name the folder of all plans. */
  async function confinedPi(options: (plans: string) => string[]) {
    const pi = await preparePi({ extensions: [PLAN_MODE], agentFiles });
    const [plans, launcher] = [join(pi.agentDir, "plans"), join(pi.workspace.root, "pi.sh")];
    const words = ["bwrap", "--dev-bind", "/", "/", "--die-with-parent", ...options(plans), ...piCommand()];
    mkdirSync(plans);
    writeFileSync(launcher, `#!/bin/sh\nexec ${words.map((word) => `'${word}'`).join(" ")} "$@"\n`, { mode: 0o700 });
    vi.stubEnv("PI_BIN", launcher);
    onTestFinished(() => void vi.unstubAllEnvs());
    await pi.start();
    const shell = async (command: string) => (await pi.rpc<{ output: string }>("bash", { command })).output.trimEnd();
    return { pi, plans, shell };
  }

  it("loses nothing on a full disk, and catches up when there is room", async () => {
    const { pi, plans, shell } = await confinedPi((plans) => ["--size", "262144", "--tmpfs", plans]);
    const [fill, free] = [`head -c 300000 /dev/zero > ${plans}/filler`, `rm ${plans}/filler`];
    const long = `${REWORDED}\n\n## Notes\n${"A long note. ".repeat(8000)}The end.`;
    await pi.prompt("/plan build the shop", propose(FIVE));
    const file = await planFile(pi);

    await shell(fill);
    const drafting = await pi.prompt("Revise", write(file, long));
    expect(drafting.toolResults[0].isError).toBe(true);
    expect(await shownPlan(pi)).toBe(FIVE);
    await shell(free);
    expect([await shownPlan(pi), await shell(`cat ${file}`)]).toEqual([FIVE, FIVE]);

    await shell(fill);
    expect(told(await pi.prompt("Revise", propose(REWORDED)))).toMatch(/the disk is full.*kept in this session/);
    expect([await shownPlan(pi), await shell(`cat ${file}`)]).toEqual([REWORDED, FIVE]);
    const working = await pi.prompt("/plan implement", finish(1));
    expect([footer(pi), working.toolResults[0].isError]).toEqual(["plan implementing 1/5", false]);
    expect(told(working)).toContain("the disk is full");

    await shell(free);
    await pi.prompt("Go on", finish(2));
    await pi.newSession();
    pi.onDialog = choose("Implement here");
    await pi.prompt("/plan open shop");
    expect([await shownPlan(pi), footer(pi)]).toEqual([REWORDED, "plan implementing 2/5"]);
  });

  it("keeps the plan, and can export it and leave, when the session is on the full disk too", async () => {
    const { pi, plans, shell } = await confinedPi((plans) => ["--size", "262144", "--tmpfs", plans]);
    await pi.stop();
    await pi.start("--session-dir", join(plans, "sessions"));
    await pi.prompt("/plan build the shop", propose(FIVE));
    // Pi cannot record this command, whose own entry takes the session file's last free bytes.
    await shell(`head -c 300000 /dev/zero > ${plans}/filler # ${"x".repeat(5000)}`).catch(() => {});
    expect(told(await pi.prompt("/plan implement"))).toMatch(/could not be saved, so nothing changed.*no space left/);
    await pi.prompt("/plan export");
    expect([footer(pi), pi.read("PLAN.md")]).toEqual(["plan ready", `${FIVE}\n`]);

    expect(told(await pi.prompt("/plan exit"))).toMatch(/resuming it now would undo this.*no space left/);
    expect(footer(pi)).toBeUndefined();
    await shell(`rm ${plans}/filler`);
    await pi.prompt("Write it", write());
    const { sessionFile } = await pi.rpc<{ sessionFile: string }>("get_state");
    await pi.rpc("switch_session", { sessionPath: sessionFile });
    expect([pi.read("hello.txt"), footer(pi), await canWrite(pi)]).toEqual(["hello\n", undefined, true]);
  });

  it("plans without a file in an unwritable folder, and makes one when it can", async () => {
    // Without its capabilities even root obeys a folder's mode.
    const { pi, plans } = await confinedPi(() => ["--cap-drop", "ALL"]);
    chmodSync(plans, 0o500);
    const planning = await pi.prompt("/plan build the shop", propose(FIVE));
    expect(told(planning)).toMatch(/Cannot create the plan folder .*permission was denied.*kept in this session/);
    await pi.restart();
    expect([footer(pi), await shownPlan(pi)]).toEqual(["plan ready", FIVE]);
    chmodSync(plans, 0o700);
    await pi.prompt("/plan review");
    expect(textIn(await planFile(pi))).toBe(FIVE);
  });
});

describe("a plan that never had a file", () => {
  async function startWithoutFile() {
    return startImplementing([1, 2], { config: { planLocation: "project" }, files: { ".pi/plans": "in the way" } });
  }

  it("keeps its progress when it is put aside and reviewed again", async () => {
    const pi = await startWithoutFile();
    pi.onDialog = choose("Start a new plan", "Implement here");
    await pi.prompt("/plan");
    await pi.prompt("/plan exit");
    await pi.prompt("/plan review");
    expect(footer(pi)).toBe("plan implementing 2/5");
  });

  it("can be exported", async () => {
    const pi = await startWithoutFile();
    await pi.prompt("/plan export html");
    expect(pi.read("PLAN.html")).toContain("2 of 5 done");
  });
});

it("reports a damaged progress file, leaves it alone, and opens the plan", async () => {
  const pi = await startImplementing([1]);
  const progress = (await planFile(pi)).replace(/\.md$/, ".progress.json");
  save(progress, "{");
  await pi.newSession();
  pi.onDialog = choose("Implement here");
  const opening = await pi.prompt("/plan open shop", finish(1));
  expect(told(opening)).toContain(`${progress}: it is damaged`);
  expect([footer(pi), textIn(progress)]).toEqual(["plan implementing 1/5", "{"]);
});

describe("two Pi processes", () => {
  it("that plan one topic at once get a file each", async () => {
    const first = await spawnPi({ extensions: [PLAN_MODE] });
    const second = await spawnPi({ extensions: [PLAN_MODE], workspace: first.workspace });
    await Promise.all([
      first.prompt("/plan build the shop", propose(FIVE)),
      second.prompt("/plan build the shop", propose(REWORDED)),
    ]);
    expect([textIn(await planFile(first)), textIn(await planFile(second))]).toEqual([FIVE, REWORDED]);
  });

  it("that have one plan open take each other's revisions, and overwrite none", async () => {
    const first = await spawnPi({ extensions: [PLAN_MODE], agentFiles });
    const second = await spawnPi({ extensions: [PLAN_MODE], workspace: first.workspace });
    await first.prompt("/plan build the shop", propose(FIVE));
    await second.prompt("/plan open shop");
    const file = await planFile(second);
    const meanwhile = async () => {
      await first.prompt("Revise", propose(REWORDED));
      return propose(FIVE.replace("Raise", "Lift"));
    };
    const { toolResults } = await second.prompt("Revise", meanwhile, proposeFile);
    expect(toolResults.map(({ isError }) => isError)).toEqual([true, false]);
    expect([await shownPlan(first), await shownPlan(second), textIn(file)]).toEqual([REWORDED, REWORDED, REWORDED]);
    expect(readdirSync(join(file, "..")).filter((name) => name.endsWith(".md"))).toHaveLength(1);
  });
});
