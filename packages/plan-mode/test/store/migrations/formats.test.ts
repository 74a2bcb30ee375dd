// v1/ holds files as the first release wrote them. Never change them: a new format gets a folder of its own.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { choose, needs, preparePi, startTui } from "../../../../../test/support/index.ts";
import type { Workspace } from "../../../../../test/support/workspace.ts";
import { digest } from "../../../src/base/values.ts";
import { ENTRY, ENTRY_V1 } from "../../../src/pi/names.ts";
import { canWrite, footer, PLAN_MODE, planFile, propose, startPlanMode, told, write } from "../../fixtures.ts";
import { FIVE, finish, REWORDED, shownPlan, startImplementing, textIn } from "../../implement/support.ts";

const fixture = (name: string) => readFileSync(join(import.meta.dirname, "v1", name), "utf8");
const linesOf = (name: string) => fixture(`${name}.jsonl`).trimEnd().split("\n");
const PLAN_FILES = {
  ".pi/plans/shop.md": fixture("shop.md"),
  ".pi/plans/shop.progress.json": fixture("shop.progress.json"),
};

/** Writes a stored session, with this test's folder and commit in place of the recorded ones. */
function sessionIn(workspace: Workspace, lines: string[]): string {
  const { root } = workspace;
  const head = workspace.git("rev-parse", "HEAD").trim();
  const session = join(root, "session.jsonl");
  workspace.write({
    [session]: `${lines.join("\n").replaceAll("/workspace", root).replace("0".repeat(40), head)}\n`,
  });
  return session;
}

async function resume(lines: string[], files: object = PLAN_FILES) {
  const pi = await startPlanMode({ files });
  const resumed = await pi.resume(sessionIn(pi.workspace, lines));
  expect([resumed.errors, resumed.dialogs, resumed.requests]).toEqual([[], [], []]);
  return { pi, warnings: told(resumed) };
}

const isStep = (line: string) => line.includes(`"customType":"${ENTRY_V1.step}"`);
const upToLastStep = () => linesOf("implementing").slice(0, linesOf("implementing").findLastIndex(isStep) + 1);

describe("a session in format 1", () => {
  it.each([
    ["planning", "plan active", false],
    ["ready", "plan ready", false],
    ["saved", "plan saved", true],
    ["implementing", "plan implementing 2/5", true],
    ["cleared", undefined, true],
  ])("resumes as %s", async (name, status, writable) => {
    const { pi, warnings } = await resume(
      linesOf(name),
      name === "planning" ? { ".pi/plans/shop.md": "" } : PLAN_FILES,
    );
    expect([warnings, footer(pi), await canWrite(pi)]).toEqual(["", status, writable]);
  });

  it.each(["ready", "saved"])("hands a %s plan on with its answers and notes", async (name) => {
    const { pi } = await resume(linesOf(name));
    const [{ text }] = (await pi.prompt("/plan implement fresh")).requests;
    for (const part of [FIVE, "Warm", "Use capitals"]) expect(text).toContain(part);
  });

  it("keeps a ready plan's earlier revision, and the model to go back to", async () => {
    const { pi } = await resume(linesOf("ready"));
    expect(JSON.stringify((await pi.prompt("/plan diff")).dialogs)).toContain("Mention it");
    await pi.prompt("/plan exit");
    expect(pi.session.model.id).toBe("main");
  });

  it("has its steps, its baseline and its retention when it ends in the middle of a run", async () => {
    const { pi } = await resume(upToLastStep());
    const turn = await pi.prompt(
      "Go on",
      write("stray.txt"),
      write("one.txt"),
      write("two.txt"),
      finish(3),
      finish(4),
      finish(5),
    );
    expect(told(turn)).toMatch(/not in the plan: stray.txt\nDone · 2 verified, 2 passing, 1 claimed/);
    expect(footer(pi)).toBe("plan implementing 5/5");
  });

  it.runIf(needs("tmux"))("has its cards drawn in the terminal", async () => {
    const pi = await preparePi({ extensions: [PLAN_MODE], files: PLAN_FILES });
    const tui = await startTui(pi, { args: ["--session", sessionIn(pi.workspace, linesOf("implementing"))] });
    expect(await tui.waitFor("plan implementing 2/5")).toMatch(/Steps 2\/5 · Build the shop\s+✓ verified +step 1/);
  });

  it("stands for every kind of entry", () => {
    const stored = ["planning", "ready", "implementing"].flatMap(linesOf).map((line) => JSON.parse(line).customType);
    expect(stored).toEqual(
      expect.arrayContaining(
        Object.values({ ...ENTRY, ...ENTRY_V1 }).filter((type) => type !== ENTRY.record && type !== ENTRY.task),
      ),
    );
  });
});

it("opens a plan and its progress file in format 1", async () => {
  const pi = await startPlanMode({ onDialog: choose("Implement here") });
  pi.workspace.write(PLAN_FILES);
  expect(told(await pi.prompt("/plan open shop"))).not.toMatch(/Cannot|Changed since/);
  expect(
    told(await pi.prompt("/plan steps"))
      .match(/\w+(?= · step)/g)
      .slice(0, 3),
  ).toEqual(["passing", "claimed", "open"]);
});

it("takes settings in format 1", async () => {
  const pi = await startPlanMode({ agentFiles: { "pi-plan-mode.json": fixture("pi-plan-mode.json") } });
  expect(pi.notifications).toEqual([]);
  const { requests } = await pi.prompt("/plan build the shop", propose(FIVE));
  await pi.prompt("/plan export");
  expect([requests[0].model, requests[0].thinking, pi.read("docs/next.md")]).toEqual(["other", "high", `${FIVE}\n`]);
  expect(await planFile(pi)).toContain(".git/implementation-plans");
});

it("writes a version into all that it stores", async () => {
  const pi = await startImplementing([1]);
  const stored = pi.entries().filter((entry) => entry.type === "custom");
  const progress = JSON.parse(textIn((await planFile(pi)).replace(/\.md$/, ".progress.json")));
  expect(new Set([...stored.map(({ data }) => data.version), progress.version])).toEqual(new Set([1, 3]));
});

describe("a newer format", () => {
  const newer = (text: string) => text.replace(/("version": ?)1/, "$199");

  it.each([ENTRY.state, ENTRY_V1.step])("of %s closes the gate, says to update, and keeps the plan", async (type) => {
    const lines = upToLastStep().map((line) => (line.includes(`"customType":"${type}"`) ? newer(line) : line));
    const { pi, warnings } = await resume(lines);
    expect(warnings).toMatch(/a newer pi-plan wrote it, so update pi-plan/);
    expect(pi.entries(ENTRY.state)).toHaveLength(1);
    expect([await shownPlan(pi), await canWrite(pi)]).toEqual([FIVE, false]);
  });

  it("of the progress file is named, and not overwritten", async () => {
    const progress = newer(fixture("shop.progress.json"));
    const files = { ...PLAN_FILES, ".pi/plans/shop.progress.json": progress };
    const pi = await startPlanMode({ files, onDialog: choose("Implement here") });
    expect(told(await pi.prompt("/plan open shop", finish(1)))).toMatch(
      /progress\.json: a newer version.*Update pi-plan/,
    );
    expect([footer(pi), pi.read(".pi/plans/shop.progress.json")]).toEqual(["plan implementing 1/5", progress]);
  });

  it("of the settings is named, and not overwritten", async () => {
    const settings = newer(fixture("pi-plan-mode.json"));
    const pi = await startPlanMode({ agentFiles: { "pi-plan-mode.json": settings } });
    expect(told(pi)).toMatch(/pi-plan-mode\.json: version .*for a later format, update pi-plan/);
    await pi.prompt("/plan profile careful");
    expect(told(pi)).toMatch(/pi-plan-mode\.json is not in format version 1\. Update pi-plan/);
    expect(pi.read(join(pi.agentDir, "pi-plan-mode.json"))).toBe(settings);
  });
});

describe("a running plan in format 1", () => {
  it("that is now read as other steps has no tick on a wrong one, and both user and model are told", async () => {
    const units =
      "# Shop\n\n## Implementation\n\n### T1: Make the files\n- One\n- Two\n\n### T2: Ship\n- Three\n- Four\n- Five";
    const escaped = (text) => JSON.stringify(text).slice(1, -1);
    const lines = upToLastStep().map((line) =>
      line.replaceAll(escaped(FIVE), escaped(units)).replaceAll(digest(FIVE), digest(units)),
    );
    const { pi, warnings } = await resume(lines, { ".pi/plans/shop.md": units });
    expect([warnings, footer(pi)]).toEqual([expect.stringContaining("2 steps instead of 5"), "plan implementing 0/2"]);
    expect((await pi.prompt("Go on")).requests[0].messages.at(-2).text).toContain("Ship");
  });

  it("keeps its approved notes through an amendment that is revised", async () => {
    const { pi } = await resume(upToLastStep());
    pi.onDialog = choose("Revise", "Shorter", undefined);
    await pi.prompt("/plan reword it", propose(REWORDED), propose(REWORDED.replace("Explain", "Tell")));
    expect((await pi.prompt("/plan implement fresh")).requests[0].text).toContain("Use capitals");
  });
});
