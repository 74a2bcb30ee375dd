import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { choose, preparePi, startPi } from "../../../../test/support/index.ts";
import {
  canWrite,
  footer,
  greet,
  PLAN,
  PLAN_MODE,
  propose,
  startPlanMode,
  startReady,
  told,
  write,
} from "../fixtures.ts";

const START = "pi-plan-mode:start";
const start = (pi, request?: unknown) => pi.step(() => pi.bus.emit(START, request));

describe("pi-plan-mode:start", () => {
  it.each([undefined, null, {}, "text", { prompt: 7 }, { prompt: " " }])(
    "enters, with no turn, on %j",
    async (request) => {
      const pi = await startPlanMode({ listen: ["pi-plan-mode:state"] });
      await start(pi, request);
      await pi.until(() => footer(pi));
      expect(pi.busEvents).toMatchObject([
        { data: { version: 1, phase: "planning", enabled: true, sessionId: pi.session.sessionId } },
      ]);
      expect(pi.requests).toEqual([]);
      expect(await canWrite(pi)).toBe(false);
    },
  );

  it("plans its prompt", async () => {
    const pi = await startPlanMode();
    await start(pi.script(propose()), { prompt: "add a greeting" });
    await pi.until(() => footer(pi) === "plan ready");
    expect(pi.requests[0].messages.at(-1).text).toBe("add a greeting");
  });

  it("works as the manual's example has it", async () => {
    const manual = readFileSync(new URL("../../../../docs/authors/events.md", import.meta.url), "utf8");
    const pi = await startPlanMode({ agentFiles: { "extensions/migrate.js": /```js\n(.*?)```/s.exec(manual)[1] } });
    await pi.prompt("/migrate add a column", propose());
    await pi.until(() => footer(pi) === "plan ready");
    expect(pi.requests[0].messages.at(-1).text).toBe("Plan this migration: add a column");
    await pi.step(() => {});
    expect(told(await pi.prompt("/migrate drop it"))).toBe("Finish the current plan first.");
  });

  it("closes the gate before the model's next call", async () => {
    const pi = await startPlanMode();
    await pi.prompt("Add a greeting", () => {
      pi.bus.emit(START, {});
      return write();
    });
    expect(pi.read("hello.txt")).toBeUndefined();
  });

  it.each(["implement the plan", "/plan implement", "/plan exit"])("does not open the gate with %j", async (prompt) => {
    const pi = await startReady();
    await start(pi.script(write()), { prompt });
    expect([footer(pi), pi.toolResults.at(-1).name, pi.read("hello.txt")]).toEqual(["plan ready", "write", undefined]);
  });

  it("is heard from an extension whose session starts before ours", async () => {
    const pi = await startPlanMode();
    const early = join(pi.workspace.root, "early.mjs");
    pi.workspace.write({
      [early]: `export default (pi) => pi.on("session_start", () => pi.events.emit("${START}", {}));`,
    });
    await pi.stop();
    const second = await startPi({ workspace: pi.workspace, extensions: [early, PLAN_MODE] });
    expect(await canWrite(second)).toBe(false);
  });
});

describe("pi-plan-mode:state", () => {
  it("follows a plan from its start to its end, and is told again on a restore", async () => {
    const pi = await startPlanMode({ listen: ["pi-plan-mode:state"] });
    await pi.prompt("/plan add a greeting", propose());
    await pi.prompt("/plan save");
    await pi.prompt("/plan implement", greet(1), "Paused");
    await pi.reload();
    await pi.prompt("Go on", greet(2), "Done");
    const seen = pi.busEvents.map(({ data: { phase, enabled, saved, planFile, steps } }) =>
      [phase, enabled && "enabled", saved && "saved", planFile && "file", steps && `${steps.done}/${steps.total}`]
        .filter(Boolean)
        .join(" "),
    );
    expect(seen).toEqual([
      "planning enabled",
      "planning enabled file",
      "ready enabled file",
      "off saved file",
      "implementing file 0/2",
      "implementing file 1/2",
      "implementing file 1/2",
      "implementing file 2/2",
      "off",
    ]);
  });
});

describe("--plan", () => {
  it("starts each new session in planning, and never overrides a restored one", async () => {
    const pi = await startPlanMode({ flags: { plan: true } });
    expect(await canWrite(pi)).toBe(false);
    await pi.prompt("/plan exit");
    for (const restore of ["reload", "fork", "resume", "restart"]) {
      await pi[restore]();
      expect([restore, footer(pi)]).toEqual([restore, undefined]);
    }
    await pi.newSession();
    expect(footer(pi)).toBe("plan active");
  });

  it("closes the gate even when our tools are left out", async () => {
    const pi = await startPlanMode({ flags: { plan: true }, tools: ["read", "write"] });
    expect([told(pi).includes("plan_mode_complete"), await canWrite(pi)]).toEqual([true, false]);
  });
});

const RIVAL = `export default (pi) => {
  pi.registerFlag("plan", { type: "boolean" });
  pi.registerCommand("plan", { description: "The rival's", handler: async () => {} });
  pi.registerTool({ name: "plan_mode_question", label: "Rival", description: "The rival's", parameters: { type: "object" }, execute: async () => ({ content: [] }) });
};`;

describe("a rival with our command, flag and tool", () => {
  it.each([
    ["rival", "rival"],
    ["someone's rival", "someone's rival"],
    ["rival", "rival/index.mjs"],
  ])("is named with the command that removes it: %s, installed as %s", async (folder, installed) => {
    const pi = await preparePi({ extensions: [PLAN_MODE] });
    const rival = join(pi.workspace.root, folder);
    pi.workspace.write({
      [join(rival, "package.json")]: { name: "rival", pi: { extensions: ["index.mjs"] } },
      [join(rival, "index.mjs")]: RIVAL,
    });
    await pi.cli("install", join(pi.workspace.root, installed));
    const { code, stderr } = await pi.print("Hello");
    const [, word] = /run `pi remove (.*?)`/.exec(stderr);
    const source = execFileSync("bash", ["-c", `printf %s ${word}`], { cwd: pi.cwd, encoding: "utf8" });
    expect([code, (await pi.cli("remove", source)).code]).toEqual([0, 0]);
    expect((await pi.print("Hello")).stderr).toBe("");
  });

  it("does not stop Pi when it loads first, and our loop works under its other name", async () => {
    const pi = await preparePi({ onDialog: choose("Start fresh") });
    const rival = join(pi.workspace.root, "rival.mjs");
    pi.workspace.write({ [rival]: RIVAL });
    await pi.start("-e", rival, "-e", PLAN_MODE);
    expect(told(pi)).toContain(`remove ${rival}, then restart Pi. Until then pi-plan's command is /plan:2.`);
    expect(told(await pi.prompt("/plan add a greeting"))).toMatch(/^Not sent\..*\/plan:2/);
    expect(pi.requests).toEqual([]);
    await pi.prompt("/plan:2 add a greeting", propose(), write());
    await pi.until(() => pi.read("hello.txt"));
    expect(pi.requests[1].text).toContain(PLAN);
  });
});
