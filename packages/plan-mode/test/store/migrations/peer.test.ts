import { describe, expect, it } from "vitest";
import { call, startPi } from "../../../../../test/support/index.ts";
import { sessionModel } from "../../agents/support.ts";
import {
  bash,
  canWrite,
  footer,
  greet,
  occurrences,
  PLAN,
  planFileText,
  propose,
  startPlanMode,
  told,
} from "../../fixtures.ts";

const source = "plan_mode_complete";
const PLANNING = { enabled: true, awaitingAction: false };
const READY = { enabled: true, awaitingAction: true, latestPlan: PLAN, latestPlanSource: source };
const OFF = { enabled: false, awaitingAction: false };
const active = (retention?: string) => ({
  ...OFF,
  activeImplementation: { id: "run-1", plan: PLAN, source, startedAt: 1, retention },
});

/** Writes what @narumitw/pi-plan-mode writes: its two tools, its contract message and its snapshots. */
function peer(api) {
  const tool = { label: "Peer", description: "The peer's", parameters: { type: "object" } };
  const result = {
    content: [{ type: "text", text: `**Proposed Plan**\n\n${PLAN}` }],
    details: { version: 1, source, plan: PLAN },
  };
  api.registerTool({ ...tool, name: "plan_mode_question", execute: async () => result });
  api.registerTool({ ...tool, name: source, execute: async () => ({ ...result, terminate: true }) });
  api.registerCommand("store", { handler: async (json) => api.appendEntry(...JSON.parse(json)) });
  api.registerCommand("contract", {
    handler: async (customType) =>
      api.sendMessage({
        customType,
        content: "The peer's plan contract",
        display: false,
        details: customType === "plan-mode-transition" ? { version: 1, mode: "plan" } : undefined,
      }),
  });
}

/** Our Pi on a session in which the peer planned, got a proposal, and then stored `entries`. */
async function resumePeer(
  entries: [string, unknown][],
  { thinking = "medium", contract = "plan-mode-transition", ...options } = {},
) {
  const old = await startPi({ extensions: [peer] });
  const store = (...entry) => old.prompt(`/store ${JSON.stringify(entry)}`);
  old.session.setThinkingLevel(thinking);
  await store("plan-mode-state", PLANNING);
  await old.prompt(`/contract ${contract}`);
  await old.prompt("Add a greeting", propose());
  for (const entry of entries) await store(...entry);
  const { sessionFile, workspace } = old;
  await old.stop();
  return startPlanMode({ ...options, workspace, sessionFile });
}
const resumeState = (state: unknown, options = {}) => resumePeer([["plan-mode-state", state]], options);

describe("a session begun with @narumitw/pi-plan-mode", () => {
  it.each([
    ["off", OFF, undefined, true],
    ["planning", PLANNING, "plan active", false],
    ["ready", READY, "plan ready", false],
    ["ready, with a plan that it would ignore", { ...READY, latestPlan: 7 }, "plan active", false],
    ["saved", { ...OFF, savedPlan: { plan: PLAN, source } }, "plan saved", true],
    ["implementing", active("keep"), "plan implementing 0/2", true],
    [
      "implementing, with an older saved plan",
      { ...active(), savedPlan: { plan: "# Old", source } },
      "plan implementing 0/2",
      true,
    ],
    [
      "with fields of a fork",
      { ...READY, declinedPlans: 2, reproposalReview: "required", sandbox: {} },
      "plan ready",
      false,
    ],
  ])("resumes %s", async (_name, state, shown, open) => {
    const pi = await resumeState(state);
    expect([footer(pi), pi.dialogs, pi.requests, pi.notifications]).toEqual([shown, [], [], []]);
    expect(pi.entries("plan-mode-state").at(-1).data).toMatchObject({ version: 3, enabled: !open });
    expect(await canWrite(pi)).toBe(open);
    await pi.restart();
    expect([footer(pi), pi.errors]).toEqual([shown, []]);
  });

  it.each([
    ["ready", [["plan-mode-state", READY]]],
    ["saved", [["plan-mode-state", { ...OFF, savedPlan: { plan: PLAN, source } }]]],
    ["only in the tool's result", []],
  ])("implements a plan that is %s, with our tools and the peer's contract withdrawn", async (_name, entries) => {
    const pi = await resumePeer(entries);
    const { requests } = await pi.prompt("/plan implement", greet(1));
    expect(requests[0].text).toMatch(/The peer's plan contract.*Plan mode is off/s);
    expect([requests[0].text.includes(PLAN), footer(pi)]).toEqual([true, "plan implementing 1/2"]);
  });

  it("gives a ready plan a file", async () => {
    expect(await planFileText(await resumeState(READY))).toBe(PLAN);
  });

  it.each(["plan-mode-transition", "plan-mode-context"])("withdraws a %s left standing, once", async (contract) => {
    const pi = await resumeState(OFF, { contract });
    await pi.prompt("Hello");
    const [{ text }] = (await pi.prompt("Again")).requests;
    expect(text).toMatch(/The peer's plan contract.*Plan mode is off.*Hello/s);
    expect(occurrences(text, "Plan mode is off")).toBe(1);
  });

  it.each([
    ["keep", true],
    [undefined, true],
    ["clear-after-first-run", false],
  ])("keeps the retention %s", async (retention, kept) => {
    const pi = await resumeState(active(retention));
    await pi.prompt("Go on");
    await pi.compact();
    expect((await pi.prompt("Go on")).requests[0].text.includes(PLAN)).toBe(kept);
  });

  it("announces a running plan under the id that listeners know", async () => {
    const approval = ["plan-mode-approved-plan", { version: 1, planId: "known", plan: PLAN }];
    const pi = await resumePeer([approval, ["plan-mode-state", active()]], { listen: ["pi-plan-mode:plan-approved"] });
    expect(pi.busEvents).toMatchObject([{ data: { planId: "known", plan: PLAN } }]);
  });

  it.each([
    { selectedToolNames: ["read"] },
    { selectedToolKeys: ["read\u001fbuiltin"] },
    {
      workflowToolPolicy: { kind: "explicit", desiredNames: ["read", "bash"], allowedNames: ["read"], resolved: true },
    },
    { workflowToolPolicy: { kind: "explicit", desiredNames: ["read"], allowedNames: [], resolved: false } },
  ])("keeps the round's tools: %j", async (tools) => {
    const pi = await resumeState({ ...PLANNING, ...tools });
    const { toolResults } = await pi.prompt("Look", call("read", { path: "README.md" }), bash("ls"));
    expect(toolResults.map(({ isError }) => isError)).toEqual([false, true]);
  });

  it.each([
    ["high", "main:low"],
    ["minimal", "main:minimal"],
  ])("puts back the thinking level unless the user changed it (%s)", async (thinking, expected) => {
    const pi = await resumeState(
      { ...PLANNING, previousThinkingLevel: "low", appliedThinkingLevel: "high" },
      { thinking },
    );
    await pi.prompt("/plan exit");
    expect(sessionModel(pi)).toBe(expected);
  });

  it("closes the gate on a snapshot that is not the peer's", async () => {
    const pi = await resumeState({ enabled: "yes" });
    expect(told(pi)).toContain("cannot be read");
    expect(await canWrite(pi)).toBe(false);
  });
});
