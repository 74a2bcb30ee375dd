import { describe, expect, it } from "vitest";
import { choose, type InProcessPi } from "../../../../test/support/index.ts";
import { SUBCOMMANDS } from "../../src/commands/subcommands.ts";
import { canWrite, footer, greet, PLAN, propose, startPlanMode, startReady, status, told } from "../fixtures.ts";

const PHASES = {
  off: [],
  entered: ["/plan start"],
  planning: ["/plan add a greeting"],
  ready: ["/plan add a greeting"],
  saved: ["/plan add a greeting", "/plan save"],
  implementing: ["/plan add a greeting", "/plan implement"],
};

async function startIn(phase: keyof typeof PHASES) {
  const pi = await startPlanMode();
  if (["ready", "saved", "implementing"].includes(phase)) pi.script(propose());
  for (const command of PHASES[phase]) await pi.prompt(command);
  return pi;
}

describe("/plan", () => {
  it.each([
    ["off", "Start Plan mode"],
    ["entered", "Stay in Plan mode"],
    ["planning", "Ask for the plan now"],
    ["ready", "Implement here"],
    ["saved", "Review plan"],
    ["implementing", "Continue implementing"],
  ])("when %s offers %s first, and cancelling changes nothing", async (phase, first) => {
    const pi = await startIn(phase);
    const entries = pi.entries();
    const { dialogs } = await pi.prompt("/plan");
    expect([dialogs.length, dialogs[0].options?.[0], pi.entries()]).toEqual([1, first, entries]);
  });

  it.each([
    ["off", "Start Plan mode", "plan active", /Describe what to plan/],
    ["off", "Choose tools", undefined, /Tools for this round/],
    ["off", "Open a stored plan", undefined, /no stored plans/],
    ["off", "Settings", undefined, /settings/i],
    ["off", "Help", undefined, /\/plan finalize/],
    ["planning", "Ask for the plan now", "plan active", /Finish the plan now/],
    ["planning", "Stay in Plan mode", "plan active", /^$/],
    ["planning", "Status", "plan active", /Phase: +planning/],
    ["planning", "Exit Plan mode", undefined, /Plan mode is off/],
    ["saved", "Review plan", "plan ready", /Discard plan and exit/],
    ["saved", "Implement here", "plan implementing 0/2", /Implement the plan/],
    ["saved", "Start fresh", "plan implementing 0/2", /<plan>/],
    ["saved", "Show plan", "plan saved", /# Add a greeting/],
    ["saved", "Start a new plan", "plan active", /put aside/],
    ["saved", "Clear saved plan", undefined, /file stays/],
    ["implementing", "Continue implementing", "plan implementing 0/2", /Go on implementing/],
    ["implementing", "Show steps", "plan implementing 0/2", /0\/2/],
    ["implementing", "Clear plan", undefined, /file stays/],
  ])("when %s runs %s", async (phase, choice, after, effect) => {
    const pi = await startIn(phase);
    pi.onDialog = choose(choice);
    const turn = await pi.prompt("/plan");
    const seen = [told(turn), turn.dialogs[1]?.title, turn.requests[0]?.text].join("");
    expect(seen).toMatch(effect);
    expect([footer(pi), pi.errors]).toEqual([after, []]);
  });
});

describe("a subcommand that does not apply", () => {
  const NEED_A_PLAN = ["review", "show", "diff", "edit", "implement", "implement fresh", "save", "export", "steps"];
  const noPlan = NEED_A_PLAN.map((name) => [name, /no plan yet/]);
  it.each([
    ["off", [...noPlan, ["finalize", /is off/], ["exit", /already off/], ["implment", /mean \/plan implement/]]],
    ["planning", [...noPlan, ["start", /already on/], ["tools", /fixed/]]],
    [
      "saved",
      [
        ["save", /already put aside/],
        ["diff", /nothing to compare/],
        ["finalize", /is off/],
      ],
    ],
    ["implementing", ["review", "implement fresh", "save"].map((name) => [name, /already approved/])],
  ])("when %s says why and changes nothing", async (phase, cases) => {
    const pi = await startIn(phase);
    const entries = pi.entries();
    for (const [name, reason] of cases) {
      const turn = await pi.prompt(`/plan ${name}`);
      expect(told(turn), name).toMatch(reason);
      expect([turn.requests, turn.dialogs, pi.entries()], name).toEqual([[], [], entries]);
    }
  });
});

it("sends a prompt that begins like a subcommand to the model, with the gate closed", async () => {
  const pi = await startPlanMode();
  const { requests } = await pi.prompt("/plan export orders as CSV");
  expect(requests[0].messages.map(({ text }) => text)).toContain("export orders as CSV");
  expect(await canWrite(pi)).toBe(false);
});

it("lists every subcommand in /plan help, within 80 columns", async () => {
  const pi = await startPlanMode();
  const help = told(await pi.prompt("/plan help"));
  for (const name of [...Object.keys(SUBCOMMANDS), "--isolated"]) expect(help).toContain(`/plan ${name} `);
  expect(help.split("\n").filter((line) => line.length > 78)).toEqual([]);
});

it("keeps the footer, the widget and /plan status in step with the phase", async () => {
  const pi = await startPlanMode({ config: { sandbox: "off" } });
  const shown = async () => [footer(pi), pi.widgets["plan-mode-plan"]?.[0], await status(pi, "Phase")];
  expect(await shown()).toEqual([undefined, undefined, "off"]);
  await pi.prompt("/plan add a greeting");
  expect(await shown()).toEqual(["plan active", undefined, "planning (writes are refused)"]);
  expect(await status(pi, "Plan file")).toMatch(/-add-a-greeting\.md$/);
  expect(await status(pi, "Plans with")).toContain("scripted/main");
  expect(await status(pi, "Sandbox")).toMatch(/^none\. \S/);
  await pi.prompt("Go on", propose());
  expect(await shown()).toEqual([
    "plan ready",
    "Plan ready · /plan to review · Add a greeting",
    expect.stringMatching(/^ready/),
  ]);
  expect(told(await pi.prompt("/plan show"))).toBe(PLAN);
  await pi.prompt("/plan save");
  expect(await shown()).toEqual(["plan saved", "Plan saved · /plan to continue · Add a greeting", "off"]);
  await pi.prompt("/plan implement", greet(1));
  expect(await shown()).toEqual(["plan implementing 1/2", undefined, "implementing (1/2 steps)"]);
  await pi.prompt("/plan off");
  expect(await shown()).toEqual([undefined, undefined, "off"]);
});

describe("autocomplete", () => {
  async function offered(pi: InProcessPi, typed: string) {
    const items = await pi.session.extensionRunner.getCommand("plan")?.getArgumentCompletions?.(typed);
    return items?.map(({ value }) => value) ?? [];
  }

  it("offers subcommands and their arguments", async () => {
    const models = {
      plan: { id: "scripted/main", effort: "low" },
      build: { id: "scripted/other", effort: "low" },
    };
    const pi = await startReady({ config: { profiles: { cheap: models } } });
    const all = await offered(pi, "");
    expect(all.toSorted()).toEqual([...Object.keys(SUBCOMMANDS), "--isolated"].toSorted());
    expect(all.slice(0, 2)).toEqual(["review", "implement"]);
    expect(await offered(pi, "EX")).toEqual(["export", "exit"]);
    expect(await offered(pi, "Implement ")).toEqual(["implement fresh", "implement worktree"]);
    expect(await offered(pi, "export h")).toEqual(["export html"]);
    expect(await offered(pi, "model oth")).toEqual(["model scripted/other"]);
    expect(await offered(pi, "profile c")).toEqual(["profile cheap"]);
    expect(await offered(pi, "open greet")).toEqual([expect.stringMatching(/^open .*-add-a-greeting/)]);
  });

  it("leads, like the help and the menu, with the work that was just finished", async () => {
    const pi = await startReady();
    await pi.prompt("/plan implement", greet(1), greet(2), "Done");
    expect((await offered(pi, "")).slice(0, 3)).toEqual(["changes", "commit", "report"]);
    expect(told(await pi.prompt("/plan help"))).toMatch(/Plan a task\n\/plan changes/);
    const [{ options }] = (await pi.prompt("/plan")).dialogs;
    expect(options[0]).toBe("Review the changes");
    expect(options).toEqual(expect.arrayContaining(["Start Plan mode", "Second opinion…", "Settings"]));
  });

  it("leaves Enter to a finished command, a prompt and a file name of the user's own", async () => {
    const pi = await startPlanMode();
    for (const typed of ["exit", "implement fresh", "model the billing", "add a", "export plan.md", "constructor "])
      expect(await offered(pi, typed), typed).toEqual([]);
  });
});
