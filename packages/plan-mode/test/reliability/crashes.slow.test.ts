import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, it } from "vitest";
import { call, choose, spawnPi, startPi } from "../../../../test/support/index.ts";
import { canWrite, footer, PLAN, PLAN_MODE, propose, startReady, told, write } from "../fixtures.ts";

/** Runs `prepare`, then `prompt` until Pi dies at `point`, and resumes the same session in a new Pi. */
async function crash(point, prepare, prompt, ...replies) {
  const extensions = [PLAN_MODE, join(import.meta.dirname, "crash-at.ts")];
  const doomed = await spawnPi({ extensions, env: { CRASH_AT: point, CRASH_ARMED: "../armed" } });
  await doomed.prompt(...prepare);
  const { sessionFile, workspace } = doomed;
  const before = doomed.snapshot();
  workspace.write({ "../armed": "" });
  await expect(doomed.prompt(prompt, ...replies)).rejects.toThrow(/SIGKILL|not running/);
  expect(existsSync(join(workspace.root, "armed"))).toBe(false);

  // It names the dead Pi's model server.
  rmSync(join(workspace.agentDir, "models.json"));
  const pi = await startPi({ extensions: [PLAN_MODE], workspace, sessionFile });
  expect([pi.dialogs, pi.requests, pi.errors, pi.snapshot()]).toEqual([[], [], [], before]);
  return pi;
}

const EXPLORED = ["/plan add a greeting", "I have looked around."];
const PROPOSED = ["/plan add a greeting", propose()];

describe("kill -9", () => {
  it.each([
    ["before_provider_request", "plan active"],
    ["tool_call", "plan active"],
    ["pi-plan-mode:state", "plan ready"],
    ["tool_result", "plan ready"],
    ["agent_settled", "plan ready"],
    ["ui_prompt_start", "plan ready"],
  ])("at %s while proposing leaves %s", async (point, phase) => {
    const pi = await crash(point, EXPLORED, "/plan finalize", propose());
    expect([footer(pi), await canWrite(pi)]).toEqual([phase, false]);
    if (phase === "plan active") await pi.prompt("/plan finalize", propose());
    const { requests } = await pi.prompt("/plan implement");
    expect([requests[0].messages.at(-1).text, await canWrite(pi)]).toEqual([
      expect.stringMatching(/^Implement the plan/),
      true,
    ]);
    expect(told(await pi.prompt("/plan show"))).toContain(PLAN);
  });

  it.each(["pi-plan-mode:state", "pi-plan-mode:plan-approved", "before_agent_start", "before_provider_request"])(
    "at %s while approving leaves the approval",
    async (point) => {
      const pi = await crash(point, PROPOSED, "/plan implement");
      expect([footer(pi), await canWrite(pi)]).toEqual(["plan implementing 0/2", true]);
      expect(pi.entries("plan-mode-approved-plan")).toMatchObject([{ data: { plan: PLAN } }]);
      expect(pi.requests[0].text).toContain("The user approved the plan");
    },
  );

  it.each([
    "session_before_switch",
    "session_shutdown",
    "session_start",
    "before_agent_start",
    "before_provider_request",
  ])("at %s while handing off leaves the plan in its source", async (point) => {
    const pi = await crash(point, PROPOSED, "/plan implement fresh");
    const source = pi.sessionFile;
    expect([footer(pi), await canWrite(pi)]).toEqual(["plan ready", false]);

    const stored = readdirSync(dirname(source)).map((name) => join(dirname(source), name));
    const [destination] = stored.filter((file) => file !== source);
    expect(destination !== undefined).toBe(point === "before_provider_request");
    if (destination) {
      await pi.resume(destination);
      expect(footer(pi)).toBe("plan implementing 0/2");
      await pi.resume(source);
    }
    expect((await pi.prompt("/plan implement fresh")).requests[0].text).toContain(PLAN);
  });
});

it("resumes safely from a session file cut short at any entry, or inside one", async () => {
  const pi = await startReady({ onDialog: choose("Implement here") });
  await pi.prompt("/plan", "Starting");
  const lines = readFileSync(pi.sessionFile, "utf8").split(/(?<=\n)/);
  const firstWith = (text) => lines.findIndex((line) => line.includes(`"phase":"${text}"`));
  const [entered, proposed, approved] = ["planning", "ready", "implementing"].map(firstWith);
  expect(entered < proposed && proposed < approved).toBe(true);

  for (let last = entered; last < lines.length; last++) {
    const cut = join(dirname(pi.sessionFile), `cut-${last}.jsonl`);
    writeFileSync(cut, lines.slice(0, last + 1).join("") + (last % 2 ? (lines[last + 1]?.slice(0, 40) ?? "") : ""));
    const { dialogs, requests, errors } = await pi.resume(cut);
    expect([dialogs, requests, errors]).toEqual([[], [], []]);
    expect(await canWrite(pi, `probe-${last}.txt`)).toBe(last >= approved);
    if (last >= proposed) expect(told(await pi.prompt("/plan show"))).toContain(PLAN);
  }
});

it.each(["resumed", "opened in another session"])(
  "the unticked work of a killed run stays the step's, and a later edit the user's, when the plan is %s",
  async (how) => {
    const extensions = [PLAN_MODE, join(import.meta.dirname, "crash-at.ts")];
    const doomed = await spawnPi({ extensions, env: { CRASH_AT: "tool_call", CRASH_ARMED: "../armed" } });
    const { workspace } = doomed;
    await doomed.prompt(...PROPOSED);
    const { sessionFile } = doomed;
    const die = () => {
      workspace.write({ "../armed": "" });
      return write("never.txt");
    };
    await expect(doomed.prompt("/plan implement", write("hello.txt"), die)).rejects.toThrow(/SIGKILL|not running/);
    workspace.write({ "mine.txt": "by hand" });

    rmSync(join(workspace.agentDir, "models.json"));
    const pi = await startPi({ extensions: [PLAN_MODE], workspace, ...(how === "resumed" && { sessionFile }) });
    if (how !== "resumed") await pi.prompt("/plan open add-a-greeting");
    await pi.prompt("/plan implement 1", call("plan_step_done", { index: 1, evidence: "It was there" }));
    pi.onDialog = choose("Undo step 1");
    await pi.prompt("/plan undo");
    expect([pi.read("hello.txt"), pi.read("mine.txt")], told(pi)).toEqual([undefined, "by hand"]);
  },
);
